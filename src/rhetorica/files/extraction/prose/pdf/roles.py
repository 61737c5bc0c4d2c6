"""What each passage of a PDF is: a paragraph, a heading, a caption or code."""

from collections.abc import Iterator, Mapping
from heapq import merge
from itertools import accumulate
from operator import itemgetter

from rhetorica.files.extraction.prose.extracted import Matter, Paragraph
from rhetorica.files.extraction.prose.pdf.columns import Placed
from rhetorica.files.extraction.prose.pdf.hyphens import Joiner
from rhetorica.files.extraction.prose.pdf.levels import Candidate, levels_of
from rhetorica.files.extraction.prose.pdf.lines import Face, Line, Page, commonest_face, is_smaller
from rhetorica.files.extraction.prose.pdf.paragraphs import CAPTION
from rhetorica.files.extraction.prose.wording import has_sentence, is_prose_set_as_code
from rhetorica.tree.markers import BULLETS

_LONGEST_HEADING = 250
_LONGEST_BOLD_HEADING = 100
# In paragraphs.
_NEARBY = 15

_Passage = tuple[Paragraph, Candidate | None]


def paragraphs_of(
    passages: list[list[Placed]], pages: list[Page], labels: Mapping[int, str], body: Face
) -> list[Paragraph]:
    """What was set aside on a page follows the last paragraph that starts there."""
    joiner = Joiner([[placed.line.text for placed in passage] for passage in passages])
    paragraphs = [_paragraph(passage, joiner, labels) for passage in passages]
    _give_roles(paragraphs, [[placed.line for placed in passage] for passage in passages], body)
    starts = (passage[0].block.page for passage in passages)
    asides = (
        (page.number, Paragraph(text, matter=matter, page=labels[page.number]))
        for page in pages
        for matter, lines in page.asides
        for text in ["".join(joiner.parts(lines))]
    )
    both = merge(zip(starts, paragraphs, strict=True), asides, key=itemgetter(0))
    return [paragraph for _, paragraph in both if paragraph.text.strip(BULLETS)]


def _paragraph(passage: list[Placed], joiner: Joiner, labels: Mapping[int, str]) -> Paragraph:
    parts = joiner.parts([placed.line for placed in passage])
    text, numbers = "".join(parts), [placed.block.page for placed in passage]
    breaks = zip(accumulate(map(len, parts)), numbers, numbers[1:], strict=False)
    later = tuple(
        (len(text) - at, labels[after]) for at, before, after in breaks if after != before
    )
    return Paragraph(text, page=labels[numbers[0]], later_pages=later)


def _give_roles(paragraphs: list[Paragraph], passages: list[list[Line]], body: Face) -> None:
    kept = list(_prose(paragraphs, passages, body))
    for index, (paragraph, _) in enumerate(kept):
        if _is_pull_quote(kept, index):
            paragraph.matter = Matter.PULL_QUOTES
    kept = [passage for passage in kept if not passage[0].matter]
    for (paragraph, _), level in zip(
        kept, levels_of([candidate for _, candidate in kept]), strict=True
    ):
        paragraph.level = level


def _prose(
    paragraphs: list[Paragraph], passages: list[list[Line]], body: Face
) -> Iterator[_Passage]:
    """The others are given their matter."""
    under_caption: Matter | None = None
    for paragraph, lines in zip(paragraphs, passages, strict=True):
        text, face, bookmark = paragraph.text, commonest_face(lines), lines[0].bookmark
        is_small = is_smaller(face.size, body.size)
        if (caption := CAPTION.match(text)) and (caption["stop"] or face != body):
            paragraph.matter = Matter.CAPTIONS
            under_caption = Matter.TABLES if text[0] in "TtТ表جטत" else Matter.FIGURE_TEXT
        elif bookmark:
            under_caption = None
            yield paragraph, Candidate(face, bookmark)
        elif under_caption and is_small and not (has_sentence(text) and len(lines) > 3):
            paragraph.matter = under_caption
        elif _is_code(lines, text, body):
            paragraph.matter = Matter.CODE
        elif face.size < 0.75 * body.size and not has_sentence(text):
            paragraph.matter = Matter.FIGURE_TEXT
        elif text.strip(BULLETS):
            under_caption = None
            yield paragraph, Candidate(face, None) if _is_heading(lines, text, face, body) else None


def _is_pull_quote(passages: list[_Passage], index: int) -> bool:
    """Words of the text that are printed again nearby, in a heading's type."""
    paragraph, candidate = passages[index]
    if (
        not candidate
        or candidate.bookmark
        or len(paragraph.text.split()) < 8
        or index < _NEARBY // 3
    ):
        return False
    quoted = paragraph.text[1:].strip("“”")
    nearby = passages[max(0, index - _NEARBY) : index + _NEARBY]
    return any(not heading and quoted in other.text for other, heading in nearby)


def _is_code(lines: list[Line], text: str, body: Face) -> bool:
    is_typed = not body.is_monospaced and all(line.face.is_monospaced for line in lines)
    return is_typed and not is_prose_set_as_code(text)


def _is_heading(lines: list[Line], text: str, face: Face, body: Face) -> bool:
    if (
        text[0] in BULLETS
        or text[0].islower()
        or text[-1] in ".,;"
        or not any(map(str.isalpha, text))
    ):
        return False
    if face.size >= 1.15 * body.size:
        return len(text) <= _LONGEST_HEADING and (face.is_bold or text.count(",") < 3)
    is_bold = not body.is_bold and all(line.face.is_bold for line in lines)
    return (
        is_bold
        and len(text) <= _LONGEST_BOLD_HEADING
        and face.size > 0.85 * body.size
        and text[-1] != ":"
    )
