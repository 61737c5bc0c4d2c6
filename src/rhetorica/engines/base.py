"""What a parser asks of a network. Tokenising, windows and decoding are the same on each engine."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any, Protocol, TypeVar

from rhetorica.decoding.top_down import Scores
from rhetorica.encoders.subwords import Indexes, SubwordTokenizer

Tag = TypeVar("Tag")
OwnArray = Any
"""An engine's own kind of array, which can be sliced, indexed and given to a head."""


class Engine(Protocol):
    tokenizer: SubwordTokenizer

    def read(self, texts: Iterable[tuple[Tag, Indexes]]) -> Iterator[tuple[Tag, OwnArray]]:
        """A vector for each subword of each text. An error from `texts` comes in its turn."""

    def run(self, head: str, *inputs: OwnArray) -> Sequence[OwnArray]:
        """The outputs of the head of this name. An input may also be a NumPy array."""

    def numbers(self, array: OwnArray) -> Scores:
        """The array as one of NumPy's."""
