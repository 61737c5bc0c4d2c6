"""Where a line break that an author typed ends a paragraph."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

from rhetorica.files.extraction.prose import limits
from rhetorica.files.extraction.prose.extracted import Paragraph, Prose
from rhetorica.files.extraction.prose.wording import LIST_MARKER
from rhetorica.files.lines import one_line
from rhetorica.tree.text import (
    ParagraphRule,
    ends_sentence,
    visible,
)

# A longer paragraph in a heading's style is body text that was formatted by hand.
_LONGEST_HEADING = 400
_INDENT = re.compile(r"\t|[\xa0\u2003\u3000]{2}")


def paragraphs_in(prose: Prose, rule: ParagraphRule | None) -> list[Paragraph]:
    """Their lines are still apart."""
    if prose.verbatim is not None:
        return prose.paragraphs
    shown = [paragraph for paragraph in prose.paragraphs if not paragraph.matter]
    size = sum(len(paragraph.text) for paragraph in shown)
    limits.LINES.check(sum(paragraph.text.count("\n") + 1 for paragraph in shown))
    return [
        replace(block, text=text, level=block.level if len(text) <= _LONGEST_HEADING else None)
        for block in prose.paragraphs
        for text in _split_at_breaks(block, rule, 2 * len(block.text) > size)
    ]


def _split_at_breaks(
    paragraph: Paragraph, rule: ParagraphRule | None, is_most_of_text: bool
) -> Iterator[str]:
    """A line break is a space, except where its author used it to end a paragraph."""
    parts: list[str] = []
    for above, line in pairwise(["", *visible(paragraph.text).split("\n")]):
        if not (words := one_line(line)):
            continue
        if parts and (
            rule == "lines"
            or not above.strip()
            or (
                rule != "blank-lines"
                and paragraph.level is None
                and _starts_paragraph(above, line, is_most_of_text)
            )
        ):
            yield "\n".join(parts)
            parts = []
        parts.append(words)
    if parts:
        yield "\n".join(parts)


def _starts_paragraph(above: str, line: str, is_most_of_text: bool) -> bool:
    if LIST_MARKER.match(line.lstrip()):
        return True
    is_indented = bool(_INDENT.match(line.lstrip(" ")))
    return (is_most_of_text or is_indented) and ends_sentence(above, line.lstrip())
