"""Which documents a comparison tests, and in which groups, so that each text counts once."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from rhetorica.analysis.design import Design
from rhetorica.analysis.measures import Tally, origin_columns
from rhetorica.analysis.origins import names_of
from rhetorica.analysis.scales import bands_of, in_order, scale_of
from rhetorica.errors import Remedy, UsageError, listed, some_of
from rhetorica.tree.fields import check_field, first_spellings, folded, value_in, value_key
from rhetorica.tree.languages import UNDETERMINED

MOST_GROUPS = 100
FILE = "file"
"""Stands for a document's name without its folders, by which two drafts may be paired."""


class LeftOut(NamedTuple):
    """`reason` follows the document's name, as in "has no level". It is out of these `tests`."""

    document: str
    reason: str
    tests: str = "all"


class Selection:
    """`groups` has the group of each tally that is compared, by its index, and `names` their order.

    In a trend, each has one of the `numbers`, and the groups are bands of those. `is_by_model` says
    that the field is who made the trees. Groups that have the `same_texts` are analyses of them.
    A text counts once in each group that has it.
    """

    def __init__(self, design: Design, tallies: Sequence[Tally]) -> None:
        self.design, self.tallies = design, tallies
        self._reasons: dict[int, str] = {}
        self._has_a_field_for_files = any(value_in(tally.fields, FILE) for tally in tallies)
        origin = origin_columns(tallies).get(folded(design.by))
        self.is_by_model = origin == "model"
        self.groups = self._grouped(origin)
        self._leave_out_undescribed()
        named = [(tallies[n].name, value) for n, value in self.groups.items()]
        scale = {} if design.as_groups or origin else scale_of(design.by, named)
        if not scale:
            self._leave_out_lone()
        self._leave_out_copies()
        self.has_same_texts = not scale and self._are_analyses_of_the_same_texts()
        if self.has_same_texts:
            self._leave_out_unpaired()
        elif not (self.is_by_model or scale or design.paired_by):
            self._leave_out_twice_in_the_rest()
        if design.paired_by:
            self._leave_out_without_partner(design.paired_by)
        self.numbers = {n: scale[value] for n, value in self.groups.items()} if scale else {}
        self.names = in_order(self.groups.values())
        if scale:
            bands = bands_of(self.numbers.values())
            self.groups = {n: bands[number] for n, number in self.numbers.items()}
            self.names = list(dict.fromkeys(bands.values()))

    def value(self, index: int, field: str) -> str:
        tally = self.tallies[index]
        if folded(field) == FILE and not self._has_a_field_for_files:
            return tally.name.rpartition("/")[2]
        return value_in(tally.fields, field) or ""

    def key(self, index: int, field: str) -> str:
        return value_key(self.value(index, field))

    @property
    def left_out(self) -> list[LeftOut]:
        return [LeftOut(self.tallies[n].name, why) for n, why in sorted(self._reasons.items())]

    @property
    def shared(self) -> list[list[str]]:
        """The documents of each text that is in several groups, unless that is the design."""
        texts = () if self.compares_makers else self._by_text()
        tested = ([self.tallies[n] for n in c if self.tallies[n].has_rates] for c in texts)
        return [[tally.name for tally in copies] for copies in tested if copies[1:]]

    @property
    def compares_makers(self) -> bool:
        return self.is_by_model or self.has_same_texts

    def _grouped(self, origin: str | None) -> dict[int, str]:
        tallies, spelling = self.tallies, first_spellings()
        values: list[str | None]
        if origin == "model":
            names = names_of(tally.maker for tally in tallies)
            values = [names[tally.maker] for tally in tallies]
        elif origin == "language":
            values = [None if t.language == UNDETERMINED else t.language for t in tallies]
        else:
            check_field(self.design.by, (name for t in tallies for name in t.fields))
            values = [value_in(tally.fields, self.design.by) for tally in tallies]
        self._reasons |= {
            n: f"has no {self.design.by}" for n, value in enumerate(values) if not value
        }
        return {n: spelling(value) for n, value in enumerate(values) if value}

    def _by_text(self) -> list[list[int]]:
        found = defaultdict(list)
        for index in self.groups:
            found[self.tallies[index].text].append(index)
        return list(found.values())

    def _leave_out(self, index: int, reason: str) -> None:
        self._reasons[index] = reason
        del self.groups[index]

    def _leave_out_undescribed(self) -> None:
        for field in self.design.other_fields:
            check_field(field, (name for tally in self.tallies for name in tally.fields), [FILE])
            for index in [n for n in self.groups if not self.value(n, field)]:
                self._leave_out(index, f"has no {field}")

    def _leave_out_without_partner(self, field: str) -> None:
        in_pairs = defaultdict(set)
        for index, group in self.groups.items():
            if self.tallies[index].has_rates:
                in_pairs[self.key(index, field)].add(group)
        if all(len(groups) < 2 for groups in in_pairs.values()):
            raise UsageError(
                f"no two texts with the same {field} differ in {self.design.by}, so there are no "
                "pairs.",
                Remedy("For texts that belong together, use {cluster_by}.", cluster_by=field),
            )
        for index in [n for n in self.groups if len(in_pairs[self.key(n, field)]) < 2]:
            self._leave_out(index, f"has no partner in its {field}")

    def _leave_out_copies(self) -> None:
        """Of a group's copies, the one that people have decided most of stays."""
        for copies in self._by_text():
            kept: dict[str, int] = {}
            for index in sorted(copies, key=lambda n: -self.tallies[n].decided):
                if (original := kept.setdefault(self.groups[index], index)) != index:
                    self._leave_out(index, f"has the same text as {self.tallies[original].name}")

    def _are_analyses_of_the_same_texts(self) -> bool:
        """Whether most texts of the smallest group are in every group, and analysed anew there."""
        sizes = Counter(self.groups.values())
        shared = ([self.tallies[n] for n in c] for c in self._by_text() if len(c) == len(sizes))
        anew = sum(not all(map(first.is_analysed_as, others)) for first, *others in shared)
        return anew > min(sizes.values(), default=0) / 2

    def _leave_out_unpaired(self) -> None:
        names = set(self.groups.values())
        for copies in self._by_text():
            if missing := sorted(names - {self.groups[n] for n in copies}):
                for index in copies:
                    self._leave_out(index, f"has no counterpart in {some_of(missing)}")

    def _leave_out_twice_in_the_rest(self) -> None:
        """A group is set against all the others, and would meet two copies of such a text."""
        texts = self._by_text()
        with_their_own = {self.groups[first] for first, *others in texts if not others}
        if len(set(self.groups.values())) < 3 or len(with_their_own) < 2:
            return
        for copies in (copies for copies in texts if copies[1:]):
            groups = listed(sorted(self.groups[n] for n in copies), "and")
            for index in copies:
                other = self.tallies[copies[index == copies[0]]].name
                self._leave_out(index, f"has the same text as {other}, and so is in {groups}")

    def _leave_out_lone(self) -> None:
        sizes = Counter(self.groups.values())
        _check_sizes(self.design.by, sizes, (tally.fields for tally in self.tallies))
        for index, group in list(self.groups.items()):
            if sizes[group] == 1:
                self._leave_out(index, f"is alone in its {self.design.by}")


def check_design(design: Design, documents: Sequence[tuple[str, Mapping[str, str]]]) -> None:
    """Refuse what the documents' names and fields already rule out, before any is parsed."""
    by, seen = design.by, [name for _, fields in documents for name in fields]
    for field in design.other_fields:
        check_field(field, seen, [FILE])
    if is_origin(by) and folded(by) not in map(folded, seen):
        return
    check_field(by, seen)
    named = [(name, value) for name, fields in documents if (value := value_in(fields, by))]
    if design.as_groups or not scale_of(by, named):
        sizes = Counter(map(first_spellings(), (value for _, value in named)))
        _check_sizes(by, sizes, (fields for _, fields in documents))


def is_origin(field: str) -> bool:
    """Whether it may be known only once the texts are parsed."""
    return folded(field).removeprefix("parser_") in ("language", "model")


def _check_sizes(field: str, sizes: Counter[str], documents: Iterable[Mapping[str, str]]) -> None:
    if (count := sum(size > 1 for size in sizes.values())) > MOST_GROUPS:
        raise UsageError(
            f"{field!r} makes {count:,} groups, and the limit is {MOST_GROUPS}. Use a coarser "
            "field, or take the table of `rhetorica measure` into R or pandas."
        )
    if count > 1:
        return
    have = some_of([f"{name} ({size:,})" for name, size in sizes.most_common()]) or "none"
    problem = (
        f"a comparison needs two groups of at least two documents, and {field!r} gives {have}."
    )
    if field == "folder" and len({fields.get("subfolder") for fields in documents}) > 1:
        raise UsageError(problem, Remedy("Add documents, or use {by}.", by="subfolder"))
    raise UsageError(f"{problem} Add documents, or use another field.")
