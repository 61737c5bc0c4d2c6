"""Telling plain English by its words, which is much quicker than loading the identifier."""

import unicodedata
from functools import cache
from pathlib import Path
from typing import NamedTuple

from rhetorica.parsing.trust.privacy import words_in

_PLAIN_SHARE = 0.3
_WEIGHT_OF_FOREIGN = 2
# So many words that English has, and such a share, are no coincidence even if some are shared.
_FEWEST_KNOWN, _KNOWN_SHARE = 3, 0.45

# English words that are as common in another language, and so show little.
_SHARED = """
    a also am an are art as bad be by come do for go had have he her i in is let man me men no non
    of on once or per re so to war was we will wind
"""
# Common words of other languages that are written with English letters.
_FOREIGN = """
    aber als auch auf aus bei bin bis das dass dem den denn der des dich diese dieser doch du durch
    ein eine einem einen einer er es gibt habe haben hat ich ihr im ist kann kein keine mehr mein
    mich mir mit nach nicht noch nur oder schon sehr sein sich sie sind und uns viel vom von vor
    weil wenn wer werden wie wir wird wurde zu zum zur
    aan dat deze dit een geen heb heeft het hij ik maar naar niet omdat ook op voor wij zijn
    au aux avec ce cette dans elle est et il ils je la le les mais ne nous pas qu que qui sont sur
    une vous
    al como con de del el ella en esta este las lo los muy para pero por porque se su un una yo
    da dos ele em eu na nos os ou uma che della di gli nel questo sono
    att av det ett ikke inte jag jeg och og som til vi
    ale czy jak jest jsem nie od po za ze ako sam
    bir bu ile ama az egy nem ei ja oli
    dan dengan ini itu saya tidak untuk yang ang mga ng sa kwa ya
"""


class WordCounts(NamedTuple):
    """How many of a text's words are English, foreign, both, or on no list."""

    english: int
    foreign: int
    shared: int
    unknown: int

    @property
    def is_plain_english(self) -> bool:
        lead, known = self.english - _WEIGHT_OF_FOREIGN * self.foreign, self.english + self.shared
        is_mostly_known = known >= max(_FEWEST_KNOWN, _KNOWN_SHARE * sum(self))
        return lead > _PLAIN_SHARE * (sum(self) - self.shared) or (lead >= 0 and is_mostly_known)


def count_words(text: str) -> WordCounts:
    common, shared, foreign = _word_lists()
    found = words_in(unicodedata.normalize("NFKC", text))
    found = [word for word in found if word[1:] or word in shared or not word.isascii()]
    words = [word for word in found if word not in shared]
    english = sum(word in common for word in words)
    others = sum(word in foreign or not word.isascii() for word in words)
    return WordCounts(english, others, len(found) - len(words), len(words) - english - others)


def common_words() -> tuple[str, ...]:
    """The thousand words that occur in the most documents of GUM's training set."""
    return tuple(Path(__file__).with_suffix(".txt").read_text("utf-8").split())


@cache
def _word_lists() -> tuple[set[str], set[str], set[str]]:
    foreign = set(_FOREIGN.split())
    return set(common_words()) - foreign, set(_SHARED.split()), foreign
