"""The splits and genres of a folder's documents, as docs/reference/corpora.md describes."""

import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path, PurePath, PurePosixPath
from typing import TypeVar

from rhetorica.corpora.corpus import Entry
from rhetorica.errors import InputError, some_of, warn
from rhetorica.formats.source import open_source, stem_of
from rhetorica.formats.tables import read_pairs
from rhetorica.paths import is_file

_SPLIT_NAMES = {
    **dict.fromkeys(("train", "training"), "train"),
    **dict.fromkeys(("dev", "devel", "development", "valid", "validation"), "dev"),
    "test": "test",
}
_LISTS = "splits"
_GENRE_TABLES = ("genres.tsv", "genres.csv")
TABLE_NAMES = (_LISTS, *_GENRE_TABLES)

_Value = TypeVar("_Value")
_Key = tuple[str, ...]
"""A file's stem, after as many of its subfolders as a table gives."""


class Tables:
    def __init__(self, folder: Path, entries: Sequence[Entry]) -> None:
        self.entries = entries
        self._by_key: dict[_Key, list[Entry]] = {}
        for entry in entries:
            for key in _keys(entry.place):
                self._by_key.setdefault(key, []).append(entry)
        self._places = Counter({key: len(found) for key, found in self._by_key.items()})
        self._folders = {key[:-1] for key in self._places}
        lists = sorted(filter(is_file, (folder / _LISTS).glob("[!.]*.txt")))
        self._list_names = {path.stem for path in lists}
        self._splits = self._read_lists(lists)
        table = next(filter(is_file, (folder / name for name in _GENRE_TABLES)), None)
        self.files = [*lists, table] if table else lists
        rows = read_pairs(table) if table else _genres_in_names([e.place.name for e in entries])
        self._genres = self._by_file(table or folder, rows)
        self._genres_by_id = _by_id(rows)

    def split_of(self, entry: Entry) -> str | None:
        subfolders = entry.place.parent
        named = (_SPLIT_NAMES.get(part.lower()) for part in subfolders.parts)
        split = next(filter(None, named), None)
        # A second annotation in a folder of its own must not inherit the first one's split.
        if split is None and subfolders.name in self._list_names:
            split = subfolders.name
        return split or _look_up(self._splits, entry.place) or entry.split

    def genres_of(self, entry: Entry) -> Mapping[str, str]:
        """By the names of the entry's documents."""
        if entry.several:
            return self._genres_by_id
        genre = _look_up(self._genres, entry.place)
        return {entry.place.name: genre} if genre else {}

    def entries_named(self, name: str) -> list[Entry]:
        """Those that a table's cell stands for. Several files may have one name."""
        return self._by_key.get(self._key(name), [])

    def _key(self, name: str) -> _Key:
        """A table may give a file's extension, and folders that are not this corpus's own."""
        path = _typed(unicodedata.normalize("NFC", name))
        stem = path.name if (path.name,) in self._places else stem_of(path)
        folders = path.parent.parts
        while folders and folders not in self._folders:
            folders = folders[1:]
        is_elsewhere = (*folders, stem) not in self._places and self._places[stem,] == 1
        return (stem,) if is_elsewhere else (*folders, stem)

    def _by_file(self, table: Path, rows: Mapping[str, str]) -> dict[_Key, str]:
        names: dict[_Key, list[str]] = defaultdict(list)
        for name in rows:
            names[self._key(name)].append(name)
        for entry in self.entries:
            first, *others = _look_up(names, entry.place) or [""]
            if differing := [name for name in others if rows[name] != rows[first]]:
                raise InputError(
                    f"{table}: {first} and {differing[0]} have different genres, and both stand "
                    f"for {entry.path}. Give each file once, with its subfolders."
                )
        return {key: rows[first] for key, (first, *_) in names.items()}

    def _read_lists(self, lists: list[Path]) -> dict[_Key, str]:
        """Where a name is in several lists, train, dev and test come first."""
        splits: dict[_Key, str] = {}
        for path in sorted(lists, key=lambda path: path.stem.lower() not in _SPLIT_NAMES):
            split = _SPLIT_NAMES.get(path.stem.lower(), path.stem)
            lines = [line.strip() for line in open_source(path).text().splitlines()]
            keys = [self._key(line) for line in lines if line and not line.startswith("#")]
            if missing := ["/".join(key) for key in keys if key not in self._places]:
                warn(f"{path} lists documents that are not in the folder: {some_of(missing)}.")
            for key in keys:
                if splits.setdefault(key, split) != split and split in _SPLIT_NAMES:
                    raise InputError(
                        f"{path}: {'/'.join(key)} is also listed under {splits[key]}. Keep one."
                    )
        return splits


def _keys(place: PurePath) -> list[_Key]:
    """All that stand for this file, from the most exact down to its bare stem."""
    # macOS and other systems compose the accents in file names differently.
    parts = tuple(unicodedata.normalize("NFC", part) for part in place.parts)
    return [parts[start:] for start in range(len(parts))]


def _typed(name: str) -> PurePath:
    return PurePosixPath(name.replace("\\", "/"))


def _look_up(values: Mapping[_Key, _Value], place: PurePath) -> _Value | None:
    return next((values[key] for key in _keys(place) if key in values), None)


def _by_id(rows: Mapping[str, str]) -> dict[str, str]:
    """For a file of several documents. A row's stem serves as an id, unless that is in doubt."""
    shorter: dict[str, set[str]] = {}
    for name, genre in rows.items():
        path = _typed(name)
        for id in stem_of(path), (path.parent / stem_of(path)).as_posix():
            shorter.setdefault(id, set()).add(genre)
    return {id: genres.pop() for id, genres in shorter.items() if len(genres) == 1} | dict(rows)


def _genres_in_names(stems: Iterable[str]) -> dict[str, str]:
    parts = {stem: stem.split("_") for stem in stems}
    corpora = {part[0] for part in parts.values()}
    if len(parts) > 1 == len(corpora) and all(
        len(p) > 2 and p[1].isalpha() for p in parts.values()
    ):
        return {stem: part[1] for stem, part in parts.items()}
    return {}
