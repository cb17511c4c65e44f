"""Running tasks on the workers of a Dask cluster, which need share neither database nor cache.

Workers never open the database. They return each run, and the sweep stores it once. A worker fetches a
trained model of up to 2 GB from the one that made it. A worker with other data or code than the sweep's
refuses the run.

A lost worker's run starts again on another, unless the two share a cache. If the scheduler is lost, the sweep
ends, with its finished runs stored. If the sweep is killed, workers finish the runs that they have begun, and
the next sweep finds those models in their caches.
"""

import asyncio
import io
import logging
import shutil
import socket
import uuid
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory

import distributed

from factbench.support.cache import cache_folder
from factbench.support.errors import FactbenchError, describe
from factbench.support.progress import Reporter
from factbench.sweeping.gpus import gpu_of, gpus_to_share
from factbench.sweeping.launching import Supervisor, launch
from factbench.sweeping.orders import Outcome, Outcomes, Task, Tasks, Tell

MOST_SHARED_BYTES = 2_000_000_000


def run_on_cluster(tasks: Tasks, address: str, tell: Tell) -> Outcomes:
    """Dask gives a lost worker's tasks to another. Each task has one future, and so one outcome."""
    sweep = f"factbench-{uuid.uuid4().hex}"
    with _connected(address) as client:
        if not client.nthreads():
            Reporter().say(f"The scheduler has no worker yet. Start one with `dask worker {address}`.")
        client.subscribe_topic(sweep, lambda event: tell(*event[1]))
        numbers = {
            client.submit(_work, sweep, n, make(), key=f"{sweep}-{n}", priority=-n): n
            for n, make in tasks.items()
        }
        try:
            for future in distributed.as_completed(list(numbers), loop=client.loop):
                outcome = _outcome(future, address)
                yield numbers.pop(future), outcome
                future.release()
        finally:
            if numbers and client.status == "running":
                client.cancel(list(numbers))
                distributed.Event(sweep, client).set()  # Dask cannot cancel a task that has begun


@contextmanager
def _connected(address: str) -> Iterator[distributed.Client]:
    Reporter().say(f"Connecting to {address}.")
    try:
        client = distributed.Client(address, set_as_default=False)
    except (OSError, ValueError) as error:
        raise FactbenchError(
            f"Cannot reach a Dask scheduler at {address} ({describe(error)}). "
            "Give the address that `dask scheduler` prints, such as tcp://HOST:8786."
        ) from error
    try:
        yield client
    finally:
        log = logging.getLogger("distributed.client")
        log.disabled = client.status == "connecting"  # closing it then logs a traceback
        client.close()
        log.disabled = False


def _outcome(future: distributed.Future[Outcome], address: str) -> Outcome:
    try:
        return future.result()
    except distributed.KilledWorker:
        return Outcome(None, "Every worker that tried it was lost. See their logs and time limits.")
    except (Exception, asyncio.CancelledError) as error:
        if getattr(error, "reason", None) == "scheduler-connection-lost":
            raise FactbenchError(
                f"Lost the scheduler at {address}. Finished runs are stored. Start it and sweep again."
            ) from error
        return Outcome(None, f"The cluster could not run it ({describe(error)}). See the workers' logs.")


def _work(sweep: str, number: int, task: Task) -> Outcome:
    supervisor = _OnWorker(sweep, number)
    supervisor.tell("Starting")
    try:
        return launch(task, supervisor, supervisor.take_gpu(task.order.device))
    finally:
        supervisor.close()


class _OnWorker(Supervisor):
    """Lets one run at a time use a cache folder, and fetches it from the worker that had it last."""

    def __init__(self, sweep: str, number: int) -> None:
        worker, self._client = distributed.get_worker(), distributed.get_client()
        super().__init__(
            lambda line: worker.log_event(sweep, [number, line]),
            distributed.Event(sweep, self._client).is_set,
        )
        self._sweep, self._address = sweep, worker.address
        self._locks: dict[str, distributed.Lock] = {}
        self._is_closed = False

    def take_gpu(self, device: str) -> str | None:
        """The scheduler keeps the slots, since several workers may see one machine's GPUs."""
        if not (gpus := gpus_to_share(device)):
            return None
        for slot in count():
            key = f"{socket.gethostname()}/{','.join(gpus)}/{slot}"
            if (lock := self._lock(key)).acquire(blocking=False):
                self._locks[key] = lock
                break
        return gpu_of(slot, gpus)

    def take(self, kind: str, key: str) -> None:
        lock = self._lock(key)
        if not lock.acquire(blocking=False):
            self.tell("Waiting for another worker that is training the same model.")
            lock.acquire()
        self._locks[key] = lock
        if self._is_closed:  # the run died while it waited
            self.close()
            return
        folder = cache_folder(kind, key)
        alive = self._client.nthreads()
        holders = [address for address in self._holders(key) if address in alive]
        if holders and not any(folder.iterdir()):
            with suppress(Exception):  # then the run trains for itself
                _unpack(self._client.run(_packed, kind, key, workers=holders[-1:])[holders[-1]], folder)

    def give(self, kind: str, key: str) -> None:
        self._client.set_metadata([self._sweep, key], [*self._holders(key), self._address])
        self._locks.pop(key).release()

    def _lock(self, key: str) -> distributed.Lock:
        return distributed.Lock(f"{self._sweep}/{key}", self._client.scheduler, self._client.loop)

    def _holders(self, key: str) -> list[str]:
        return self._client.get_metadata([self._sweep, key], [])

    def close(self) -> None:
        self._is_closed = True
        while self._locks:
            self._locks.popitem()[1].release()


async def _packed(kind: str, key: str) -> bytes:
    """It runs on a worker's event loop, which must stay free for heartbeats."""
    return await asyncio.to_thread(_pack, cache_folder(kind, key))


def _pack(folder: Path) -> bytes:
    files = list(filter(Path.is_file, folder.rglob("*")))
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        for file in files if sum(file.stat().st_size for file in files) <= MOST_SHARED_BYTES else ():
            archive.write(file, file.relative_to(folder))
    return content.getvalue()


def _unpack(content: bytes, folder: Path) -> None:
    """Whole or not at all."""
    with TemporaryDirectory(dir=folder.parent) as scratch, zipfile.ZipFile(io.BytesIO(content)) as archive:
        archive.extractall(whole := Path(scratch, "whole"))
        if whole.exists():
            folder.rmdir()
            shutil.move(whole, folder)
