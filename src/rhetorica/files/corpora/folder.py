"""Any folder of files as a corpus: every text in it, once."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, replace
from functools import partial
from io import BufferedReader, BytesIO
from pathlib import Path, PurePath

from rhetorica._support.paths import StrPath, given_path, identity
from rhetorica.errors import InputError, Remedy, UsageError, check_choice, listed
from rhetorica.files import zips
from rhetorica.files.corpora.annotations import (
    Annotation,
    annotation_at,
    annotations_above,
    without_digest,
)
from rhetorica.files.corpora.choices import Choice, choices_for
from rhetorica.files.corpora.choosing import choose_files, is_own_output
from rhetorica.files.corpora.copies import Standing
from rhetorica.files.corpora.corpus import Corpus, Entry, Unused
from rhetorica.files.corpora.listing import list_files
from rhetorica.files.corpora.merging import each_text_once
from rhetorica.files.corpora.names import folder_name
from rhetorica.files.corpora.sheet_files import has_texts, is_sheet
from rhetorica.files.corpora.speakers import only_by
from rhetorica.files.corpora.submissions import typed_work
from rhetorica.files.corpora.tables import Tables
from rhetorica.files.foreign import how_to_save
from rhetorica.files.format import SOURCE_KINDS, Format, Load, Outcomes
from rhetorica.files.registry import format_found, format_named, format_of, read_stream
from rhetorica.files.source import (
    Stream,
    TextFields,
    checked_encoding,
    stem_of,
    text_fields,
    unreadable,
)
from rhetorica.tree.document import Document, renamed
from rhetorica.tree.text import ParagraphRule

_EARLIER_TEXT = "a text that has since been changed or removed"
_DISRPT_SPLIT = re.compile(r"_(train|dev|test)$")


class NothingToReadError(InputError):
    unused: Sequence[Unused] = ()


@dataclass(frozen=True)
class ReadOptions:
    """What to read and how, as for `read_many`.

    `standing` says which trees may stand for their sources.
    `sources_only` leaves out the files that the editor has saved.
    `may_ask` says that someone can be asked whether a sheet has texts.
    """

    format: str | None = None
    encoding: str | None = None
    split: str | None = None
    paragraphs: ParagraphRule | None = None
    text_field: TextFields = None
    id_field: str | None = None
    metadata: StrPath | None = None
    annotator: str | None = None
    _: KW_ONLY
    whole: bool = False
    speaker: str | None = None
    standing: Standing = "all"
    excluded_folder: Path | None = None
    sources_only: bool = False
    may_ask: bool = False

    def __post_init__(self) -> None:
        # Checked now, or a mistyped one would be the error of every file.
        if self.paragraphs is not None:
            check_choice("paragraph rule", self.paragraphs, ParagraphRule)
        if self.format:
            format_named(self.format)
        if self.encoding:
            checked_encoding(self.encoding)

    @property
    def sheet(self) -> Path | None:
        return None if self.metadata is None else given_path(self.metadata)

    @property
    def choice(self) -> Choice:
        """Those that can also be chosen for a single file."""
        fields = tuple(text_fields(self.text_field)) if self.text_field else None
        return Choice(self.format, self.encoding, fields)

    def as_chosen(self, choice: Choice | None) -> "ReadOptions":
        return replace(self, **choice.options()) if choice else self

    def format_of(self, path: PurePath) -> Format | None:
        return format_named(self.format) if self.format else format_found(path)

    def read(
        self, name: str, path: PurePath, file: BufferedReader, on_disk: Path | None = None
    ) -> Iterator[Document | InputError]:
        """`name` is for messages. `path` gives the format and the id. A pure one is not opened."""
        found = read_stream(self.stream(name, path, file, on_disk), self.format_of(path))
        return found if self.speaker is None else only_by(self.speaker, found, name)

    def stream(
        self, name: str, path: PurePath, file: BufferedReader, on_disk: Path | None = None
    ) -> Stream:
        return Stream(
            name,
            stem_of(path),
            file,
            self.text_field,
            self.id_field,
            encoding=self.encoding,
            paragraphs=self.paragraphs,
            whole=self.whole,
            speaker=self.speaker,
            path=on_disk,
        )


def file_entry(path: Path, options: ReadOptions) -> Entry:
    format = options.format_of(path)
    several = bool(format and format.several)
    split = _DISRPT_SPLIT.search(path.stem) if several else None
    load = partial(_read_file, path, options)
    return Entry(path, PurePath(stem_of(path)), load, split[1] if split else None, several=several)


def _read_file(path: Path, options: ReadOptions) -> Iterator[Document | InputError]:
    if not (options.whole or options.format) and (typed := typed_work(path)):
        content, suffix = typed
        name = PurePath(path.name).with_suffix(suffix)
        yield from options.read(str(path), name, BufferedReader(BytesIO(content)))
        return
    try:
        with zips.opened(path) as file:
            yield from options.read(str(path), path, file, on_disk=path)
    except OSError as error:
        raise unreadable(path, error) from error


def open_folder(folder: Path, options: ReadOptions) -> Corpus:
    """The one place that decides which documents a folder has."""
    found, closed, unentered = list_files(folder, options.excluded_folder)
    annotations = {path: own for path in found if (own := annotation_at(path, folder))}
    sources = [path for path in found if path not in annotations]
    chosen, unused = choose_files(sources, options.format)
    choices = choices_for(sources, options.choice)
    named = {u.path for u in unused if u.kind == "not readable" and u.path in choices}
    chosen, unused = [*chosen, *named], [each for each in unused if each.path not in named]
    how = {path: options.as_chosen(choices.get(path)) for path in sources}
    no_texts = {each.path for each in unused if each.kind == "not texts"}
    sheets = [path for path in sources if path not in no_texts and _may_describe(path, how[path])]
    # Where there is nothing else, reading a sheet says which columns it has.
    chosen = sorted(set(chosen).difference(sheets) or chosen)
    files = [(_placed(file_entry(p, how[p]), folder), how[p].format_of(p)) for p in chosen]
    entries, passed = _with_annotations(files, folder, annotations, options)
    if not entries and not closed:
        advice = how_to_save(each.path for each in unused if each.kind == "not readable")
        nothing = NothingToReadError(
            f"{folder} has no file in a format that Rhetorica reads. {advice}".rstrip(),
            None if advice else Remedy("If its files are plain text, use {format}.", format="txt"),
        )
        nothing.unused = unused
        raise nothing
    tables = Tables(folder, entries := _told_apart(entries))
    entries = [_filed(entry, folder, tables) for entry in entries]
    no_use = "has no column that names the files, and none of texts"
    unused += [Unused(path, no_use, "not readable") for path in sheets if path not in chosen]
    for path, error in closed.items():
        fault = _placed(file_entry(path, options), folder).refused(error)
        entries.append(replace(fault, in_every_split=True))
    # A parser's output may be written again, and so may our own tables.
    replaceable = {u.path for u in passed if options.standing != "all" and _is_analysis(u.path)}
    others = [path for path in found if path not in replaceable and not is_own_output(path)]
    accounted = {each.path: each for each in (*unentered, *unused, *passed)}
    return Corpus(
        str(folder),
        tuple(sorted(entries, key=lambda entry: entry.path)),
        (*others, *tables.files, *(each.path for each in unentered)),
        tuple(accounted[path] for path in sorted(accounted)),
        # A column headed "text" may hold titles, so a sheet that was chosen may describe too.
        tuple(path for path in sources if path not in no_texts and is_sheet(path)),
    )


def open_file(path: Path, options: ReadOptions) -> Corpus:
    """A file of records is a corpus too, and its annotations stand for its records."""
    options = options.as_chosen(choices_for([path], options.choice).get(path))
    entry = file_entry(path, options)
    if not entry.several:
        return Corpus(str(path), (entry,))
    entries, unused = _with_annotations([(entry, options.format_of(path))], path, {}, options)
    return Corpus(str(path), tuple(entries), unused=tuple(u for u in unused if u.path != path))


def _may_describe(path: Path, options: ReadOptions) -> bool:
    if not ((format := format_of(path)) and format.kind == "sheet" and zips.is_file(path)):
        return False
    is_named = options.sheet and (identity(options.sheet) or options.sheet) == (
        identity(path) or path
    )
    return bool(is_named) or not has_texts(path, options.text_field, options.encoding)


def _is_analysis(path: Path) -> bool:
    return bool((format := format_of(path)) and format.kind not in SOURCE_KINDS)


def _placed(entry: Entry, folder: Path) -> Entry:
    return replace(entry, place=_subfolders(entry.path, folder) / entry.place)


def _subfolders(file: Path, folder: Path) -> Path:
    return zips.as_unpacked(file.parent).relative_to(zips.as_unpacked(folder))


def _with_annotations(
    sources: list[tuple[Entry, Format | None]],
    top: Path,
    inside: Mapping[Path, Annotation],
    options: ReadOptions,
) -> tuple[list[Entry], list[Unused]]:
    """Each text once, with the editor's files among its copies."""
    found = {} if options.sources_only else {**inside, **dict(annotations_above(top))}
    found = {path: own for path, own in found.items() if path.suffix == ".json"}
    names, chosen = sorted({own.annotator for own in found.values()}), options.annotator
    if inside and names and chosen not in (None, *names):
        raise UsageError(f"{top} has no work by {chosen}, only by {listed(names, 'and')}.")
    wanted = {path: own for path, own in found.items() if chosen in (None, own.annotator)}
    files = list(sources)
    for path, own in wanted.items():
        place = _subfolders(own.place, top if zips.is_folder(top) else top.parent) / own.place.stem
        entry = file_entry(path, ReadOptions(speaker=options.speaker))
        files.append((replace(entry, place=place), format_of(path)))
    known = [(entry, format) for entry, format in files if format]
    merged, unused = each_text_once(known, wanted, options.standing)
    # Work with no source is a text that was added in the editor, unless a source has its place.
    taken = {entry.place for entry, _ in sources}
    earlier = {
        entry.path
        for entry in merged
        if entry.path in wanted
        and (entry.path not in inside or _source_places(entry.place) & taken)
    }
    reasons = {path: f"is not the work of {chosen}" for path in found if path not in wanted}
    other = "other words than that speaker's" if options.speaker else _EARLIER_TEXT
    reasons |= dict.fromkeys(earlier, f"is work on {other}")
    unused += [Unused(path, reason, "left out") for path, reason in reasons.items()]
    # An added text goes by its file's name, as in the editor. Its own id may be another text's.
    return [
        replace(entry, load=partial(_renamed, entry.load, entry.place.name))
        if entry.path in wanted
        else entry
        for entry in merged
        if entry.path not in earlier
    ], unused


def _source_places(work: PurePath) -> set[PurePath]:
    """Those of the file, or of the sheet, that an annotation was made from."""
    return {work.with_name(without_digest(work.name)), work.parent}


def _told_apart(entries: Sequence[Entry]) -> list[Entry]:
    """Two texts of one stem get their extensions."""

    def key(entry: Entry) -> str:
        return unicodedata.normalize("NFC", str(entry.place)).casefold()

    def apart(entry: Entry) -> Entry:
        name = entry.place.name + entry.path.suffix
        load = partial(_renamed, entry.load, name)
        return replace(entry, place=entry.place.with_name(name), load=load)

    counts = Counter(key(entry) for entry in entries if not entry.several)
    return [
        entry if entry.several or counts[key(entry)] == 1 else apart(entry) for entry in entries
    ]


def _renamed(load: Load, id: str) -> Outcomes:
    return (each if isinstance(each, InputError) else renamed(each, id) for each in load())


def _filed(entry: Entry, folder: Path, tables: Tables) -> Entry:
    """A treebank may have its texts in one folder, and its trees in one for each split."""
    copies = (path for path in entry.copies if path.is_relative_to(folder))
    places = entry.place, *(_subfolders(path, folder) / entry.place.name for path in copies)
    splits = (tables.split_of(replace(entry, place=place)) for place in places)
    return replace(
        entry,
        split=next(filter(None, splits), None),
        genres=tables.genres_of(entry),
        folder=folder_name(entry.place.parent.parts),
    )
