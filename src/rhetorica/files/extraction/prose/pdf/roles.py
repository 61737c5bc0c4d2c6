"""What each passage of a PDF is: a paragraph, a heading, a caption or code."""

from itertools import groupby

from rhetorica.files.extraction.prose.extracted import Matter, Paragraph
from rhetorica.files.extraction.prose.pdf.hyphens import Joiner
from rhetorica.files.extraction.prose.pdf.lines import Face, Line, commonest_face, is_smaller
from rhetorica.files.extraction.prose.pdf.paragraphs import CAPTION
from rhetorica.files.extraction.prose.wording import has_sentence, is_prose_set_as_code
from rhetorica.tree.markers import BULLETS

_LONGEST_HEADING = 250
_LONGEST_BOLD_HEADING = 100
# In paragraphs.
_NEARBY = 15

# Its text, and its type if it looks like a heading.
_Passage = tuple[str, Face | None]


def paragraphs_of(passages: list[list[Line]], body: Face, left_out: set[Matter]) -> list[Paragraph]:
    joiner = Joiner([[line.text for line in lines] for lines in passages])
    kept: list[_Passage] = []
    under_caption: Matter | None = None
    for lines in passages:
        text, face = joiner.join([line.text for line in lines]), commonest_face(lines)
        is_small = is_smaller(face.size, body.size)
        if (caption := CAPTION.match(text)) and (caption["stop"] or face != body):
            left_out.add(Matter.CAPTIONS)
            under_caption = Matter.TABLES if text[0] in "TtТ" else Matter.FIGURE_TEXT
        elif under_caption and is_small and not (has_sentence(text) and len(lines) > 3):
            left_out.add(under_caption)
        elif _is_code(lines, text, body):
            left_out.add(Matter.CODE)
        elif face.size < 0.75 * body.size and not has_sentence(text):
            left_out.add(Matter.FIGURE_TEXT)
        elif text.strip(BULLETS):
            under_caption = None
            kept.append((text, face if _is_heading(lines, text, face, body) else None))
    quotes = {index for index in range(len(kept)) if _is_pull_quote(kept, index)}
    if quotes:
        left_out.add(Matter.PULL_QUOTES)
    return _with_levels([passage for index, passage in enumerate(kept) if index not in quotes])


def _is_pull_quote(passages: list[_Passage], index: int) -> bool:
    """Words of the text that are printed again nearby, in a heading's type."""
    text, face = passages[index]
    if face is None or len(text.split()) < 8 or index < _NEARBY // 3:
        return False
    nearby = passages[max(0, index - _NEARBY) : index + _NEARBY]
    return any(not other_face and text[1:].strip("“”") in other for other, other_face in nearby)


def _with_levels(passages: list[_Passage]) -> list[Paragraph]:
    ranked: list[tuple[str, tuple[int, bool] | None]] = []
    for rank, group in groupby(passages, lambda passage: passage[1] and _rank(passage[1])):
        texts = [text for text, _ in group]
        # Several alike with nothing between them are labels or names.
        ranked += [(text, rank if len(texts) < 3 else None) for text in texts]
    ranks = sorted({rank for _, rank in ranked if rank}, reverse=True)
    return [Paragraph(text, ranks.index(rank) + 1 if rank else None) for text, rank in ranked]


def _rank(face: Face) -> tuple[int, bool]:
    return round(face.size), face.is_bold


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
