"""A zip file as a folder: `essays.zip/L1/ann.docx` is a path like any other here."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from functools import lru_cache
from io import BufferedReader, BytesIO
from pathlib import Path, PurePath
from typing import TypeVar
from zipfile import ZipInfo

from rhetorica.files.zip_file import Zip

_AnyPath = TypeVar("_AnyPath", bound=PurePath)


_uploaded = ContextVar[Zip | None]("uploaded", default=None)


@contextmanager
def in_memory(path: Path, content: bytes) -> Iterator[None]:
    """Meanwhile, this thread finds these bytes at that path."""
    token = _uploaded.set(Zip(path, content))
    try:
        yield
    finally:
        _uploaded.reset(token)


@lru_cache(maxsize=16)
def _on_disk(path: Path, _version: object) -> Zip:
    return Zip(path)


@lru_cache(maxsize=2)
def _inside(outer: Zip, name: str) -> Zip:
    return Zip(outer.path / name, outer.read(name))


def located(path: Path, *, enters: bool = False) -> tuple[Zip, str] | None:
    """The innermost zip file on the way, and the rest. With `enters`, it may be the last part."""
    parts, found, start = path.parts, None, 0
    for end, part in enumerate(parts if enters else parts[:-1], 1):
        if not has_zip_name(part):
            continue
        if found and (name := "/".join(parts[start:end])) in found.members:
            found, start = _inside(found, name), end
        elif not found and (found := _outermost(Path(*parts[:end]))):
            start = end
    return (found, "/".join(parts[start:])) if found else None


def _outermost(path: Path) -> Zip | None:
    if (upload := _uploaded.get()) and upload.path == path:
        return upload
    if not os.path.isfile(path):  # noqa: PTH113
        return None
    status = path.stat()
    return _on_disk(path, (status.st_dev, status.st_ino, status.st_mtime_ns, status.st_size))


def has_zip_name(name: str) -> bool:
    return name[1:].lower().endswith(".zip")


def opened(path: Path) -> BufferedReader:
    """A file on disk or in a zip file."""
    if not (found := located(path)):
        return path.open("rb")
    if found[1] not in found[0].members:
        raise FileNotFoundError(None, "the zip file has no such file")
    return BufferedReader(BytesIO(found[0].read(found[1])))


def is_file(path: Path) -> bool:
    """On disk or in a zip file. A pipe is none."""
    with suppress(OSError):
        if found := located(path):
            return found[1] in found[0].members
    return os.path.isfile(path)  # noqa: PTH113


def is_folder(path: Path) -> bool:
    """On disk, or else a zip file or a folder in one."""
    if os.path.isdir(path):  # noqa: PTH112
        return True
    if is_file(path):
        return has_zip_name(path.name)
    with suppress(OSError):
        return bool(members_below(path))
    return False


def members_below(folder: Path) -> dict[Path, ZipInfo]:
    """Those of a zip file, or of a folder in one."""
    if not (found := located(folder, enters=True)):
        return {}
    start = found[1] and f"{found[1]}/"
    members = found[0].members.items()
    return {folder / name[len(start) :]: info for name, info in members if name.startswith(start)}


def holder_of(path: Path) -> Path:
    """The file on disk that has its bytes."""
    zips = (folder for folder in reversed(path.parents) if has_zip_name(folder.name))
    return next(filter(os.path.isfile, zips), path)


def as_unpacked(folder: _AnyPath) -> _AnyPath:
    """The folder that it would be if every zip file on the way were unpacked."""
    if not any(map(has_zip_name, folder.parts)):
        return folder
    return type(folder)(*(part[:-4] if has_zip_name(part) else part for part in folder.parts))
