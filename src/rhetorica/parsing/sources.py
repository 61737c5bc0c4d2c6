"""From what a caller gives a parser to a document that is fit to be parsed."""

import os
from dataclasses import replace
from pathlib import Path

from rhetorica.errors import InputError
from rhetorica.parsing.languages import with_language
from rhetorica.tree.document import UNNAMED, Document, unanalysed
from rhetorica.tree.text import (
    SURROGATE,
    ParagraphRule,
    check_length,
    find_paragraph_starts,
    has_words,
    raw_document,
)

Source = str | Document | os.PathLike[str]

_LONGEST_PATH = 4096


class NoTextError(InputError, TypeError):
    """Such as the None or NaN of a table's empty cell, which is one bad item among good ones."""


def opened(source: Source, paragraphs: ParagraphRule | None = None) -> Document:
    if isinstance(source, os.PathLike):
        # Imported late, since a text needs none of the readers.
        from rhetorica.files.corpora.reading import read

        return read(Path(source), paragraphs=paragraphs)
    if isinstance(source, str):
        check_text(source, "the input")
        _refuse_file_name(source)
        return raw_document(source, UNNAMED, paragraphs)
    if not isinstance(source, Document):
        raise NoTextError(f"expected a text, a Path or a Document, not {type(source).__name__}.")
    if paragraphs is not None and (paragraphs == "none" or not source.edus):
        return replace(source, paragraph_starts=find_paragraph_starts(source.text, paragraphs))
    return source


def prepared(source: Source, paragraphs: ParagraphRule | None = None) -> Document:
    """With its language, and without anything that came from an earlier tree."""
    check_parsable(document := opened(source, paragraphs))
    return with_language(unanalysed(document))


def check_parsable(document: Document) -> None:
    check_text(document.text, document.id)


def check_text(text: str, name: str) -> None:
    check_length(text, name)
    if not has_words(text):
        raise InputError(f"{name}: there is no text to parse.")
    if surrogate := SURROGATE.search(text):
        raise InputError(
            f"{name}: character {surrogate.start() + 1} is half of a surrogate pair, which is not "
            "text. Decode the text with its right encoding."
        )


def _refuse_file_name(text: str) -> None:
    # For a name that starts with two slashes, Windows would contact another machine.
    if len(text) > _LONGEST_PATH or not text[:2].strip("/\\"):
        return
    # Unlike pathlib, these raise nothing for a text that cannot be a name.
    if os.path.isfile(os.path.expanduser(text)):  # noqa: PTH111, PTH113
        raise InputError(
            f"{text!r} is the name of a file, and a string is taken for the text itself. To parse "
            f"the file, give pathlib.Path({text!r}) or rhetorica.read({text!r})."
        )
