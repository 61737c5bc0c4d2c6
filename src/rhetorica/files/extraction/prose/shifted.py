"""Raised and lowered text, written so that it gives no other number than the one shown."""

import re
from collections.abc import Iterable
from enum import Enum
from itertools import groupby, pairwise
from operator import itemgetter

import regex

# How much of the text on either side has a say.
_CONTEXT = 40
_LONGEST = 30
_ABOVE = str.maketrans("0123456789+-−–=()ni", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁻⁼⁽⁾ⁿⁱ")
_BELOW = str.maketrans("0123456789+-−–=()", "₀₁₂₃₄₅₆₇₈₉₊₋₋₋₌₍₎")
_HAS_FORM_ABOVE = re.compile(r"[0-9+\-−–=()ni, *†‡§]+")
_HAS_FORM_BELOW = re.compile(r"[0-9+\-−–=(),. ]+")

_NOTE_NUMBERS = re.compile(r"[\[(]?\d{1,3}(?:(?:[,;–-] ?|\],? ?\[| )\d{1,3})*[\])]?")
_NOTE_SIGNS = re.compile(r"[*†‡§¶]{1,3}|\[[a-z]{1,4}\]")
_NOTE_LETTERS = re.compile(r"[a-z](?:, ?[a-z])*|[ivx]{2,4}")
_CLOSED = regex.compile(r"(?:[,;:!?…%\"”“’»«。，、；！？」』]|(?<!\d)\.|\d{4}\.|\)\.) ?$")
_WORD_OR_YEAR = regex.compile(
    r"(?:[\p{L}\p{M}]{3}|[\p{Han}\p{Hiragana}\p{Katakana}\p{Hangul}]"
    r"|(?<![\d.,])(?:1[5-9]|20)\d\d|[.)\]]) ?$"
)
# What takes a power, though it is as long as a word or ends with a bracket.
_BASE = regex.compile(
    r"(?<!\p{L})(?:sin|cos|tan|log|chi|eta|sec|min|mol|inch(?:es)?|f[eo]{2}t|yards?|miles?"
    r"|\p{L}*met(?:er|re)s?)$|\((?:\p{L}{1,2}(?!\p{L})|[^()\p{L}])*[+−=/×*-] ?[\w.]{1,3}\)$",
    regex.IGNORECASE,
)
_ORDINAL = re.compile(
    r"st|nd|rd|th|d|[eè](?:re?|me)?s?|res?|i[eè]mes?|n?de|s?te|[oa]s?|[йяе]|го", re.IGNORECASE
)


class Shift(Enum):
    NONE = 0
    RAISED = 1
    LOWERED = 2


def joined(pieces: Iterable[tuple[str, Shift]]) -> tuple[str, bool]:
    """A paragraph's text, and whether a note's mark was left out of it."""
    runs = [
        ("".join(text for text, _ in run), shift) for shift, run in groupby(pieces, itemgetter(1))
    ]
    parts, before, had_mark = [], "", False
    for (text, shift), (after, _) in pairwise([*runs, ("", Shift.NONE)]):
        if shift is Shift.NONE:
            written = text
        elif shift is Shift.LOWERED:
            written = lowered(text)
        elif (shown := raised(before, text, after[:_CONTEXT])) is None:
            # The space after a mark may have been raised with it.
            written, had_mark = text[len(text.rstrip()) :], True
        else:
            written = shown
        parts.append(written)
        before = (before + written[-_CONTEXT:])[-_CONTEXT:]
    return "".join(parts), had_mark


def raised(before: str, text: str, after: str = "") -> str | None:
    """What stands for raised `text` between its neighbours, or None if it is a note's mark.

    Where that is in doubt it is kept as it is shown, as in "UK²".
    """
    before, core = before[-_CONTEXT:], text.strip()
    if not core or len(core) > _LONGEST:
        return text
    if _is_note_mark(before, core, after):
        return None
    follows_number = before.removesuffix(".")[-1:].isdigit()
    if core == "TM":
        written = "™"
    elif core in ("o", "O", "0") and re.match(r"[CF]\b", after):
        written = "°"
    elif core.isalpha() and (_ORDINAL.fullmatch(core) or (len(core) > 1 and not follows_number)):
        # As in "19th" and "Mme", which are the same words on the line.
        written = core
    else:
        written = superscript(core) if before.strip() or not core.isalpha() else core
    return text.replace(core, written)


def lowered(text: str) -> str:
    core = text.strip()
    return text.replace(core, subscript(core)) if 0 < len(core) <= _LONGEST else text


def superscript(text: str) -> str:
    return text.translate(_ABOVE) if _HAS_FORM_ABOVE.fullmatch(text) else _after("^", text)


def subscript(text: str) -> str:
    return text.translate(_BELOW) if _HAS_FORM_BELOW.fullmatch(text) else _after("_", text)


def _after(sign: str, text: str) -> str:
    """A sign such as ® stands high by itself, and a phrase is only set smaller."""
    if not regex.search(r"[\p{L}\p{Nd}∞]", text) or regex.search(r"\p{L}{2} \p{L}{2}", text):
        return text
    return sign + (text if re.fullmatch(r"[\w.∞]+|\([^()]*\)", text) else f"({text})")


def _is_note_mark(before: str, text: str, after: str) -> bool:
    # As in "¹⁴C" and "¹/₃".
    if after.startswith(("/", "⁄")) or (before[-1:].isspace() and after[:1].isalpha()):
        return False
    if _NOTE_SIGNS.fullmatch(text):
        return bool(_CLOSED.search(before) or _WORD_OR_YEAR.search(before))
    if _NOTE_LETTERS.fullmatch(text):
        # A full stop may end an abbreviation, as in "n.º".
        return bool(_CLOSED.search(before)) and not regex.search(r"(?<!\p{L})\p{L}\.$", before)
    if not (_NOTE_NUMBERS.fullmatch(text) and before.strip()):
        return False
    is_list = not text.strip("()").isdigit()
    is_power = text in ("2", "3") and bool(_BASE.search(before))
    return is_list or (
        not is_power and bool(_CLOSED.search(before) or _WORD_OR_YEAR.search(before))
    )
