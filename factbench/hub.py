"""Files from the Hugging Face Hub, with failures that are quick and say why."""

import hashlib
import re
from pathlib import Path
from typing import Literal

from factbench.errors import FactbenchError, describe

_ANSWER_SECONDS = 8


def download(
    repository: str, filename: str, kind: Literal["dataset", "model"] = "dataset", revision: str | None = None
) -> Path:
    """The path of a Hub file. A cached copy is used without asking the Hub, so it never moves."""
    import huggingface_hub as hub

    try:
        cached = hub.try_to_load_from_cache(repository, filename, repo_type=kind, revision=revision)
        if isinstance(cached, str) and not drop_if_damaged(Path(cached)):
            return Path(cached)
        # The download retries for minutes; this fails at the first refusal.
        url = hub.hf_hub_url(repository, filename, repo_type=kind, revision=revision)
        hub.get_hf_file_metadata(url, timeout=_ANSWER_SECONDS)
        return Path(hub.hf_hub_download(repository, filename, repo_type=kind, revision=revision))
    except Exception as error:  # the HTTP client's errors share no base class with the library's
        reason = _reason(error, filename, revision)
        raise FactbenchError(f"Cannot get the {kind} {repository} from the Hub: {reason}.") from error


def drop_if_damaged(cached: Path) -> bool:
    """The Hub's cache names a file by its SHA-256, or by its hash as a Git blob. The client never checks."""
    blob = cached.resolve()
    if blob.parent.name != "blobs" or not re.fullmatch(r"[0-9a-f]{40}|[0-9a-f]{64}", blob.name):
        return False
    start = hashlib.sha256() if len(blob.name) == 64 else hashlib.sha1(b"blob %d\0" % blob.stat().st_size)
    with blob.open("rb") as file:
        if hashlib.file_digest(file, lambda: start).hexdigest() == blob.name:
            return False
    blob.unlink()
    cached.unlink(missing_ok=True)
    return True


def _reason(error: Exception, filename: str, revision: str | None) -> str:
    from huggingface_hub import errors

    match error:
        case errors.GatedRepoError():
            return "it is gated. Accept its terms on its Hub page, then set HF_TOKEN"
        case errors.RepositoryNotFoundError():
            return "it does not exist, or is private. Check the name, or set HF_TOKEN"
        case errors.RevisionNotFoundError():
            return f"it has no revision {revision or 'main'}. Name a branch, tag or commit that it has"
        case errors.RemoteEntryNotFoundError():
            return f"it has no file {filename}"
        case errors.HFValidationError():
            return "that is neither a folder nor a Hub name such as owner/name"
        case errors.OfflineModeIsEnabled():
            return "it is not cached, and HF_HUB_OFFLINE is set. Unset that once"
        case errors.HfHubHTTPError():
            status = error.response.status_code
            advice = (
                "Check the name, and that you may read it" if status in (401, 403, 404) else "Try again later"
            )
            return f"the server answered with HTTP {status}. {advice}"
    detail = describe(error).splitlines()[0].rstrip(".")
    return f"it is not cached, and the download failed ({detail}). Check the connection"
