"""The same analysis over another presentation of its text."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable
from dataclasses import replace
from itertools import accumulate, islice, pairwise

from rhetorica.tree.document import Document, Offsets, edus_at
from rhetorica.tree.markers import LONGEST_MARKER, marker_lengths
from rhetorica.tree.text import SPACED_WORD, ends_sentence, visible


def space_tokenized(document: Document) -> Document:
    """The document over its tokens joined by single spaces, if its tokens are known."""
    if not document.tokens:
        return document
    words = [document.text[start:end] for start, end in document.tokens]
    moved: list[Offsets] = []
    for word in words:
        start = moved[-1][1] + 1 if moved else 0
        moved.append((start, start + len(word)))
    old_starts = [start for start, _ in document.tokens]

    def new_start(offset: int) -> int:
        return moved[max(0, bisect_right(old_starts, offset) - 1)][0]

    def new_end(offset: int) -> int:
        return moved[bisect_left(old_starts, offset) - 1][1]

    return respaced(document, " ".join(words), new_start, new_end, tuple(moved))


def respaced(
    document: Document,
    text: str,
    new_start: Callable[[int], int],
    new_end: Callable[[int], int],
    tokens: tuple[Offsets, ...] = (),
) -> Document:
    """The document over a text that is spaced otherwise, with these tokens and all else moved."""
    return replace(
        document,
        text=text,
        edus=edus_at(text, ((new_start(edu.start), new_end(edu.end)) for edu in document.edus)),
        paragraph_starts=tuple(map(new_start, document.paragraph_starts)),
        sentence_starts=tuple(map(new_start, document.sentence_starts)),
        headings=tuple(h._replace(start=new_start(h.start)) for h in document.headings),
        turns=tuple(turn._replace(start=new_start(turn.start)) for turn in document.turns),
        pages=tuple(page._replace(start=new_start(page.start)) for page in document.pages),
        tokens=tokens,
        signals=tuple(
            replace(signal, anchors=tuple((new_start(a), new_end(b)) for a, b in signal.anchors))
            for signal in document.signals
        ),
    )


def with_anchors_apart(document: Document) -> Document:
    """With tokens, if a signal has only part of what stands between spaces, as in "However,"."""
    text = document.text
    edges = {edge for signal in document.signals for anchor in signal.anchors for edge in anchor}
    inner = {at for at in edges if len(text[at - 1 : at + 1].strip()) == 2}
    if document.tokens or not inner:
        return document
    tokens: list[Offsets] = []
    for edu in document.edus:
        for word in SPACED_WORD.finditer(text, edu.start, edu.end):
            start, end = word.span()
            tokens += pairwise([start, *(at for at in range(start + 1, end) if at in inner), end])
    return replace(document, tokens=tuple(tokens))


def solid_gaps(document: Document) -> list[int]:
    """Where each EDU starts and the last ends, in characters that are not white space.

    These places stay as they are when the text is spaced anew, or other EDUs are cut or joined.
    """
    return list(accumulate((len("".join(e.text.split())) for e in document.edus), initial=0))


def without_paragraphs(document: Document) -> Document:
    return replace(document, paragraph_starts=())


def text_only(document: Document) -> Document:
    """What a user with only the raw text would have: the text and its paragraphs."""
    return Document(document.id, document.text, paragraph_starts=document.paragraph_starts)


def marker_spans(document: Document) -> list[Offsets]:
    """Where the bullets, numbers and speakers' labels are that open its paragraphs.

    A heading that is only a number stands alone.
    """
    text, starts = document.text, document.paragraph_starts
    bounds = list(pairwise([*starts, len(text)]))
    # Spaces and wrapping never change a parse.
    openings = [" ".join(visible(text[a : min(b, a + LONGEST_MARKER)]).split()) for a, b in bounds]
    headings = {heading.start for heading in document.headings}
    spans = []
    for (start, end), opening, length in zip(
        bounds, openings, marker_lengths(openings), strict=True
    ):
        if length and not (start in headings and length == len(opening)):
            size = len(opening[:length].replace(" ", ""))
            marks = (at for at in range(start, end) if visible(text[at]).strip())
            spans.append((start, next(islice(marks, size - 1, None), start) + 1))
    return spans


def edus_starting(document: Document, offsets: tuple[int, ...]) -> list[int]:
    """The EDUs that start at these offsets, always with the first."""
    wanted = set(offsets)
    return [index for index, edu in enumerate(document.edus) if not index or edu.start in wanted]


def rough_sentence_firsts(document: Document) -> list[int]:
    """The EDUs that start a sentence, as models and baselines take them.

    Their trees depend on this rough guess, so it stays. Other code asks `sentence_firsts`.
    """
    guessed = (
        following.start
        for edu, following in pairwise(document.edus)
        if ends_sentence(edu.text, following.text)
    )
    starts = document.sentence_starts or tuple(guessed)
    return edus_starting(document, starts + document.paragraph_starts)
