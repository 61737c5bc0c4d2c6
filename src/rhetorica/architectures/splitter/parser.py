"""The splitter as a parser. It runs the network's heads by name, so on either engine."""

from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from typing import Any

import numpy as np

from rhetorica.architectures.splitter.settings import FIRST_HEADS, SplitterManifest
from rhetorica.architectures.splitter.sides import sides_of
from rhetorica.decoding.top_down import Rows, Scores
from rhetorica.encoders.subwords import EduPlaces, Indexes, Subwords
from rhetorica.engines.base import Engine, OwnArray
from rhetorica.models.calibration import Calibration
from rhetorica.parsers.base import Parser
from rhetorica.parsers.reading import Reading, SpanScorers
from rhetorica.parsers.saved import SavedModel
from rhetorica.parsers.segmenting import Encoded, SegmentingParser
from rhetorica.tree.document import Document, Edu

# These bound the memory that a book takes.
_PIECES_PER_CALL = 1024
_EDUS_PER_CALL = 128


def load(model: SavedModel) -> Parser:
    manifest: SplitterManifest = model.manifest
    if manifest.format_version > 1:
        engine = model.engine()
    elif manifest.encoder.tuning == "adapters":
        engine = model.engine(_build_heads_of_format_1)
    else:
        engine = model.torch_engine("a model of format 1 without adapters")
    return SplitterParser(engine, manifest, model.calibration)


def _build_heads_of_format_1(*arguments: Any) -> None:
    # Imported late, because a prepared model starts without the onnx library.
    from rhetorica.architectures.splitter.format_1 import build_heads

    build_heads(*arguments)


class SplitterParser(SegmentingParser):
    def __init__(
        self, engine: Engine, manifest: SplitterManifest, calibration: Calibration | None = None
    ) -> None:
        super().__init__(engine, manifest.labels, calibration)
        self._tree_heads = manifest.tree_heads

    def _parse_each(self, documents: Iterable[Document]) -> Iterator[Document]:
        return (self._reading(each).parse(binary=True) for each in self._encode_each(documents))

    def _read(self, document: Document) -> Reading:
        return self._reading(next(self._encode_each([document])))

    def _reading(self, encoded: Encoded) -> Reading:
        document, log_odds, subwords, states = encoded
        score = partial(self._scorers, states, subwords)
        return Reading(document, log_odds, score, self._labels, self._calibration)

    def _boundary_scores(self, states: OwnArray, subwords: Subwords) -> Scores:
        own, chunks = self._parts(states)[0], _chunks(subwords.boundary_pairs(), _PIECES_PER_CALL)
        return np.concatenate([self._numbers("boundaries", own[pairs]) for pairs in chunks])

    def _scorers(self, states: OwnArray, subwords: Subwords, edus: tuple[Edu, ...]) -> SpanScorers:
        """Those of all sets of tree heads, averaged."""
        places = subwords.locate(edus)
        vectors: OwnArray = None
        tables: dict[str, Sequence[OwnArray]] = {}
        for prefix, part in zip(self._tree_heads, self._parts(states), strict=True):
            in_context, *both = self._engine.run(
                f"{prefix}context", self._edus(prefix, part, places)
            )
            half = len(both) // 2
            tables |= {f"{prefix}splits": both[:half], f"{prefix}labels": both[half:]}
            vectors = in_context if prefix == FIRST_HEADS else vectors

        def score(head: str, rows: Rows) -> Scores:
            sides = sides_of(rows, places.paragraph_number)
            each = [self._numbers(p + head, sides, *tables[p + head]) for p in self._tree_heads]
            return sum(each[1:], each[0]) / np.float32(len(each))

        return SpanScorers(
            lambda rows: score("splits", rows)[:, 0],
            partial(score, "labels"),
            partial(self._engine.numbers, vectors),
        )

    def _edus(self, prefix: str, states: OwnArray, places: EduPlaces) -> Scores:
        vectors = []
        for chunk in _chunks(np.stack(places[:3], axis=1), _EDUS_PER_CALL):
            first, last, in_paragraph = chunk.T
            start, own = first.min(), states[first.min() : last.max() + 1]
            vectors.append(
                self._numbers(f"{prefix}edus", own, first - start, last - start, in_paragraph)
            )
        return np.concatenate(vectors)

    def _parts(self, states: OwnArray) -> Sequence[OwnArray]:
        size = states.shape[1] // len(self._tree_heads)
        return [states[:, start : start + size] for start in range(0, states.shape[1], size)]

    def _numbers(self, head: str, *inputs: OwnArray) -> Scores:
        return self._engine.numbers(self._engine.run(head, *inputs)[0])


def _chunks(rows: Indexes, size: int) -> list[Indexes]:
    return np.split(rows, range(size, len(rows), size))
