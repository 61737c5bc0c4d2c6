"""Writing files whole or not at all, and where downloads are kept."""

import os
import shutil
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO, ParamSpec

import platformdirs

from rhetorica._support.paths import is_file, shown
from rhetorica.errors import InputError, RhetoricaError

_Arguments = ParamSpec("_Arguments")
# In seconds. A virus scanner or an indexer takes longer over a big file.
_PAUSES = 0.02, 0.05, 0.1, 0.25, 0.5, 1, 1, 2
# A removed file stays in its folder until the last program lets go of it.
_NOT_YET_EMPTY = 145
_RANDOM_BYTES = 6


def patiently(
    change: Callable[_Arguments, object], *args: _Arguments.args, **kwargs: _Arguments.kwargs
) -> None:
    """Rename or remove, trying again while another program holds the file, as on Windows."""
    for pause in _PAUSES:
        try:
            change(*args, **kwargs)
            return
        except OSError as error:
            code = getattr(error, "winerror", None)
            if not (isinstance(error, PermissionError) or code == _NOT_YET_EMPTY):
                raise
        time.sleep(pause)
    change(*args, **kwargs)


def discard(folder: Path) -> None:
    """Remove a folder of our own scraps, if it is there. Failing to is no reason to stop."""
    with suppress(OSError):
        patiently(shutil.rmtree, folder)


def cache_folder() -> Path:
    return Path(os.environ.get("RHETORICA_CACHE") or platformdirs.user_cache_path("rhetorica"))


def refuse_read_only(path: Path) -> None:
    """Renaming over a file ignores its protection, and so does root."""
    if is_file(path) and not (path.stat().st_mode & 0o222 and os.access(path, os.W_OK)):
        raise InputError(f"{path} is read-only, and is not overwritten. Choose another output.")


@contextmanager
def atomic_file(path: Path, staging: Path | None = None) -> Iterator[BinaryIO]:
    """A stream whose bytes replace `path` only if the block ends without an error.

    They wait in a file of a random name or, so that a later run can clear up after a kill, in
    `staging`.
    """
    try:
        if path.exists() and not path.is_file():
            # Renaming over a pipe or a device such as /dev/null would destroy it.
            with path.open("wb") as stream:
                yield stream
            return
        refuse_read_only(path)
        # Before Python 3.13, resolve has an error of its own for a loop of links.
        target = Path(os.path.realpath(path))
        target.parent.mkdir(parents=True, exist_ok=True)
        partial = staging or target.with_name(f".{os.urandom(_RANDOM_BYTES).hex()}.partial")
        try:
            with partial.open("wb") as stream:
                yield stream
            if target.exists():
                partial.chmod(target.stat().st_mode)
            patiently(partial.replace, target)
        finally:
            patiently(partial.unlink, missing_ok=True)
    except OSError as error:
        raise RhetoricaError(
            f"{shown(path)}: cannot be written ({error.strerror}). "
            "Choose another place, or free this one."
        ) from error


def partial_files(folder: Path, below: bool = False) -> list[Path]:
    """Those of `atomic_file`. Unless a write is under way, a killed one has left them."""
    pattern = f".{'[0-9a-f]' * 2 * _RANDOM_BYTES}.partial"
    return list(folder.rglob(pattern) if below else folder.glob(pattern))


@contextmanager
def locked_folder(folder: Path, activity: str) -> Iterator[None]:
    import filelock

    lock = filelock.FileLock(folder / ".lock", timeout=0)
    try:
        folder.mkdir(parents=True, exist_ok=True)
        lock.acquire()
    except filelock.Timeout:
        raise InputError(
            f"another run is {activity} into {folder}. Choose another folder."
        ) from None
    except OSError as error:
        raise InputError(
            f"{folder}: cannot be written ({error.strerror}). Choose another folder."
        ) from error
    try:
        yield
    finally:
        lock.release()


def write_atomically(path: Path, content: bytes, staging: Path | None = None) -> None:
    with atomic_file(path, staging) as stream:
        stream.write(content)
