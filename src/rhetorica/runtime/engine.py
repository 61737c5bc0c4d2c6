"""A prepared model as an engine."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TypeVar

import numpy as np

from rhetorica.decoding.top_down import Scorer, Scores, averaged
from rhetorica.encoding.subwords import Indexes, Subwords, SubwordTokenizer
from rhetorica.encoding.windows import Window, cut_windows
from rhetorica.models.encoders import TOKENIZER
from rhetorica.models.folder import Manifest
from rhetorica.runtime import layout
from rhetorica.runtime.session import Array, Session
from rhetorica.runtime.threads import map_in_threads
from rhetorica.runtime.tree_heads import TreeHeads, in_chunks
from rhetorica.tree.document import Edu

Tag = TypeVar("Tag")


class OnnxEngine:
    """Each thread reads one window at a time.

    That is faster than sharing a window between threads, and it keeps int8's scales from depending
    on any other text.
    """

    def __init__(self, folder: Path, manifest: Manifest, threads: int) -> None:
        self.tokenizer = SubwordTokenizer.from_file(folder / TOKENIZER)
        self._settings = manifest.encoder
        self._threads = threads
        self._encoder = Session(folder / layout.ENCODER, keep_buffers=True)
        self._boundaries = Session(folder / layout.BOUNDARIES)
        self._tree_heads = [TreeHeads(folder, prefix) for prefix in layout.prefixes_of(manifest)]

    def read(self, texts: Iterable[tuple[Tag, Indexes]]) -> Iterator[tuple[Tag, Array]]:
        def jobs() -> Iterator[tuple[tuple[Tag, int, Window], Indexes]]:
            for tag, ids in texts:
                windows, rows = cut_windows(ids, self._settings, self.tokenizer)
                for window, row in zip(windows, rows, strict=True):
                    yield (tag, len(ids), window), row

        for (tag, length, window), vectors in map_in_threads(self._read, jobs(), self._threads):
            if window.keep_start == 0:
                states = np.empty((length, vectors.shape[1]), dtype=vectors.dtype)
            states[window.kept_in_text] = vectors[window.kept_in_row]
            if window.keep_end == length:
                yield tag, states

    def boundary_scores(self, states: Array, subwords: Subwords) -> Scores:
        last = np.hsplit(states, len(self._tree_heads))[0]
        chunks = (last[pairs].astype(np.float32) for pairs in in_chunks(subwords.boundary_pairs()))
        return np.concatenate([self._boundaries(pairs=pairs)[0][:, 0] for pairs in chunks])

    def scorers(
        self, states: Array, subwords: Subwords, edus: tuple[Edu, ...]
    ) -> tuple[Scorer, Scorer]:
        places, parts = subwords.locate(edus), np.hsplit(states, len(self._tree_heads))
        pairs = zip(self._tree_heads, parts, strict=True)
        return averaged([heads.scorers(part, places) for heads, part in pairs])

    def _read(self, row: Indexes) -> Array:
        vectors: Array = self._encoder(ids=row[None])[0][0]
        return vectors
