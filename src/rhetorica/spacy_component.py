"""The spaCy component. spaCy finds it by its entry point, as `nlp.add_pipe("rhetorica")`."""

from collections.abc import Iterable, Iterator
from functools import cached_property, lru_cache
from itertools import tee

from spacy.language import Language
from spacy.tokens import Doc

from rhetorica.formats.json import read_json, write_jsonl
from rhetorica.formats.source import Source
from rhetorica.models.settings import Precision
from rhetorica.parsers.base import Parser
from rhetorica.parsers.loading import ParserChoice
from rhetorica.tree.document import UNNAMED, Document, Offsets
from rhetorica.tree.text import ParagraphRule, find_paragraph_starts, has_words

# As JSON, since spaCy saves a Doc, and sends it between processes, with msgpack.
_STORED = "rhetorica"


@lru_cache(8)
def _read(stored: str) -> Document:
    return read_json(Source("the spaCy Doc", UNNAMED, stored.encode()))


def _document_of(doc: Doc) -> Document | None:
    document = _read(doc.user_data[_STORED]) if _STORED in doc.user_data else None
    # A Doc that is cut from another may have inherited its data.
    return document if document and document.text == doc.text else None


Doc.set_extension("rhetorica", getter=_document_of, force=True)


class Component:
    """Sets `doc.spans["edus"]`, and `doc._.rhetorica` to the `Document` with the tree."""

    def __init__(
        self, choice: ParserChoice, binary: bool, paragraphs: ParagraphRule | None
    ) -> None:
        self._choice, self._binary, self._paragraphs = choice, binary, paragraphs

    @cached_property
    def _parser(self) -> Parser:
        return self._choice.load()

    def __reduce__(self) -> tuple[object, ...]:
        """A parser cannot be pickled, so another process loads its own."""
        return Component, (self._choice, self._binary, self._paragraphs)

    def __call__(self, doc: Doc) -> Doc:
        return next(self.pipe([doc]))

    def pipe(self, docs: Iterable[Doc], batch_size: int = 0) -> Iterator[Doc]:
        """The parser reads ahead as far as it needs, so `batch_size` is not used."""
        ahead, behind = tee((doc, self._source(doc)) for doc in docs)
        sources = (source for _, source in ahead if source)
        results = self._parser.parse_many(sources, binary=self._binary)
        for doc, source in behind:
            edus = []
            if source:
                parsed = next(results)
                doc.user_data[_STORED] = write_jsonl(parsed)
                edus = [
                    doc.char_span(edu.start, edu.end, "EDU", alignment_mode="expand")
                    for edu in parsed.edus
                ]
            doc.spans["edus"] = [span for span in edus if span]
            yield doc

    def _source(self, doc: Doc) -> Document | None:
        if not has_words(text := doc.text):
            return None
        starts = find_paragraph_starts(text, self._paragraphs)
        return Document(UNNAMED, text, tokens=tuple(_tokens(doc)), paragraph_starts=starts)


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
) -> Component:
    return Component(ParserChoice(model, encoder, device, precision, threads), binary, paragraphs)
