"""Which file a name in a sheet, a table or a list stands for."""

import os
import re
import unicodedata
from collections import defaultdict, deque
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path, PurePath, PurePosixPath
from typing import NamedTuple

from rhetorica._support.paths import absolute
from rhetorica.files import zips
from rhetorica.files.corpora.corpus import Entry
from rhetorica.files.corpora.submissions import writers_names
from rhetorica.files.registry import format_of
from rhetorica.files.source import stem_of
from rhetorica.tree.fields import folded, value_key
from rhetorica.tree.text import visible

# A text may have been made from a file of these kinds. After any other dot, the name goes on.
_OTHER_EXTENSION = re.compile(r"\.(?:doc|rtf|pages|tex|xml|out|cha|eaf|vtt|srt|wav|mp[34]|m4a)")
_MOST_LISTED = 5000
_LONGEST_NAME = 500
# Further than any spelling of the file's own name.
_AS_ITS_WRITER = 4


class File(NamedTuple):
    """`entry` is the number of its entry, or None if it only lies there and was not asked for."""

    path: Path
    entry: int | None
    subfolders: tuple[str, ...]
    """Those below the input."""
    folders: tuple[str, ...]

    @property
    def text(self) -> int | Path:
        """The same for the copies of one text."""
        return self.path if self.entry is None else self.entry


class Distance(NamedTuple):
    """How far a name is from the file's own. The nearer of two wins."""

    spelling: int
    folders: int


_IN_PLACE, _FURTHER_DOWN, _MOVED = range(3)


class Match(NamedTuple):
    distance: Distance
    files: tuple[File, ...] = ()
    """One for each text. There are several if the name does not tell them apart."""

    @property
    def entries(self) -> list[int]:
        return [file.entry for file in self.files if file.entry is not None]

    @property
    def is_of_a_writer(self) -> bool:
        """Whose row holds for all that they handed in."""
        return self.distance.spelling == _AS_ITS_WRITER


NO_MATCH = Match(Distance(0, 0))


class FileNames:
    """A name may lack the file's extension and subfolders, but must not contradict them.

    `home` is the folder from which the names are seen. `others` lie there, but are not read.
    """

    def __init__(self, home: Path, entries: Sequence[Entry], others: Iterable[Path] = ()) -> None:
        self.entries = entries
        self._home = _parts(absolute(home))
        self._by_stem: dict[str, list[File]] = defaultdict(list)
        self._by_writer: dict[str, list[File]] = defaultdict(list)
        self._by_folder: dict[str, dict[str, list[File]]] = {}
        self._matches: dict[tuple[str, tuple[str, ...]], Match] = {}
        self.subfolders: set[str] = set()
        for number, entry in enumerate(entries):
            subfolders = _parts(entry.place.parent)
            self.subfolders.update(subfolders or _parts(absolute(entry.path).parent)[-1:])
            for path in entry.path, *entry.copies:
                self._add(path, number, subfolders)
        asked = {absolute(path) for entry in entries for path in (entry.path, *entry.copies)}
        for path in [path for path in others if path not in asked and not self._is_source(path)]:
            self._add(path, None, ())

    def __len__(self) -> int:
        return len(self._by_stem)

    def match(self, name: str, within: tuple[str, ...] = ()) -> Match:
        """`within` are folders that the file must lie in, besides those in its name."""
        if len(name) > _LONGEST_NAME:
            return NO_MATCH
        if (name, within) not in self._matches:
            self._matches[name, within] = _nearest(self._fitting(name, tuple(map(folded, within))))
        return self._matches[name, within]

    def partners(self, names: Sequence[str], within: Sequence[tuple[str, ...]] = ()) -> list[Match]:
        """For a whole table, in which a file goes to the name that is nearest to its own."""
        matches = list(map(self.match, names, within or [()] * len(names)))
        # Where some rows spell a folder's name, a row with another folder means another file.
        spelt = {
            match.files[0].folders
            for name, match in zip(names, matches, strict=True)
            if match.files and match.distance.folders != _MOVED and _typed(name).parent.parts
        }
        matches = [
            NO_MATCH if m.distance.folders == _MOVED and m.files[0].folders in spelt else m
            for m in matches
        ]
        nearest: dict[int | Path, Distance] = {}
        for distance, files in matches:
            if len(files) == 1:
                nearest[files[0].text] = min(distance, nearest.get(files[0].text, distance))
        return [
            NO_MATCH if len(m.files) == 1 and _is_outdone(m, nearest[m.files[0].text]) else m
            for m in matches
        ]

    def how_to_tell_apart(self, name: str, match: Match) -> str:
        first, second, *_ = match.files
        lacking = "extension" if first.folders == second.folders else "subfolder"
        depth = max(len(first.subfolders), lacking == "subfolder")
        example = "/".join(absolute(first.path).parts[-1 - depth :])
        return f"several files are named {name}. Give the {lacking} too, as in {example}."

    def _add(self, path: Path, entry: int | None, subfolders: tuple[str, ...]) -> None:
        file = File(path, entry, subfolders, _parts(absolute(path).parent))
        self._by_stem[loose(stem_of(path))].append(file)
        for name in writers_names(path):
            self._by_writer[loose(name)].append(file)

    def _is_source(self, other: Path) -> bool:
        """Whether the trees of this name were presumably made from it, and so take its row."""
        namesakes = self._by_stem.get(loose(stem_of(other)), [])
        return bool(namesakes) and _is_raw(other) and not any(_is_raw(f.path) for f in namesakes)

    def _fitting(self, name: str, within: tuple[str, ...]) -> Iterator[tuple[Distance, File]]:
        typed = _typed(name)
        folders = _parts(typed.parent)
        for stem in dict.fromkeys(map(loose, (typed.name, without_extension(typed.name)))):
            for file in self._named(stem, next(iter(within or folders[-1:]), None)):
                place = self._place(folders, file)
                if place is not None and set(within) <= set(file.folders):
                    yield Distance(_spelling(typed.name, file.path), place), file
        for file in self._by_writer.get(loose(typed.name), ()):
            if set(within) <= set(file.folders) and not folders:
                yield Distance(_AS_ITS_WRITER, _FURTHER_DOWN), file

    def _named(self, stem: str, folder: str | None) -> list[File]:
        """Narrowed to a folder, since each of thousands of students may have an essay.docx."""
        if folder is None or stem not in self._by_stem:
            return self._by_stem.get(stem, [])
        if stem not in self._by_folder:
            self._by_folder[stem] = defaultdict(list)
            for file in self._by_stem[stem]:
                could_be_moved = file.entry is not None and not file.subfolders
                for part in [""] if could_be_moved else set(file.folders):
                    self._by_folder[stem][part].append(file)
        return self._by_folder[stem][folder] + self._by_folder[stem][""]

    def _place(self, folders: tuple[str, ...], file: File) -> int | None:
        if not folders:
            return _IN_PLACE if file.folders == self._home else _FURTHER_DOWN
        if file.folders[-len(folders) :] == folders:
            return _IN_PLACE
        # A path from another machine ends in the same subfolders.
        remaining, own = iter(file.folders), file.subfolders
        if all(folder in remaining for folder in folders) or (own and folders[-len(own) :] == own):
            return _FURTHER_DOWN
        is_moved = file.entry is not None and not own and folders[-1] not in self.subfolders
        return _MOVED if is_moved else None


def _nearest(fitting: Iterable[tuple[Distance, File]]) -> Match:
    """A file that was not asked for wins only by being nearer."""
    if not (found := [(distance, file.entry is None, file) for distance, file in fitting]):
        return NO_MATCH
    best = min(each[:2] for each in found)
    return Match(best[0], tuple({f[2].text: f[2] for f in found if f[:2] == best}.values()))


def _is_outdone(match: Match, nearest: Distance) -> bool:
    is_moved = match.distance.folders == _MOVED != nearest.folders
    return is_moved or match.distance.spelling > nearest.spelling


def _spelling(name: str, path: Path) -> int:
    """From 0 for its very name, to 3 for its stem in another case and with another extension."""
    # macOS and other systems compose the accents in file names differently.
    own = [unicodedata.normalize("NFC", each) for each in (path.name, stem_of(path))]
    if name in own:
        return 0
    if loose(name) in map(loose, own):
        return 1
    return 2 if without_extension(name) in own else 3


def _is_raw(path: Path) -> bool:
    format = format_of(path)
    return not format or format.kind in ("prose", "document")


def _typed(name: str) -> PurePath:
    return PurePosixPath(unicodedata.normalize("NFC", visible(name)).strip().replace("\\", "/"))


def _parts(folder: PurePath) -> tuple[str, ...]:
    parts = zips.as_unpacked(folder).parts
    return tuple(folded(part) for part in parts if part not in ("..", folder.anchor))


def loose(name: str) -> str:
    """People type names in any case, a spreadsheet drops leading zeros, and pandas adds .0."""
    return value_key(name).lstrip("0") or name[:1]


def has_extension(name: str) -> bool:
    path = PurePosixPath(name)
    return bool(format_of(path) or _OTHER_EXTENSION.fullmatch(path.suffix.lower()))


def without_extension(name: str) -> str:
    return name.rpartition(".")[0].removesuffix(".out") if has_extension(name) else name


def files_around(folders: Sequence[Path]) -> Iterator[Path]:
    """The texts in these folders and, until a few thousand names are listed, below them."""
    waiting, seen, listed = deque(folders), set(folders), 0
    while waiting:
        if (folder := waiting.popleft()) not in folders and listed > _MOST_LISTED:
            return
        with suppress(OSError), os.scandir(folder) as items:
            for item in (item for item in items if not item.name.startswith(".")):
                listed += 1
                if not item.is_dir(follow_symlinks=False):
                    yield from [Path(item)] if has_extension(item.name) else []
                elif (subfolder := Path(item)) not in seen:
                    seen.add(subfolder)
                    waiting.append(subfolder)
