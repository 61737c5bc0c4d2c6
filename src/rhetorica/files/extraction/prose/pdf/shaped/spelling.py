"""From the shapes that a script is drawn in to its letters, and whether those can be right."""

import unicodedata
from functools import lru_cache

import regex

from rhetorica.files.extraction.prose.pdf.drawing import UNIDENTIFIED
from rhetorica.files.extraction.prose.pdf.shaped.glyphs import Glyph

SHAPED = regex.compile(
    r"[\u0590-\u0dff\u0e00-\u109f\u1780-\u17ff\ufb1d-\ufdff\ufe70-\ufefc]", regex.V1
)
NON_JOINER = "\u200c"
_FORM = regex.compile(r"[\ufb1d-\ufdef\ufe70-\ufefc]")
_JOINS_NEXT = regex.compile(r"\p{Joining_Type=D}\p{M}*$")
_JOINS_PREVIOUS = regex.compile(r"[\p{Joining_Type=D}\p{Joining_Type=R}]")
# Justifying draws Arabic words out with it.
_ELONGATION = regex.compile(r"(?<=[^\P{L}\u0640]\p{M}{0,3})\u0640++(?=\p{M}*+\p{L})")
_DRAWN_FIRST = regex.compile(r"[\p{InPC=Left}&&\p{M}]", regex.V1)
_CONSONANTS = r"\p{InSC=Consonant}\p{InSC=Nukta}?"
_CLUSTER = rf"(?:{_CONSONANTS}\p{{InSC=Virama}}\u200d?){{0,4}}{_CONSONANTS}"
_VOWEL_FIRST = regex.compile(rf"\x01(\p{{M}})({_CLUSTER})")
_R_LAST = regex.compile(rf"({_CLUSTER}\p{{M}}{{0,3}})\x02(..)")
_R = regex.compile(r"[\u0930\u09b0\u0ab0\u0b30]\p{InSC=Virama}")
_DOUBLED = regex.compile(r"([\u0915-\u0939])\1")
_LETTER = r"[\u05b0-\u05ea\u0621-\u0655\u0671-\u06d3\u0900-\u0dff]"
_FOREIGN = r"[\u0100-\u02af\u0370-\u058f\u1100-\u1cff\u3100-\ud7ff]"
_MISSPELT = regex.compile(
    rf"{UNIDENTIFIED}|[\0-\x08\ue000-\uf8ff]"
    r"|(?<![\p{L}\p{M}\u200c\u200d\u25cc])[\p{InSC=Vowel_Dependent}\p{InSC=Virama}]"
    r"|[\u093e-\u094d][\u093e-\u094d]|[\u0904-\u0914][\u093f-\u0944\u094d]"
    rf"|{_LETTER}{_FOREIGN}|{_FOREIGN}{_LETTER}|{_LETTER}[#$&@-Z^`-z]{_LETTER}"
)


def is_misspelt(word: str) -> bool:
    """Whether no text in its script could have it, since the file named a glyph wrongly."""
    return bool(_MISSPELT.search(word))


def is_doubtful(word: str) -> bool:
    """Word names a vowel that is drawn first after its consonant. Few words truly start so."""
    return bool(_DOUBLED.match(word))


def starts_with_vowel_sign(word: list[Glyph]) -> bool:
    return bool(_DRAWN_FIRST.match(word[0].text))


def spelt(word: list[Glyph], is_as_drawn: bool) -> str:
    """`is_as_drawn` if the file gives Indic signs in the order of their glyphs."""
    texts = [glyph.text for glyph in word]
    if (text := "".join(texts)).isascii():
        return text
    if is_as_drawn:
        text = _VOWEL_FIRST.sub(r"\2\1", "".join(map(_flagged, word)))
        text = _R_LAST.sub(r"\2\1", text).replace("\x01", "").replace("\x02", "")
    if _FORM.search(text):
        following = [*texts[1:], ""]
        text = "".join(map(_letters, texts, following))
    return unicodedata.normalize("NFC", _ELONGATION.sub("", text))


def _flagged(glyph: Glyph) -> str:
    """Some vowels are drawn before their consonants, and an "r" that starts a cluster after it."""
    if glyph.is_spelt_out:
        return glyph.text
    if _DRAWN_FIRST.match(glyph.text):
        return f"\x01{glyph.text}"
    is_above = glyph.right - glyph.left < 0.1 * glyph.drawing.face.size
    return f"\x02{glyph.text}" if is_above and _R.match(glyph.text) else glyph.text


@lru_cache(maxsize=4096)
def _letters(text: str, following: str) -> str:
    """A letter that has its last form inside a word is followed by a non-joiner."""
    letters = _FORM.sub(lambda form: unicodedata.normalize("NFKC", form[0]).lstrip(" "), text)
    is_last = unicodedata.decomposition(text[-1:] or " ").startswith(("<final>", "<isolated>"))
    is_next_first = unicodedata.decomposition(following[:1] or " ").startswith(("<ini", "<iso"))
    is_parted = is_last and is_next_first and _JOINS_NEXT.search(letters)
    can_join = _JOINS_PREVIOUS.match(unicodedata.normalize("NFKC", following))
    return letters + NON_JOINER if is_parted and can_join else letters
