"""What each passage of a PDF is: a paragraph, a heading, a caption or code."""

from rhetorica.formats.prose.extracted import Matter, Paragraph
from rhetorica.formats.prose.pdf.hyphens import Joiner
from rhetorica.formats.prose.pdf.lines import Face, Line, commonest_face, is_smaller
from rhetorica.formats.prose.pdf.paragraphs import CAPTION
from rhetorica.formats.prose.wording import BULLETS, has_sentence, is_prose_set_as_code

_LONGEST_HEADING = 250
_LONGEST_BOLD_HEADING = 100
_DEEPEST_LEVEL = 6


def paragraphs_of(passages: list[list[Line]], body: Face, left_out: set[Matter]) -> list[Paragraph]:
    joiner = Joiner([[line.text for line in lines] for lines in passages])
    kept: list[tuple[str, Face | None]] = []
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
    ranks = sorted({_rank(face) for _, face in kept if face}, reverse=True)
    levels = {rank: min(level, _DEEPEST_LEVEL) for level, rank in enumerate(ranks, 1)}
    return [Paragraph(text, levels[_rank(face)] if face else None) for text, face in kept]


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
