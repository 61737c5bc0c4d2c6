"""Fetching a repository's archive into a folder, which appears whole or not at all."""

import gzip
import http.client
import os
import shutil
import ssl
import tarfile
import tempfile
import urllib.error
import urllib.request
import zlib
from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path, PurePosixPath
from typing import Any, BinaryIO

import truststore

from rhetorica._support.disk import discard, patiently
from rhetorica._support.progress import OnProgress, Progress
from rhetorica.errors import RhetoricaError, first_line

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
        with tempfile.TemporaryFile(dir=folder.parent) as archive, ExitStack() as clearing:
            scratch = Path(tempfile.mkdtemp(prefix=".partial-", dir=folder.parent))
            clearing.callback(discard, scratch)
            _fetch(url, name, archive, on_progress)
            _unpack(url, part, archive, unpacked := scratch / folder.name)
            kept = arranged(unpacked)
            # Another process may have finished first.
            if not (folder.is_dir() and _names_in(kept) <= _names_in(folder)):
                patiently(kept.rename, folder)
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
        with _opened(url) as response:
            # A file has no `length`, though it has this header.
            length = response.headers.get("Content-Length", "")
            total = int(length) if length.isdecimal() else None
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
        ssl.SSLError,
        http.client.HTTPException,
    ) as error:
        raise RhetoricaError(_failure(url, error)) from error


def _opened(url: str) -> Any:
    # Python's own list of certificates is empty on macOS, and lacks those of an institution.
    context = truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    try:
        if own := os.environ.get("SSL_CERT_FILE"):
            context.load_verify_locations(own)
    except OSError as error:
        raise RhetoricaError(
            f"SSL_CERT_FILE names {own}, which is not a file of certificates. Mend or unset it."
        ) from error
    try:
        return urllib.request.urlopen(url, timeout=_TIMEOUT_SECONDS, context=context)
    except ValueError as error:
        raise urllib.error.URLError(first_line(error)) from error


def _failure(url: str, error: Exception) -> str:
    cause = error.reason if isinstance(error, urllib.error.URLError) else error
    said = cause if isinstance(cause, str) else first_line(cause)
    if isinstance(cause, ssl.SSLCertVerificationError):
        return (
            f"{url} has a certificate that this computer does not trust "
            f"({getattr(cause, 'verify_message', said)}). If your network inspects connections, "
            "add its certificate to the system's, or name its file in SSL_CERT_FILE. Otherwise "
            "check the computer's date, or unpack a copy yourself and give its folder."
        )
    if not url.lower().startswith(("http://", "https://")):
        return (
            f"{url} cannot be read ({getattr(cause, 'strerror', None) or said}). Check the "
            "mirror's address, which starts with https://, http:// or file://."
        )
    return (
        f"{url} could not be downloaded ({said}). "
        "Try again, or unpack a copy yourself and give its folder."
    )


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
