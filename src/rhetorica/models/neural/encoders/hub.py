"""One file from the Hugging Face hub, or from its cache.

The hub's client is imported late, because a prepared model starts without it.
"""

import errno
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

from rhetorica._support.disk import patiently, write_atomically
from rhetorica._support.progress import Progress, is_watched, the_watcher
from rhetorica._support.workers import map_in_processes
from rhetorica.errors import Remedy, RhetoricaError, UnfetchedError, first_line

_CANNOT_SAVE = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG, errno.EROFS, errno.EACCES, errno.ENOTDIR)
# Beside this file, an encoder's others are tiny.
_WEIGHTS_SUFFIX = ".safetensors"
_STEPS_TOLD = 10
_SMALLEST_FOLLOWED = 50_000_000  # Bytes.


def fetch(
    name: str, file: str, revision: str | None, report: Callable[[str], None], again: bool = False
) -> Path:
    """With `again`, a cached copy is replaced."""
    if not again and (cached := cached_file(name, file, revision)):
        return cached
    if not is_watched():
        return _download(name, file, revision, report, again)
    # The hub's client cannot be interrupted while no bytes come, but its process can be ended.
    download = partial(_download_for_the_watcher, name, revision, again)
    try:
        with map_in_processes(download, [file], 1) as paths:
            return next(paths)
    finally:
        _discard_unfinished(name)


def _download_for_the_watcher(name: str, revision: str | None, again: bool, file: str) -> Path:
    from huggingface_hub.utils.tqdm import disable_progress_bars

    disable_progress_bars()
    tell = the_watcher()

    def report(step: str) -> None:
        tell(Progress(step, lasting=True))

    return _download(name, file, revision, report, again)


def _discard_unfinished(name: str) -> None:
    """What ended downloads left under names of their own, from which none can be resumed."""
    import filelock
    from huggingface_hub import constants

    cache, repository = Path(constants.HF_HUB_CACHE), f"models--{name.replace('/', '--')}"
    for path in (cache / repository / "blobs").glob("*.*.incomplete"):
        # Whoever is still downloading that file holds this.
        lock = cache / ".locks" / repository / f"{path.name.partition('.')[0]}.lock"
        with suppress(OSError), filelock.FileLock(lock, timeout=0):
            patiently(path.unlink)


def _download(
    name: str, file: str, revision: str | None, report: Callable[[str], None], again: bool
) -> Path:
    import huggingface_hub as hub

    size, cached = None, cached_file(name, file, revision)
    try:
        # Without a network, the download would retry for half a minute. Any answer will do here:
        # the download deals with refusals, and waits for a busy hub.
        with suppress(hub.errors.HfHubHTTPError):
            size = hub.get_hf_file_metadata(hub.hf_hub_url(name, file, revision=revision)).size
        if cached and not cached.is_symlink():
            # Where the cache holds copies, as on Windows, older clients would keep this one.
            patiently(cached.unlink)
        report(f"fetching {file} of {name}" + (f" ({_in_units(size)})" if size else ""))
        bar = _telling_bar(size or 0, report)
        return Path(
            hub.hf_hub_download(name, file, revision=revision, force_download=again, tqdm_class=bar)
        )
    except Exception as error:  # The hub's client lets its transport's own errors through.
        if refused := refusal(name, error):
            raise UnfetchedError(refused) from error
        room = size if file.endswith(_WEIGHTS_SUFFIX) else None
        raise _failure(name, error, again, room) from error


def _in_units(size: int) -> str:
    if size >= 1e9:
        return f"{size / 1e9:.2f} GB"
    return f"{size / 1e6:.0f} MB" if size >= 1e6 else f"{max(1, size / 1e3):.0f} KB"


def _telling_bar(size: int, report: Callable[[str], None]) -> Any:
    """The hub draws its bar on a terminal or in a notebook. Elsewhere, this reports each tenth."""
    from huggingface_hub.utils.tqdm import tqdm

    # The compiled downloader updates two bars, from a thread of its own.
    steps_told, furthest, tell = 0, 0.0, the_watcher()

    class Bar(tqdm):
        def update(self, n: float | None = 1) -> Any:
            nonlocal steps_told, furthest
            if not self.disable or size < _SMALLEST_FOLLOWED:
                return super().update(n)
            self.n += n or 0
            if steps_told < (steps := int(_STEPS_TOLD * self.n // size)) < _STEPS_TOLD:
                steps_told = steps
                report(f"fetched {steps / _STEPS_TOLD:.0%} of {_in_units(size)}")
            furthest = max(furthest, min(1, self.n / size))
            tell(Progress(f"downloading {_in_units(size)}", furthest))
            return None

    return Bar


def cached_file(name: str, file: str, revision: str | None) -> Path | None:
    from huggingface_hub import try_to_load_from_cache

    # The download will say what is wrong with a name, or with the cache.
    with suppress(OSError, ValueError):
        if isinstance(found := try_to_load_from_cache(name, file, revision=revision), str):
            return Path(found)
    return None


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
        error = error.__cause__ or error.__context__


def _failure(name: str, error: Exception, is_damaged: bool, room: int | None) -> UnfetchedError:
    import ssl

    from huggingface_hub import constants, errors

    if isinstance(error, errors.HFValidationError):
        return UnfetchedError(
            f"the encoder {name!r} is neither a folder nor a name on the Hugging Face hub. "
            "Check the spelling."
        )
    if any(isinstance(cause, ssl.SSLCertVerificationError) for cause in _causes(error)):
        return UnfetchedError(
            f"the encoder {name} cannot be fetched, since this computer does not trust the hub's "
            "certificate. If your network inspects connections, name the file of its certificate "
            "in SSL_CERT_FILE. Otherwise check the computer's date."
        )
    code = getattr(error, "errno", None)
    # The client's compiled downloader gives a disk's errors as text alone, in the system's own
    # numbers. OSError translates those of Windows.
    if in_text := re.search(r"\(os error (\d+)\)", str(error)):
        code = OSError(int(in_text[1]), "", None, int(in_text[1])).errno
    if code in _CANNOT_SAVE:
        space = f"{_in_units(room)} free" if room else "more room"
        return UnfetchedError(
            f"the encoder {name} cannot be saved in {constants.HF_HUB_CACHE} "
            f"({getattr(error, 'strerror', None) or first_line(error)}). Set HF_HOME to a "
            f"writable folder with {space}, or make this one so."
        )
    offline = isinstance(error, errors.OfflineModeIsEnabled)
    state = "damaged" if is_damaged else "not cached"
    return UnfetchedError(
        f"the encoder {name} is {state}, and fetching it failed "
        f"({'offline mode is on' if offline else first_line(error)}).",
        Remedy(
            "Run this again with a network, or copy config.json, tokenizer.json and "
            f"model.safetensors from huggingface.co/{name} to a folder and name it with "
            "{encoder}.",
            encoder=None,
        ),
    )
