"""What a parser asks of a network. Tokenising, windows and decoding are the same on each engine."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, Generic, NamedTuple, Protocol, TypeVar

from rhetorica.models.neural.encoders.subwords import Indexes, SubwordTokenizer
from rhetorica.parsing.decoding.top_down import Scores

Tag = TypeVar("Tag")
Result = TypeVar("Result")
OwnArray = Any
"""An engine's own kind of array, which can be sliced, indexed and given to a head."""


class Streamed(NamedTuple, Generic[Result]):
    """A text whose vectors need never all be in memory.

    `take` is given them in order, a stretch at a time, and then `finish` is called, perhaps in
    another thread. If there are several stretches, they are NumPy's arrays.
    """

    ids: Indexes
    take: Callable[[OwnArray], object]
    finish: Callable[[], Result]


class Engine(Protocol):
    tokenizer: SubwordTokenizer

    def read(self, texts: Iterable[tuple[Tag, Indexes]]) -> Iterator[tuple[Tag, OwnArray]]:
        """A vector for each subword of each text. An error from `texts` comes in its turn."""

    def stream(self, texts: Iterable[Streamed[Result]]) -> Iterator[Result]:
        """What each text's `finish` gives. An error from `texts` comes in its turn."""

    def run(self, head: str, *inputs: OwnArray) -> Sequence[OwnArray]:
        """The outputs of the head of this name. An input may also be a NumPy array."""

    def numbers(self, array: OwnArray) -> Scores:
        """The array as one of NumPy's."""
