"""Opening whatever a path names: a file, a folder, or a release of a known treebank."""

import os
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import Unpack

from rhetorica._support.keywords import spelt_out
from rhetorica._support.paths import StrPath, given_path, identity, is_file
from rhetorica.errors import InputError, OnError
from rhetorica.files import zips
from rhetorica.files.corpora.arguments import ReadArguments
from rhetorica.files.corpora.choices import choices_for
from rhetorica.files.corpora.corpus import Corpus, Entry, give_account
from rhetorica.files.corpora.folder import ReadOptions, open_file, open_folder
from rhetorica.files.corpora.gum import is_gum, open_gum
from rhetorica.files.corpora.metadata import described, sheets_beside
from rhetorica.files.corpora.names import DocumentNames
from rhetorica.files.corpora.rstdt import find_rstdt, open_rstdt
from rhetorica.files.corpora.speakers import with_speaker
from rhetorica.files.omissions import with_omissions_summed
from rhetorica.tree.document import Document
from rhetorica.tree.text import ParagraphRule

# Their readers join files from several folders on disk.
_RELEASES = "rst/rstweb", "data/RSTtrees-WSJ-main-1.0", "RSTtrees-WSJ-main-1.0"


def open_corpus(path: Path, options: ReadOptions | None = None) -> Corpus:
    options = options or ReadOptions()
    return with_fields({path: open_undescribed(path, options)}, options)[path]


def with_fields(corpora: Mapping[Path, Corpus], options: ReadOptions) -> dict[Path, Corpus]:
    """A run's inputs, all at once, since one sheet may describe several of them."""
    singles = [
        p for p, c in corpora.items() if is_file(p) and not all(e.several for e in c.entries)
    ]
    # A folder that is given alone has its sheet inside.
    neighbours = {path.parent: path for path in (corpora if len(corpora) > 1 else singles)}
    if len(neighbours) > 1:
        # Files of several groups' subfolders may have their sheet above those.
        with suppress(ValueError):
            shared = Path(os.path.commonpath(list(neighbours)))
            neighbours.setdefault(shared, shared / "-")
    sheets = [sheet for corpus in corpora.values() for sheet in corpus.sheets]
    beside = [sheet for path in neighbours.values() for sheet in sheets_beside(path)]
    # A sheet whose column of texts someone has chosen is about no other file.
    choices = choices_for([*sheets, *beside], options.choice)
    of_texts = {path for path, choice in choices.items() if choice.text_field}
    sheets, beside = ([path for path in some if path not in of_texts] for some in (sheets, beside))
    entries = [entry for corpus in corpora.values() for entry in corpus.entries]
    entries, used = described(entries, sheets, beside, options)
    rest = iter(entries)
    found = {
        path: replace(
            corpus,
            entries=tuple(
                entry
                for entry in islice(rest, len(corpus.entries))
                if entry.path == path or entry.path not in used
            ),
            other_files=(*corpus.other_files, *used),
            unused=tuple(each for each in corpus.unused if each.path not in used),
            describing=tuple(sheet for sheet in corpus.sheets if sheet in used),
        )
        for path, corpus in corpora.items()
    }
    return found if options.speaker is None else with_speaker(found, options.speaker)


def open_undescribed(path: Path, options: ReadOptions) -> Corpus:
    if not zips.is_folder(path):
        return open_file(path, options)
    if not (options.format or path.is_dir()) and any(
        map(zips.is_folder, (path / p for p in _RELEASES))
    ):
        raise InputError(f"{path} is a treebank's release. Unpack it, and give its folder.")
    if not options.format and is_gum(path):
        corpus = open_gum(path, options.encoding)
    elif not options.format and (main := find_rstdt(path)):
        corpus = open_rstdt(main, options.encoding)
    else:
        corpus = open_folder(path, options)
    return replace(corpus, entries=tuple(map(_unless_a_pipe, corpus.entries)))


def _unless_a_pipe(entry: Entry) -> Entry:
    """A pipe is read only if it is given by name, since opening it waits for a writer."""
    if identity(entry.path) or not os.access(entry.path, os.F_OK):
        return entry
    return entry.refused(InputError(f"{entry.path} is a pipe or a device. Give it by its name."))


def read(
    path: StrPath,
    *,
    format: str | None = None,
    encoding: str | None = None,
    paragraphs: ParagraphRule | None = None,
    whole: bool = False,
    speaker: str | None = None,
) -> Document:
    """Read the one document in a file.

    Args:
        path: The file.
        format, encoding, paragraphs, whole, speaker: How to read it, as for `read_many`.

    Returns:
        The document. Its id is the file's stem, unless the file stores one.

    Raises:
        InputError: The file cannot be read or is faulty, holds several documents or is a folder, or
            an argument is unknown.
    """
    if zips.is_folder(given_path(path)):
        raise InputError(f"{path} is a folder. Use rhetorica.read_many.")
    documents = read_many(
        path, format=format, encoding=encoding, paragraphs=paragraphs, whole=whole, speaker=speaker
    )
    first, *others = islice(documents, 2)
    if others:
        raise InputError(f"{path} holds several documents. Use rhetorica.read_many.")
    return first


@spelt_out
def read_many(
    path: StrPath,
    *,
    on_error: OnError | None = None,
    **arguments: Unpack[ReadArguments],
) -> Iterator[Document]:
    """Read the documents of a file, a folder with its subfolders, or a treebank's release.

    Args:
        path: The file or folder. A folder gives every text in it once, from its richest copy.
        on_error: Called with each bad file's or record's `InputError`, in its turn. The rest are
            then read too.
        **arguments: What to read and how. `help(rhetorica.read_many)` describes each.

    Returns:
        The documents, lazily, in the order of their paths.

    Raises:
        InputError: An argument is unknown, or the folder has nothing to read. Without `on_error`,
            it is also raised for the first bad file, after any good records in that file.
    """
    options = ReadOptions(**arguments)
    corpus = open_corpus(given_path(path), options)
    give_account(corpus.unused)
    entries = corpus.select(options.split)
    names = DocumentNames(entries)
    documents = (names.filed(entry, each) for entry in entries for each in entry.read(on_error))
    return with_omissions_summed(documents)
