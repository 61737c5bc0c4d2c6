"""Fetching a release of GUM into the user's cache."""

import gzip
import http.client
import os
import re
import shutil
import tarfile
import tempfile
import urllib.error
import urllib.request
import zlib
from pathlib import Path, PurePosixPath
from typing import BinaryIO

from rhetorica.corpora.gum import DEFAULT_GUM_VERSION, is_gum
from rhetorica.errors import InputError, RhetoricaError, first_line
from rhetorica.files import cache_folder
from rhetorica.progress import OnProgress, Progress

_GUM_URL = "https://github.com/amir-zeldes/gum/archive/refs/tags/{tag}.tar.gz"
_TAG = re.compile(r"[Vv]?(\d{1,9}(?:\.\d{1,9})*)")
_LAST_UNREADABLE = 6, 1
_TIMEOUT_SECONDS = 60


def gum_folder(version: str) -> Path:
    """Where that release is kept, whether or not it has been downloaded."""
    if not (tag := _TAG.fullmatch(version)):
        raise InputError(
            f"{version!r} is not a GUM version. Give a tag such as {DEFAULT_GUM_VERSION}."
        )
    folder = cache_folder() / "gum" / f"V{tag[1]}"
    if tuple(map(int, tag[1].split(".")))[:2] <= _LAST_UNREADABLE and not is_gum(folder):
        raise InputError(
            "Rhetorica cannot join the trees of GUM V6.1 and earlier to their text. Use a later "
            "release, or download this one yourself and give its folder rst/rstweb."
        )
    return folder


def download_gum(version: str, on_progress: OnProgress) -> Path:
    """The release's folder. It appears whole, in one rename, or not at all."""
    folder = gum_folder(version)
    if is_gum(folder):
        return folder
    url = os.environ.get("RHETORICA_GUM_URL", _GUM_URL).replace("{tag}", folder.name)
    try:
        folder.parent.mkdir(parents=True, exist_ok=True)
        with (
            tempfile.TemporaryDirectory(prefix=".partial-", dir=folder.parent) as scratch,
            tempfile.TemporaryFile(dir=folder.parent) as archive,
        ):
            _fetch(url, archive, on_progress)
            unpacked = Path(scratch, folder.name)
            _unpack(url, archive, unpacked)
            # Another process may have finished first.
            if not is_gum(folder):
                unpacked.rename(folder)
    except OSError as error:
        raise RhetoricaError(
            f"{folder}: cannot be written ({error.strerror}). "
            "Free this place, or set RHETORICA_CACHE to another folder."
        ) from error
    return folder


def _fetch(url: str, archive: BinaryIO, on_progress: OnProgress) -> None:
    received = 0
    try:
        with urllib.request.urlopen(url, timeout=_TIMEOUT_SECONDS) as response:
            total = response.length
            size = f" of {total / 1e6:.0f}" if total else ""
            while chunk := response.read(1 << 18):
                received += archive.write(chunk)
                status = f"downloading GUM: {received / 1e6:.0f}{size} MB"
                on_progress(Progress(status, total and received / total))
            if total and received < total:
                raise ConnectionError("the connection closed early")
    except urllib.error.HTTPError as error:
        remedy = "Check the version's tag." if error.code == 404 else "Try again later."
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


def _unpack(url: str, archive: BinaryIO, folder: Path) -> None:
    """Plain files only, without the archive's top folder, and none that would land outside."""
    archive.seek(0)
    try:
        with gzip.open(archive) as stream, tarfile.open(fileobj=stream, mode="r|") as members:
            for member in members:
                parts = PurePosixPath(member.name).parts[1:]
                target = folder.joinpath(*parts)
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
    if not is_gum(folder):
        raise RhetoricaError(
            f"{url} has no rst/rstweb folder, so it is not a usable release of GUM."
        )
