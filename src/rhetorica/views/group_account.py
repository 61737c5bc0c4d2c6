"""What a comparison's report says besides its tests: cautions, and all that it did not use."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from rhetorica.analysis.selection import LeftOut
from rhetorica.corpora.corpus import Unused
from rhetorica.errors import InputError, counted
from rhetorica.views.markup import element, html_table


@dataclass(frozen=True)
class Account:
    cautions: Sequence[str]
    notes: Sequence[str]
    left_out: Sequence[LeftOut]
    shared: Sequence[Sequence[str]]
    unused: Sequence[Unused] = ()
    errors: Sequence[InputError] = ()
    error_count: int = 0

    def at_the_top(self) -> Iterator[str]:
        yield from (element("p", text[0].upper() + text[1:], "caution") for text in self.cautions)
        if self.error_count:
            unread = f"Left out, for an error in reading: {counted(self.error_count, 'input')}."
            yield element("p", unread, "caution")
        yield from (element("p", text) for text in self.notes)
        if self.unused or self._has_gaps:
            files = f"{counted(len(self.unused), 'file')} gave no document. " * bool(self.unused)
            yield f'<p>{files}<a href="#not-used">All that was not used</a> is listed below.</p>'

    def in_full(self) -> Iterator[str]:
        yield '<h2 id="not-used">What was not used</h2>'
        if not (self.unused or self._has_gaps):
            yield element("p", "Nothing was left out.")
        if self.left_out:
            yield "<h3>Texts left out of the tests</h3>"
            yield html_table([("Document", "Reason", "Tests"), *self.left_out], "prose")
        if self.shared:
            yield "<h3>Texts that count once in each of several groups</h3>"
            yield _bullets(" = ".join(names) for names in self.shared)
        if self.errors:
            yield "<h3>Files and records that could not be read</h3>"
            yield _bullets(error.problem for error in self.errors)
        if unlisted := self.error_count - len(self.errors):
            yield element("p", f"There were {unlisted:,} more.")
        if self.unused:
            yield "<h3>Files that gave no document</h3>"
            rows = ((str(each.path), each.reason) for each in self.unused)
            yield html_table([("File", "Reason"), *rows], "prose")

    @property
    def _has_gaps(self) -> bool:
        return bool(self.left_out or self.errors)


def _bullets(texts: Iterable[str]) -> str:
    return f"<ul>{''.join(element('li', text) for text in texts)}</ul>"
