"""Fetching a repository's archive into a folder, which appears whole or not at all."""

import gzip
import http.client
import shutil
import tarfile
import tempfile
import urllib.error
import urllib.request
import zlib
from collections.abc import Callable
from pathlib import Path, PurePosixPath
from typing import BinaryIO

from rhetorica.errors import RhetoricaError, first_line
from rhetorica.progress import OnProgress, Progress

_TIMEOUT_SECONDS = 60


def install_archive(
    url: str,
    name: str,
    folder: Path,
    arranged: Callable[[Path], Path],
    on_progress: OnProgress,
    part: str = "",
) -> None:
    """Only the `part` with this path is unpacked. `arranged` checks that, and says what to keep."""
    try:
        folder.parent.mkdir(parents=True, exist_ok=True)
        with (
            tempfile.TemporaryDirectory(prefix=".partial-", dir=folder.parent) as scratch,
            tempfile.TemporaryFile(dir=folder.parent) as archive,
        ):
            _fetch(url, name, archive, on_progress)
            _unpack(url, part, archive, unpacked := Path(scratch, folder.name))
            kept = arranged(unpacked)
            # Another process may have finished first.
            if not (folder.is_dir() and _names_in(kept) <= _names_in(folder)):
                kept.rename(folder)
    except OSError as error:
        raise RhetoricaError(
            f"{folder}: cannot be written ({error.strerror}). "
            "Free this place, or set RHETORICA_CACHE to another folder."
        ) from error


def _names_in(folder: Path) -> set[str]:
    return {path.name for path in folder.iterdir()}


def _fetch(url: str, name: str, archive: BinaryIO, on_progress: OnProgress) -> None:
    received = 0
    try:
        with urllib.request.urlopen(url, timeout=_TIMEOUT_SECONDS) as response:
            total = response.length
            size = f" of {total / 1e6:.0f}" if total else ""
            while chunk := response.read(1 << 18):
                received += archive.write(chunk)
                status = f"downloading {name}: {received / 1e6:.0f}{size} MB"
                on_progress(Progress(status, total and received / total))
            if total and received < total:
                raise ConnectionError("the connection closed early")
    except urllib.error.HTTPError as error:
        remedy = "Check the address and version." if error.code == 404 else "Try again later."
        raise RhetoricaError(f"{url} answered {error.code} {error.reason}. {remedy}") from error
    except (
        urllib.error.URLError,
        ConnectionError,
        TimeoutError,
        http.client.HTTPException,
    ) as error:
        raise RhetoricaError(
            f"{url} could not be downloaded ({getattr(error, 'reason', first_line(error))}). "
            "Try again, or unpack a copy yourself and give its folder."
        ) from error


def _unpack(url: str, part: str, archive: BinaryIO, folder: Path) -> None:
    """Plain files only, without the archive's top folder, and none that would land outside."""
    archive.seek(0)
    try:
        with gzip.open(archive) as stream, tarfile.open(fileobj=stream, mode="r|") as members:
            for member in members:
                parts = PurePosixPath(member.name).parts[1:]
                target = folder.joinpath(*parts)
                if not PurePosixPath(*parts).is_relative_to(part):
                    continue
                if not member.isfile() or not parts or not (content := members.extractfile(member)):
                    continue
                if not target.resolve().is_relative_to(folder.resolve()):
                    raise tarfile.TarError(f"{member.name} points outside the archive")
                target.parent.mkdir(parents=True, exist_ok=True)
                with target.open("wb") as file:
                    shutil.copyfileobj(content, file)
            # The checksum is at the end of the stream.
            stream.read()
    except (tarfile.TarError, gzip.BadGzipFile, zlib.error, EOFError) as error:
        raise RhetoricaError(
            f"{url} is a damaged archive ({first_line(error)}). Try again."
        ) from error
