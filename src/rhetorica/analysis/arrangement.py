"""A design's fields as the numbers that its tests need."""

from collections.abc import Hashable, Iterable, Sequence

import numpy as np

from rhetorica.analysis.inference.contrasts import Layout, shuffling_of
from rhetorica.analysis.inference.regression import NOTHING, Array, Codes, curve_of, membership
from rhetorica.analysis.inference.shuffling import is_alike_within
from rhetorica.analysis.scales import numbers_among
from rhetorica.analysis.selection import MOST_GROUPS, Selection
from rhetorica.errors import Remedy, UsageError, listed

# Fewer pairs can be shuffled in so few ways that they show more as two groups.
_WORTH_PAIRING = 8


class Arrangement:
    """The documents of a selection that are tested, by their `indexes` in it.

    `curves` are the controls that are taken as numbers. Documents are shuffled `within` a field.
    """

    def __init__(self, selection: Selection) -> None:
        self._selection, design = selection, selection.design
        self.indexes = [n for n in selection.groups if selection.tallies[n].has_rates]
        self.tallies = tallies = [selection.tallies[n] for n in self.indexes]
        self.groups = np.array(
            [selection.names.index(selection.groups[n]) for n in self.indexes], int
        )
        self.curves: list[str] = []
        self.pairs = self._codes(design.paired_by) if design.paired_by else None
        texts = _numbered(tally.text for tally in tallies)
        if self.pairs is None and selection.has_same_texts and len(set(texts)) >= _WORTH_PAIRING:
            self.pairs = texts
        blocks, covariates = self._constants()
        self.layout = Layout(
            self._predictors(),
            np.array([tally.edus for tally in tallies], dtype=float),
            np.array([tally.words for tally in tallies], dtype=float),
            blocks,
            np.hstack([np.empty((len(tallies), 0)), *covariates]),
            self._codes(design.cluster_by) if design.cluster_by else None,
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

    @property
    def shuffles(self) -> int:
        return shuffling_of(self.layout).count

    @property
    def flips_clusters(self) -> bool:
        return shuffling_of(self.layout).is_flipped

    def _predictors(self) -> Array:
        """Of two groups, only the first is tested."""
        if numbers := self._selection.numbers:
            return np.array([numbers[n] for n in self.indexes], dtype=float)[:, None]
        count = len(self._selection.names)
        return np.eye(count)[self.groups, : count if count > 2 else 1]

    def _values(self, field: str) -> list[str]:
        return [self._selection.value(n, field) for n in self.indexes]

    def _codes(self, field: str) -> Codes:
        return _numbered(self._selection.key(n, field) for n in self.indexes)

    def _constants(self) -> tuple[Codes, list[Array]]:
        """The pairs make the blocks, or else the control that has the most values."""
        factors, covariates = {}, []
        for field in self._selection.design.controls:
            values, codes = self._values(field), self._codes(field)
            numbers = numbers_among(values)
            # Numbers may be mere codes, and are safer taken as names wherever they recur.
            if numbers.keys() >= set(values) and len(set(codes)) > min(MOST_GROUPS, len(codes) / 2):
                self.curves.append(field)
                covariates.append(curve_of(np.array([numbers[value] for value in values])))
            else:
                factors[field] = codes
        self.within = None
        blocks = np.zeros(len(self.indexes), np.int64) if self.pairs is None else self.pairs
        if factors and self.pairs is None:
            self.within = max(factors, key=lambda field: len(set(factors[field])))
            blocks = factors[self.within]
        for field, codes in factors.items():
            if len(codes) and not is_alike_within(blocks, codes):
                _check_count(field, codes)
                covariates.append(membership(codes).toarray())
        return blocks, covariates

    def _check(self) -> None:
        design, layout = self._selection.design, self.layout
        left = layout.constants(slice(None)).removed_from(layout.predictors)
        if np.abs(left).max() <= NOTHING * np.abs(layout.predictors).max():
            held = [name for name in (design.paired_by, *design.controls) if name]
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


def _check_count(field: str, codes: Sequence[int] | Codes) -> None:
    if (count := len(set(codes))) > MOST_GROUPS:
        raise UsageError(
            f"{field!r} has {count:,} values. Only the pairs or one field that is held constant "
            f"may have more than {MOST_GROUPS}. Use a coarser field."
        )


def _numbered(keys: Iterable[Hashable]) -> Codes:
    numbers: dict[Hashable, int] = {}
    return np.array([numbers.setdefault(key, len(numbers)) for key in keys], dtype=np.int64)
