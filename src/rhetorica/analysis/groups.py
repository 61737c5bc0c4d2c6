"""How groups of documents differ, with all that a report says of it."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from statistics import median
from typing import NamedTuple

from rhetorica.analysis.contrasts import Contrast, contrasts
from rhetorica.analysis.examples import Example, Examples
from rhetorica.analysis.measures import Measure, Measured, Tally, rounded
from rhetorica.analysis.query import Row
from rhetorica.analysis.reliability import Accuracy, Reliability
from rhetorica.errors import UsageError, counted, listed, some_of
from rhetorica.tree.fields import check_field, first_spellings, value_in

LEVEL = 0.05
MOST_GROUPS = 100
_FEW_DOCUMENTS = 5
_UNEQUAL_LENGTHS = 1.25
_FEWEST_IN_DEV = 10


class Group(NamedTuple):
    name: str
    documents: int
    edus: int
    words: int
    median_edus: float


@dataclass(frozen=True)
class Difference:
    """`versus` is the other group's name, or stands for all the others."""

    measure: Measure
    group: str
    versus: str
    contrast: Contrast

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
        numbers = {
            "mean": own.mean,
            "sd": own.sd,
            "versus_mean": others.mean,
            "versus_sd": others.sd,
            **dict(zip(("g", "g_low", "g_high"), effect or [None] * 3, strict=True)),
        }
        return {
            "measure": self.measure.column,
            "group": self.group,
            "versus": self.versus,
            "documents": own.documents,
            "versus_documents": others.documents,
            **{name: rounded(value) for name, value in numbers.items()},
            "p": round(p, 4),
            "p_adjusted": round(p_adjusted, 4),
            "significant": self.is_significant,
        }


def groups_of(field: str, documents: Sequence[Mapping[str, str]]) -> list[str | None]:
    """From each document's fields, its group, or None if it has none or is alone in it."""
    check_field(field, (name for fields in documents for name in fields))
    spelling = first_spellings()
    found = [value and spelling(value) for value in (value_in(d, field) for d in documents)]
    sizes = Counter(filter(None, found))
    if len(kept := {name for name, size in sizes.items() if size > 1}) < 2:
        have = [f"{name} ({size:,})" for name, size in sizes.most_common()]
        is_nested = len({fields.get("subfolder") for fields in documents}) > 1
        deeper = "--by subfolder" if field == "folder" and is_nested else "another field"
        raise UsageError(
            "a comparison needs two groups of at least two documents, and "
            f"{field!r} gives {some_of(have)}. Add documents, or use {deeper}."
        )
    if len(kept) > MOST_GROUPS:
        raise UsageError(
            f"{field!r} makes {len(kept):,} groups, and the limit is {MOST_GROUPS}. Use a coarser "
            "field, or take the table of `rhetorica measure` into R or pandas."
        )
    return [name if name in kept else None for name in found]


class Comparison:
    """`members` has the group of each of the `measured` documents."""

    def __init__(
        self,
        field: str,
        measured: Measured,
        members: Sequence[str],
        examples: Examples,
        reliability: Reliability | None,
    ) -> None:
        self.field, self.measured, self.members = field, measured, members
        self.reliability, self._examples = reliability, examples
        names = sorted(set(members), key=str.casefold)
        self.groups = [_group(name, self._tallies([name])) for name in names]
        measures = [measure for measure in measured.measures if self._is_tested(measure)]
        values = list(map(measured.values, measures))
        lengths = [tally.edus for tally in measured.tallies]
        self.differences = [
            Difference(measures[found.measure], names[found.group], self._versus(), found)
            for found in contrasts(values, list(map(names.index, members)), lengths)
        ]

    @property
    def findings(self) -> list[Difference]:
        """The significant differences, the largest first."""
        return by_size(difference for difference in self.differences if difference.is_significant)

    @property
    def lengths_differ(self) -> bool:
        lengths = [group.median_edus for group in self.groups]
        return max(lengths) >= _UNEQUAL_LENGTHS * min(lengths)

    def cautions(self) -> list[str]:
        found = []
        if self.lengths_differ:
            short, *_, long = sorted(self.groups, key=lambda group: group.median_edus)
            found.append(
                f"the groups differ in length: the median text has {long.median_edus:g} EDUs in "
                f"{long.name} and {short.median_edus:g} in {short.name}. Depth and dependency "
                "distance grow with length, so a difference in those may be only that. Rates are "
                "less certain in short texts."
            )
        if few := [group.name for group in self.groups if group.documents < _FEW_DOCUMENTS]:
            found.append(
                f"there are fewer than {_FEW_DOCUMENTS} documents in {some_of(few)}, so even a "
                "large difference may not be significant."
            )
        unsignalled = [t.name for t in self.measured.tallies if t.marked is None and t.edus > 1]
        if unsignalled and any(measure.kind == "marked" for measure in self.measured.measures):
            found.append(
                f"the shares of marked relations leave out {some_of(unsignalled)}, for having no "
                "signals. --signals predicts them."
            )
        kinds = {
            name: {bool(t.estimate) for t in self._tallies([name])} for name in set(self.members)
        }
        if len(set(map(frozenset, kinds.values()))) > 1:
            found.append(
                "the groups' trees were not all made in one way, so the parser's errors may pass "
                "for differences between the texts."
            )
        return found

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

    def sides(self, difference: Difference) -> list[list[str]]:
        """The groups on each side of it, the higher first."""
        others = [group.name for group in self.groups if group.name != difference.group]
        return [[difference.group], others][:: 1 if difference.is_higher else -1]

    def examples(self, difference: Difference) -> list[Example]:
        """Of a class or relation: several from the side with more, and one from the other."""
        higher, lower = self.sides(difference)
        relations = difference.measure.relations
        is_share = difference.measure.kind == "marked"
        more = self._examples.of(higher, relations, True if is_share else None)
        return more + self._examples.of(lower, relations, False if is_share else None)[:1]

    def values(self, measure: Measure, groups: Iterable[str]) -> list[tuple[float, str]]:
        """With their documents' names, in ascending order."""
        found = ((self.measured.value(t, measure), t.name) for t in self._tallies(groups))
        return sorted((value, name) for value, name in found if value is not None)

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
            f"{verdict if self.differences else 'No measure varies, so nothing was tested.'}"
        )

    def _versus(self) -> str:
        return self.groups[1].name if len(self.groups) == 2 else "the rest"

    def _tallies(self, groups: Iterable[str]) -> list[Tally]:
        wanted, pairs = set(groups), zip(self.measured.tallies, self.members, strict=True)
        return [tally for tally, group in pairs if group in wanted]

    def _is_tested(self, measure: Measure) -> bool:
        is_class = measure.column.removeprefix("marked_").startswith("class_")
        if measure.kind == "shape" or (is_class and len(measure.relations) < 2):
            # A class of one relation would only repeat it.
            return measure.kind == "shape"
        # A model expects a trace of every relation, and traces may differ without meaning it.
        found = (any(map(t.relations.get, measure.relations)) for t in self.measured.tallies)
        return sum(found) > 1


def by_size(differences: Iterable[Difference]) -> list[Difference]:
    return sorted(differences, key=lambda difference: -difference.size)


def _group(name: str, tallies: Sequence[Tally]) -> Group:
    edus = [tally.edus for tally in tallies]
    return Group(name, len(edus), sum(edus), sum(tally.words for tally in tallies), median(edus))
