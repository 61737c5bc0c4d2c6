"""What a transcriber adds in brackets: sounds, pauses and times."""

import re

from rhetorica.files.extraction.prose.talk.lines import TIME
from rhetorica.files.extraction.prose.wording import run_on
from rhetorica.tree.text import STOPS

_BRACKET = re.compile(
    rf"\(\([^()]{{1,200}}\)\)|\[[^\[\]]{{1,200}}\]|\([^()]{{1,80}}\)|（[^（）]{{1,30}}）"
    rf"|\{{[^{{}}]{{1,40}}\}}|<[^<>]{{1,40}}>|#{TIME}-\d#|[♪♫]+"
)
SOUND = re.compile(
    r"\b(?:laugh(?:ter)?|chuckl|giggl|sigh(?:s|ing|ed)?\b|cough|sniff|clears? |inaudible"
    r"|unintelligible|unclear|indistinct|cross.?talk|overlap|paus[ea]|silence|applause|applaud"
    r"|music|noise|blank_audio"
    r"|lach[te]|seufz|hust|räusper|unverständlich|unv\b|musik|rires?\b|rit\b|soupir|musique|risas?\b"
    r"|ríe|aplaus|música|risos\b|risate|смех|смеётся|пауза|неразборчиво|музыка|خنده)|笑|音楽|音乐",
    re.IGNORECASE,
)
_TIME_OR_PAUSE = re.compile(
    rf"{TIME}(?: ?[-–] ?{TIME})?|\.{{1,3}}|\d{{0,2}}\.\d|\d+ ?s(?:ec|ek)?\w*\.?"
)
# Speakers of a published interview have asides in round brackets.
_MOST_WORDS, _MOST_IN_ROUND = 12, 3


def without_sounds(text: str, above: str, following: str) -> tuple[str, list[str]]:
    """The words, and what was taken from them. `above` and `following` are the turn's other lines.

    Brackets inside a sentence may stand for a name that was withheld, and then they stay.
    """
    taken: list[str] = []
    last_end, last_was_apart = 0, not above or above[-1] in STOPS

    def judged(match: re.Match[str]) -> str:
        nonlocal last_end, last_was_apart
        before = text[last_end : match.start()].rstrip()
        is_after_stop = before[-1] in STOPS if before else last_was_apart
        after = text[match.end() : match.end() + 3].lstrip(": ")[:1]
        is_alone = not (before or after or last_end)
        after = after or following[:1]
        is_apart = is_alone or (is_after_stop and not (after.islower() or after in [*",.?!'’"]))
        last_end, last_was_apart = match.end(), is_after_stop
        if not _is_added(match[0], is_apart):
            last_was_apart = False
            return match[0]
        taken.append(match[0])
        return "\0"

    marked = _BRACKET.sub(judged, text)
    if not taken:
        return text, taken
    return _closed_up(marked), taken


def _is_added(bracket: str, is_apart: bool) -> bool:
    inside = bracket[1:-1].strip()
    if bracket.startswith(("((", "#", "♪", "♫")) or _TIME_OR_PAUSE.fullmatch(inside):
        return True
    if not bracket.isupper() and len(inside.split()) > (
        _MOST_IN_ROUND if bracket[0] == "(" else _MOST_WORDS
    ):
        return False
    is_sentence = bracket[0] == "(" and inside[-1:] in STOPS
    return bool(SOUND.search(inside)) or (is_apart and not is_sentence)


def _closed_up(marked: str) -> str:
    """No space is left before a comma, and no mark without the words that it followed."""
    first, *others = (part.strip() for part in marked.split("\0"))
    parts = [first] if first else []
    for part in others:
        if not parts or parts[-1][-1] in f"{STOPS},":
            part = part.lstrip(".,:; ") if not parts or part[:1] in (",", parts[-1][-1]) else part
        if part:
            parts.append(
                part if not parts or part[0] in ".,;:?!" else run_on(parts[-1], part) + part
            )
    return "".join(parts)
