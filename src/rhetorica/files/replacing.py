"""Keeping a file that holds a person's decisions from being written over.

A file may be replaced unless a decision in it would be lost. One whose format cannot say who made
it is read as a person's, so it gives way only to a file that has the same analysis.
"""

from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from rhetorica._support.paths import is_file
from rhetorica.errors import InputError, PersonsWorkError, Remedy, unwarned
from rhetorica.files.check_sheet import has_counts
from rhetorica.files.format import EDUS, MODEL, Format
from rhetorica.files.registry import format_of
from rhetorica.files.source import Stream, stem_of
from rhetorica.tree.decisions import (
    decisions_in,
    decisions_kept_by,
    has_persons_analysis,
    text_key,
)
from rhetorica.tree.document import Document

_OVERWRITE = Remedy("Choose another output, or replace it with {overwrite}.", overwrite=True)
_SEARCHED_FOR_TELLTALES = 1 << 24  # Bytes.


def refuse_persons_work(path: Path) -> None:
    """For a table, a page or a picture, which would keep nothing of the file that it replaces."""
    Replaced(path, remedy=Remedy("Choose another output.")).refuse_loss()


class Replaced:
    """The decisions in a file that is about to be replaced, less those that the new one keeps.

    `format` is that of the new file.
    """

    def __init__(
        self, path: Path, format: Format | None = None, remedy: Remedy = _OVERWRITE
    ) -> None:
        self._path, self._remedy = path, remedy
        self._new_format = format if format and _can_hold_work(format) else None
        self._format = self._new_format or format_of(path)
        if is_file(path) and has_counts(path):
            problem = "is a sample that someone has worked on, and is not overwritten"
            raise PersonsWorkError(f"{path} {problem}. Choose another output.")
        self._at_risk: dict[int, set[int]] = {}
        """By the text that they are about."""
        self._texts_by_id: dict[str, int] = {}
        self._has_analysis = self._is_damaged = False
        if self._format and _can_hold_work(self._format) and is_file(path):
            with unwarned(), suppress(OSError), path.open("rb") as file:
                self._read(self._format, Stream(str(path), stem_of(path), file, path=path))

    def _read(self, format: Format, stream: Stream) -> None:
        has_errors = False
        for outcome in format.outcomes(stream):
            if isinstance(outcome, InputError):
                has_errors = True
            elif decisions := decisions_in(outcome):
                text = self._texts_by_id[outcome.id] = text_key(outcome)
                self._at_risk.setdefault(text, set()).update(decisions)
                self._has_analysis = self._has_analysis or has_persons_analysis(outcome)
        if has_errors and format.telltales:
            stream.file.seek(0)
            start = stream.file.read(_SEARCHED_FOR_TELLTALES)
            self._is_damaged = all(telltale in start for telltale in format.telltales)

    def keep(self, documents: Iterable[Document | InputError]) -> None:
        """What these have is not lost. They are read only while something is at risk."""
        remaining = iter(documents)
        with unwarned():
            while self._at_risk and (document := next(remaining, None)):
                if isinstance(document, Document) and (text := text_key(document)) in self._at_risk:
                    self._at_risk[text] -= decisions_kept_by(document)
                    if not self._at_risk[text]:
                        del self._at_risk[text]

    def keep_written(self, rendered: str) -> None:
        """`rendered` is one document of the new file, without the header."""
        if self._at_risk and self._new_format:
            self.keep(self._new_format.read_back(rendered))

    def revise(self, document: Document) -> None:
        """A person's analysis takes the place of the one that has its text or its id."""
        if not (self._at_risk and self._new_format and decisions_in(document)):
            return
        if has_persons_analysis(document) or not self._has_analysis:
            self._at_risk.pop(text_key(document), None)
            if document.id in self._texts_by_id:
                self._at_risk.pop(self._texts_by_id[document.id], None)

    def refuse_early(self, *, keeps_decisions: bool) -> None:
        """Where the loss is certain before the new file is made."""
        is_surely_persons = self._has_analysis and self._format and MODEL in self._format.holds
        if self._is_damaged or not self._new_format or (is_surely_persons and not keeps_decisions):
            self.refuse_loss()

    def refuse_loss(self) -> None:
        if not (self._format and (self._is_damaged or self._at_risk)):
            return
        if self._is_damaged:
            problem = "cannot be read, and may hold a person's decisions"
        elif MODEL in self._format.holds:
            problem = "holds a person's decisions, which would be lost"
        else:
            problem = (
                f"has another analysis, which may be a person's, as {self._format.name} does not "
                "say who made it"
            )
        raise PersonsWorkError(f"{self._path} {problem}. It is not overwritten.", self._remedy)


def _can_hold_work(format: Format) -> bool:
    return bool(format.read) and (EDUS in format.holds or format.kind == "trees")
