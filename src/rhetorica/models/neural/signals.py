"""What a parser asks of the heads that find signals."""

from collections.abc import Callable
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from rhetorica.models.neural.encoders.subwords import Subwords, SubwordTokenizer
from rhetorica.models.neural.engines.base import Engine, OwnArray, Streamed
from rhetorica.parsing.decoding.top_down import Scores
from rhetorica.tree.document import Document
from rhetorica.tree.signals import with_predicted


class SignalFinder(Protocol):
    def narrow(self, states: Scores) -> NDArray[np.float16]:
        """All that it needs of some subwords' vectors."""

    def find(
        self,
        document: Document,
        subwords: Subwords,
        tokenizer: SubwordTokenizer,
        narrowed: NDArray[np.float16],
        is_given: bool,
    ) -> Document:
        """The document with the predicted signals. A tree that `is_given` is taken to be right."""


LoadFinder = Callable[[], SignalFinder]


def with_signals(
    text: Streamed[Document], subwords: Subwords, engine: Engine, finder: SignalFinder, given: bool
) -> Streamed[Document]:
    """The same work on the same vectors, and then the signals of the tree that it gives."""
    narrowed = []

    def take(states: OwnArray) -> None:
        text.take(states)
        narrowed.append(finder.narrow(engine.numbers(states)))

    def finish() -> Document:
        document, vectors = text.finish(), np.concatenate(narrowed)
        narrowed.clear()
        found = finder.find(document, subwords, engine.tokenizer, vectors, given)
        return with_predicted(document, found)

    return Streamed(text.ids, take, finish)
