"""The splits and genres of a folder's documents, as docs/reference/corpora.md describes."""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path, PurePosixPath

from rhetorica.errors import InputError, some_of, warn
from rhetorica.files import zips
from rhetorica.files.corpora.corpus import Entry
from rhetorica.files.corpora.file_names import FileNames, without_extension
from rhetorica.files.source import open_source
from rhetorica.files.tables import read_pairs

_SPLIT_NAMES = {
    **dict.fromkeys(("train", "training"), "train"),
    **dict.fromkeys(("dev", "devel", "development", "valid", "validation"), "dev"),
    "test": "test",
}
_LISTS = "splits"
_GENRE_TABLES = ("genres.tsv", "genres.csv")
TABLE_NAMES = (_LISTS, *_GENRE_TABLES)


class Tables:
    def __init__(self, folder: Path, entries: Sequence[Entry]) -> None:
        self.entries, self._folder = entries, folder
        inside = zips.members_below(folder / _LISTS) or (folder / _LISTS).glob("*")
        lists = sorted(p for p in inside if p.match(f"{_LISTS}/[!.]*.txt") and zips.is_file(p))
        self._list_names = {path.stem for path in lists}
        self._splits = self._read_lists(lists) if lists else {}
        table = next(filter(zips.is_file, (folder / name for name in _GENRE_TABLES)), None)
        self.files = [*lists, table] if table else lists
        if table:
            rows = read_pairs(table)
            self._genres = self._by_file(table, rows)
        else:
            rows = _genres_in_names([entry.place.name for entry in entries])
            self._genres = {e.path: rows[e.place.name] for e in entries if rows}
        self._genres_by_id = _by_id(rows)

    def split_of(self, entry: Entry) -> str | None:
        return self._split_by_folder(entry) or self._splits.get(entry.path) or entry.split

    def genres_of(self, entry: Entry) -> Mapping[str, str]:
        """By the names of the entry's documents."""
        if entry.several:
            return self._genres_by_id
        genre = self._genres.get(entry.path)
        return {entry.place.name: genre} if genre else {}

    def _split_by_folder(self, entry: Entry) -> str | None:
        subfolders = entry.place.parent
        named = (_SPLIT_NAMES.get(part.lower()) for part in subfolders.parts)
        # A second annotation in a folder of its own must not inherit the first one's split.
        own = subfolders.name if subfolders.name in self._list_names else None
        return next(filter(None, named), own)

    def _by_file(self, table: Path, rows: Mapping[str, str]) -> dict[Path, str]:
        names = FileNames(self._folder, self.entries)
        found: dict[Path, str] = {}
        absent = []
        for name, match in zip(rows, names.partners(list(rows)), strict=True):
            if len(match.entries) > 1:
                raise InputError(f"{table}: {names.how_to_tell_apart(name, match)}")
            if not match.entries:
                absent += [] if rows[name].lower() == "genre" else [name]
                continue
            path = self.entries[match.entries[0]].path
            if rows[first := found.setdefault(path, name)] != rows[name]:
                raise InputError(
                    f"{table}: {first} and {name} have different genres, and both stand for "
                    f"{path}. Give each file once, with its subfolders."
                )
        # The other rows may be about the documents inside a file.
        if absent and not any(entry.several for entry in self.entries):
            warn(f"{table} names files that are not read: {some_of(absent)}.")
        return {path: rows[name] for path, name in found.items()}

    def _read_lists(self, lists: list[Path]) -> dict[Path, str]:
        """Where a name is in several lists, train, dev and test come first."""
        names = FileNames(self._folder, self.entries)
        lists = sorted(lists, key=lambda path: path.stem.lower() not in _SPLIT_NAMES)
        listed = [(path, name) for path in lists for name in _names_in(path)]
        splits: dict[Path, str] = {}
        absent: dict[Path, list[str]] = {}
        matches = names.partners([name for _, name in listed])
        for (path, name), match in zip(listed, matches, strict=True):
            split = _SPLIT_NAMES.get(path.stem.lower(), path.stem)
            entries = [self.entries[number] for number in match.entries]
            if not entries:
                absent.setdefault(path, []).append(name)
            if len(entries := [e for e in entries if not self._split_by_folder(e)]) > 1:
                raise InputError(f"{path}: {names.how_to_tell_apart(name, match)}")
            first = splits.setdefault(entries[0].path, split) if entries else split
            if first != split and split in _SPLIT_NAMES:
                raise InputError(f"{path}: {name} is also listed under {first}. Keep one.")
        for path, missing in absent.items():
            warn(f"{path} lists documents that are not in the folder: {some_of(missing)}.")
        return splits


def _names_in(path: Path) -> list[str]:
    lines = map(str.strip, open_source(path).text().splitlines())
    return [line for line in lines if line and not line.startswith("#")]


def _by_id(rows: Mapping[str, str]) -> dict[str, str]:
    """For a file of several documents. A row's stem serves as an id, unless that is in doubt."""
    shorter: dict[str, set[str]] = {}
    for name, genre in rows.items():
        path = PurePosixPath(without_extension(name.replace("\\", "/")))
        for id in path.name, path.as_posix():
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
