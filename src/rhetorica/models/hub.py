"""One file from the Hugging Face hub, or from its cache.

The hub's client is imported late, because a prepared model starts without it.
"""

import errno
import hashlib
import re
from collections.abc import Callable
from pathlib import Path

from rhetorica.errors import ModelError, first_line, warn

_DISK_ERRORS = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG, errno.EROFS, errno.EACCES, errno.ENOTDIR)


def fetch(name: str, file: str, revision: str | None, report: Callable[[str], None]) -> Path:
    import huggingface_hub as hub

    try:
        cached = hub.try_to_load_from_cache(name, file, revision=revision)
        if isinstance(cached, str):
            if _is_intact(Path(cached)):
                return Path(cached)
            warn(f"{cached} is damaged, so it is being fetched again.")
        # Asked once first, since the download would retry for half a minute without a network.
        hub.get_hf_file_metadata(hub.hf_hub_url(name, file, revision=revision))
        report(f"fetching {file} of {name}")
        again = isinstance(cached, str)
        return Path(hub.hf_hub_download(name, file, revision=revision, force_download=again))
    except Exception as error:  # The hub's client lets its transport's own errors through.
        raise ModelError(_describe(name, file, error)) from error


def _is_intact(path: Path) -> bool:
    """The cache links to a file named by its hash: SHA-256 if it is large, and else git's."""
    blob = path.resolve()
    if not re.fullmatch("[0-9a-f]{40}|[0-9a-f]{64}", blob.name):
        return True
    header = b"blob %d\0" % blob.stat().st_size
    digest = hashlib.sha256() if len(blob.name) == 64 else hashlib.sha1(header)
    with blob.open("rb") as stream:
        return hashlib.file_digest(stream, lambda: digest).hexdigest() == blob.name


def _describe(name: str, file: str, error: Exception) -> str:
    from huggingface_hub import constants, errors

    if isinstance(error, errors.HFValidationError):
        return (
            f"the encoder {name!r} is neither a folder nor a name on the Hugging Face hub. "
            "Check the spelling."
        )
    if isinstance(error, errors.HfHubHTTPError) and error.response.status_code in (401, 403, 404):
        return (
            f"the Hugging Face hub has no {file} for the encoder {name}, or refuses access to it. "
            "Check the name and revision, or use a folder with the encoder's files."
        )
    # The client's compiled downloader gives a disk's errors as text alone.
    code = re.search(r"\(os error (\d+)\)", str(error))
    if (int(code[1]) if code else getattr(error, "errno", None)) in _DISK_ERRORS:
        return (
            f"the encoder {name} cannot be saved in {constants.HF_HUB_CACHE} "
            f"({getattr(error, 'strerror', None) or first_line(error)}). Set HF_HOME to a "
            "writable folder with 1 GB free, or make this one so."
        )
    offline = isinstance(error, errors.OfflineModeIsEnabled)
    return (
        f"the encoder {name} is not cached, and fetching it failed "
        f"({'offline mode is on' if offline else first_line(error)}). Run this again with a "
        f"network, or copy config.json, tokenizer.json and model.safetensors from "
        f"huggingface.co/{name} to a folder and use --encoder FOLDER."
    )
