"""The texts without trees that a teacher labels for its student."""

import random
import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from rhetorica.errors import InputError, OnError
from rhetorica.files.corpora.corpus import give_account, unmasked
from rhetorica.files.corpora.folder import ReadOptions
from rhetorica.files.corpora.reading import open_corpus
from rhetorica.models.storage.configs import DistillationSettings
from rhetorica.models.training.data import without_dev_texts
from rhetorica.parsing.sources import check_parsable
from rhetorica.tree.document import Document
from rhetorica.tree.text import has_words

# About as long as a treebank's longest documents. A step on a whole book would outgrow memory.
_MOST_CHARACTERS = 10_000
_GAPS = re.compile(r"(?<=[.!?。！？])\s+"), re.compile(r"\s+")


def read_unlabelled(
    settings: DistillationSettings, dev: Sequence[Document], on_error: OnError | None
) -> list[Document]:
    """Passages with nothing but their text and paragraphs."""
    if not (path := Path(settings.texts)).exists():
        raise InputError(f"the texts {path} do not exist. Give a file or folder of texts.")
    options = ReadOptions(text_field=settings.text_field, standing="none", sources_only=True)
    corpus = open_corpus(path, options)
    give_account(corpus.unused)
    documents = list(unmasked((corpus.reporting_to(on_error) if on_error else corpus).documents()))
    unseen = without_dev_texts(str(path), documents, lambda document: document, dev)
    found = [passage for document in unseen for passage in passages(document)]
    for passage in found:
        check_parsable(passage)
    if not found:
        raise InputError(f"{path} has no text for the teacher to read. Give other texts.")
    # In one order for every run, so that a larger share has all the lessons of a smaller one.
    random.Random(0).shuffle(found)
    return found[: max(1, round(settings.text_share * len(found)))]


def passages(document: Document) -> Iterator[Document]:
    text, start = document.text, 0
    while start < len(text):
        end = _end_of_passage(document, start)
        if has_words(text[start:end]):
            paragraphs = tuple(at - start for at in document.paragraph_starts if start <= at < end)
            yield Document(document.id, text[start:end], paragraph_starts=paragraphs)
        start = end


def _end_of_passage(document: Document, start: int) -> int:
    """At a paragraph if one starts late enough, or else at a sentence or a word."""
    earliest, latest = start + _MOST_CHARACTERS // 2, start + _MOST_CHARACTERS
    if len(document.text) <= latest:
        return len(document.text)
    paragraphs = [at for at in document.paragraph_starts if earliest < at <= latest]
    others = (
        [gap.end() for gap in kind.finditer(document.text, earliest, latest)] for kind in _GAPS
    )
    return next((ends[-1] for ends in (paragraphs, *others) if ends), latest)
