"""Which files a folder gains from its zip files."""

import zlib
from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from zipfile import ZipInfo

from rhetorica.errors import InputError
from rhetorica.files import zip_file, zips
from rhetorica.files.corpora.corpus import Unused
from rhetorica.files.registry import format_of
from rhetorica.files.source import unreadable

_DEEPEST = 3
_OF_A_DOCUMENT = "[Content_Types].xml", "mimetype"

_Members = dict[Path, ZipInfo]


class Zipped:
    """`files` are those `on_disk` with the members of each zip file in its place.

    A zip file that is `given` by name must be readable. Any other that is not is `closed`.
    """

    def __init__(self, on_disk: Iterable[Path], given: Path | None = None) -> None:
        self.files = set(on_disk)
        self.closed: dict[Path, InputError] = {}
        self.unused: list[Unused] = []
        self._checksums: set[tuple[int, int]] = set()
        self._loose = [path for path in self.files if not zips.has_zip_name(path.name)]
        listed: dict[Path, _Members] = {}
        for path in [given] if given else filter(zips.is_file, self.files.difference(self._loose)):
            try:
                listed |= self._listed(path)
            except OSError as error:
                if given:
                    raise unreadable(path, error) from None
                self.closed[path] = unreadable(path, error)
        self.files.update([given] if given else ())
        # Of two downloads, the fuller one is read.
        for path in sorted(listed, key=lambda p: (len(p.parts), -len(listed[p]), len(p.name), p)):
            if path in self.files:
                self._enter(path, listed[path])
        self.closed = {path: error for path, error in self.closed.items() if path in self.files}
        self.files -= {*listed, *self.closed}

    def _listed(self, outermost: Path) -> dict[Path, _Members]:
        """With the zip files inside it, which count towards its limits."""
        listed, top = {outermost: _visible(outermost)}, _zip_at(outermost)
        waiting, files, growth = [(outermost, 1)], 0, -top.size
        for path, depth in waiting:
            try:
                if depth > _DEEPEST:
                    raise zip_file.past_the_limit(path, f"{_DEEPEST} zip files inside one another")
                files += _zip_at(path).listed
                own = listed[path] = listed.get(path) or _visible(path)
            except zip_file.ZipError as error:
                self.closed[path], own = error.refusal, {}
                # One that lists too many has taken its time, and must not be followed by more.
                files += zip_file.MOST_FILES * isinstance(error, zip_file.TooManyFilesError)
            growth += sum(
                i.file_size for i in own.values() if i.file_size <= zip_file.LARGEST_MEMBER
            )
            if files > zip_file.MOST_FILES:
                raise zip_file.TooManyFilesError(outermost)
            if growth > top.most_growth:
                raise zip_file.past_the_limit(
                    outermost, f"{top.most_growth:,} more bytes when unpacked"
                )
            inner = (p for p, info in own.items() if not zip_file.is_link(info))
            waiting += [(each, depth + 1) for each in inner if zips.has_zip_name(each.name)]
        return listed

    def _enter(self, path: Path, members: _Members) -> None:
        """One that has been unpacked is not read, since its files may have been worked on."""
        texts = {p: info for p, info in members.items() if info.file_size and format_of(p)}
        missing = [p for p, info in texts.items() if not self._is_there(path, p, info)]
        if 2 * len(missing) < len(texts):
            self.unused.append(Unused(path, "holds files that are read elsewhere", "copies"))
            reason = "is not among the files that are read in place of its zip file"
            self.unused += [Unused(each, reason, "not readable") for each in missing]
            return
        links = {p for p, info in members.items() if zip_file.is_link(info)}
        self.unused += [Unused(p, "is a link, which is not followed", "left out") for p in links]
        self.files |= members.keys() - links
        self._checksums.update((info.file_size, info.CRC) for info in texts.values())

    def _is_there(self, holder: Path, member: Path, info: ZipInfo) -> bool:
        for path in self._by_size.pop(info.file_size, ()):
            with suppress(OSError):
                self._checksums.add((info.file_size, zlib.crc32(path.read_bytes())))
        is_copied = (info.file_size, info.CRC) in self._checksums
        return is_copied or (zips.as_unpacked(holder), member.name) in self._names_below

    @cached_property
    def _by_size(self) -> dict[int, list[Path]]:
        found = defaultdict(list)
        for path in self._loose:
            with suppress(OSError):
                found[path.stat().st_size].append(path)
        return found

    @cached_property
    def _names_below(self) -> set[tuple[Path, str]]:
        return {(folder, path.name) for path in self._loose for folder in path.parents}


def _zip_at(path: Path) -> zip_file.Zip:
    if not (found := zips.located(path, enters=True)):
        raise zip_file.ZipError(path, "it has just been moved or removed. Try again.")
    return found[0]


def _visible(folder: Path) -> _Members:
    members, depth = zips.members_below(folder), len(folder.parts)
    if any(folder / name in members for name in _OF_A_DOCUMENT):
        problem = "it is a document that is named as a zip file. Give it its own extension."
        raise zip_file.ZipError(folder, problem)
    if members and all(map(zip_file.is_encrypted, members.values())):
        raise zip_file.encrypted(folder)
    return {p: i for p, i in members.items() if not any(n[0] == "." for n in p.parts[depth:])}
