"""Which language a text is in."""

import tomllib
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from threading import Lock
from typing import Any

_STRETCHES, _STRETCH_LENGTH = 4, 500
_LIKELY, _RULED_OUT = 0.5, 0.02
_NO_LANGUAGE = "zxx"
# The identifier takes many a short or informal text for one of these near relatives.
_COUNTED_AS = {"pcm": "en", "wuu": "zh", "yue": "zh", "ary": "ar", "arz": "ar"}

_loading = Lock()


def language_of(text: str, expected: Sequence[str] = ()) -> str | None:
    """Its ISO 639 code, or None if that is unclear. `expected` ones get the benefit of doubt."""
    shares: dict[str, float] = {}
    with _loading:
        identifier = _identifier()
    for code, share in identifier.rank(_sample(text)):
        language = _COUNTED_AS.get(code, code)
        shares[language] = shares.get(language, 0.0) + share
    best = max(shares, key=shares.__getitem__)
    if shares[best] < _LIKELY or best == _NO_LANGUAGE:
        return None
    if best not in expected and any(shares.get(code, 0) >= _RULED_OUT for code in expected):
        return None
    return best


def language_name(code: str) -> str:
    return _names().get(code, f"the language {code}")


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
def _names() -> dict[str, str]:
    return tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))
