"""Telling whether a text is like those that a model learnt from, by measures that can be named."""

from collections.abc import Collection, Sequence
from statistics import median

import regex

from rhetorica.errors import listed
from rhetorica.parsing.trust.calibration import Profile, Range
from rhetorica.parsing.trust.cautions import not_prose_in
from rhetorica.parsing.trust.privacy import originals_of, shareable, words_in
from rhetorica.tree.text import bare, find_paragraph_starts

_COMMON, _COMMON_WORDS = "common words", 1000
_LONG_WORD = 10
_NOT_PROSE = regex.compile(r"""[^\p{L}\p{M}.,!?'"‘’“”—–…。，！？-]""")
_STOP = regex.compile(r"[.!?…。！？؟।]+")
_REMARKS = {
    _COMMON: "fewer common words",
    "long words": "more long words",
    "symbols": "more numbers and symbols",
    "words a sentence": "longer sentences",
}
# The measures of a shorter text vary more, so it may stray farther.
_STEADY_LENGTH = 500
_SHORTEST_JUDGED = 30
# An ordinary text would often pass the extremes of fewer.
_FEWEST_TEXTS = 50
# Another language has less than this part of the usual share of common words.
_FOREIGN = 0.6
# Words that make up less of the training texts are too few to tell a language by.
_LEAST_USUAL = 0.25


class Wording:
    def __init__(self, text: str, paragraphs: int = 1) -> None:
        self._text, self._paragraphs, self.words = text, paragraphs, words_in(text)

    def familiarity(self, profile: Profile) -> float:
        """Its share of the common words, as a part of the training texts' usual share."""
        usual = profile.ranges[_COMMON].usual
        return self._share_in(set(profile.common_words)) / usual if usual else 0.0

    def measures(self, common: Collection[str]) -> dict[str, float]:
        words, characters = self.words, bare(self._text)
        # Headings and the items of a list end without a stop.
        sentences = max(1, self._paragraphs, len(_STOP.findall(self._text)))
        return {
            _COMMON: self._share_in(common),
            "long words": sum(len(word) >= _LONG_WORD for word in words) / max(1, len(words)),
            "symbols": len(_NOT_PROSE.findall(characters)) / max(1, len(characters)),
            "words a sentence": len(words) / sentences,
        }

    def _share_in(self, common: Collection[str]) -> float:
        return sum(map(common.__contains__, self.words)) / max(1, len(self.words))


def profile_of(texts: Sequence[str], public_words: Collection[str] = ()) -> Profile:
    """Few texts have few words in common, so they borrow a shipped model's `public_words`."""
    originals = originals_of(texts)
    is_enough = len(set(originals)) >= _FEWEST_TEXTS
    borrowed = set(() if is_enough else public_words)
    # Each half is measured by the other's words, as a new text is by words that are not its own.
    half_of = {original: place % 2 for place, original in enumerate(dict.fromkeys(originals))}
    numbered = list(zip(originals, texts, strict=True))
    halves = [[each for each in numbered if half_of[each[0]] == half] for half in (0, 1)]
    measured = [
        Wording(text, len(find_paragraph_starts(text))).measures(common)
        for half, other in zip(halves, halves[::-1], strict=True)
        # The words of few texts are those of their subject, which a new text need not have.
        for common in [borrowed or _common_words(other)]
        for _, text in half
    ]
    ranges = {}
    for name in _REMARKS:
        values = [round(measures[name], 4) for measures in measured]
        extreme = min(values) if name == _COMMON else max(values)
        ranges[name] = Range(median(values), extreme if is_enough else None)
    if ranges[_COMMON].usual < _LEAST_USUAL or not (is_enough or borrowed):
        ranges[_COMMON] = Range(0.0, None)
    return Profile(tuple(sorted(_common_words(numbered))), ranges, bool(borrowed))


def _common_words(texts: Sequence[tuple[int, str]]) -> set[str]:
    """Those that the most texts have, which leaves out any one text's subject."""
    spread = shareable((original for original, _ in texts), (words_in(text) for _, text in texts))
    return {word for word, _ in spread.most_common(_COMMON_WORDS)}


def caution_for(wording: Wording, profile: Profile, language: str) -> str | None:
    """What to say of a text that is unlike the training texts, after its name."""
    words, measures = wording.words, wording.measures(set(profile.common_words))
    if _at_most(measures[_COMMON], len(words)) < _FOREIGN * profile.ranges[_COMMON].usual:
        return not_prose_in(language)
    if len(words) < _SHORTEST_JUDGED:
        return None
    slack = max(1, _STEADY_LENGTH / len(words)) ** 0.5
    remarks = []
    for name, remark in _REMARKS.items():
        known, way = profile.ranges[name], -1 if name == _COMMON else 1
        if known.extreme is None:
            continue
        if way * (measures[name] - known.usual) > slack * abs(known.extreme - known.usual):
            remarks.append(remark)
    return f"has {listed(remarks, 'and')} than any training text" if remarks else None


def _at_most(share: float, count: int) -> float:
    """The upper end of Wilson's interval, at two standard errors."""
    spread: float = (share * (1 - share) * count + 1) ** 0.5
    return (share * count + 2 + 2 * spread) / (count + 4)
