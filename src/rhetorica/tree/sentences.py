"""Where a document's sentences start: as its file says, or else at some of its EDUs.

A segmenter cuts at nearly every sentence, and hardly ever after "Dr." or inside a number. So
punctuation has only to tell which of its boundaries are also those of sentences.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

import regex

from rhetorica.tree.document import Document, FoundStarts, Sentence
from rhetorica.tree.languages import language_code
from rhetorica.tree.layout import edus_starting
from rhetorica.tree.text import visible
from rhetorica.tree.words import count_words

_STOP = r"[\p{Sentence_Terminal}…]"
_CLOSER = r"[\p{Pe}\p{Pf}\p{Pi}\p{So}\p{Sk}\ufe0f\u200d\"'*_]|[:;]-?[()DP]"
# Brackets that end with a stop of their own hold a sentence.
_NOTE = r"\[[^\[\]]{1,40}\]|\([^()]{0,60}[^().!?]\)|[¹²³⁰⁴-⁹]+"
_NOTES = rf"(?<=\D.)\d{{1,3}}(?:[,–-]\d{{1,3}})*|(?:[ ,–-]*(?:{_NOTE}))*"
# It is matched backwards, from the end of an EDU.
_ENDING = regex.compile(rf"(?r)(?P<stop>{_STOP}+)(?P<closers>(?: ?(?:{_CLOSER}))*)(?:{_NOTES})")
_OPENING = regex.compile(rf"(?P<before>(?:{_NOTE}|{_CLOSER}|[^\p{{L}}\p{{N}}])*+)(?P<word>\w+)")
_LETTER = regex.compile(r"\p{L}")
_LAST_WORD = regex.compile(r"(?r)[\p{L}\p{M}\p{N}.]*")
_INTERRUPTION = regex.compile(r"[(\p{Pd}]")
_PAUSE = regex.compile(r"\p{Terminal_Punctuation}(?![\d,])")
_TITLE = regex.compile(r"Mr|Mrs|Ms|Dr|Prof|Mt|Rev|Gen|Sen|Gov|Figs?|vs|cf|e\.g|i\.e")
_ABBREVIATION = regex.compile(r"\p{L}|.*\..*|al|etc|approx|incl|resp|usw|bzw")
_WHO_SPOKE = regex.compile(
    r"(?:I|The \w+|\p{Lu}[\w.]*(?: \p{Lu}\w*)?) (?:said|says?|ask(?:ed|s)?|answered|replied|cried"
    r"|called|shouted|yelled|screamed|whispered|muttered|wondered|exclaimed)\b(?! nothing)"
    r"[^\"“‘:]{0,30}[.,]|と[^もきこて]|って|\p{Han}{1,8}[说问道喊答][。，]"
)
_CHARACTERS_SEEN = 300
_LONGEST_ABBREVIATION = 4
_MOST_WORDS_TO_A_PAUSE = 100


def sentence_firsts(document: Document) -> list[int]:
    """The EDUs that start a sentence. An EDU that runs across a sentence's start is not cut."""
    if document.leaves == "sentences":
        return list(range(len(document.edus)))
    if document.sentence_starts:
        return edus_starting(document, document.sentence_starts + document.paragraph_starts)
    return list(_found_firsts(document))


def sentence_ranges(document: Document) -> list[range]:
    """The EDUs of each sentence."""
    return [range(*ends) for ends in pairwise([*sentence_firsts(document), len(document.edus)])]


def with_sentences(document: Document) -> Document:
    """One that has sentences keeps them."""
    if document.sentence_starts or not document.edus:
        return document
    starts = FoundStarts(document.edus[first].start for first in sentence_firsts(document))
    return replace(document, sentence_starts=starts)


def sentences_of(document: Document) -> tuple[Sentence, ...]:
    text, edus = document.text, document.edus
    spans = [(edus[own[0]].start, edus[own[-1]].end) for own in sentence_ranges(document)]
    if not edus:
        bounds = pairwise([*document.sentence_starts, len(text)])
        spans = [(start, start + len(text[start:end].rstrip())) for start, end in bounds]
    return tuple(Sentence(start, end, text[start:end]) for start, end in spans)


def is_finished(text: str) -> bool:
    """Whether it ends with a stop, before any closing marks and references to notes."""
    return bool(_ENDING.match(text[-_CHARACTERS_SEEN:]))


def _found_firsts(document: Document) -> Iterator[int]:
    texts = [" ".join(visible(edu.text).split()) for edu in document.edus]
    if language_code(document) == "el":
        texts = [text.replace(";", "?").replace("\u037e", "?") for text in texts]
    paragraphs = edus_starting(document, document.paragraph_starts)
    for first, after in pairwise([*paragraphs, len(texts)]):
        starts = (first + start for start in _starts_in(texts[first:after]))
        for start, end in pairwise([*starts, after]):
            yield from range(start, end) if _is_unpunctuated(texts[start:end]) else [start]


def _starts_in(paragraph: Sequence[str]) -> Iterator[int]:
    yield 0
    so_far, opening = "", ""
    for index, (edu, following) in enumerate(pairwise(paragraph), 1):
        so_far = f"{so_far} {edu}"[-_CHARACTERS_SEEN:]
        # A heading's number is not a sentence.
        opening = opening or _first(_LETTER, edu)
        if opening and _ends_sentence(so_far, following, opening.islower()):
            yield index
            so_far, opening = "", ""


def _ends_sentence(text: str, following: str, lacks_capitals: bool) -> bool:
    ending, opening = _ENDING.match(text), _OPENING.match(following)
    if not (ending and opening):
        return False
    stop, first = ending["stop"], opening["word"]
    word = _first(_LAST_WORD, text[: ending.start()].rstrip())
    is_bare = ending[0] == stop
    is_abbreviation = stop == "." and not ending["closers"] and bool(_ABBREVIATION.fullmatch(word))
    if stop == "." and _TITLE.fullmatch(word):
        return False
    if not first.islower():
        if stop != "." and ending["closers"] and _WHO_SPOKE.match(following):
            return False
        return not (is_abbreviation and (first[0].isdigit() or "(" in opening["before"]))
    if is_abbreviation or not is_bare or _INTERRUPTION.search(opening["before"]):
        return False
    # Some writers use no capitals. Otherwise a short word may be an abbreviation in any language.
    is_trailing_off = "…" in stop or ".." in stop
    return not is_trailing_off and (lacks_capitals or len(word) > _LONGEST_ABBREVIATION)


def _is_unpunctuated(edus: Sequence[str]) -> bool:
    """Such as a transcript. Its EDUs are nearer to sentences than all of it is."""
    text = " ".join(edus)
    if len(text) <= _MOST_WORDS_TO_A_PAUSE:
        return False
    return count_words(text) > _MOST_WORDS_TO_A_PAUSE * (len(_PAUSE.findall(text)) + 1)


def _first(pattern: regex.Pattern[str], text: str) -> str:
    return found[0] if (found := pattern.search(text)) else ""
