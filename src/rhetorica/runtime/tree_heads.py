"""`networks.tree_heads`, on graphs and arrays."""

from pathlib import Path

import numpy as np
import safetensors.numpy

from rhetorica.decoding.top_down import Rows, Scorer, Scores
from rhetorica.encoding.spans import sides_of
from rhetorica.encoding.subwords import EduPlaces, Indexes
from rhetorica.runtime import layout
from rhetorica.runtime.session import Array, Session

_ROWS_PER_CALL = 1024


class TreeHeads:
    def __init__(self, folder: Path, prefix: str) -> None:
        self._edus = Session(folder / (prefix + layout.EDUS))
        self._context = Session(folder / (prefix + layout.CONTEXT))
        self._span_heads = [_SpanHead(folder, prefix, name) for name in layout.SPAN_HEADS]

    def scorers(self, states: Array, places: EduPlaces) -> tuple[Scorer, Scorer]:
        tables = self._context(vectors=self._edu_vectors(states, places))
        score_splits, score_labels = (
            head.scorer(table, places.paragraph_number)
            for head, table in zip(self._span_heads, tables, strict=True)
        )
        return lambda rows: score_splits(rows)[:, 0], score_labels

    def _edu_vectors(self, states: Array, places: EduPlaces) -> Array:
        vectors = []
        for chunk in in_chunks(np.stack([places.first, places.last, places.in_paragraph], axis=1)):
            firsts, lasts, in_paragraph = chunk.T
            means = [
                states[a : b + 1].astype(np.float32).mean(axis=0)
                for a, b in zip(firsts, lasts, strict=True)
            ]
            pooled = np.concatenate([states[firsts], states[lasts], means], axis=1)
            vectors += self._edus(pooled=pooled, places=in_paragraph)
        return np.concatenate(vectors)


def in_chunks(rows: Indexes) -> list[Indexes]:
    return np.split(rows, range(_ROWS_PER_CALL, len(rows), _ROWS_PER_CALL))


class _SpanHead:
    """`networks.spans.SpanHead`, on arrays."""

    def __init__(self, folder: Path, prefix: str, name: str) -> None:
        self._output = Session(folder / (prefix + layout.span_graph(name)))
        buckets = safetensors.numpy.load_file(folder / (prefix + layout.BUCKETS))
        self._lengths, self._breaks = buckets[f"{name}.lengths"], buckets[f"{name}.paragraphs"]

    def scorer(self, projections: Array, paragraph_numbers: Indexes) -> Scorer:
        *edges, left, right = np.split(projections, 6, axis=1)
        centres = left.mean(axis=0), right.mean(axis=0)
        # The running sums take the tables' place, which saves 100 MB on a book.
        sums = left, right
        for table, centre in zip(sums, centres, strict=True):
            np.cumsum(table - centre, axis=0, out=table)

        def score(rows: Rows) -> Scores:
            hidden = np.tile(centres[0] + centres[1], (len(rows), 1))
            for index, side in enumerate(sides_of(rows, paragraph_numbers)):
                lengths = (side.last - side.first + 1).astype(np.float32)
                hidden += edges[2 * index][side.first]
                hidden += edges[2 * index + 1][side.last]
                before = np.where(side.first[:, None] > 0, sums[index][side.first - 1], 0)
                hidden += (sums[index][side.last] - before) / lengths[:, None]
                hidden += self._lengths[side.length_kind]
                hidden += self._breaks[side.break_kind]
            return self._output(hidden=hidden)[0]

        return score
