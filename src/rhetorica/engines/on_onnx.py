"""A prepared model as an engine, which needs no torch."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rhetorica.encoders.files import TOKENIZER
from rhetorica.encoders.subwords import Indexes, SubwordTokenizer
from rhetorica.encoders.windows import Window, cut_windows
from rhetorica.engines.base import Tag
from rhetorica.errors import ModelError
from rhetorica.models.folder import HEADS
from rhetorica.models.settings import EncoderSettings
from rhetorica.runtime.session import Array, Session
from rhetorica.runtime.threads import map_in_threads

ENCODER = "encoder.onnx"
HEAD = ".head.onnx"


class OnnxEngine:
    """Each thread reads one window at a time.

    That is faster than sharing a window between threads, and it keeps int8's scales from depending
    on any other text.
    """

    def __init__(self, folder: Path, settings: EncoderSettings, threads: int) -> None:
        self.tokenizer = SubwordTokenizer.from_file(folder / TOKENIZER)
        self._settings = settings
        self._threads = threads
        self._encoder = Session(folder / ENCODER, keep_buffers=True)
        paths = folder.glob(f"[!.]*{HEAD}")
        self._heads = {path.name.removesuffix(HEAD): Session(path, fold=True) for path in paths}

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

    def run(self, head: str, *inputs: NDArray[Any]) -> list[Array]:
        if head not in self._heads:
            raise ModelError(f"the model lacks {HEADS}/{head}.onnx. Copy it again, whole.")
        # In int8, the encoder's vectors are kept in float16.
        widened = (one.astype(np.float32) if one.dtype == np.float16 else one for one in inputs)
        return self._heads[head](*widened)

    def numbers(self, array: Array) -> Array:
        return array

    def _read(self, row: Indexes) -> Array:
        vectors: Array = self._encoder(row[None])[0][0]
        return vectors
