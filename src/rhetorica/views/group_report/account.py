"""What a comparison's report says besides its tests: cautions, groups, and all that it left out."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from rhetorica.analysis.groups import Comparison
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


@dataclass(frozen=True)
class Account:
    cautions: Sequence[str]
    notes: Sequence[str]
    left_out: Sequence[LeftOut]
    shared: Sequence[Sequence[str]]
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
        if self._has_gaps:
            files = f"{counted(len(self.unused), 'file')} gave no document. " * bool(self.unused)
            yield element("p", files, link(NOT_USED, "All that was not used"), " is listed below.")

    def not_used(self, comparison: Comparison) -> Iterator[Html]:
        if not self._has_gaps:
            yield element("p", "Nothing was left out.")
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
        return bool(self.unused or self.left_out or self.errors)

    def _names(self, comparison: Comparison) -> Names:
        documents = (tally.name for tally in comparison.measured.tallies)
        left_out = (each.document for each in self.left_out)
        return Names([comparison.field, *comparison.members, *documents, *left_out])


def groups_of(comparison: Comparison) -> Iterator[Html]:
    header = "Group", "Documents", "EDUs", "Words", "Median EDUs"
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


def _bullets(items: Iterable[str]) -> Html:
    return element("ul", *(element("li", item) for item in items))
