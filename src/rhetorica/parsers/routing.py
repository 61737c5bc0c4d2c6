"""Choosing the model by a text's language, where the user has named none."""

from collections.abc import Callable, Iterable, Iterator
from functools import cache
from itertools import chain, groupby
from threading import Lock
from typing import TYPE_CHECKING

from rhetorica.errors import ModelError
from rhetorica.models.folder import DEFAULT_MODEL, MULTILINGUAL_MODEL
from rhetorica.parsers.base import Parser, Shape
from rhetorica.parsers.languages import language_name, with_language
from rhetorica.tree.document import UNNAMED, Document
from rhetorica.tree.languages import is_english

if TYPE_CHECKING:
    from rhetorica.parsers.reading import Reading

_Work = Callable[[Parser, Iterable[Document]], Iterator[Document]]


def model_for(documents: Iterable[Document]) -> str:
    """The name of the one shipped model that suits them all."""
    are_english = all(is_english(with_language(document)) for document in documents)
    return DEFAULT_MODEL if are_english else MULTILINGUAL_MODEL


def reason_for_multilingual(document: Document) -> str:
    name = "the text" if document.id == UNNAMED else document.id
    return f"{name} is in {language_name(str(with_language(document).language))}"


class RoutingParser(Parser):
    """Each model is loaded, by its name, when the first text needs it."""

    def __init__(self, load: Callable[[str], Parser]) -> None:
        self._load, self._loading = cache(load), Lock()

    def _for(self, document: Document) -> Parser:
        name = model_for([document])
        try:
            with self._loading:
                return self._load(name)
        except ModelError as error:
            if name == DEFAULT_MODEL:
                raise
            need = f"{reason_for_multilingual(document)}, which needs the model {name}"
            raise error.at(need) from error.__cause__

    def _read(self, document: Document) -> "Reading":
        return self._for(document := with_language(document))._read(document)

    def _parse_each(self, documents: Iterable[Document]) -> Iterator[Document]:
        return self._routed(documents, lambda parser, run: parser._parse_each(run))

    def _segment_each(self, documents: Iterable[Document]) -> Iterator[Document]:
        return self._routed(documents, lambda parser, run: parser._segment_each(run))

    def _parse_with_signals(
        self, documents: Iterable[Document], shape: Shape
    ) -> Iterator[Document]:
        return self._routed(documents, lambda parser, run: parser._parse_with_signals(run, shape))

    def _add_signals(self, documents: Iterable[Document]) -> Iterator[Document]:
        return self._routed(documents, lambda parser, run: parser._add_signals(run))

    def _routed(self, documents: Iterable[Document], work: _Work) -> Iterator[Document]:
        """A model finishes its run of texts before the next is loaded, which may fail."""
        for _, run in groupby(map(with_language, documents), is_english):
            first, texts = _with_first(run)
            yield from work(self._for(first), texts)


def _with_first(documents: Iterator[Document]) -> tuple[Document, Iterator[Document]]:
    first = next(documents)
    return first, chain([first], documents)
