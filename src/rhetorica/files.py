"""Writing files whole or not at all, and where downloads are kept."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

import platformdirs

from rhetorica.errors import InputError, RhetoricaError
from rhetorica.paths import is_file, shown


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
        partial = staging or target.with_name(f".{os.urandom(6).hex()}.partial")
        try:
            with partial.open("wb") as stream:
                yield stream
            if target.exists():
                partial.chmod(target.stat().st_mode)
            partial.replace(target)
        finally:
            partial.unlink(missing_ok=True)
    except OSError as error:
        raise RhetoricaError(
            f"{shown(path)}: cannot be written ({error.strerror}). "
            "Choose another place, or free this one."
        ) from error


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
