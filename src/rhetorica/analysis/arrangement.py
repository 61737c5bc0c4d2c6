"""A design's fields as the numbers that its tests need."""

from collections.abc import Hashable, Iterable
from functools import cached_property

import numpy as np

from rhetorica.analysis.inference.contrasts import Layout, shuffling_of
from rhetorica.analysis.inference.regression import NOTHING, Array, Codes, curve_of, membership
from rhetorica.analysis.inference.shuffling import Shuffling, is_alike_within
from rhetorica.analysis.scales import numbers_among
from rhetorica.analysis.selection import MOST_GROUPS, Selection
from rhetorica.errors import Remedy, UsageError, listed

# Fewer pairs can be shuffled in so few ways that they show more as two groups.
_WORTH_PAIRING = 8


class Arrangement:
    """The documents of a selection that are tested, by their `indexes` in it.

    `curves` are the controls that are taken as numbers. The pairs make the layout's blocks, or else
    the control that has the most values does, which the documents are then shuffled `within`.
    """

    def __init__(self, selection: Selection) -> None:
        self._selection, design = selection, selection.design
        self.indexes = [n for n in selection.groups if selection.tallies[n].has_rates]
        self.tallies = tallies = [selection.tallies[n] for n in self.indexes]
        places = {name: place for place, name in enumerate(selection.names)}
        self.groups = np.array([places[selection.groups[n]] for n in self.indexes], int)
        self.pairs = self._pairs()
        self.curves = {field: x for field in design.controls if (x := self._numbers(field))}
        factors = {name: self._codes(name) for name in design.controls if name not in self.curves}
        largest = max(factors, key=lambda field: len(set(factors[field])), default=None)
        self.within = largest if self.pairs is None else None
        blocks = factors[self.within] if self.within else self.pairs
        blocks = np.zeros(len(tallies), np.int64) if blocks is None else blocks
        covariates = [
            *(curve_of(np.array(numbers)) for numbers in self.curves.values()),
            *(_levels(name, c) for name, c in factors.items() if not is_alike_within(blocks, c)),
        ]
        predictors = self._predictors()
        self.layout = Layout(
            predictors,
            np.array([tally.edus for tally in tallies], dtype=float),
            np.array([tally.words for tally in tallies], dtype=float),
            blocks,
            np.hstack([np.empty((len(tallies), 0)), *covariates]),
            self._clusters(predictors),
            minds_length=not (design.ignore_length or selection.has_same_texts),
        )
        if len(set(self.groups)) > 1:
            self._check()

    @property
    def pair_count(self) -> int:
        return 0 if self.pairs is None else len(set(self.pairs))

    def cluster_count(self, group: int | None = None) -> int:
        if (clusters := self.layout.clusters) is None:
            return 0
        return len(set(clusters if group is None else clusters[self.groups == group]))

    @cached_property
    def shuffling(self) -> Shuffling:
        return shuffling_of(self.layout)

    @property
    def unmatched(self) -> int:
        """How many documents are in blocks of only one group or number, and so show nothing."""
        sizes = np.bincount(self.layout.blocks)
        kinds = np.unique(np.column_stack([self.layout.blocks, self.layout.predictors]), axis=0)
        return int(sizes[np.bincount(kinds[:, 0].astype(int)) == 1].sum())

    def _pairs(self) -> Codes | None:
        if field := self._selection.design.paired_by:
            return self._codes(field)
        texts = _numbered(tally.text for tally in self.tallies)
        return (
            texts if self._selection.has_same_texts and len(set(texts)) >= _WORTH_PAIRING else None
        )

    def _clusters(self, predictors: Array) -> Codes | None:
        """Several texts on one side of a pair are not independent of each other."""
        if field := self._selection.design.cluster_by:
            return self._codes(field)
        if self.pairs is None:
            return None
        sides = np.unique(np.column_stack([self.pairs, predictors]), axis=0)
        return self.pairs if len(sides) < len(self.pairs) else None

    def _predictors(self) -> Array:
        """Of two groups, only the first is tested."""
        if numbers := self._selection.numbers:
            return np.array([numbers[n] for n in self.indexes], dtype=float)[:, None]
        count = len(self._selection.names)
        return np.eye(count)[self.groups, : count if count > 2 else 1]

    def _codes(self, field: str) -> Codes:
        return _numbered(self._selection.key(n, field) for n in self.indexes)

    def _numbers(self, field: str) -> list[float]:
        """None where they recur, since they may be mere codes, and are safer taken as names."""
        values = [self._selection.value(n, field) for n in self.indexes]
        numbers = numbers_among(values)
        if len(set(numbers.values())) <= min(MOST_GROUPS, len(values) / 2):
            return []
        for tally, value in zip(self.tallies, values, strict=True):
            if value not in numbers:
                raise UsageError(
                    f"{field!r} has mostly numbers, but {tally.name} has {value!r}. Make that a "
                    "number, or leave it empty."
                )
        return [numbers[value] for value in values]

    def _check(self) -> None:
        design, layout = self._selection.design, self.layout
        left = layout.constants(slice(None)).removed_from(layout.predictors)
        if np.abs(left).max() <= NOTHING * np.ptp(layout.predictors):
            held = design.held_constant
            raise UsageError(
                f"texts with the same {listed(held, 'and')} never differ in {design.by}, so "
                "nothing is left to compare.",
                Remedy("For texts that belong together, use {cluster_by}.", cluster_by=held[-1]),
            )
        if design.cluster_by and self.cluster_count() < 3:
            raise UsageError(
                f"{design.cluster_by!r} makes fewer than three clusters, which no test can do "
                "with. Name a field with more values, such as the writer."
            )


def _levels(field: str, codes: Codes) -> Array:
    if (count := len(set(codes))) > MOST_GROUPS:
        raise UsageError(
            f"{field!r} has {count:,} values. Only the pairs or one field that is held constant "
            f"may have more than {MOST_GROUPS}. Use a coarser field."
        )
    levels: Array = membership(codes).toarray()
    return levels


def _numbered(keys: Iterable[Hashable]) -> Codes:
    numbers: dict[Hashable, int] = {}
    return np.array([numbers.setdefault(key, len(numbers)) for key in keys], dtype=np.int64)
