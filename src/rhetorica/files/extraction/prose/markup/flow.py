"""Gathering paragraphs while walking a tree of markup."""

import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from itertools import groupby
from operator import attrgetter
from typing import TypeVar

from rhetorica.files.extraction.prose import limits
from rhetorica.files.extraction.prose.extracted import Look, Matter, Paragraph, Prose
from rhetorica.files.extraction.prose.limits import Tally
from rhetorica.files.extraction.prose.shifted import Shift, joined
from rhetorica.files.extraction.prose.talk.tables import Layout, layout_of
from rhetorica.files.extraction.prose.wording import has_sentence, has_words, is_prose_set_as_code
from rhetorica.files.lines import one_line
from rhetorica.tree.text import visible

_Node = TypeVar("_Node")
Cell = list[Paragraph]
_Part = tuple[str, Shift, Look | None]
# So long a cell holds a passage, whatever the rest of its table does.
_PASSAGE_WORDS = 60
_LETTER = re.compile(r"[^\W\d_]")


def walk(root: _Node, visit: Callable[[_Node], Iterable[_Node]]) -> None:
    """`visit` yields the children to enter, and goes on once each is done. Nothing recurses."""
    stack = [iter([root])]
    while stack:
        node = next(stack[-1], None)
        if node is None:
            stack.pop()
        else:
            stack.append(iter(visit(node)))


class Flow:
    """`level` and `speaker` are those of the paragraph being written. `page` is the open one.

    `finish` turns what was written into its final text.
    """

    def __init__(self, finish: Callable[[str], str] = str) -> None:
        self._finish = finish
        self.level: int | None = None
        self.speaker: str | None = None
        self.page: str | None = None
        # Each page of the paragraph, after the index of its first part there.
        self._pages: list[tuple[int, str | None]] = []
        self.left_out: set[Matter] = set()
        self._paragraphs: list[Paragraph] = []
        self._parts: list[_Part] = []
        self._asides: list[Paragraph] = []
        self._anchored: list[Paragraph] = []
        self._tables: list[list[list[Cell]]] = []
        self._characters, self._prose = Tally(limits.TEXT), Tally(limits.PROSE)
        self._outermost = self._paragraphs

    def write(
        self,
        text: str,
        matter: Matter | None = None,
        shift: Shift = Shift.NONE,
        look: Look | None = None,
    ) -> None:
        """Text that is some other `matter` is left out."""
        if not matter:
            self._characters.add(len(text))
            self._parts.append((text, shift, look))
            if (not self._pages or self._pages[-1][1] != self.page) and text.strip():
                self._pages.append((len(self._parts) - 1, self.page))
        elif text.strip():
            self.left_out.add(matter)

    def end_paragraph(self) -> None:
        if self._parts:
            text, had_note_mark = joined(part[:2] for part in self._parts)
            if had_note_mark:
                self.left_out.add(Matter.NOTE_MARKS)
            if (text := self._finish(text)).strip():
                paragraph = Paragraph(text, self.level, speaker=self.speaker)
                paragraph.page, paragraph.looks = self._pages[0][1], _looks(self._parts)
                # Lines may yet become paragraphs of their own.
                paragraph.later_pages = () if "\n" in text else self._later_pages()
                self._paragraphs.append(paragraph)
                # This spares a file that is too long the rest of the work.
                if self._paragraphs is self._outermost:
                    self._prose.add(len(one_line(text)))
        self._paragraphs += self._anchored
        self._parts, self._anchored, self._pages = [], [], []

    def _later_pages(self) -> tuple[tuple[int, str], ...]:
        later, rest, end = [], 0, len(self._parts)
        for start, label in reversed(self._pages[1:]):
            text = "".join(part[0] for part in self._parts[start:end])
            rest += len(one_line(visible(self._finish(text)))) + (rest > 0 and text[-1].isspace())
            later.append((rest, label or ""))
            rest, end = rest + text[0].isspace(), start
        return tuple(reversed(later))

    def prose(self) -> Prose:
        self.end_paragraph()
        self._paragraphs += sorted(self._asides, key=lambda paragraph: str(paragraph.matter))
        shown = [paragraph for paragraph in self._paragraphs if not paragraph.matter]
        # A text file that was opened in a word processor is set as code throughout.
        if all(each.is_set_as_code for each in shown) and has_sentence(_text_of(shown)):
            return Prose(self._paragraphs, self.left_out)
        kept = []
        for is_set_as_code, group in groupby(self._paragraphs, attrgetter("is_set_as_code")):
            paragraphs = list(group)
            if is_set_as_code and not is_prose_set_as_code(_text_of(paragraphs)):
                kept += _marked(paragraphs, Matter.CODE)
            else:
                kept += paragraphs
        return Prose(kept, self.left_out)

    @contextmanager
    def _apart(self) -> Iterator[list[Paragraph]]:
        outer = self._paragraphs, self._parts, self._anchored, self.level
        self._paragraphs, self._parts, self._anchored, self.level = [], [], [], None
        pages, self._pages = self._pages, []
        yield self._paragraphs
        self.end_paragraph()
        self._paragraphs, self._parts, self._anchored, self.level = outer
        self._pages = pages

    @contextmanager
    def box(self) -> Iterator[None]:
        """A text box follows the paragraph that it is anchored in, so as not to cut a sentence."""
        with self._apart() as paragraphs:
            yield
        self._anchored += _without_looks(paragraphs)

    @contextmanager
    def aside(self, matter: Matter) -> Iterator[None]:
        """Notes and the like follow the whole text, wherever the file has them."""
        with self._apart() as paragraphs:
            yield
        self._asides += _marked(paragraphs, matter)

    @contextmanager
    def set_as(self, matter: Matter, *, is_sure: bool = False) -> Iterator[None]:
        """Paragraphs that are not prose. Unless that `is_sure`, what is set as code may yet be."""
        self.end_paragraph()
        with self._apart() as paragraphs:
            yield
        if matter is Matter.CODE and not is_sure:
            self._paragraphs += [
                replace(each, level=None, is_set_as_code=True) for each in paragraphs
            ]
        else:
            self._paragraphs += _marked(paragraphs, matter)

    @contextmanager
    def table(self) -> Iterator[None]:
        """One that lays out prose is read cell by cell. One of data is left out."""
        self.end_paragraph()
        self._tables.append([])
        limits.NESTED_TABLES.check(len(self._tables))
        yield
        rows = self._tables.pop()
        if layout := layout_of([list(map(_text_of, row)) for row in rows]):
            self._paragraphs += _turns(rows, layout)
            return
        is_layout = _lays_out_prose([[cell for cell in row if _text_of(cell)] for row in rows])
        for cell in (cell for row in rows if len(row) > 1 for cell in row):
            _without_looks(cell)
        for cell in (cell for row in rows for cell in row):
            if is_layout or has_words(_text_of(cell), _PASSAGE_WORDS):
                self._paragraphs += cell
            else:
                self._paragraphs += _marked(cell, Matter.TABLES)

    def start_row(self) -> None:
        if self._tables:
            self._tables[-1].append([])

    @contextmanager
    def cell(self) -> Iterator[None]:
        with self._apart() as paragraphs:
            yield
        if self._tables and self._tables[-1]:
            self._tables[-1][-1].append(paragraphs)
        else:
            self._paragraphs += paragraphs


def _looks(parts: list[_Part]) -> tuple[Look | None, ...]:
    """For each line, that of its plainest letters."""
    if not any(look for _, _, look in parts):
        return ()
    lines: list[Look | None] = [None]
    for text, shift, look in parts:
        lines += [None] * text.count("\n")
        if look and shift is Shift.NONE and _LETTER.search(text):
            plainest = lines[-1] or look
            lines[-1] = look if look == plainest else Look._make(map(min, look, plainest))
    return tuple(lines)


def _without_looks(paragraphs: list[Paragraph]) -> list[Paragraph]:
    """A bold line in a box or a row is a label, and heads none of the text that follows."""
    for paragraph in paragraphs:
        paragraph.looks = ()
    return paragraphs


def _text_of(paragraphs: list[Paragraph]) -> str:
    return " ".join(paragraph.text for paragraph in paragraphs if not paragraph.matter)


def _marked(paragraphs: list[Paragraph], matter: Matter) -> list[Paragraph]:
    return [each if each.matter else Paragraph(each.text, matter=matter) for each in paragraphs]


def _turns(rows: list[list[Cell]], layout: Layout) -> Iterator[Paragraph]:
    """Of a transcript's table. A row of merged cells heads a part, or is a remark on it."""
    width = max(map(len, rows))
    for number, (row, speaker) in enumerate(zip(rows, layout.speakers, strict=True)):
        for column, cell in enumerate(row):
            if len(row) < width or (column in layout.kept and number not in layout.headers):
                yield from (replace(each, speaker=speaker) for each in cell)
            else:
                yield from _marked(cell, Matter.SPEAKERS if layout.is_plain else Matter.TABLES)


def _lays_out_prose(rows: list[list[Cell]]) -> bool:
    if all(len(row) <= 1 for row in rows):
        return True
    texts = [_text_of(cell) for row in rows for cell in row]
    return 2 * sum(len(text) for text in texts if has_sentence(text)) >= sum(map(len, texts))
