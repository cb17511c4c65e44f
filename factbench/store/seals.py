"""Telling this user's own runs from those made elsewhere, whose settings nobody here has chosen.

An own run carries a seal, made with a random secret that never leaves the user's home folder.

On Linux the secret lies in ~/.local/state/factbench. An export or import drops the seal.
"""

import hmac
import os
import secrets
from contextlib import suppress
from pathlib import Path
from tempfile import NamedTemporaryFile

from platformdirs import user_state_path

from factbench.store.models import Run
from factbench.support.digest import digest


def seal_for(run: Run) -> str | None:
    """None where no secret can be kept. Every run then counts as made elsewhere."""
    path = user_state_path("factbench") / "seal"
    try:
        if not path.exists():
            _make_secret(path)
        secret = path.read_bytes()
    except OSError:
        return None
    return hmac.new(secret, digest([run.uid, run.system, run.settings]).encode(), "sha256").hexdigest()


def is_own(run: Run) -> bool:
    return run.seal is not None and run.seal == seal_for(run)


def _make_secret(path: Path) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    with NamedTemporaryFile(dir=path.parent) as draft:  # which only its owner can read
        draft.write(secrets.token_bytes(32))
        draft.flush()
        with suppress(FileExistsError):  # of runs that start together, the first decides
            os.link(draft.name, path)
