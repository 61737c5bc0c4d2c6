"""A zip file that the user opens on the page, read as the commands read it."""

from dataclasses import replace
from functools import partial
from itertools import islice
from pathlib import Path, PurePath

from rhetorica._support.paths import file_stem
from rhetorica.errors import InputError, TooLargeError
from rhetorica.files import zips
from rhetorica.files.corpora.choices import Choice
from rhetorica.files.corpora.corpus import Entry, give_account
from rhetorica.files.corpora.folder import ReadOptions, open_folder
from rhetorica.files.corpora.metadata import described
from rhetorica.files.source import unreadable
from rhetorica.files.zip_file import (
    ZipError,
)
from rhetorica.server.folder.questions import (
    OpenedFile,
    Question,
    fault_of_the_file,
    warn_of_records,
)
from rhetorica.tree.document import Document

_Placed = list[tuple[PurePath, Document]]


def texts_in_zip(
    name: str, content: bytes, options: ReadOptions, choice: Choice, most: int
) -> _Placed | Question:
    """A question is asked only if nothing can be read without it, as of a survey's export."""
    path, options = Path(file_stem(name)), replace(options, sources_only=True, may_ask=True)
    try:
        with zips.in_memory(path, content):
            corpus = open_folder(path, options)
            entries, sheets = described(corpus.entries, corpus.sheets, (), options)
            found = _read([e for e in entries if e.path not in sheets], options, choice, most)
    except ZipError as error:
        raise unreadable(path, error) from None
    if not isinstance(found, Question):
        if len(found) > most:
            raise TooLargeError(f"{name} has over {most:,} texts. Open a sample.")
        give_account([each for each in corpus.unused if each.path not in sheets])
    return found


def _read(
    entries: list[Entry], options: ReadOptions, choice: Choice, most: int
) -> _Placed | Question:
    found: _Placed = []
    faults: list[InputError] = []
    question = None
    for entry in entries:
        if len(found) > most:
            break
        outcomes = list(islice(entry.outcomes(), most + 1))
        documents = [each for each in outcomes if isinstance(each, Document)]
        errors = [each for each in outcomes if isinstance(each, InputError)]
        if fault := fault_of_the_file(errors, bool(documents)):
            again = _as_chosen(entry, options.as_chosen(choice), most)
            question = question or (again if isinstance(again, Question) else None)
            documents = again if isinstance(again, list) else []
            errors = [] if documents else [InputError(fault.problem)]
        faults += errors
        found += [(entry.place / d.id if entry.several else entry.place, d) for d in documents]
    if not found and question:
        return question
    if not found and faults:
        raise faults[0]
    warn_of_records("the zip file", faults)
    return found


def _as_chosen(entry: Entry, options: ReadOptions, most: int) -> list[Document] | Question | None:
    try:
        file = OpenedFile(entry.path, partial(zips.opened, entry.path), options)
        return file.documents_or_question(most)
    except (InputError, OSError):
        return None
