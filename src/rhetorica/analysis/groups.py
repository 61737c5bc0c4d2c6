"""How groups of documents differ, with all that a report says of it."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from statistics import fmean, median
from typing import NamedTuple

import numpy as np

from rhetorica.analysis.arrangement import Arrangement
from rhetorica.analysis.differences import (
    Difference,
    Side,
    by_size,
    differences_in,
    role_of,
    side_of,
)
from rhetorica.analysis.evenness import by_group, made_by, uneven
from rhetorica.analysis.examples import Example, Examples
from rhetorica.analysis.inference.regression import Array
from rhetorica.analysis.measures import LENGTH, Measure, Measured, Tally
from rhetorica.analysis.origins import names_of
from rhetorica.analysis.query import Row
from rhetorica.analysis.reliability import Accuracy, Reliability
from rhetorica.analysis.selection import LeftOut, Selection
from rhetorica.errors import counted, listed, some_of

_FEW_DOCUMENTS = 5
# With fewer, the real shuffle and its opposite are together no rarer than one in twenty.
_FEWEST_SHUFFLES = 40
_FEW_NUMBERS = 12
_GAPS_SHOWN = 3
# Of a relation's expected count.
_LEAST_IN_THE_TREES = 0.2
_FEWEST_IN_DEV = 10


class Group(NamedTuple):
    name: str
    documents: int
    edus: int
    words: int
    median_edus: float


class Evidence(NamedTuple):
    """One side of a difference: a group, or all the others.

    Its trees have the measure's relations `total` times, whatever a parser expected.
    """

    name: str
    numbers: Side
    total: int
    examples: list[Example]


class Comparison:
    """`measured` has the documents of the selection that have a group.

    `check_of` gives the command by which a person can check the count of a class or a relation.
    """

    def __init__(
        self,
        selection: Selection,
        measured: Measured,
        examples: Examples,
        reliability: Reliability | None,
        check_of: Callable[[Measure], str] | None = None,
    ) -> None:
        self.design, self.is_trend = selection.design, bool(selection.numbers)
        self.measured, self.members = measured, list(selection.groups.values())
        self.reliability, self._examples, self._check_of = reliability, examples, check_of
        self.has_same_texts = selection.has_same_texts
        self._by_group = by_group(measured.tallies, self.members)
        self._signals_differ = not selection.compares_makers and bool(
            uneven(self._by_group, lambda t: None if t.marked is None else t.signals_are_predicted)
        )
        pairs = list(zip(measured.tallies, self.members, strict=True))
        self.groups = [_group(n, [t for t, group in pairs if group == n]) for n in selection.names]
        self.arrangement = Arrangement(selection)
        self.differences: list[Difference] = []
        if self.arrangement.tallies:
            tested = list(filter(self._is_tested, (*LENGTH, *measured.measures)))
            self.differences = differences_in(selection, self.arrangement, measured, tested)

    @property
    def findings(self) -> list[Difference]:
        """The significant differences, the largest first."""
        return by_size(difference for difference in self.differences if difference.is_significant)

    @property
    def largest_gaps(self) -> list[Difference]:
        return by_size(self.differences)[:_GAPS_SHOWN]

    @property
    def going_with_length(self) -> list[Difference]:
        return by_size(difference for difference in self.differences if difference.goes_with_length)

    @property
    def of_another_length(self) -> list[str]:
        """The groups whose rates cannot be tested at equal length."""
        layout = self.arrangement.layout
        if not (self.differences and layout.minds_length):
            return []
        return [
            g.name for g, apart in zip(self.groups, layout.inseparable(), strict=False) if apart
        ]

    def rows(self) -> list[Row]:
        return [difference.to_row(self.check_of(difference)) for difference in self.differences]

    def check_of(self, difference: Difference) -> str | None:
        is_checkable = difference.is_significant and difference.measure.is_a_count
        return self._check_of(difference.measure) if self._check_of and is_checkable else None

    def is_given_length(self, measure: Measure) -> bool:
        return self.arrangement.layout.length_for(role_of(measure)) is not None

    def is_levelled(self, measure: Measure) -> bool:
        return bool(self.design.controls) or self.is_given_length(measure)

    def cautions(self) -> list[str]:
        found = []
        if apart := self.of_another_length:
            found.append(
                f"the texts of {some_of(apart)} differ so much in length from the others that no "
                "test can tell the two apart. Their differences may come with their length."
            )
        if self.differences and (too_few := self._too_few()):
            found.append(f"there are {too_few}, so even a large difference may not be significant.")
        arrangement = self.arrangement
        if arrangement.within and (count := arrangement.unmatched) > len(arrangement.tallies) / 10:
            found.append(
                f"{counted(count, 'document')} have a {arrangement.within} in which "
                f"{self.design.by} never differs. The results rest on the other "
                f"{len(arrangement.tallies) - count:,}."
            )
        if self._signals_differ:
            found.append(
                "the shares of marked relations were not tested, since people marked some groups' "
                "signals and a model the others'. `rhetorica signals --replace` predicts them all."
            )
        return found

    def notes(self) -> Iterator[str]:
        """How the trees were made and counted, where that is not the same for all."""
        measured = self.measured
        rated = {g.name: self._by_group[g.name] for g in self.groups}
        names = names_of(tally.maker for tallies in rated.values() for tally in tallies)
        if any(tally.leaves == "sentences" for tally in measured.tallies):
            yield (
                "The trees' leaves are sentences. So EDU means sentence here, and relations inside "
                "a sentence are not counted."
            )
        if self.has_same_texts:
            yield (
                "The groups are analyses of the same texts, so what differs is how they were "
                "analysed."
            )
        if self.is_trend and len(np.unique(self.arrangement.layout.predictors)) <= _FEW_NUMBERS:
            yield f"To set each {self.design.by} against the others instead, add --as-groups."
        if len(names) > 1:
            sides = (
                f"{group} has {made_by(Counter(t.maker for t in tallies), names)}"
                for group, tallies in rated.items()
                if tallies
            )
            yield f"The trees have several makers: {'; '.join(sides)}."
        for group, tallies in rated.items():
            if shares := [t.decided for t in tallies if t.decided and not t.maker.is_people]:
                yield (
                    f"In {group}, a person has corrected {counted(len(shares), 'tree')}, and "
                    f"decided {fmean(shares):.0%} of the relations there. A tree counts as its "
                    "model's until a person has decided more than half."
                )
        if plain := measured.counted_as_they_stand:
            yield f"Counted as they stand, for having no expected counts: {some_of(plain)}."

    def untested(self) -> Iterator[LeftOut]:
        """Documents that count in their groups' figures, but lack some measures."""
        has_signals = any(measure.kind == "marked" for measure in self.measured.measures)
        for tally in self.measured.tallies:
            if tally.unrated:
                yield LeftOut(tally.name, tally.unrated)
            elif has_signals and tally.marked is None:
                yield LeftOut(tally.name, "has no signals", "marked relations")

    def accuracy(self, measure: Measure) -> Accuracy | None:
        return self.reliability.measures.get(measure.column) if self.reliability else None

    def trust(self, measure: Measure) -> str:
        """A word for how well the parser's value follows the gold one from text to text."""
        if not (accuracy := self.accuracy(measure)):
            return ""
        agreement = accuracy.correlation[self.measured.counts]
        if agreement is None or (measure.kind != "shape" and accuracy.gold < _FEWEST_IN_DEV):
            return "unknown"
        return "high" if agreement >= 0.8 else "fair" if agreement >= 0.6 else "low"

    def evidence(self, difference: Difference) -> tuple[Evidence, Evidence]:
        """That of its own group and of the other side. A trend has its highest and lowest band."""
        measure, names = difference.measure, [group.name for group in self.groups]

        def side(name: str, groups: list[str], is_higher: bool) -> Evidence:
            tallies = self._tallies(groups)
            values = (self.measured.value(tally, measure) for tally in tallies)
            numbers = side_of(np.array([value for value in values if value is not None]))
            total = sum(tally.instances(measure) for tally in tallies)
            examples = self._examples.of(measure, groups, numbers.mean, is_higher)
            return Evidence(name, numbers, total, examples)

        own, is_higher = difference.group, difference.is_higher
        if difference.versus is None:
            low, high = names[0], names[-1]
            return side(f"{own} {high}", [high], is_higher), side(
                f"{own} {low}", [low], not is_higher
            )
        others = [name for name in names if name != own]
        return side(own, [own], is_higher), side(difference.versus, others, not is_higher)

    def masked(self) -> Counter[str]:
        """How many of each group's tested documents have underscores for words."""
        return Counter(g.name for g in self.groups for t in self._by_group[g.name] if t.is_masked)

    def values(self, measure: Measure) -> Array:
        """Those of the arrangement's documents, with NaN for a gap, and levelled if it is."""
        found = [self.measured.value(tally, measure) for tally in self.arrangement.tallies]
        values, layout = np.array(found, dtype=float), self.arrangement.layout
        return layout.levelled(values, role_of(measure)) if self.is_levelled(measure) else values

    def summary(self) -> str:
        design, arrangement = self.design, self.arrangement
        sizes = [f"{group.name} ({group.documents:,})" for group in self.groups]
        groups = listed(sizes, "and") if len(sizes) < 6 else f"{len(sizes)} groups"
        if self.is_trend and len(numbers := arrangement.layout.predictors):
            groups = f"a trend from {numbers.min():.10g} to {numbers.max():.10g}"
        parts = [f"{counted(len(self.members), 'document')} by {design.by}: {groups}"]
        if arrangement.pair_count:
            parts.append(f"in {counted(arrangement.pair_count, 'pair')}")
        if design.cluster_by:
            parts.append(f"in {arrangement.cluster_count():,} clusters by {design.cluster_by}")
        if design.controls:
            parts.append(f"with {listed(design.controls, 'and')} held constant")
        count, tests = len(self.findings), counted(len(self.differences), "test")
        verdict = (
            f"{count or 'None'} of {tests} {'show' if count > 1 else 'shows'} a "
            f"{'trend' if self.is_trend else 'difference'}, after correction for their number."
        )
        return f"{', '.join(parts)}. {verdict if self.differences else self._why_untested()}"

    def _too_few(self) -> str | None:
        arrangement, names = self.arrangement, [group.name for group in self.groups]
        unit, sizes = "documents", [len(self._by_group[name]) for name in names]
        if self.design.cluster_by:
            unit, sizes = "clusters", list(map(arrangement.cluster_count, range(len(names))))
        few = [name for name, size in zip(names, sizes, strict=True) if size < _FEW_DOCUMENTS]
        if few and not self.is_trend:
            return f"fewer than {_FEW_DOCUMENTS} {unit} in {some_of(few)}"
        if (ways := arrangement.shuffling.ways()) < _FEWEST_SHUFFLES:
            unit = "pairs" if arrangement.pair_count and not self.design.cluster_by else unit
            return f"so few {unit} that they can be shuffled in only {ways:.0f} ways"
        return None

    def _why_untested(self) -> str:
        if sum(len(tallies) > 1 for tallies in self._by_group.values()) > 1:
            return "No measure varies, or too few texts are left to show it, so nothing was tested."
        return (
            "No test could be made. That takes two groups of at least two texts with relations, "
            "and identical texts count once."
        )

    def _tallies(self, groups: Iterable[str]) -> list[Tally]:
        return [tally for group in groups for tally in self._by_group[group]]

    def _is_tested(self, measure: Measure) -> bool:
        if measure.kind == "marked" and self._signals_differ:
            return False
        if not measure.relations:
            return True
        # A class of one relation would only repeat it.
        if (
            measure.column.removeprefix("marked_").startswith("class_")
            and not measure.relations[1:]
        ):
            return False
        # A model expects a trace of every relation, and the more, the less sure it is of a text.
        rated = self._tallies(self._by_group)
        found = [tally.instances(measure) for tally in rated]
        expected = sum(self.measured.count(tally, measure) for tally in rated)
        return sum(map(bool, found)) > 1 and sum(found) >= _LEAST_IN_THE_TREES * expected


def _group(name: str, tallies: Sequence[Tally]) -> Group:
    edus = [tally.edus for tally in tallies]
    return Group(name, len(edus), sum(edus), sum(tally.words for tally in tallies), median(edus))
