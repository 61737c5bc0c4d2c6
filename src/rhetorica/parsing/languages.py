"""Which language a text is in."""

import tomllib
from collections import Counter
from dataclasses import replace
from functools import cache
from pathlib import Path
from threading import Lock
from typing import Any

import regex

from rhetorica.parsing.english import count_words
from rhetorica.tree.document import Document
from rhetorica.tree.languages import ENGLISH, UNDETERMINED

_STRETCHES, _STRETCH_LENGTH = 4, 500
# How many times likelier than English another language must be, with and without its own words.
_ODDS_WITH_WORDS, _ODDS_WITHOUT = 5, 50
# A language is named if it has this share, or is so many times likelier than the next.
_LIKELY, _CLEAR_LEAD = 0.5, 3
# Fewer may well be a name, unless one of them is foreign.
_FEWEST_WORDS = 3
_NO_LANGUAGE = "zxx"
# The identifier takes many a short or informal text for one of these near relatives.
_COUNTED_AS = {"pcm": "en", "wuu": "zh", "yue": "zh", "ary": "ar", "arz": "ar"}
_LATIN = regex.compile(r"\p{Latin}")
_OTHER_SCRIPT = regex.compile(r"[\p{L}--\p{Latin}--\p{Common}]", regex.VERSION1)

_loading = Lock()


def with_language(document: Document) -> Document:
    """One that states its language keeps it."""
    language = None if document.language else language_of(document.text)
    return replace(document, language=language) if language else document


def language_of(text: str) -> str | None:
    """Its ISO 639 code. English gets the benefit of doubt, and so None means that it may be."""
    words = count_words(sample := _sample(text))
    if words.is_plain_english:
        return ENGLISH
    is_latin = len(_LATIN.findall(sample)) >= len(_OTHER_SCRIPT.findall(sample))
    if is_latin and sum(words) < _FEWEST_WORDS - bool(words.foreign):
        return None
    shares = _shares(sample)
    (best, share), (_, next_share) = shares.most_common(2)
    odds = _ODDS_WITH_WORDS if words.foreign > words.english else _ODDS_WITHOUT
    if is_latin and (best == _NO_LANGUAGE or share < odds * shares[ENGLISH]):
        return ENGLISH if best == ENGLISH else None
    is_clear = share >= min(_LIKELY, _CLEAR_LEAD * next_share)
    return best if is_clear and best not in (ENGLISH, _NO_LANGUAGE) else UNDETERMINED


def language_name(code: str) -> str:
    if code == UNDETERMINED:
        return "a language other than English"
    return language_names().get(code, f"the language {code}")


def _shares(sample: str) -> Counter[str]:
    with _loading:
        identifier = _identifier()
    shares = Counter[str]()
    for code, share in identifier.rank(sample):
        shares[_COUNTED_AS.get(code, code)] += share
    return shares


def _sample(text: str) -> str:
    if len(text) <= _STRETCHES * _STRETCH_LENGTH:
        return text
    starts = range(0, len(text), len(text) // _STRETCHES)
    return " ".join(text[start : start + _STRETCH_LENGTH] for start in starts[:_STRETCHES])


@cache
def _identifier() -> Any:
    # Imported late: it takes most of a second and 100 MB, and most texts never need it.
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    return LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)


@cache
def language_names() -> dict[str, str]:
    return tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))
