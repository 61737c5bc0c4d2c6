"""From a text's subword vectors to its EDUs and their vectors, a stretch of the text at a time."""

from collections.abc import Sequence

import numpy as np

from rhetorica.models.neural.encoders.subwords import EduPlaces, Indexes, Subwords
from rhetorica.models.neural.engines.base import Engine, OwnArray
from rhetorica.parsing.decoding.top_down import Scores
from rhetorica.tree.document import Edu

# These bound the memory that a book takes.
_PIECES_PER_CALL = 256
_EDUS_PER_CALL = 128
_SUBWORDS_HELD = 4096


class Pooling:
    """Takes the subwords' vectors in order, and forgets those whose EDUs are done.

    A subword has a vector for each of the model's `sets` of tree heads, of which those named in
    `tree_heads` are pooled. Without `edus`, it finds them by the `boundary_head`.
    """

    def __init__(
        self,
        engine: Engine,
        subwords: Subwords,
        edus: tuple[Edu, ...],
        tree_heads: Sequence[str],
        sets: int,
        boundary_head: str,
    ) -> None:
        self._engine, self._subwords, self._sets = engine, subwords, sets
        self._boundary_head = boundary_head
        self._given = subwords.locate(edus) if edus else None
        self._pairs = subwords.boundary_pairs()
        self._held: list[OwnArray] = []
        self._held_from = self._held_to = self._pieces_done = self._edus_done = 0
        self._next_pass = _SUBWORDS_HELD
        self._scores: list[Scores] = []
        self._vectors: dict[str, list[Scores]] = {name: [] for name in tree_heads}

    def take(self, states: OwnArray) -> None:
        self._held.append(states)
        self._held_to += len(states)
        if self._next_pass <= self._held_to < len(self._subwords.ids):
            self._advance()
            # Farther ahead where a long EDU is held, which would otherwise be copied many times.
            self._next_pass = self._held_to + max(_SUBWORDS_HELD, self._held_to - self._held_from)

    def finish(self) -> tuple[Scores | None, dict[str, Scores]]:
        """The pieces' scores, unless the EDUs were given, and each set's vectors of the EDUs."""
        self._advance()
        self._held = []
        vectors = {name: np.concatenate(self._vectors.pop(name)) for name in list(self._vectors)}
        return None if self._given else np.concatenate(self._scores), vectors

    def _advance(self) -> None:
        states = self._held[0] if len(self._held) == 1 else np.concatenate(self._held)
        width = states.shape[1] // self._sets
        places = self._given or self._segment(states[:, :width])
        count = int(places.last.searchsorted(self._held_to))
        if count < len(places.last):
            # Whole calls only, so that the rounding does not depend on where stretches end.
            count -= count % _EDUS_PER_CALL
        for start in range(self._edus_done, count, _EDUS_PER_CALL):
            self._pool(states, width, EduPlaces._make(p[start:][:_EDUS_PER_CALL] for p in places))
        self._edus_done = count
        if count < len(places.first):
            needed_from = min(int(places.first[count]), self._held_to)
            self._held, self._held_from = [states[needed_from - self._held_from :]], needed_from

    def _segment(self, states: OwnArray) -> EduPlaces:
        """The EDUs so far. The last of them seems to run to the end of the text."""
        done, reached = self._pieces_done, self._subwords.first_subword.searchsorted(self._held_to)
        for first in range(done, reached, _PIECES_PER_CALL):
            pairs = self._pairs[first:reached][:_PIECES_PER_CALL] - self._held_from
            prior = self._subwords.prior[first : first + len(pairs)]
            self._scores.append(self._run(self._boundary_head, states[pairs]) + prior)
        self._pieces_done = int(reached)
        starts = self._subwords.edu_starts(np.concatenate(self._scores) > 0)
        return self._subwords.locate_starts(starts)

    def _pool(self, states: OwnArray, width: int, places: EduPlaces) -> None:
        start = places.first[0]
        own = states[start - self._held_from : places.last[-1] + 1 - self._held_from]
        edus = places.first - start, places.last - start, places.in_paragraph
        for number, (name, vectors) in enumerate(self._vectors.items()):
            part = own[:, number * width : (number + 1) * width]
            vectors.append(self._run(f"{name}edus", part, *edus))

    def _run(self, head: str, *inputs: OwnArray | Indexes) -> Scores:
        return self._engine.numbers(self._engine.run(head, *inputs)[0])
