"""From the paragraphs that a reader found to a `Document`, in the same way for every format."""

import re
from collections.abc import Iterator
from itertools import accumulate, pairwise

from rhetorica.errors import listed, warn
from rhetorica.files.extraction.prose import limits
from rhetorica.files.extraction.prose.extracted import TITLE, Matter, Paragraph, Prose
from rhetorica.files.extraction.prose.references import without_reference_lists
from rhetorica.files.extraction.prose.wording import CONTENTS_HEADING, LIST_MARKER, run_on
from rhetorica.files.lines import one_line
from rhetorica.files.source import Source
from rhetorica.tree.document import Document, Heading
from rhetorica.tree.text import ParagraphRule, check_length, ends_sentence, visible

# A longer paragraph in a heading's style is body text that was formatted by hand.
_LONGEST_HEADING = 400
_NOTES_HEADING = re.compile(r"(?:foot|end)?notes|anmerkungen|fußnoten|notas", re.IGNORECASE)
_INDENT = re.compile(r"\t|[\xa0\u2003\u3000]{2}")


def document_of(prose: Prose, source: Source) -> Document:
    size = sum(len(paragraph.text) for paragraph in prose.paragraphs)
    limits.LINES.check(sum(paragraph.text.count("\n") + 1 for paragraph in prose.paragraphs))
    found = [
        Paragraph(text, whole.level if len(text) <= _LONGEST_HEADING else None)
        for whole in prose.paragraphs
        for text in _split_at_breaks(whole, source.paragraphs, 2 * len(whole.text) > size)
    ]
    if Matter.CONTENTS in prose.left_out:
        found = [paragraph for paragraph in found if not CONTENTS_HEADING.fullmatch(paragraph.text)]
    if Matter.NOTES in prose.left_out and found and _NOTES_HEADING.fullmatch(found[-1].text):
        found.pop()
    paragraphs = without_reference_lists(found)
    left_out = prose.left_out | ({Matter.REFERENCES} if len(paragraphs) < len(found) else set())
    kinds = [str(matter) for matter in Matter if matter in left_out]
    if not paragraphs:
        only = f", only {listed(kinds, 'and')}" if kinds else ""
        raise source.error(
            f"there is no prose in it{only}. Check that it is the file you meant, or save the "
            "text that you want as a .txt file."
        )
    text = "\n\n".join(paragraph.text for paragraph in paragraphs) + "\n"
    check_length(text, "its prose")
    if said := "; ".join(filter(None, [prose.unread_pages, ", ".join(kinds)])):
        warn(f"{source.name}: left out {said}.")
    if source.paragraphs == "none":
        return Document(source.stem, text)
    starts = tuple(accumulate((len(above.text) + 2 for above in paragraphs[:-1]), initial=0))
    below_title = any(paragraph.level == TITLE for paragraph in paragraphs)
    headings = tuple(
        Heading(start, paragraph.level + below_title)
        for start, paragraph in zip(starts, paragraphs, strict=True)
        if paragraph.level is not None
    )
    return Document(source.stem, text, paragraph_starts=starts, headings=headings)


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
            yield "".join(parts)
            parts = []
        parts += [run_on(parts[-1], words), words] if parts else [words]
    if parts:
        yield "".join(parts)


def _starts_paragraph(above: str, line: str, is_most_of_text: bool) -> bool:
    if LIST_MARKER.match(line.lstrip()):
        return True
    is_indented = bool(_INDENT.match(line.lstrip(" ")))
    return (is_most_of_text or is_indented) and ends_sentence(above, line.lstrip())
