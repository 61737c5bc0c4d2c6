"""The splitter as a parser. It runs the network's heads by name, so on either engine."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cache, partial
from operator import attrgetter

import numpy as np

from rhetorica._support.memory import release_freed_memory
from rhetorica.models.architectures.splitter.pooling import Pooling
from rhetorica.models.architectures.splitter.settings import (
    FIRST_HEADS,
    SPAN_HEADS,
    TABLES,
    SplitterManifest,
    boundary_head,
)
from rhetorica.models.architectures.splitter.sides import Sides
from rhetorica.models.neural.encoders.subwords import Subwords
from rhetorica.models.neural.engines.base import Engine, OwnArray, Streamed
from rhetorica.models.neural.segmenting import SegmentedReading, SegmentingParser, with_edus
from rhetorica.models.neural.signals import LoadFinder, with_signals
from rhetorica.models.running import engine_for, signal_finder
from rhetorica.models.saved import SavedModel
from rhetorica.parsing.decoding.top_down import Rows, Scores
from rhetorica.parsing.languages import with_language
from rhetorica.parsing.makers import Maker
from rhetorica.parsing.parser import Answer, Ask, Helper, Parser, Shape
from rhetorica.parsing.reading import Reading, SpanScorers
from rhetorica.parsing.trust.judgement import Trust
from rhetorica.tree.document import Document, Edu
from rhetorica.tree.languages import language_code
from rhetorica.tree.pins import inner_nodes, pins_in, stretch_of

_EDUS_OF_A_BOOK = 2000


def load(model: SavedModel) -> Parser:
    manifest: SplitterManifest = model.manifest
    chunked = [p + head for p in manifest.tree_heads for head in ("edus", *SPAN_HEADS)]
    chunked.append(boundary_head(model.output))
    engine, heads = engine_for(model, chunked), model.signal_heads
    load_finder = partial(signal_finder, heads) if heads else None
    parts = model.inventory, model.trust, load_finder, model.maker, model.helper
    return SplitterParser(engine, manifest, *parts)


def _is_certain(document: Document) -> bool:
    """Of a tree that a model made, wholly or in part, any relation may be wrong."""
    pins = pins_in(document)
    return all(n.confidence == 1 or stretch_of(n) in pins for n in inner_nodes(document))


class SplitterParser(SegmentingParser):
    def __init__(
        self,
        engine: Engine,
        manifest: SplitterManifest,
        inventory: str | None = None,
        trust: Trust | None = None,
        load_finder: LoadFinder | None = None,
        maker: Maker | None = None,
        helper: Helper | None = None,
    ) -> None:
        self._output = manifest.output(inventory)
        super().__init__(engine, self._output.labels, trust, maker, helper)
        self._finder = load_finder and cache(load_finder)
        self._tree_heads = manifest.tree_heads

    def _parse_each(self, documents: Iterable[Document]) -> Iterator[Document]:
        return self._ask_each(documents, Reading._parse_once)

    def _parse_sentences(self, documents: Iterable[Document]) -> Iterator[Document]:
        return self._ask_each(documents, lambda reading: reading._of_sentences()._parse_once())

    def _ask_each(self, documents: Iterable[Document], ask: Ask[Answer]) -> Iterator[Answer]:
        texts = self._tokenized(documents)
        return self._engine.stream(self._streamed(*text, self._tree_heads, ask) for text in texts)

    def _segment_each(self, documents: Iterable[Document]) -> Iterator[Document]:
        texts, ask = self._tokenized(documents), attrgetter("_document")
        return self._engine.stream(self._streamed(*text, (), ask) for text in texts)

    def _finds_signals_in(self, document: Document) -> bool:
        """A model's own heads serve the languages that it learnt."""
        own = self._trust.languages if self._finder and self._trust else ()
        return language_code(document) in own or super()._finds_signals_in(document)

    def _parse_with_signals(
        self, documents: Iterable[Document], shape: Shape
    ) -> Iterator[Document]:
        if not self._finder:
            return super()._parse_with_signals(documents, shape)
        engine, finder = self._engine, self._finder()

        def streamed(document: Document, subwords: Subwords) -> Streamed[Document]:
            parsed = self._streamed(document, subwords, self._tree_heads, Reading._parse_once)
            text = parsed._replace(finish=lambda: shape(parsed.finish()))
            return with_signals(text, subwords, engine, finder, given=False)

        return engine.stream(streamed(*text) for text in self._tokenized(documents))

    def _add_signals(self, documents: Iterable[Document]) -> Iterator[Document]:
        if not self._finder:
            return super()._add_signals(documents)
        engine, finder = self._engine, self._finder()

        def streamed(document: Document, subwords: Subwords) -> Streamed[Document]:
            text = Streamed(subwords.ids, lambda states: None, lambda: document)
            return with_signals(text, subwords, engine, finder, _is_certain(document))

        return engine.stream(streamed(*text) for text in self._tokenized(documents))

    def _streamed(
        self, document: Document, subwords: Subwords, tree_heads: Sequence[str], ask: Ask[Answer]
    ) -> Streamed[Answer]:
        """Without `tree_heads`, the reading has only its EDUs."""
        pooling = self._pooling(subwords, document.edus, tree_heads)

        def finish() -> Answer:
            scores, vectors = pooling.finish()
            segmented = with_edus(self._signed(document), subwords, scores, self._trust)
            score = partial(self._scorers, vectors, subwords, once=True)
            return ask(SegmentedReading(segmented, score, self._labels))

        return Streamed(subwords.ids, pooling.take, finish)

    def _read(self, document: Document) -> Reading:
        segmented, states = next(self._encode_each([with_language(document)]))
        subwords = segmented.subwords

        def score(edus: tuple[Edu, ...]) -> SpanScorers:
            pooling = self._pooling(subwords, edus, self._tree_heads)
            pooling.take(states)
            return self._scorers(pooling.finish()[1], subwords, edus)

        return SegmentedReading(segmented, score, self._labels)

    def _boundary_scores(self, states: OwnArray, subwords: Subwords) -> Scores:
        pooling = self._pooling(subwords, (), ())
        pooling.take(states)
        scores, _ = pooling.finish()
        assert scores is not None
        return scores

    def _pooling(self, subwords: Subwords, edus: tuple[Edu, ...], heads: Sequence[str]) -> Pooling:
        sets, boundaries = len(self._tree_heads), boundary_head(self._output)
        return Pooling(self._engine, subwords, edus, heads, sets, boundaries)

    def _scorers(
        self,
        vectors: dict[str, Scores],
        subwords: Subwords,
        edus: tuple[Edu, ...],
        once: bool = False,
    ) -> SpanScorers:
        """Those of all sets of tree heads, averaged. It uses up the EDUs' `vectors`.

        One decoding asks for splits and then for labels. So `once`, only one's tables are held.
        """
        engine, sides = self._engine, Sides(subwords.locate(edus).paragraph_number)

        def run(head: str, edu_vectors: OwnArray) -> Sequence[OwnArray]:
            if len(edus) > _EDUS_OF_A_BOOK:
                # The gaps that earlier steps left are too small for a book's arrays.
                release_freed_memory()
            return engine.run(head, edu_vectors)

        in_context = {p: run(f"{p}context", vectors.pop(p))[0] for p in self._tree_heads}
        tables: dict[str, dict[str, Sequence[OwnArray]]] = {}

        def score(head: str, rows: Rows) -> Scores:
            if head not in tables:
                if once:
                    tables.clear()
                tables[head] = {p: run(p + head + TABLES, v) for p, v in in_context.items()}
            inputs = sides(rows)
            outputs = (engine.run(p + head, *inputs, *own)[0] for p, own in tables[head].items())
            each = list(map(engine.numbers, outputs))
            return sum(each[1:], each[0]) / np.float32(len(each))

        return SpanScorers(
            lambda rows: score("splits", rows)[:, 0],
            lambda rows: score("labels", rows)[:, self._output.rows],
            partial(engine.numbers, in_context[FIRST_HEADS]),
        )
