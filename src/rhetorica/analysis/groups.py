"""How groups of documents differ, with all that a report says of it."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from statistics import fmean, median
from typing import NamedTuple

from rhetorica.analysis.contrasts import Contrast, Side, contrasts
from rhetorica.analysis.evenness import by_group, made_by, uneven
from rhetorica.analysis.examples import Example, Examples
from rhetorica.analysis.measures import Measure, Measured, Tally, rounded
from rhetorica.analysis.origins import names_of
from rhetorica.analysis.query import Row
from rhetorica.analysis.reliability import Accuracy, Reliability
from rhetorica.analysis.selection import LeftOut
from rhetorica.errors import counted, listed, some_of

LEVEL = 0.05
TEST_COLUMNS = (
    *("measure", "group", "versus", "documents", "versus_documents"),
    *("mean", "sd", "versus_mean", "versus_sd", "g", "g_low", "g_high"),
    *("p", "p_adjusted", "significant"),
)
_FEW_DOCUMENTS = 5
_UNEQUAL_LENGTHS = 1.25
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


@dataclass(frozen=True)
class Difference:
    """`versus` is the other group's name, or stands for all the others."""

    measure: Measure
    group: str
    versus: str
    contrast: Contrast
    is_against_the_rest: bool

    @property
    def is_significant(self) -> bool:
        return self.contrast.p_adjusted <= LEVEL

    @property
    def is_higher(self) -> bool:
        return self.contrast.own.mean > self.contrast.others.mean

    @property
    def size(self) -> float:
        return abs(self.contrast.effect[0]) if self.contrast.effect else float("inf")

    def to_row(self) -> Row:
        _, _, own, others, effect, p, p_adjusted = self.contrast
        numbers = own.mean, own.sd, others.mean, others.sd, *(effect or [None] * 3)
        cells = (
            *(self.measure.column, self.group, self.versus, own.documents, others.documents),
            *map(rounded, numbers),
            *(round(p, 4), round(p_adjusted, 4), self.is_significant),
        )
        return dict(zip(TEST_COLUMNS, cells, strict=True))


class Comparison:
    """`members` has the group of each of the `measured` documents.

    If it `compares_makers`, the groups are meant to differ in who made their trees. If it
    `is_paired`, they are analyses of the same texts.
    """

    def __init__(
        self,
        field: str,
        measured: Measured,
        members: Sequence[str],
        examples: Examples,
        reliability: Reliability | None,
        compares_makers: bool = False,
        is_paired: bool = False,
    ) -> None:
        self.field, self.measured, self.members = field, measured, members
        self.reliability, self._examples = reliability, examples
        self._is_paired, self._by_group = is_paired, by_group(measured.tallies, members)
        self._signals_differ = not compares_makers and bool(
            uneven(self._by_group, lambda t: None if t.marked is None else t.signals_are_predicted)
        )
        self._lengths = {g: median(t.edus for t in ts) for g, ts in self._by_group.items() if ts}
        names = sorted(set(members), key=str.casefold)
        pairs = list(zip(measured.tallies, members, strict=True))
        self.groups = [_group(name, [t for t, group in pairs if group == name]) for name in names]
        self.differences = self._tests([pair for pair in pairs if pair[0].has_rates], names)

    @property
    def tested_documents(self) -> int:
        return sum(map(len, self._by_group.values()))

    @property
    def findings(self) -> list[Difference]:
        """The significant differences, the largest first."""
        return by_size(difference for difference in self.differences if difference.is_significant)

    @property
    def lengths_differ(self) -> bool:
        lengths = self._lengths.values()
        return bool(self.differences) and max(lengths) >= _UNEQUAL_LENGTHS * min(lengths)

    def cautions(self) -> list[str]:
        found = []
        if self.lengths_differ:
            (least, short), *_, (most, long) = sorted((n, g) for g, n in self._lengths.items())
            found.append(
                f"the groups differ in length: the median text has {most:g} EDUs in "
                f"{long} and {least:g} in {short}. Depth and dependency "
                "distance grow with length, so a difference in those may be only that. Rates are "
                "less certain in short texts."
            )
        few = [g.name for g in self.groups if len(self._by_group[g.name]) < _FEW_DOCUMENTS]
        if few and self.differences:
            found.append(
                f"there are fewer than {_FEW_DOCUMENTS} documents in {some_of(few)}, so even a "
                "large difference may not be significant."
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
        if self._is_paired:
            yield (
                "The groups are analyses of the same texts, so what differs is how they were "
                "analysed. The tests do not pair them, and may miss a small difference."
            )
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
        """That of the difference's own group, and that of the other side."""

        def side(name: str, groups: list[str], numbers: Side, is_higher: bool) -> Evidence:
            measure = difference.measure
            total = sum(t.relations[r] for t in self._tallies(groups) for r in measure.relations)
            examples = self._examples.of(measure, groups, numbers.mean, is_higher)
            return Evidence(name, numbers, total, examples)

        others = [group.name for group in self.groups if group.name != difference.group]
        found, is_higher = difference.contrast, difference.is_higher
        return (
            side(difference.group, [difference.group], found.own, is_higher),
            side(difference.versus, others, found.others, not is_higher),
        )

    def masked(self) -> Counter[str]:
        """How many of each group's tested documents have underscores for words."""
        return Counter(g.name for g in self.groups for t in self._by_group[g.name] if t.is_masked)

    def values(self, measure: Measure, group: str) -> list[float]:
        """In ascending order."""
        found = (self.measured.value(tally, measure) for tally in self._by_group[group])
        return sorted(value for value in found if value is not None)

    def summary(self) -> str:
        sizes = [f"{group.name} ({group.documents:,})" for group in self.groups]
        count, tests = len(self.findings), counted(len(self.differences), "test")
        verdict = (
            f"{count or 'None'} of {tests} {'show' if count > 1 else 'shows'} a difference, after "
            "correction for their number."
        )
        return (
            f"{counted(len(self.members), 'document')} by {self.field}: "
            f"{listed(sizes, 'and') if len(sizes) < 6 else f'{len(sizes)} groups'}. "
            f"{verdict if self.differences else self._why_untested()}"
        )

    def _why_untested(self) -> str:
        if sum(len(tallies) > 1 for tallies in self._by_group.values()) > 1:
            return "No measure varies, so nothing was tested."
        return (
            "No test could be made. That takes two groups of at least two texts with relations, "
            "and identical texts count once."
        )

    def _tests(self, tested: Sequence[tuple[Tally, str]], names: list[str]) -> list[Difference]:
        if not tested:
            return []
        measures = [measure for measure in self.measured.measures if self._is_tested(measure)]
        values = [[self.measured.value(t, measure) for t, _ in tested] for measure in measures]
        groups, lengths = [names.index(g) for _, g in tested], [t.edus for t, _ in tested]
        is_against_the_rest = len(names) > 2
        versus = "the rest" if is_against_the_rest else names[-1]
        return [
            Difference(
                measures[found.measure], names[found.group], versus, found, is_against_the_rest
            )
            for found in contrasts(values, groups, lengths)
        ]

    def _tallies(self, groups: Iterable[str]) -> list[Tally]:
        return [tally for group in groups for tally in self._by_group[group]]

    def _is_tested(self, measure: Measure) -> bool:
        if measure.kind == "marked" and self._signals_differ:
            return False
        is_class = measure.column.removeprefix("marked_").startswith("class_")
        if measure.kind == "shape" or (is_class and len(measure.relations) < 2):
            # A class of one relation would only repeat it.
            return measure.kind == "shape"
        # A model expects a trace of every relation, and traces may differ without meaning it.
        rated = self._tallies(self._by_group)
        return sum(any(map(tally.relations.get, measure.relations)) for tally in rated) > 1


def by_size(differences: Iterable[Difference]) -> list[Difference]:
    return sorted(differences, key=lambda difference: -difference.size)


def _group(name: str, tallies: Sequence[Tally]) -> Group:
    edus = [tally.edus for tally in tallies]
    return Group(name, len(edus), sum(edus), sum(tally.words for tally in tallies), median(edus))
