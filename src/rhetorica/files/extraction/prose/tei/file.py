"""A TEI file holds one text, or a corpus of them."""

from collections.abc import Iterator
from dataclasses import replace
from xml.etree.ElementTree import Element

from rhetorica.errors import FormatError, InputError, Remedy, TooLargeError
from rhetorica.files.extraction.prose.document import document_of
from rhetorica.files.extraction.prose.extracted import Prose
from rhetorica.files.extraction.prose.tei.parsing import UNDEFINED, parse
from rhetorica.files.extraction.prose.tei.text import prose_of
from rhetorica.files.source import Source
from rhetorica.tree.document import Document

_TEXTS, _CORPORA = ("tei", "tei.2"), ("teicorpus", "teicorpus.2")


def extract(source: Source) -> Prose:
    root = _root(source)
    if root.tag.lower() in _CORPORA:
        raise source.error(
            "it is a corpus of several texts.",
            remedy=Remedy("Use {format}.", format="teicorpus"),
            kind=FormatError,
        )
    return _prose(root, source)


def documents(source: Source) -> Iterator[Document | InputError]:
    """Each text of a corpus, under its own identifier or else its number."""
    try:
        root = _root(source)
    except TooLargeError as error:
        raise error.at(source.name) from None
    for number, text in enumerate(_texts_in(root), 1):
        id = text.get("id") or f"{source.stem}-{number}"
        part = replace(source, name=f"{source.name}, {id}", stem=id)
        try:
            yield document_of(_prose(text, part), part)
        except TooLargeError as error:
            yield error.at(part.name)
        except InputError as error:
            yield error


def _root(source: Source) -> Element:
    root = parse(source)
    if root.tag.lower() not in (*_TEXTS, *_CORPORA):
        raise source.error(
            f"it is XML that starts with <{root.tag[:40]}>, and not TEI. Save its text as a .txt "
            "file.",
            kind=FormatError,
        )
    return root


def _texts_in(root: Element) -> Iterator[Element]:
    waiting = [root]
    while waiting:
        element = waiting.pop()
        if element.tag.lower() in _TEXTS:
            yield element
        elif element.tag.lower() in _CORPORA:
            waiting += reversed(element)


def _prose(text: Element, source: Source) -> Prose:
    prose = prose_of(text)
    for paragraph in prose.paragraphs:
        if not paragraph.matter and (entity := UNDEFINED.search(paragraph.text)):
            raise source.error(
                f"its text has &{entity[1]};, which another file defines. Replace that with what "
                "it stands for, as `xmllint --noent --loaddtd` does."
            )
        paragraph.text = UNDEFINED.sub(r"&\1;", paragraph.text)
    return prose
