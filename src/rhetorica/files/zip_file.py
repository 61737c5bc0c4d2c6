"""One zip file: the names of its members, and their bytes within limits.

A member is only ever unpacked into memory. Nothing is written, so no name can lead anywhere.
"""

import os
import re
import stat
import sys
import zlib
from io import RawIOBase
from itertools import count, takewhile
from pathlib import Path, PurePosixPath
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

from rhetorica._support.paths import file_stem, shown
from rhetorica.errors import FormatError, InputError, TooLargeError, first_line

MOST_FILES = 100_000
LARGEST_MEMBER = 100_000_000
_MOST_GROWTH = 1_000_000_000
_LONGEST_LIST = 300 * MOST_FILES
_DEEPEST = 30
_ENCRYPTED, _IN_UTF8 = 1, 1 << 11
_LISTED_MEMBER, _UNICODE_NAME = b"PK\1\2", b"up"
# Windows writes names in its own code page, and does not say which that is.
_OLD_NAMES = "oem" if sys.platform == "win32" else "cp850"
_DAMAGE = BadZipFile, zlib.error, EOFError, ValueError, OverflowError, NotImplementedError
_UNPACK = "Unpack the zip file, and give its folder."


class ZipError(OSError):
    """An `OSError`, as for any file that cannot be opened. `refusal` has its cause and remedy."""

    def __init__(self, path: Path, problem: str, kind: type[InputError] = InputError) -> None:
        super().__init__(None, problem)
        self.refusal = kind(f"{shown(path)}: {problem}")


def past_the_limit(path: Path, limit: str) -> ZipError:
    return ZipError(path, f"it is past the limit of {limit}. {_UNPACK}", TooLargeError)


class TooManyFilesError(ZipError):
    def __init__(self, path: Path) -> None:
        problem = f"it is past the limit of {MOST_FILES:,} files and folders. {_UNPACK}"
        super().__init__(path, problem, TooLargeError)


class Zip:
    """`members` go by their names, without any folder that holds them all."""

    def __init__(self, path: Path, content: bytes | None = None) -> None:
        self.path = path
        self.most_growth = _MOST_GROWTH if content is None else LARGEST_MEMBER
        self.size = path.stat().st_size if content is None else len(content)
        try:
            self._file = ZipFile(_Bytes(path, self.size, content))
        except _DAMAGE:
            problem = "it is cut short, or no zip file. Get it again."
            raise ZipError(path, problem, FormatError) from None
        infos = self._file.infolist()
        self.listed = len(infos)
        named = [(parts, info) for info in infos if (parts := _parts_of(info))]
        if any(len(parts) > _DEEPEST for parts, _ in named):
            raise past_the_limit(path, f"{_DEEPEST} levels of folders")
        self.members = _by_name(named)

    def read(self, name: str) -> bytes:
        path, info = self.path / name, self.members[name]
        if is_encrypted(info):
            raise encrypted(path)
        # The other methods cannot be stopped at the declared size.
        if info.compress_type not in (ZIP_STORED, ZIP_DEFLATED):
            raise ZipError(path, f"it is packed by an unusual method. {_UNPACK}", FormatError)
        if info.file_size > LARGEST_MEMBER:
            raise past_the_limit(path, f"{LARGEST_MEMBER:,} bytes for a file in a zip file")
        try:
            with self._file.open(info) as file:
                return b"".join(iter(lambda: file.read(1 << 20), b""))
        except _DAMAGE as error:
            problem = f"it is damaged ({first_line(error)}). Get the zip file again."
            raise ZipError(path, problem, FormatError) from None


def encrypted(path: Path) -> ZipError:
    return ZipError(
        path, "it needs a password. Unpack the zip file with that, and give its folder."
    )


def is_encrypted(info: ZipInfo) -> bool:
    return bool(info.flag_bits & _ENCRYPTED)


def is_link(info: ZipInfo) -> bool:
    return stat.S_ISLNK(info.external_attr >> 16)


class _Bytes(RawIOBase):
    """It keeps no file open, which on Windows nobody could then move or replace."""

    def __init__(self, path: Path, size: int, content: bytes | None) -> None:
        self._path, self._size, self._content, self._at = path, size, content, 0

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = os.SEEK_SET, /) -> int:
        self._at = max(0, offset + (0, self._at, self._size)[whence])
        return self._at

    def read(self, size: int = -1, /) -> bytes:
        start, size = self._at, self._size - self._at if size < 0 else size
        # Only the list of members is read at once, and all of it would be kept.
        if min(size, self._size - start) > _LONGEST_LIST:
            raise TooManyFilesError(self._path)
        if self._content is None:
            with self._path.open("rb") as file:
                file.seek(start)
                found = file.read(min(size, _LONGEST_LIST))
        else:
            found = self._content[start : start + size]
        if found.count(_LISTED_MEMBER) > MOST_FILES:
            raise TooManyFilesError(self._path)
        self._at += len(found)
        return found


def _parts_of(info: ZipInfo) -> list[str]:
    """Of a file's path, as names that any system takes and that lead nowhere else."""
    *folders, name = re.sub(r"^[A-Za-z]:(?=/)", "", _name_of(info)).split("/")
    if name in ("", ".", "..") or "__MACOSX" in folders:
        return []
    parts = (part for part in (*folders, name) if part not in ("", ".", ".."))
    return ["." + file_stem(part[1:]) if part[0] == "." else file_stem(part) for part in parts]


def _name_of(info: ZipInfo) -> str:
    """macOS and Linux write UTF-8 without saying so, and 7-Zip and WinZip a second name."""
    if info.flag_bits & _IN_UTF8:
        return info.orig_filename.replace("\\", "/")
    name, extra = info.orig_filename.encode("cp437"), info.extra
    while extra and extra[:2] != _UNICODE_NAME:
        extra = extra[4 + int.from_bytes(extra[2:4], "little") :]
    try:
        own = extra[9 : 4 + int.from_bytes(extra[2:4], "little")] or name
        return own.decode().replace("\\", "/")
    except UnicodeDecodeError:
        # In Japanese and Chinese code pages, a backslash may be half of a character.
        return name.decode(_OLD_NAMES, "replace")


def _by_name(named: list[tuple[list[str], ZipInfo]]) -> dict[str, ZipInfo]:
    """Whoever packs a folder gets it as the top one, which would then be every text's group."""
    seen = (parts[:-1] for parts, _ in named if not any(part[0] == "." for part in parts))
    levels = takewhile(lambda names: len(set(names)) == 1, zip(*seen, strict=False))
    top = [names[0] for names in levels]
    members: dict[str, ZipInfo] = {}
    numbers = count(2)
    for parts, info in named:
        if parts[:-1][: len(top)] == top:
            name = first = "/".join(parts[len(top) :])
            while name in members:
                path = PurePosixPath(first)
                name = str(path.with_stem(f"{path.stem} ({next(numbers)})"))
            members[name] = info
    return members
