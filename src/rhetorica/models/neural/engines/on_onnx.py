"""A prepared model as an engine, which needs no torch."""

from collections.abc import Callable, Collection, Iterable, Iterator
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rhetorica._support.progress import tell_of_reading
from rhetorica.errors import ModelError
from rhetorica.models.neural.encoders.files import TOKENIZER
from rhetorica.models.neural.encoders.subwords import Indexes, SubwordTokenizer
from rhetorica.models.neural.encoders.windows import Window, cut_windows
from rhetorica.models.neural.engines.base import Result, Streamed, Tag
from rhetorica.models.neural.runtime.session import Array, Session
from rhetorica.models.neural.runtime.threads import Threads
from rhetorica.models.storage.folder import HEADS
from rhetorica.models.storage.settings import EncoderSettings

ENCODER = "encoder.onnx"
WIDEN = "widen.onnx"
HEAD = ".head.onnx"


class OnnxHeads:
    """Those that are `chunked` get inputs of bounded size, so they can keep their buffers."""

    def __init__(self, folder: Path, chunked: Collection[str] = ()) -> None:
        self._widen = Session(folder / WIDEN, keep_buffers=True)
        paths = {path.name.removesuffix(HEAD): path for path in folder.glob(f"[!.]*{HEAD}")}
        self._heads = {name: Session(p, keep_buffers=name in chunked) for name, p in paths.items()}

    def run(self, head: str, *inputs: NDArray[Any]) -> list[Array]:
        if head not in self._heads:
            raise ModelError(f"the model lacks {HEADS}/{head}.onnx. Copy it again, whole.")
        # In int8, the encoder's vectors are kept in float16, which NumPy is slow to convert.
        widened = (self._widen(one)[0] if one.dtype == np.float16 else one for one in inputs)
        return self._heads[head](*widened)


class OnnxEngine(OnnxHeads):
    """Each thread reads one window at a time.

    That is faster than sharing a window between threads, and it keeps int8's scales from depending
    on any other text.
    """

    def __init__(
        self, folder: Path, settings: EncoderSettings, threads: int, chunked: Collection[str] = ()
    ) -> None:
        super().__init__(folder, chunked)
        self.tokenizer = SubwordTokenizer.from_file(folder / TOKENIZER, settings)
        self._settings = settings
        self._threads = threads
        self._encoder = Session(folder / ENCODER, keep_buffers=True)

    def read(self, texts: Iterable[tuple[Tag, Indexes]]) -> Iterator[tuple[Tag, Array]]:
        with Threads(self._threads) as threads:
            for (tag, length, window), vectors in self._windows(texts, threads):
                if window.keep_start == 0:
                    states = np.empty((length, vectors.shape[1]), dtype=vectors.dtype)
                states[window.kept_in_text] = vectors[window.kept_in_row]
                if window.keep_end == length:
                    yield tag, states

    def stream(self, texts: Iterable[Streamed[Result]]) -> Iterator[Result]:
        def finishes() -> Iterator[tuple[None, Callable[[], Result]]]:
            tagged = ((text, text.ids) for text in texts)
            for (text, length, window), vectors in self._windows(tagged, threads):
                text.take(vectors[window.kept_in_row])
                if window.keep_end == length:
                    yield None, text.finish

        with Threads(self._threads) as threads:
            for _, result in threads.map(lambda finish: finish(), finishes()):
                yield result

    def numbers(self, array: Array) -> Array:
        return array

    def _windows(
        self, texts: Iterable[tuple[Tag, Indexes]], threads: Threads
    ) -> Iterator[tuple[tuple[Tag, int, Window], Array]]:
        """Each window's vectors, with its text's tag and length."""
        jobs = (
            ((tag, len(ids), window), row)
            for tag, ids in texts
            for window, row in zip(*cut_windows(ids, self._settings, self.tokenizer), strict=True)
        )
        for (tag, length, window), vectors in threads.map(self._read, jobs):
            tell_of_reading(window.keep_end / length)
            yield (tag, length, window), vectors

    def _read(self, row: Indexes) -> Array:
        vectors: Array = self._encoder(row[None])[0][0]
        return vectors
