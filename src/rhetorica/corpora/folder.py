"""Any folder of files as a corpus. docs/corpora.md says where splits and genres come from."""

import os
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial
from io import BufferedReader
from pathlib import Path, PurePath

from rhetorica.corpora.corpus import Corpus, Entry
from rhetorica.errors import InputError, counted, some_of, warn
from rhetorica.formats.registry import FORMATS, Format, format_of, read_stream
from rhetorica.formats.source import Stream, open_source, stem_of, unreadable
from rhetorica.formats.tables import read_pairs
from rhetorica.tree.document import Document
from rhetorica.tree.text import ParagraphRule

_SPLIT_NAMES = {
    **dict.fromkeys(("train", "training"), "train"),
    **dict.fromkeys(("dev", "devel", "development", "valid", "validation"), "dev"),
    "test": "test",
}
_LISTS = "splits"
_GENRE_TABLES = ("genres.tsv", "genres.csv")
_DISRPT_SPLIT = re.compile(r"_(train|dev|test)$")


@dataclass(frozen=True)
class ReadOptions:
    """`raw_texts` takes a folder's txt files even beside annotated ones, and not as its notes."""

    format: Format | None = None
    encoding: str | None = None
    paragraphs: ParagraphRule | None = None
    text_field: str | None = None
    id_field: str | None = None
    raw_texts: bool = False
    excluded_folder: Path | None = None

    def stream(self, name: str, stem: str, file: BufferedReader) -> Stream:
        return Stream(
            name,
            stem,
            file,
            self.text_field,
            self.id_field,
            encoding=self.encoding,
            paragraphs=self.paragraphs,
        )


def file_entry(path: Path, options: ReadOptions) -> Entry:
    format = options.format or format_of(path)
    several = bool(format and format.several)
    split = _DISRPT_SPLIT.search(path.stem) if several else None
    return Entry(
        path,
        PurePath(stem_of(path)),
        partial(_read_file, path, format, options),
        split[1] if split else None,
        several=several,
    )


def _read_file(
    path: Path, format: Format | None, options: ReadOptions
) -> Iterator[Document | InputError]:
    try:
        with path.open("rb") as file:
            yield from read_stream(options.stream(str(path), stem_of(path), file), format)
    except OSError as error:
        raise unreadable(path, error) from error


def open_folder(folder: Path, options: ReadOptions) -> Corpus:
    found = _list_files(folder, options.excluded_folder)
    paths = _choose_files(folder, found, options)
    stems = [stem_of(path) for path in paths]
    listed = _read_lists(folder / _LISTS, set(stems))
    list_names = {path.stem for path in (folder / _LISTS).glob("*.txt")}
    genres = _genres(folder, stems)
    entries = []
    for path in paths:
        entry = file_entry(path, options)
        subfolders = path.parent.relative_to(folder)
        named = (_SPLIT_NAMES.get(part.lower()) for part in subfolders.parts)
        split = next(filter(None, named), None)
        # A second annotation in a folder of its own must not inherit the first one's split.
        if split is None and subfolders.name in list_names:
            split = subfolders.name
        split = split or listed.get(entry.place.name, entry.split)
        name = entry.place.name
        own = genres if entry.several else {name: genres[name]} if name in genres else {}
        entries.append(replace(entry, place=subfolders / entry.place, split=split, genres=own))
    return Corpus(str(folder), tuple(entries), tuple(set(found).difference(paths)))


def _choose_files(folder: Path, found: list[Path], options: ReadOptions) -> list[Path]:
    if options.format:
        chosen = [path for path in found if format_of(path) == options.format] or found
    else:
        chosen = [path for path in found if format_of(path)]
        raw = FORMATS["txt"]
        if not options.raw_texts and (annotated := [p for p in chosen if format_of(p) != raw]):
            edus = FORMATS["edus"]
            richer = {path.with_suffix("") for path in annotated if format_of(path) != edus}
            chosen = [
                p for p in annotated if format_of(p) != edus or p.with_suffix("") not in richer
            ]
    if not chosen:
        raise InputError(
            f"{folder} has no file in a format that Rhetorica reads. "
            "If its files are plain text, use --from txt."
        )
    if skipped := sorted(set(found).difference(chosen)):
        names = some_of([path.name for path in skipped])
        warn(f"{folder}: passed over {counted(len(skipped), 'file')} of other kinds: {names}.")
    return chosen


def _list_files(folder: Path, excluded: Path | None) -> list[Path]:
    def refuse(error: OSError) -> None:
        raise unreadable(error.filename, error)

    excluded = excluded and excluded.resolve()
    ignored = {folder / name for name in (_LISTS, *_GENRE_TABLES)}

    def is_entered(subfolder: Path) -> bool:
        if subfolder.name.startswith((".", "__MACOSX")) or subfolder in ignored:
            return False
        if subfolder.resolve() == excluded:
            warn(f"{subfolder} is where the output goes, so the files in it are not read.")
            return False
        # A link to a folder above would never end.
        return all(subfolder.resolve() != above.resolve() for above in subfolder.parents)

    paths = []
    for parent, subfolders, names in os.walk(folder, onerror=refuse, followlinks=True):
        subfolders[:] = [name for name in subfolders if is_entered(Path(parent, name))]
        paths += [Path(parent, name) for name in names if not name.startswith(".")]
    return sorted(path for path in paths if path not in ignored)


def _read_lists(folder: Path, stems: set[str]) -> dict[str, str]:
    """From document to split. Where a name is in several lists, train, dev and test come first."""
    splits: dict[str, str] = {}
    for path in sorted(folder.glob("[!.]*.txt"), key=lambda p: p.stem.lower() not in _SPLIT_NAMES):
        split = _SPLIT_NAMES.get(path.stem.lower(), path.stem)
        lines = [line.strip() for line in open_source(path).text().splitlines()]
        names = [
            n if n in stems else stem_of(Path(n)) for n in lines if n and not n.startswith("#")
        ]
        if missing := [name for name in names if name not in stems]:
            warn(f"{path} lists documents that are not in the folder: {some_of(missing)}.")
        for name in names:
            if splits.setdefault(name, split) != split and split in _SPLIT_NAMES:
                raise InputError(f"{path}: {name} is also listed under {splits[name]}. Keep one.")
    return splits


def _genres(folder: Path, stems: list[str]) -> dict[str, str]:
    for name in _GENRE_TABLES:
        if (folder / name).is_file():
            pairs = read_pairs(folder / name)
            return {stem_of(Path(key)): genre for key, genre in pairs.items()} | pairs
    parts = [stem.split("_") for stem in stems]
    if len(parts) > 1 and all(len(p) > 2 and p[0] == parts[0][0] and p[1].isalpha() for p in parts):
        return {stem: part[1] for stem, part in zip(stems, parts, strict=True)}
    return {}
