"""Folders in the user's cache that are made once, appear whole, and are checked before each use."""

import shutil
import zlib
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

import msgspec

from rhetorica._support.disk import discard, patiently
from rhetorica._support.progress import SECONDS_BETWEEN_LOOKS, stop_if_asked
from rhetorica.errors import ModelError, warn

_CHECKSUMS = "checksums.json"
_CHUNK = 1 << 20


def is_intact(folder: Path) -> bool:
    try:
        return (folder / _CHECKSUMS).read_bytes() == _checksums(folder)
    except OSError:
        return False


def fill(folder: Path, write: Callable[[Path], None], report: Callable[[str], None]) -> None:
    """Have `write` make the folder's files, unless another process gets there first."""
    import filelock

    partial = folder.with_name(f"{folder.name}.partial")
    lock = filelock.FileLock(folder.with_name(f"{folder.name}.lock"))
    try:
        folder.parent.mkdir(parents=True, exist_ok=True)
        try:
            lock.acquire(timeout=0)
        except filelock.Timeout:
            report("waiting for another process that is doing the same")
        while not lock.is_locked:
            stop_if_asked()
            with suppress(filelock.Timeout):
                lock.acquire(timeout=SECONDS_BETWEEN_LOOKS)
        if is_intact(folder):
            return
        if folder.exists():
            warn(f"the cached model in {folder} is damaged, so it is being prepared again.")
            patiently(shutil.rmtree, folder)
        discard(partial)
        try:
            partial.mkdir()
            write(partial)
            (partial / _CHECKSUMS).write_bytes(_checksums(partial))
            patiently(partial.rename, folder)
        finally:
            discard(partial)
    except OSError as error:
        raise ModelError(
            f"the model cannot be prepared in {folder.parent} ({error.strerror}). Set "
            "RHETORICA_CACHE to a writable folder with more room, or make this one so."
        ) from error
    finally:
        lock.release()


def _checksums(folder: Path) -> bytes:
    checksums = {}
    for path in sorted(folder.glob("[!.]*")):
        if path.name != _CHECKSUMS:
            checksum = 0
            with path.open("rb") as stream:
                while chunk := stream.read(_CHUNK):
                    checksum = zlib.crc32(chunk, checksum)
            checksums[path.name] = checksum
    return msgspec.json.encode(checksums)
