"""Captions with a start and an end: WebVTT, SRT and the like, in whatever file they come."""

import html
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise

from rhetorica.files.extraction.prose.talk.labels import label_of
from rhetorica.files.extraction.prose.talk.lines import TIME, Line, are_throughout, seconds
from rhetorica.files.extraction.prose.talk.names import is_proper, is_role, speakers_among
from rhetorica.files.extraction.prose.wording import is_finished

# Word turns the arrow's hyphens into a dash. Without an arrow, a time must have its seconds.
_TIMING = re.compile(
    rf"(?:\d{{1,6}}\s)?\[?({TIME})(?:\s?(?:[-–—]{{1,2}} ?>|→)\s?"
    rf"|(?<=:\d\d[.:;]\d\d)\d?(?:,|\s[-–]\s))({TIME})\]?"
    r"(?:\s(?:align|line|position|size|region|vertical|[XY][12]):\S*)*\s?"
)
_IDENTIFIER = re.compile(r"\d+|[\w-]+/\d+-\d+|[\da-f]{8}-[\da-f-]{27}(?:-\d+)?")
_NO_CUE = re.compile(r"(?:NOTE|STYLE|REGION)(?:\s|$)")
_VOICE = re.compile(r"<v(?:\.[^\s<>]*)?(?:\s([^<>]*))?>")
# A ruby text repeats the words in another script. No character has so long a number.
_MARKUP = re.compile(
    r"&#\d{9,};?|<rt>[^<]*"
    r"|</?(?:[a-zA-Z]|\d+:)[^<>]*>|\{(?:\\|/?[biu]\}|[yY]:)(?:(?<!\})[^{}]*\})?"
)
_CHANGE = re.compile(r">{2,3}\s?")
_DASH = re.compile(r"[-‐–—](?![-\d])\s?")
_INNER_DASH = re.compile(r"(?<=[.?!…\])])\s(?=[-‐–—])")
_RUNS_ON = re.compile(r"(?:\.\.\.|…|\s?[-‐–—])$")
_RAN_ON = re.compile(r"(?:\.\.\.|…|[-‐–—])\s?")
_PAUSE = 2.0


@dataclass(slots=True)
class _Cue:
    start: float
    end: float
    lines: list[Line] = field(default_factory=list)


def with_cues_read(lines: Sequence[Line]) -> list[Line] | None:
    """What stands above the first cue and then the cues' words, or None if these are no cues."""
    timings = {n: match for n, line in enumerate(lines) if (match := _TIMING.match(line.text))}
    is_vtt = bool(lines) and lines[0].text.startswith("WEBVTT")
    if not (is_vtt or are_throughout(list(timings), lines)):
        return None
    cues = list(_cues(lines, timings, is_vtt))
    _drop_repeats(cues)
    _take_names(cues)
    above = [] if is_vtt else lines[: min(timings)]
    return [*(line for line in above if not _IDENTIFIER.fullmatch(line.text)), *_spoken(cues)]


def _cues(lines: Sequence[Line], timings: dict[int, re.Match[str]], is_vtt: bool) -> Iterator[_Cue]:
    first = min(timings, default=0)
    are_numbered = bool(first and _IDENTIFIER.fullmatch(lines[first - 1].text))
    for number, following in pairwise([*timings, len(lines)]):
        timing, own = timings[number], list(lines[number + 1 : following])
        if own and following < len(lines):
            is_id = (
                is_vtt
                and own[-1].opens
                and not lines[following].opens
                and not is_finished(own[-1].text)
            )
            if is_id or (are_numbered and _IDENTIFIER.fullmatch(own[-1].text)):
                own.pop()
        if is_vtt:
            notes = (n for n, line in enumerate(own) if line.opens and _NO_CUE.match(line.text))
            own = own[: next(notes, None)]
        if rest := lines[number].text[timing.end() :]:
            own.insert(0, replace(lines[number], text=rest))
        yield _Cue(
            seconds(timing[1]), seconds(timing[2]), [p for line in own for p in _voiced(line)]
        )


def _voiced(line: Line) -> Iterator[Line]:
    """Its words without markup, cut where a voice is named."""
    parts = [None, *_VOICE.split(line.text)] if "<v" in line.text else [None, line.text]
    for number, (voice, part) in enumerate(zip(parts[::2], parts[1::2], strict=True)):
        text = html.unescape(_MARKUP.sub("", part or "")).replace("\\N", " ").replace("\\h", " ")
        speaker = " ".join(html.unescape(voice or "").split()) if number else None
        if (text := " ".join(text.split()).strip("\u200e\u200f\u202a\u202b\u202c")) or number:
            yield Line(text, line.block, line.opens, speaker, is_marked=True)


def _drop_repeats(cues: list[_Cue]) -> None:
    """Rolling captions show each line again, above the next one."""
    texts = [[line.text for line in cue.lines] for cue in cues]
    repeated = [
        next((size for size in (3, 2, 1) if own[:size] == above[-size:] and size <= len(own)), 0)
        for above, own in pairwise([[], *texts])
    ]
    rolls = any(0 < size < len(own) for size, own in zip(repeated, texts, strict=True))
    if rolls and 3 * sum(map(bool, repeated)) >= len(cues):
        for cue, size in zip(cues, repeated, strict=True):
            del cue.lines[:size]


def _take_names(cues: list[_Cue]) -> None:
    """Teams put the name on a cue's first line, and Zoom and subtitles put it before a colon."""
    lines = [line for cue in cues for line in cue.lines]
    if any(line.speaker for line in lines):
        return
    firsts = [cue.lines[0] for cue in cues if len(cue.lines) > 1]
    names = speakers_among([line.text for line in firsts])
    # Captions in capitals throughout look like names, but do not recur.
    is_sure = any(not name.isupper() or is_role(name) for name in names)
    named = [line for line in firsts if line.text in names]
    if named and 5 * len(named) >= 4 * len(cues) and (is_sure or 2 * len(names) <= len(named)):
        names = speakers_among([line.text for line in firsts], are_expected=True)
        for line in firsts:
            if line.text in names:
                line.speaker, line.text = line.text, ""
        return
    labels = [(line, label_of(_without_change(line.text))) for line in lines]
    labelled = [(line, label) for line, label in labels if label]
    said = [name for _, (name, _) in labelled]
    are_expected = 2 * len(labelled) > len(cues)
    names, counts = speakers_among(said, are_expected=are_expected), Counter(said)
    for line, (name, words) in labelled:
        is_sure = are_expected or name.isupper() or is_role(name)
        if name in names and (is_sure or (counts[name] > 1 and is_proper(name))):
            line.speaker, line.text = name, words


def _without_change(text: str) -> str:
    match = _CHANGE.match(text) or _DASH.match(text)
    return text[match.end() :] if match else text


def _spoken(cues: Sequence[_Cue]) -> list[Line]:
    found: list[Line] = []
    speaker, end, is_apart = None, 0.0, False
    for cue in cues:
        # Where nobody is named, only a pause shows that a paragraph has ended.
        if found and not speaker and cue.start - end >= _PAUSE and is_finished(found[-1].text):
            is_apart = True
        end = cue.end
        for line in cue.lines:
            speaker = speaker if line.speaker is None else line.speaker or None
            for number, text in enumerate(_cut_at_changes(line.text)):
                if found and _runs_on(found[-1].text, text):
                    found[-1].text = _RUNS_ON.sub("", found[-1].text)
                    text = _RAN_ON.sub("", text, count=1)
                elif (words := _without_change(text)) != text:
                    speaker, is_apart, text = None if number else line.speaker or None, True, words
                if text:
                    found.append(Line(text, line.block, line.opens, speaker, True, is_apart))
                    is_apart = False
    return found


def _cut_at_changes(text: str) -> list[str]:
    if _DASH.match(text):
        return _INNER_DASH.split(text)
    return [part.strip() for part in re.split(r"(?<!>)(?=>>)", text) if part]


def _runs_on(above: str, text: str) -> bool:
    """Subtitles mark both ends where they cut a sentence."""
    mark = _RAN_ON.match(text)
    return bool(mark and text[mark.end() : mark.end() + 1].islower() and _RUNS_ON.search(above))
