"""Paths that users type, whether two paths are one file, and names that any system takes."""

import os
import re
import stat
from collections.abc import Container, Iterable
from contextlib import suppress
from pathlib import Path

from rhetorica.errors import InputError, first_line

StrPath = str | os.PathLike[str]
Identity = tuple[int, int] | str

# Unlike Path's own methods, these say no where the system refuses to look.
is_file, is_folder = os.path.isfile, os.path.isdir

_LONGEST_SHOWN = 200
_NOT_IN_FILE_NAMES = re.compile(r'[\x00-\x1f/\\:*?"<>|]|^\.')
# Windows takes these for devices, whatever extension follows.
_DEVICE = re.compile(r"^(con|prn|aux|nul|conin\$|conout\$|(com|lpt)[0-9¹²³])(?= *(\.|$))", re.I)


def given_path(name: StrPath, base: StrPath = "") -> Path:
    """The path that a user means by `name`, as seen from `base`. It need not exist.

    Every path from an argument or a setting comes through here. One that the system cannot look
    up is refused, so that later code may ask what it is and resolve it.
    """
    path = _with_home(Path(name), Path(base))
    try:
        if stat.S_ISDIR(path.stat().st_mode):
            # A folder can be seen and yet be closed to us. Path would drop the dot.
            os.stat(os.path.join(path, os.curdir))  # noqa: PTH116, PTH118
    except (FileNotFoundError, NotADirectoryError):
        pass
    except (OSError, ValueError) as error:
        raise InputError(unusable(path, error)) from error
    return path


def absolute(path: Path) -> Path:
    # Not resolved, since users know their files by the links that they gave.
    return Path(os.path.abspath(path))  # noqa: PTH100


def files_named(name: StrPath | None, built_in: Container[object]) -> list[Path]:
    """The file behind an option that takes either a path or one of some `built_in` names."""
    return [given_path(name)] if name and name not in built_in else []


def _with_home(path: Path, base: Path) -> Path:
    first, *rest = path.parts or [""]
    # Editors start the names of their own files with ~ too.
    if not first.startswith("~") or (first != "~" and os.path.lexists(base / first)):
        return base / path
    with suppress(RuntimeError, ValueError):
        if (home := Path(first).expanduser()) and (first == "~" or is_folder(home)):
            return home.joinpath(*rest)
    if rest:
        raise InputError(f"{shown(path)}: {shown(first)} is no user's home. Check the path.")
    return base / path


def unusable(path: object, error: Exception) -> str:
    cause = getattr(error, "strerror", None) or first_line(error)
    return f"{shown(path)}: cannot be used ({cause}). Check the path."


def shown(path: object) -> str:
    text, half = str(path), _LONGEST_SHOWN // 2
    return text if len(text) <= _LONGEST_SHOWN else f"{text[:half]}…{text[-half:]}"


def identity(file: Path | int) -> Identity | None:
    """The same for every name of one file or folder, or for its descriptor. None for all else.

    Paths cannot tell that, since macOS and Windows ignore case, and macOS the form of accents.
    """
    try:
        status = os.stat(file)  # noqa: PTH116
    except (OSError, ValueError):
        return None
    if not (stat.S_ISREG(status.st_mode) or stat.S_ISDIR(status.st_mode)):
        return None
    if status.st_ino:
        return status.st_dev, status.st_ino
    # Some network drives on Windows give every file the number 0.
    return os.path.realpath(file).casefold() if isinstance(file, Path) else None


class InputGuard:
    """The files that a run reads, which it must not write to under any name."""

    def __init__(self) -> None:
        self.files: set[Path | int] = set()
        self._identities: set[Identity | None] | None = None

    def add(self, files: Iterable[Path | int]) -> None:
        self.files.update(files)
        self._identities = None

    def remove(self, files: Iterable[Path]) -> None:
        self.files.difference_update(files)
        self._identities = None

    def check(self, output: Path) -> None:
        # Most outputs are new, and then a corpus's files need not be looked up at all.
        if (existing := identity(output)) is None:
            return
        if self._identities is None:
            self._identities = set(map(identity, self.files))
        if existing in self._identities:
            raise InputError(
                f"{output} is an input, and is not overwritten. Choose another output."
            )


def file_stem(id: str) -> str:
    """An id as a file's stem. It is the user's text, and must not steer where we write."""
    return _DEVICE.sub(r"\1_", _NOT_IN_FILE_NAMES.sub("_", id))


def slug(name: str) -> str:
    return "-".join(re.findall(r"[a-z0-9]+", name.lower()))[:80] or "unnamed"
