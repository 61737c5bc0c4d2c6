"""Parsers that load a model when a text needs it: that of its language, or a named one."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import partial
from itertools import chain, groupby
from threading import Lock
from typing import TYPE_CHECKING

from rhetorica._support.progress import in_turn
from rhetorica.errors import ModelError
from rhetorica.models.storage.folder import DEFAULT_MODEL, MULTILINGUAL_MODEL
from rhetorica.parsing.languages import language_name, with_language
from rhetorica.parsing.parser import Answer, Ask, Parser, Shape
from rhetorica.tree.document import UNNAMED, Document
from rhetorica.tree.languages import is_english

if TYPE_CHECKING:
    from rhetorica.parsing.reading import Reading

_Work = Callable[[Parser, Iterable[Document]], Iterator[Answer]]
Loader = Callable[[str, Callable[[], Parser]], Parser]
"""Is given a model's name, and the call that loads it."""

ROUTED = DEFAULT_MODEL, MULTILINGUAL_MODEL

_loader: ContextVar[Loader] = ContextVar("loader", default=lambda name, load: load())


@contextmanager
def loading_by(loader: Loader) -> Iterator[None]:
    """It gets the models that this thread's texts turn out to need."""
    token = _loader.set(loader)
    try:
        yield
    finally:
        _loader.reset(token)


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
        super().__init__()
        self._load = load
        self._loaded: dict[str, Parser] = {}
        self._loading: dict[str, Lock] = {}

    def __repr__(self) -> str:
        return f"<Parser by language: {' or '.join(map(repr, ROUTED))}>"

    def _named(self, name: str) -> Parser:
        return self._loaded.get(name) or _loader.get()(name, partial(self._load_once, name))

    def _load_once(self, name: str) -> Parser:
        with in_turn(self._loading.setdefault(name, Lock()), f"waiting for {name}"):
            if name not in self._loaded:
                self._loaded[name] = self._load(name)
        return self._loaded[name]

    def _for(self, document: Document) -> Parser:
        name = model_for([document])
        try:
            return self._named(name)
        except ModelError as error:
            if name == DEFAULT_MODEL:
                raise
            need = f"{reason_for_multilingual(document)}, which needs the model {name}"
            raise error.at(need) from error.__cause__

    def _read(self, document: Document) -> "Reading":
        return self._for(document := with_language(document))._read(document)

    def _parse_each(self, documents: Iterable[Document]) -> Iterator[Document]:
        return self._routed(documents, lambda parser, run: parser._parse_each(run))

    def _parse_sentences(self, documents: Iterable[Document]) -> Iterator[Document]:
        return self._routed(documents, lambda parser, run: parser._parse_sentences(run))

    def _ask_each(self, documents: Iterable[Document], ask: Ask[Answer]) -> Iterator[Answer]:
        return self._routed(documents, lambda parser, run: parser._ask_each(run, ask))

    def _segment_each(self, documents: Iterable[Document]) -> Iterator[Document]:
        return self._routed(documents, lambda parser, run: parser._segment_each(run))

    def _parse_with_signals(
        self, documents: Iterable[Document], shape: Shape
    ) -> Iterator[Document]:
        return self._routed(documents, lambda parser, run: parser._parse_with_signals(run, shape))

    def _add_signals(self, documents: Iterable[Document]) -> Iterator[Document]:
        return self._routed(documents, lambda parser, run: parser._add_signals(run))

    def _routed(self, documents: Iterable[Document], work: _Work[Answer]) -> Iterator[Answer]:
        """A model finishes its run of texts before the next is loaded, which may fail."""
        for _, run in groupby(map(with_language, documents), is_english):
            first, texts = _with_first(run)
            yield from work(self._for(first), texts)


class DeferredParser(RoutingParser):
    """Every text gets the one model."""

    def __init__(self, name: str, load: Callable[[], Parser]) -> None:
        super().__init__(lambda name: load())
        self.name = name

    def __repr__(self) -> str:
        return f"<Parser {self.name!r}>"

    def _for(self, document: Document) -> Parser:
        return self._named(self.name)

    def _finds_signals_in(self, document: Document) -> bool:
        return self._for(document)._finds_signals_in(document)


def _with_first(documents: Iterator[Document]) -> tuple[Document, Iterator[Document]]:
    first = next(documents)
    return first, chain([first], documents)
