"""What a run learns about itself as it goes: warnings, notes, curves and the time per stage."""

import json
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from factbench.plugin.privacy import without_secrets
from factbench.store.recording import Recorder
from factbench.support.progress import Reporter

_SECONDS_BETWEEN_WRITES = 5.0


class Journal:
    def __init__(self, reporter: Reporter, recorder: Recorder | None = None) -> None:
        self.reporter, self._recorder = reporter, recorder
        self.warnings: list[str] = []
        self.notes: dict[str, Any] = {}
        self.seconds: dict[str, float] = {}
        self._told: set[str] = set()
        self._said: set[str] = set()
        self._unwritten: list[tuple[str, int, float]] = []
        self._written_at = time.monotonic()

    def next_for(self, recorder: Recorder) -> "Journal":
        """That of the same command's next run, which need not tell the same again."""
        journal = Journal(self.reporter, recorder)
        journal._told = self._told
        return journal

    def tell(self, message: str) -> None:
        if message not in self._told:
            self._told.add(message)
            self.reporter.say(message)

    def say_once(self, warning: str) -> None:
        if warning not in self._said:
            self._said.add(warning)
            self.reporter.warn(warning)

    def warn(self, warning: str, is_of_the_data: bool = False) -> None:
        """What is wrong with the data is stored with each of a command's runs, and said for the first."""
        if not (is_of_the_data and warning in self._told):
            self.say_once(warning)
        if is_of_the_data:
            self._told.add(warning)
        if warning not in self.warnings:
            self.warnings.append(warning)

    def note(self, name: str, value: Any) -> None:
        self.notes[name] = without_secrets(json.loads(json.dumps(value), parse_constant=lambda _: None), name)

    def record(self, curve: str, step: int, value: float) -> None:
        self._unwritten.append((curve, step, value))
        if time.monotonic() - self._written_at >= _SECONDS_BETWEEN_WRITES:
            self.write_curves()

    def write_curves(self) -> None:
        if self._recorder and self._unwritten:
            self._recorder.add_curve_points(self._unwritten)
        self._unwritten, self._written_at = [], time.monotonic()

    @contextmanager
    def stage(self, name: str) -> Iterator[None]:
        started = time.monotonic()
        try:
            yield
        finally:
            self.seconds[name] = round(time.monotonic() - started, 2)
