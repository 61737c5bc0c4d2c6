"""Raw text: which characters can be seen, and where paragraphs start."""

import re
import unicodedata
from collections.abc import Iterator
from itertools import pairwise
from typing import Literal, NamedTuple

from rhetorica.errors import TooLargeError, check_choice
from rhetorica.tree.document import Document
from rhetorica.tree.markers import item_lines, turn_lines

ParagraphRule = Literal["blank-lines", "lines", "none", "marks"]

# Half as much again as War and Peace.
MAX_CHARACTERS = 5_000_000

SURROGATE = re.compile(r"[\ud800-\udfff]")

# Terminal colour codes, control characters that are not white space, soft hyphens, zero-width
# spaces and byte-order marks. Joiners are not here: they change what is drawn.
INVISIBLE = re.compile(
    r"\x1b\[[0-9;]*[A-Za-z]|[\x00-\x08\x0e-\x1b\x7f-\x84\x86-\x9f\xad\u200b\ufeff]"
)
_UNPRINTED = re.compile(r"[\x00-\x1f\x7f-\x9f\xad\u200b\ufeff\ufffe\uffff]")
_SHORTEST_WRAPPED, _LONGEST_WRAPPED = 50, 100
SPACED_WORD = re.compile(r"\S+")
LINE_BREAK = re.compile(r"(?<!\r)\r*+\n|[\r\v\x85\u2028\u2029]")
STOPS = ".!?…。！？؟۔।॥"
_FINISHED_SENTENCE = re.compile(rf"[{STOPS}]( ?[\"'”’»)\]」』*_])*(\[\d+\])*$")
_BETWEEN_SENTENCES = re.compile(r"[^\s.]{3}[.!?؟۔।][\"”’»)]? \S|[。！？][^”」』]")
_ABBREVIATION = re.compile(
    r"[\"'“‘(\[]*(Mr|Mrs|Ms|Dr|Prof|St|Mt|Rev|Gen|Sen|Gov|Fig|vs|cf|e\.g|i\.e|[A-HJ-Z])\."
)


class _Line(NamedTuple):
    start: int
    text: str
    follows_a_blank: bool


def visible(text: str) -> str:
    return INVISIBLE.sub("", text)


def plainly_hyphenated(text: str) -> str:
    """The hyphen at which no line may end is a character in some formats, and markup in others."""
    return text.replace("\u2011", "-")


def bare(text: str) -> str:
    """The characters that every format keeps, however it spaces them."""
    return "".join(_UNPRINTED.sub("", plainly_hyphenated(text)).split())


def letters_of(text: str) -> str:
    """What copies of a text share, whatever their case, spacing and punctuation."""
    return re.sub(r"[\W_]+", "", unicodedata.normalize("NFKC", text).casefold()) or bare(text)


def has_words(text: str) -> bool:
    return any(visible(word[0]) for word in SPACED_WORD.finditer(text))


def check_length(text: str, name: str) -> None:
    if len(text) > MAX_CHARACTERS:
        raise TooLargeError(
            f"{name} has {len(text):,} characters, and the limit for one document is "
            f"{MAX_CHARACTERS:,}. Split it, for instance by chapter."
        )


def raw_document(text: str, id: str, paragraphs: ParagraphRule | None = None) -> Document:
    text = text.removeprefix("\ufeff")
    return Document(id, text, paragraph_starts=find_paragraph_starts(text, paragraphs))


def find_paragraph_starts(text: str, rule: ParagraphRule | None = None) -> tuple[int, ...]:
    """Where each paragraph's first word starts.

    With no rule, a blank line ends a paragraph; in a text that has none, so does a line break
    after a finished sentence. A list's item and a speaker's turn start one in any text. That also
    holds for "marks", a rule for tree files.
    """
    if rule is not None:
        check_choice("paragraph rule", rule, ParagraphRule)
    if rule == "none":
        return ()
    lines = list(_lines_with_words(text))
    if rule == "lines":
        return tuple(line.start for line in lines)
    starts = {index for index, line in enumerate(lines) if line.follows_a_blank}
    if rule != "blank-lines":
        starts |= _starts_by_wording(lines, has_blanks=len(starts) > 1)
    return tuple(lines[index].start for index in sorted(starts))


def _lines_with_words(text: str) -> Iterator[_Line]:
    blank_above, start = True, 0
    for end, next_start in [*(m.span() for m in LINE_BREAK.finditer(text)), (len(text), 0)]:
        line = text[start:end]
        if first_word := next((w for w in SPACED_WORD.finditer(line) if visible(w[0])), None):
            yield _Line(start + first_word.start(), " ".join(visible(line).split()), blank_above)
            blank_above = text[end:next_start] == "\u2029"
        else:
            blank_above = True
        start = next_start


def _starts_by_wording(lines: list[_Line], has_blanks: bool) -> set[int]:
    texts = [line.text for line in lines]
    after_sentence = [False, *(ends_sentence(a, b.split()[0]) for a, b in pairwise(texts))]
    after_a_stop = [
        line.follows_a_blank or above.endswith(":") or bool(_FINISHED_SENTENCE.search(above[-40:]))
        for above, line in zip(["", *texts], lines, strict=False)
    ]
    items = item_lines(texts, after_a_stop)
    starts = items | turn_lines(texts, after_a_stop)
    # The text after a list. So short an item did not end where it was wrapped.
    starts |= {
        index + 1
        for index in items - {len(lines) - 1}
        if texts[index + 1][0].isupper()
        and (after_sentence[index + 1] or len(texts[index]) < len(texts[index + 1]))
        and len(texts[index]) < _SHORTEST_WRAPPED
    }
    unwrapped = _a_paragraph_each(lines) if has_blanks else range(len(lines))
    return starts | {index for index in unwrapped if after_sentence[index]}


def _a_paragraph_each(lines: list[_Line]) -> Iterator[int]:
    """The lines that are paragraphs, in a text whose blank lines set off only its parts.

    Most of a part's lines are then finished. Unlike sentences that have a line each, they hold
    several, or else no other part has a finished one, but for a title.
    """
    firsts = [index for index, line in enumerate(lines) if line.follows_a_blank]
    parts = [range(*bounds) for bounds in pairwise([*firsts, len(lines)])]
    is_finished = [bool(_FINISHED_SENTENCE.search(line.text[-40:])) for line in lines]
    has_title = len(parts[0]) == 1 and len(lines[0].text) <= _LONGEST_WRAPPED
    bodies = [part for part in parts[has_title:] if any(is_finished[index] for index in part)]
    for part in (part for part in bodies if len(part) > 1):
        texts = [lines[index].text for index in part if is_finished[index]]
        several = sum(bool(_BETWEEN_SENTENCES.search(text)) for text in texts)
        are_long = 2 * several >= len(texts) and max(map(len, texts)) > _LONGEST_WRAPPED
        if 2 * len(texts) > len(part) and (are_long or len(bodies) == 1):
            yield from part


def ends_sentence(text: str, following: str) -> bool:
    ending = visible(text).rstrip()[-40:]
    if not _FINISHED_SENTENCE.search(ending) or _ABBREVIATION.fullmatch(ending.split()[-1]):
        return False
    # Text in lower case throughout says nothing by going on in lower case.
    return not visible(following)[:1].islower() or text.islower()
