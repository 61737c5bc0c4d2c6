"""Where Japanese clauses end.

Its connectives close a clause, and those of the training languages open one. A segmenter that has
seen no Japanese therefore cuts before them, or not at all.
"""

import numpy as np
import regex
from numpy.typing import NDArray

from rhetorica.tree.text import INVISIBLE

# In log-odds. It is added in training too, so that Japanese trees can outweigh it.
_WEIGHT = 8.0
_CONNECTIVES = "ので|けれども?|けど|ながら|たら|[いん]だら|[えけげせてべめれ]ば"
# After a noun, these are case particles.
_AFTER_PREDICATES = "(?<=[いうくすただつぶむる]|ません)(?:が|から|と|し|ために?|ものの)"
_CONTINUING_FORMS = r"のに|なら|ずに?|ても?|んでも?|[あお]り|なく|(?<=\p{Han})[えきけしみめりれ]"
# Adverbs and postpositions that end as a clause does.
_LOOK_ALIKES = (
    "(?:例|たと)えば|なぜなら|(?:ま|必|思わ)ず|とても|(?:但|ただ)し|あなたが"
    "|(?:そし|さ|とし|につい|によっ|におい|にとっ|に[対関]し|したがっ|従っ|初め|すべ|全)て"
)
_CLAUSE_END = regex.compile(
    rf"(?:(?:{_CONNECTIVES}|{_AFTER_PREDICATES}|{_CONTINUING_FORMS})(?<!{_LOOK_ALIKES})[、，]"
    rf"|(?:{_CONNECTIVES})(?<!{_LOOK_ALIKES})(?=[\p{{Han}}\p{{Katakana}}]))"
)
_KANA = regex.compile(r"\p{Hiragana}")


def clause_prior(text: str, piece_starts: NDArray[np.int64]) -> NDArray[np.float32]:
    """What to add to each piece's score for starting an EDU."""
    prior = np.zeros(len(piece_starts) + 1, np.float32)
    if _KANA.search(text):
        # Without its spaces, so that wrapped and tokenised text gets the same.
        spaced = INVISIBLE.sub(lambda match: " " * len(match[0]), text)
        origins = np.flatnonzero([not character.isspace() for character in spaced])
        starts = origins.searchsorted(piece_starts)
        for ending in _CLAUSE_END.finditer("".join(spaced.split())):
            first, after = starts.searchsorted(ending.span())
            prior[first:after] = -_WEIGHT
            prior[after] = _WEIGHT * (ending.end() in starts[after : after + 1])
    return prior[:-1]
