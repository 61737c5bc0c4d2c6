"""One file from the Hugging Face hub, or from its cache.

The hub's client is imported late, because a prepared model starts without it.
"""

import errno
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path

from rhetorica.errors import RhetoricaError, UnfetchedError, first_line
from rhetorica.files import write_atomically

_CANNOT_SAVE = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG, errno.EROFS, errno.EACCES, errno.ENOTDIR)


def fetch(
    name: str, file: str, revision: str | None, report: Callable[[str], None], again: bool = False
) -> Path:
    """With `again`, a cached copy is replaced."""
    import huggingface_hub as hub

    try:
        cached = hub.try_to_load_from_cache(name, file, revision=revision)
        if isinstance(cached, str) and not again:
            return Path(cached)
        # Without a network, the download would retry for half a minute. Any answer will do here:
        # the download deals with refusals, and waits for a busy hub.
        with suppress(hub.errors.HfHubHTTPError):
            hub.get_hf_file_metadata(hub.hf_hub_url(name, file, revision=revision))
        if isinstance(cached, str) and not Path(cached).is_symlink():
            # Where the cache holds copies, as on Windows, older clients would keep this one.
            Path(cached).unlink()
        report(f"fetching {file} of {name}")
        return Path(hub.hf_hub_download(name, file, revision=revision, force_download=again))
    except Exception as error:  # The hub's client lets its transport's own errors through.
        raise UnfetchedError(refusal(name, error) or _failure(name, error, again)) from error


def is_cached(name: str, file: str, revision: str | None) -> bool:
    from huggingface_hub import try_to_load_from_cache

    return isinstance(try_to_load_from_cache(name, file, revision=revision), str)


def noted_checksum(name: str, revision: str | None) -> str | None:
    with suppress(OSError, ValueError):
        return _note(name, revision).read_text("ascii")
    return None


def note_checksum(name: str, revision: str | None, checksum: str) -> None:
    """In a cache that is read-only, nothing is noted."""
    with suppress(OSError, ValueError, RhetoricaError):
        write_atomically(_note(name, revision), checksum.encode())


def _note(name: str, revision: str | None) -> Path:
    """In the hub's place for other libraries' files, so that it stays with the download."""
    from huggingface_hub import cached_assets_path

    return cached_assets_path("rhetorica", name, str(revision)) / "checksum"


def refusal(name: str, error: BaseException) -> str | None:
    """What to tell the user, if an answer from the hub lies behind the error."""
    from huggingface_hub import errors

    answer = next((e for e in _causes(error) if isinstance(e, errors.HfHubHTTPError)), None)
    if answer is None:
        return None
    status, log_in = answer.response.status_code, "log in with `hf auth login`, or set HF_TOKEN"
    if isinstance(answer, errors.GatedRepoError):
        return (
            f"the encoder {name} is gated. Accept its terms at huggingface.co/{name}, and {log_in}."
        )
    if status in (401, 403):
        # The hub answers alike for a private name and for one that does not exist.
        return (
            f"the Hugging Face hub has no encoder {name}, or refuses access to it. Check the name. "
            f"If it is private or gated, {log_in}."
        )
    if status == 404:
        return (
            f"the Hugging Face hub has no {answer.response.url.path.rpartition('/')[2]} for the "
            f"encoder {name}. Check the name and revision, or use a folder with its files."
        )
    return f"the Hugging Face hub answered {status} for the encoder {name}. Try again later."


def _causes(error: BaseException | None) -> Iterator[BaseException]:
    while error:
        yield error
        error = error.__cause__


def _failure(name: str, error: Exception, is_damaged: bool) -> str:
    from huggingface_hub import constants, errors

    if isinstance(error, errors.HFValidationError):
        return (
            f"the encoder {name!r} is neither a folder nor a name on the Hugging Face hub. "
            "Check the spelling."
        )
    code = getattr(error, "errno", None)
    # The client's compiled downloader gives a disk's errors as text alone, in the system's own
    # numbers. OSError translates those of Windows.
    if in_text := re.search(r"\(os error (\d+)\)", str(error)):
        code = OSError(int(in_text[1]), "", None, int(in_text[1])).errno
    if code in _CANNOT_SAVE:
        return (
            f"the encoder {name} cannot be saved in {constants.HF_HUB_CACHE} "
            f"({getattr(error, 'strerror', None) or first_line(error)}). Set HF_HOME to a "
            "writable folder with 1 GB free, or make this one so."
        )
    offline = isinstance(error, errors.OfflineModeIsEnabled)
    state = "damaged" if is_damaged else "not cached"
    return (
        f"the encoder {name} is {state}, and fetching it failed "
        f"({'offline mode is on' if offline else first_line(error)}). Run this again with a "
        f"network, or copy config.json, tokenizer.json and model.safetensors from "
        f"huggingface.co/{name} to a folder and use --encoder FOLDER."
    )
