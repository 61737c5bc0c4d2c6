"""What a comparison's report says besides its tests: cautions, groups, and all that it left out."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass

from rhetorica._support.display import cut
from rhetorica.analysis.groups import Comparison
from rhetorica.analysis.recurring.screening import Recurring
from rhetorica.analysis.selection import LeftOut
from rhetorica.errors import InputError, counted
from rhetorica.files.corpora.corpus import Unused
from rhetorica.views.group_report.markup import (
    Html,
    Names,
    element,
    joined,
    link,
    named,
    table,
)

NOT_USED = "not-used"
_MOST_AT_THE_TOP, _LONGEST_AT_THE_TOP = 3, 100


@dataclass(frozen=True)
class Account:
    cautions: Sequence[str]
    notes: Sequence[str]
    left_out: Sequence[LeftOut]
    shared: Sequence[Sequence[str]]
    recurring: Sequence[Recurring]
    not_prose: Mapping[str, int]
    unused: Sequence[Unused] = ()
    errors: Sequence[InputError] = ()
    error_count: int = 0

    def at_the_top(self, comparison: Comparison) -> Iterator[Html]:
        """All that bears on how the findings are read."""
        names = self._names(comparison)
        yield element("p", names.within(comparison.summary()))
        cautions = [text[0].upper() + text[1:] for text in self.cautions]
        if count := self.error_count:
            cautions.append(f"Left out, for an error in reading: {counted(count, 'input')}.")
        yield from (element("p", names.within(text), class_="caution") for text in cautions)
        yield from (element("p", names.within(text)) for text in self.notes)
        if self.recurring:
            yield element("p", "Left out, as it recurs across the texts: ", self._commonest(), ".")
        if self._has_gaps:
            files = f"{counted(len(self.unused), 'file')} gave no document. " * bool(self.unused)
            yield element("p", files, link(NOT_USED, "All that was not used"), " is listed below.")

    def not_used(self, comparison: Comparison) -> Iterator[Html]:
        if not self._has_gaps:
            yield element("p", "Nothing was left out.")
        if self.recurring:
            matter = (
                (element("span", text, dir="auto"), _how_many(documents))
                for text, documents in self.recurring
            )
            yield element("h3", "Matter that recurs across the texts")
            yield element(
                "p", "It is in no count or example. ", element("code", "--whole"), " keeps it."
            )
            yield table([("Wording", "Found in"), *matter], "prose")
        if self.not_prose:
            yield element("h3", "What the files have besides prose")
            kinds = ((kind, counted(count, "text")) for kind, count in self.not_prose.items())
            yield table([("Kind", "Found in"), *kinds], "prose")
        if self.left_out:
            names = self._names(comparison)
            rows = ((name, names.within(why), tests) for name, why, tests in self.left_out)
            yield element("h3", "Texts left out of the tests")
            yield table([("Document", "Reason", "Tests"), *rows], "prose")
        if self.shared:
            yield element("h3", "Texts that count once in each of several groups")
            yield _bullets(joined(*map(named, names), between=" = ") for names in self.shared)
        if self.errors:
            yield element("h3", "Files and records that could not be read")
            yield _bullets(error.problem for error in self.errors)
        if unlisted := self.error_count - len(self.errors):
            yield element("p", f"There were {unlisted:,} more.")
        if self.unused:
            yield element("h3", "Files that gave no document")
            files = ((str(each.path), each.reason) for each in self.unused)
            yield table([("File", "Reason"), *files], "prose")

    @property
    def _has_gaps(self) -> bool:
        return any((self.unused, self.left_out, self.errors, self.recurring, self.not_prose))

    def _commonest(self) -> Html:
        first, others = self.recurring[:_MOST_AT_THE_TOP], len(self.recurring[_MOST_AT_THE_TOP:])
        quoted = (
            joined(
                "“",
                element("bdi", cut(text, _LONGEST_AT_THE_TOP)),
                f"” ({counted(len(documents), 'text')})",
            )
            for text, documents in first
        )
        return joined(joined(*quoted, between=", "), f" and {others:,} more" * bool(others))

    def _names(self, comparison: Comparison) -> Names:
        documents = (tally.name for tally in comparison.measured.tallies)
        left_out = (each.document for each in self.left_out)
        fields = comparison.design.by, *comparison.design.other_fields
        return Names([*fields, *comparison.members, *documents, *left_out])


def groups_of(comparison: Comparison) -> Iterator[Html]:
    header = (
        comparison.design.by if comparison.is_trend else "Group",
        "Documents",
        "EDUs",
        "Words",
        "Median EDUs",
    )
    sizes = ([name, *(f"{n:,.0f}" for n in numbers)] for name, *numbers in comparison.groups)
    yield table([header, *sizes])
    if masked := comparison.masked():
        counts = (joined(f"{counted(n, 'document')} of ", named(g)) for g, n in masked.items())
        yield element(
            "p",
            "The text is masked in ",
            joined(*counts, between=", "),
            ": the corpus has only underscores for it. Those trees count in full, but give no "
            "passage to read.",
        )


def _how_many(documents: Sequence[str]) -> Html:
    names = element("p", joined(*map(named, documents), between=", "))
    return element("details", element("summary", counted(len(documents), "text")), names)


def _bullets(items: Iterable[str]) -> Html:
    return element("ul", *(element("li", item) for item in items))
