"""The spaCy component. spaCy finds it by its entry point, as `nlp.add_pipe("rhetorica")`."""

from collections.abc import Callable, Iterable, Iterator
from functools import cached_property, lru_cache
from itertools import tee
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc

from rhetorica.errors import InputError
from rhetorica.files.formats.json import write_jsonl
from rhetorica.models.loading import ParserChoice
from rhetorica.models.storage.settings import Precision
from rhetorica.parsing.parser import Parser, with_warning
from rhetorica.parsing.task import Task
from rhetorica.tree.document import UNNAMED, Document, Offsets
from rhetorica.tree.text import ParagraphRule, find_paragraph_starts, has_words

# As JSON, since spaCy saves a Doc, and sends it between processes, with msgpack.
_STORED = "rhetorica"

ErrorHandler = Callable[[str, Any, list[Doc], Exception], object]


_read = lru_cache(8)(Document.from_json)


def _document_of(doc: Doc) -> Document | None:
    document = _read(doc.user_data[_STORED]) if _STORED in doc.user_data else None
    # A Doc that is cut from another may have inherited its data.
    return document if document and document.text == doc.text else None


Doc.set_extension("rhetorica", getter=_document_of, force=True)


class Component:
    """Sets `doc.spans["edus"]`, and `doc._.rhetorica` to the `Document` with the tree."""

    def __init__(
        self,
        choice: ParserChoice,
        binary: bool,
        paragraphs: ParagraphRule | None,
        name: str,
        error_handler: ErrorHandler,
    ) -> None:
        self._name, self._choice = name, choice
        self._binary, self._paragraphs = binary, paragraphs
        self._error_handler = error_handler

    @cached_property
    def _parser(self) -> Parser:
        return self._choice.load()

    def __reduce__(self) -> tuple[object, ...]:
        """A parser cannot be pickled, so another process loads its own."""
        settings = self._choice, self._binary, self._paragraphs, self._name, self._error_handler
        return Component, settings

    def set_error_handler(self, error_handler: ErrorHandler) -> None:
        self._error_handler = error_handler

    def get_error_handler(self) -> ErrorHandler:
        return self._error_handler

    def __call__(self, doc: Doc) -> Doc:
        source = self._source(doc)
        return _annotated(doc, source and self._parser.parse(source, binary=self._binary))

    def pipe(self, docs: Iterable[Doc], batch_size: int = 0) -> Iterator[Doc]:
        """The parser reads ahead as far as it needs, so `batch_size` is not used.

        As with spaCy's own components, a Doc whose error is handled is left out.
        """
        ahead, behind = tee((doc, self._source(doc)) for doc in docs)
        sources = (source for _, source in ahead if source)
        outcomes = Task(binary=self._binary).run(self._parser, sources)
        for doc, source in behind:
            outcome = source and next(outcomes)
            if isinstance(outcome, InputError):
                self._error_handler(self._name, self, [doc], outcome)
            else:
                yield _annotated(doc, outcome and with_warning(outcome))

    def _source(self, doc: Doc) -> Document | None:
        if not has_words(text := doc.text):
            return None
        starts = find_paragraph_starts(text, self._paragraphs)
        return Document(UNNAMED, text, tokens=tuple(_tokens(doc)), paragraph_starts=starts)


def _annotated(doc: Doc, parsed: Document | None) -> Doc:
    edus = []
    if parsed:
        doc.user_data[_STORED] = write_jsonl(parsed)
        edus = [doc.char_span(e.start, e.end, "EDU", alignment_mode="expand") for e in parsed.edus]
    doc.spans["edus"] = [span for span in edus if span]
    return doc


def _tokens(doc: Doc) -> Iterator[Offsets]:
    """With these, EDUs start only at tokens. A merged token may have space at its edges."""
    for token in doc:
        if word := token.text.strip():
            start = token.idx + token.text.index(word)
            yield start, start + len(word)


@Language.factory(
    "rhetorica",
    assigns=["doc.spans", "doc._.rhetorica"],
    default_config={
        **dict.fromkeys(("model", "encoder", "device", "precision", "threads", "paragraphs")),
        "binary": False,
        "inventory": None,
    },
)
def make_component(
    nlp: Language,
    name: str,
    model: str | None,
    encoder: str | None,
    device: str | None,
    precision: Precision | None,
    threads: int | None,
    paragraphs: ParagraphRule | None,
    binary: bool,
    inventory: str | None,
) -> Component:
    choice = ParserChoice(model, encoder, device, precision, threads, inventory)
    return Component(choice, binary, paragraphs, name, nlp.default_error_handler)
