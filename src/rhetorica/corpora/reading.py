"""Opening whatever a path names: a file, a folder, or a release of a known treebank."""

import os
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice
from pathlib import Path

from rhetorica.corpora.corpus import Corpus, Entry
from rhetorica.corpora.folder import ReadOptions, file_entry, open_folder
from rhetorica.corpora.gum import is_gum, open_gum
from rhetorica.corpora.names import DocumentNames
from rhetorica.corpora.rstdt import find_rstdt, open_rstdt
from rhetorica.errors import InputError, OnError, without_errors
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
    """Read the one document in a file.

    Args:
        path: The file.
        format, encoding, paragraphs: How to read it, as for `read_many`.

    Returns:
        The document. Its id is the file's stem, unless the file stores one.

    Raises:
        InputError: The file cannot be read or is faulty, holds several documents or is a folder, or
            an argument is unknown.
    """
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
    metadata: StrPath | None = None,
    annotator: str | None = None,
    on_error: OnError | None = None,
) -> Iterator[Document]:
    """Read the documents of a file, a folder with its subfolders, or a treebank's release.

    Args:
        path: The file or folder. A folder's txt files are read only if it has no annotated ones,
            and its Word, PDF and other documents only if it has neither.
        split: Only this split of a corpus, such as "test".
        format: The format's name, if the extensions do not tell.
        encoding: The files' encoding, if not UTF-8.
        paragraphs: What ends a paragraph in raw text: "blank-lines", "lines" or "none". By default
            a blank line does, or in a text with none, a line break after a finished sentence.
            With "marks", a <P> at the start of a segment of rs3 starts one.
        text_field, id_field: Where the records of a sheet, JSON Lines or Parquet have their text
            and their id, if not in "text" and "id".
        metadata: A sheet with a row about each file. By default, one beside the files is found.
        annotator: Whose trees stand for their sources, where several people have annotated a text.
        on_error: Called with each bad file's or record's `InputError`, in its turn. The rest are
            then read too.

    Returns:
        The documents, lazily, in the order of their paths.

    Raises:
        InputError: An argument is unknown, or the folder has nothing to read. Without `on_error`,
            it is also raised for the first bad file, after any good records in that file.
    """
    options = ReadOptions(
        format, encoding, split, paragraphs, text_field, id_field, metadata, annotator
    )
    entries = open_corpus(given_path(path), options).select(split)
    names = DocumentNames(entries)
    return (
        names.filed(entry, document)
        for entry in entries
        for document in (
            entry.read() if on_error is None else without_errors(entry.outcomes(), on_error)
        )
    )
