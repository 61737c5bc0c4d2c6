"""Matches, from which every score is computed."""

from collections.abc import Hashable, Iterable
from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Counts:
    correct: int = 0
    gold: int = 0
    predicted: int = 0

    @classmethod
    def of(cls, gold: Iterable[Hashable], predicted: Iterable[Hashable]) -> "Counts":
        gold_items, predicted_items = set(gold), set(predicted)
        return cls(len(gold_items & predicted_items), len(gold_items), len(predicted_items))

    def __add__(self, other: "Counts") -> "Counts":
        return Counts(
            self.correct + other.correct, self.gold + other.gold, self.predicted + other.predicted
        )

    @property
    def is_empty(self) -> bool:
        return not self.gold and not self.predicted

    @property
    def precision(self) -> float:
        return self._percent(self.correct, self.predicted)

    @property
    def recall(self) -> float:
        return self._percent(self.correct, self.gold)

    @property
    def f1(self) -> float:
        return self._percent(2 * self.correct, self.gold + self.predicted)

    def _percent(self, part: int, whole: int) -> float:
        return 100 * part / max(1, whole)
