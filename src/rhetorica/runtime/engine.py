"""A prepared model as an engine."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TypeVar

import numpy as np
import safetensors.numpy

from rhetorica.decoding.top_down import Rows, Scorer, Scores
from rhetorica.encoding.spans import sides_of
from rhetorica.encoding.subwords import EduPlaces, Indexes, Subwords, SubwordTokenizer
from rhetorica.encoding.windows import Window, cut_windows
from rhetorica.models.encoders import TOKENIZER
from rhetorica.models.settings import EncoderSettings
from rhetorica.runtime import layout
from rhetorica.runtime.session import Array, Session
from rhetorica.runtime.threads import map_in_threads
from rhetorica.tree.document import Edu

Tag = TypeVar("Tag")

_ROWS_PER_CALL = 1024


class OnnxEngine:
    """Each thread reads one window at a time.

    That is faster than sharing a window between threads, and it keeps int8's scales from depending
    on any other text.
    """

    def __init__(self, folder: Path, settings: EncoderSettings, threads: int) -> None:
        self.tokenizer = SubwordTokenizer.from_file(folder / TOKENIZER)
        self._settings = settings
        self._threads = threads
        self._encoder = Session(folder / layout.ENCODER, keep_buffers=True)
        self._boundaries = Session(folder / layout.BOUNDARIES)
        self._edus = Session(folder / layout.EDUS)
        self._context = Session(folder / layout.CONTEXT)
        self._span_heads = [_SpanHead(folder, name) for name in layout.SPAN_HEADS]

    def read(self, texts: Iterable[tuple[Tag, Indexes]]) -> Iterator[tuple[Tag, Array]]:
        def jobs() -> Iterator[tuple[tuple[Tag, int, Window], Indexes]]:
            for tag, ids in texts:
                windows, rows = cut_windows(ids, self._settings, self.tokenizer)
                for window, row in zip(windows, rows, strict=True):
                    yield (tag, len(ids), window), row

        for (tag, length, window), vectors in map_in_threads(self._read, jobs(), self._threads):
            if window.keep_start == 0:
                states = np.empty((length, vectors.shape[1]), dtype=np.float32)
            states[window.kept_in_text] = vectors[window.kept_in_row]
            if window.keep_end == length:
                yield tag, states

    def boundary_scores(self, states: Array, subwords: Subwords) -> Scores:
        chunks = _in_chunks(subwords.boundary_pairs())
        return np.concatenate([self._boundaries(pairs=states[pairs])[0][:, 0] for pairs in chunks])

    def scorers(
        self, states: Array, subwords: Subwords, edus: tuple[Edu, ...]
    ) -> tuple[Scorer, Scorer]:
        places = subwords.locate(edus)
        tables = self._context(vectors=self._edu_vectors(states, places))
        score_splits, score_labels = (
            head.scorer(table, places.paragraph_number)
            for head, table in zip(self._span_heads, tables, strict=True)
        )
        return lambda rows: score_splits(rows)[:, 0], score_labels

    def _edu_vectors(self, states: Array, places: EduPlaces) -> Array:
        vectors = []
        for chunk in _in_chunks(np.stack([places.first, places.last, places.in_paragraph], axis=1)):
            firsts, lasts, in_paragraph = chunk.T
            means = [states[a : b + 1].mean(axis=0) for a, b in zip(firsts, lasts, strict=True)]
            pooled = np.concatenate([states[firsts], states[lasts], means], axis=1)
            vectors += self._edus(pooled=pooled, places=in_paragraph)
        return np.concatenate(vectors)

    def _read(self, row: Indexes) -> Array:
        vectors: Array = self._encoder(ids=row[None])[0][0]
        return vectors


def _in_chunks(rows: Indexes) -> list[Indexes]:
    return np.split(rows, range(_ROWS_PER_CALL, len(rows), _ROWS_PER_CALL))


class _SpanHead:
    """`networks.spans.SpanHead`, on arrays."""

    def __init__(self, folder: Path, name: str) -> None:
        self._output = Session(folder / layout.span_graph(name))
        buckets = safetensors.numpy.load_file(folder / layout.BUCKETS)
        self._lengths, self._breaks = buckets[f"{name}.lengths"], buckets[f"{name}.paragraphs"]

    def scorer(self, projections: Array, paragraph_numbers: Indexes) -> Scorer:
        *edges, left, right = np.split(projections, 6, axis=1)
        centres = left.mean(axis=0), right.mean(axis=0)
        sums = np.zeros((2, len(left) + 1, left.shape[1]), dtype=np.float32)
        for table, centre, running in zip((left, right), centres, sums, strict=True):
            np.cumsum(table - centre, axis=0, out=running[1:])

        def score(rows: Rows) -> Scores:
            hidden = np.tile(centres[0] + centres[1], (len(rows), 1))
            for index, side in enumerate(sides_of(rows, paragraph_numbers)):
                lengths = (side.last - side.first + 1).astype(np.float32)
                hidden += edges[2 * index][side.first]
                hidden += edges[2 * index + 1][side.last]
                hidden += (sums[index][side.last + 1] - sums[index][side.first]) / lengths[:, None]
                hidden += self._lengths[side.length_kind]
                hidden += self._breaks[side.break_kind]
            return self._output(hidden=hidden)[0]

        return score
