"""Opening whatever a path names: a file, a folder, or a release of a known treebank."""

import os
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice
from pathlib import Path

from rhetorica.corpora.corpus import Corpus, Entry
from rhetorica.corpora.folder import ReadOptions, file_entry, open_folder
from rhetorica.corpora.gum import is_gum, open_gum
from rhetorica.corpora.rstdt import find_rstdt, open_rstdt
from rhetorica.errors import InputError, OnError, without_errors
from rhetorica.formats.registry import format_named
from rhetorica.paths import StrPath, given_path, identity
from rhetorica.tree.document import Document
from rhetorica.tree.text import ParagraphRule


def open_corpus(path: Path, options: ReadOptions | None = None) -> Corpus:
    options = options or ReadOptions()
    if not path.is_dir():
        return Corpus(str(path), (file_entry(path, options),))
    corpus = _open_layout(path, options)
    return replace(corpus, entries=tuple(map(_unless_a_pipe, corpus.entries)))


def _unless_a_pipe(entry: Entry) -> Entry:
    """A pipe is read only if it is given by name, since opening it waits for a writer."""
    if identity(entry.path) or not os.access(entry.path, os.F_OK):
        return entry
    return entry.refused(InputError(f"{entry.path} is a pipe or a device. Give it by its name."))


def _open_layout(path: Path, options: ReadOptions) -> Corpus:
    if not options.format and is_gum(path):
        return open_gum(path, options.encoding)
    if not options.format and (main := find_rstdt(path)):
        return open_rstdt(main, options.encoding)
    return open_folder(path, options)


def read(
    path: StrPath,
    *,
    format: str | None = None,
    encoding: str | None = None,
    paragraphs: ParagraphRule | None = None,
) -> Document:
    """The document in a file. By default its extension gives the format, and text is UTF-8."""
    if given_path(path).is_dir():
        raise InputError(f"{path} is a folder. Use rhetorica.read_many.")
    documents = read_many(path, format=format, encoding=encoding, paragraphs=paragraphs)
    first, *others = islice(documents, 2)
    if others:
        raise InputError(f"{path} holds several documents. Use rhetorica.read_many.")
    return first


def read_many(
    path: StrPath,
    *,
    split: str | None = None,
    format: str | None = None,
    encoding: str | None = None,
    paragraphs: ParagraphRule | None = None,
    text_field: str | None = None,
    id_field: str | None = None,
    on_error: OnError | None = None,
) -> Iterator[Document]:
    """The documents of a file, a folder or a treebank's release, or those of one split, lazily.

    The fields say where records in JSON Lines or Parquet have their text and id. A bad file or
    record raises an `InputError` that names it. With `on_error`, that function gets the error
    instead, and the rest go on.
    """
    named = format_named(format) if format else None
    options = ReadOptions(named, encoding, paragraphs, text_field, id_field)
    corpus = open_corpus(given_path(path), options)
    if on_error is None:
        return corpus.documents(split)
    outcomes = (outcome for entry in corpus.select(split) for outcome in entry.outcomes())
    return without_errors(outcomes, on_error)
