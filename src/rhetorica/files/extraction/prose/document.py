"""From the paragraphs that a reader found to a `Document`, in the same way for every format."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import accumulate, chain, groupby, pairwise
from operator import attrgetter

from rhetorica.errors import Remedy, listed, warn
from rhetorica.files.extraction.prose.apparatus.corpus_tags import without_tags
from rhetorica.files.extraction.prose.apparatus.stage import (
    with_apparatus_marked,
    with_wrapping_marked,
)
from rhetorica.files.extraction.prose.extracted import TITLE, Matter, Paragraph, Prose
from rhetorica.files.extraction.prose.line_breaks import paragraphs_in
from rhetorica.files.extraction.prose.talk.signs import may_be_transcript
from rhetorica.files.extraction.prose.wording import run_on
from rhetorica.files.lines import one_line
from rhetorica.files.omissions import warn_of_omissions
from rhetorica.files.source import Input
from rhetorica.tree.document import Document, Heading, Omission, Page, Turn
from rhetorica.tree.text import bare, check_length, plainly_hyphenated, visible

_CHECK = "Check that it is the file you meant, or "
_KEEP_EVERYTHING = Remedy(_CHECK + "keep everything with {whole}.", whole=True)
_SAVE_AS_TEXT = Remedy(_CHECK + "save its text as a .txt file.")


def document_of(given: Prose, source: Input) -> Document:
    prose, blocks = _judged(given, source)
    paragraphs = [each for each in blocks if source.whole or not each.matter]
    omitted = [] if source.whole else [each for each in blocks if each.matter]
    left_out = prose.left_out | {each.matter for each in omitted}
    kinds = [str(matter) for matter in Matter if matter in left_out]
    if not paragraphs:
        only = f", only {listed(kinds, 'and')}" if kinds else ""
        remedy = _KEEP_EVERYTHING if omitted else _SAVE_AS_TEXT
        raise source.error(f"there is no prose in it{only}.", remedy=remedy)
    if prose.verbatim is not None and paragraphs == prose.paragraphs:
        return replace(prose.verbatim, id=source.stem)
    document = _laid_out(paragraphs, source)
    if prose.unread_pages:
        # Prose may be missing, so this one is not summed up with those of other files.
        said = "; ".join(filter(None, [prose.unread_pages, ", ".join(kinds)]))
        warn(f"{source.name}: left out {said}.")
    elif kinds:
        warn_of_omissions(source.name, kinds, can_be_kept=bool(omitted))
    unabridged = _unabridged(given, blocks) if kinds and not source.speaker else ()
    return replace(document, left_out=_omissions(omitted, kinds), _unabridged=unabridged)


def _judged(prose: Prose, source: Input) -> tuple[Prose, list[Paragraph]]:
    """With a transcript's turns read, and its final blocks, each with its matter if it has one."""
    book = None if source.whole else with_wrapping_marked(prose.paragraphs)
    if book:
        prose = replace(prose, paragraphs=book)
    if not (source.whole or prose.is_transcript):
        prose = without_tags(prose)
    if may_be_transcript(prose):
        from rhetorica.files.extraction.prose.talk.turns import with_turns

        prose = with_turns(prose, source)
    blocks = paragraphs_in(prose, source.paragraphs)
    if not source.whole:
        blocks = with_apparatus_marked(blocks, prose.left_out, bool(book))
    return prose, blocks


def _omissions(omitted: list[Paragraph], kinds: list[str]) -> tuple[Omission, ...]:
    """A kind whose words the reader did not keep has one with no text."""
    worded = [Omission(str(each.matter), _on_one_line(each.text)) for each in omitted if each.text]
    with_text = {kind for kind, _ in worded}
    return *worded, *(Omission(kind, "") for kind in kinds if kind not in with_text)


def _unabridged(given: Prose, blocks: list[Paragraph]) -> tuple[str, ...]:
    """Its text before the wording was judged, that with only its references left out, and all."""
    if given.verbatim is not None:
        return (given.verbatim.text,)
    shown = [each.text for each in given.paragraphs if not each.matter]
    listed = {bare(each.text) for each in blocks if each.matter is Matter.REFERENCES}
    unlisted = (text for text in shown if bare(text) not in listed)
    everything = "\n".join(each.text for each in given.paragraphs)
    return tuple(dict.fromkeys(["\n".join(shown), "\n".join(unlisted), everything]))


def _laid_out(paragraphs: list[Paragraph], source: Input) -> Document:
    texts = [_on_one_line(paragraph.text) for paragraph in paragraphs]
    text = "\n\n".join(texts) + "\n"
    check_length(text, "its prose")
    starts = tuple(accumulate((len(above) + 2 for above in texts[:-1]), initial=0))
    placed = list(zip(starts, paragraphs, strict=True))
    turns = tuple(Turn(start, each.speaker) for start, each in placed if each.speaker)
    on_pages = chain.from_iterable(map(_pages_of, paragraphs, starts, map(len, texts)))
    pages = tuple(next(same) for _, same in groupby(on_pages, attrgetter("label")))
    document = Document(source.stem, text, turns=turns, pages=pages)
    if source.paragraphs == "none":
        return document
    below_title = any(paragraph.level == TITLE for paragraph in paragraphs)
    headings = tuple(
        Heading(start, each.level + below_title) for start, each in placed if each.level is not None
    )
    return replace(document, paragraph_starts=starts, headings=headings)


def _pages_of(paragraph: Paragraph, start: int, size: int) -> Iterator[Page]:
    if paragraph.page:
        yield Page(start, paragraph.page)
    for rest, label in paragraph.later_pages:
        if 0 < rest < size:
            yield Page(start + size - rest, label)


def _on_one_line(text: str) -> str:
    lines = filter(None, map(one_line, plainly_hyphenated(visible(text)).split("\n")))
    return "".join(
        run_on(above, line) + line if above else line for above, line in pairwise(["", *lines])
    )
