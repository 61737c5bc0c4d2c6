"""Who speaks where in a transcript, and the document that some of its speakers' words make."""

from bisect import bisect_left, bisect_right
from collections.abc import Collection
from dataclasses import replace
from itertools import accumulate, pairwise
from operator import attrgetter

from rhetorica.tree.document import Document, Offsets, Page, Turn, unsegmented

_START = attrgetter("start")


def speakers_in(document: Document) -> list[str]:
    """In the order in which they first speak."""
    return speakers_of(document, (0, len(document.text)))


def speakers_of(document: Document, span: Offsets) -> list[str]:
    """Those who speak in a stretch of the text."""
    first = bisect_right(document.turns, span[0], key=_START)
    if first and span[0] < _span_of(document, first - 1)[1]:
        first -= 1
    turns = document.turns[first : bisect_left(document.turns, span[1], key=_START)]
    return list(dict.fromkeys(turn.speaker for turn in turns))


def is_all_by(document: Document, speakers: Collection[str]) -> bool:
    spans = [(0, 0), *_spans_by(document, speakers).values(), (len(document.text), 0)]
    return not any(document.text[a:b].strip() for (_, a), (b, _) in pairwise(spans))


def spoken_by(document: Document, speakers: Collection[str]) -> Document:
    """Their turns as a text of its own, with no EDUs and no tree."""
    spans = _spans_by(document, speakers)
    texts = [document.text[start:end].strip() for start, end in spans.values()]
    starts = tuple(accumulate((len(above) + 2 for above in texts[:-1]), initial=0))
    pages: list[Page] = []
    for new, (start, end), text in zip(starts, spans.values(), texts, strict=True):
        first = max(0, bisect_right(document.pages, start, key=_START) - 1)
        last = bisect_left(document.pages, min(end, start + len(text)), key=_START)
        for page in document.pages[first:last]:
            if not pages or pages[-1].label != page.label:
                pages.append(Page(new + max(0, page.start - start), page.label))
    return replace(
        unsegmented(document),
        text="\n\n".join(texts) + "\n",
        paragraph_starts=starts if document.paragraph_starts else (),
        sentence_starts=(),
        tokens=(),
        syntax=(),
        headings=(),
        turns=tuple(Turn(new, turn.speaker) for new, turn in zip(starts, spans, strict=True)),
        pages=tuple(pages),
    )


def _spans_by(document: Document, speakers: Collection[str]) -> dict[Turn, Offsets]:
    numbered = enumerate(document.turns)
    return {turn: _span_of(document, n) for n, turn in numbered if turn.speaker in speakers}


def _span_of(document: Document, number: int) -> Offsets:
    """It ends with its paragraph, which a blank line shows where the document has no others."""
    text, start, paragraphs = document.text, document.turns[number].start, document.paragraph_starts
    end = next((turn.start for turn in document.turns[number + 1 : number + 2]), len(text))
    following = bisect_right(paragraphs, start)
    if following < len(paragraphs):
        return start, min(end, paragraphs[following])
    blank = -1 if paragraphs else text.find("\n\n", start, end)
    return start, end if blank < 0 else blank
