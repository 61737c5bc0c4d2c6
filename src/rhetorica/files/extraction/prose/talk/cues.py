"""Captions with a start and an end: WebVTT, SRT and the like, in whatever file they come."""

import html
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise

from rhetorica.files.extraction.prose.extracted import Matter
from rhetorica.files.extraction.prose.talk.labels import bracketed_label_of, label_of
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
# Webex names the speaker in the identifier.
_NAMING = re.compile(r'\d+ "([^"]{1,100})" \(\d+\)')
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
_CREDIT = re.compile(
    r"\W{0,4}(?:(?:Subs|Subtitle[sd]|Caption(?:s|ing|ed)|(?:Re-?s|S)ync\w*)"
    r"(?:,? [\w&]+){0,2} [Bb]y\b"
    r"|Downloaded [Ff]rom \S+\.\w|(?:Transcriber|Translator): |Untertitel(?:ung)?(?::| von| im)"
    r"|Sous-titr\w+ ?(?::|par|réalisés)|Subtítulos (?:por|realizados))"
)
_CUES_OF_CREDITS = 2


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
    credits = list(_taken_credits(cues))
    _take_names(cues)
    above = [] if is_vtt else lines[: min(timings)]
    above = [line for line in above if not _IDENTIFIER.fullmatch(line.text)]
    return [*above, *_spoken(cues), *credits]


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
        if naming := _NAMING.fullmatch(lines[number - 1].text):
            own.insert(0, replace(lines[number], text=f"<v {naming[1]}>"))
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


def _taken_credits(cues: list[_Cue]) -> Iterator[Line]:
    """Those who made the subtitles name themselves at the start or the end."""
    for cue in *cues[:_CUES_OF_CREDITS], *cues[-_CUES_OF_CREDITS:]:
        if cue.lines and not cue.lines[0].speaker and _CREDIT.match(cue.lines[0].text):
            yield from (replace(line, matter=Matter.PRODUCERS_NOTES) for line in cue.lines)
            cue.lines = []


def _take_names(cues: list[_Cue]) -> None:
    lines = [line for cue in cues for line in cue.lines]
    if not (any(line.speaker for line in lines) or _take_first_lines(cues)):
        _take_labels(lines, len(cues))


def _take_first_lines(cues: list[_Cue]) -> bool:
    """Whether each cue has a name above its words, as in Teams' earlier files."""
    firsts = [cue.lines[0] for cue in cues if len(cue.lines) > 1]
    texts = [line.text for line in firsts]
    names = speakers_among(texts)
    named = sum(text in names for text in texts)
    # Captions in capitals throughout look like names, but do not recur.
    is_sure = any(is_role(name) or (" " in name and not name.isupper()) for name in names)
    if 3 * named < 2 * len(cues) or not (is_sure or 0 < 2 * len(names) <= named):
        return False
    names = speakers_among(texts, are_expected=True)
    for line in firsts:
        if line.text in names:
            line.speaker, line.text = line.text, ""
    return True


def _take_labels(lines: list[Line], cue_count: int) -> None:
    """Zoom names every cue, and subtitles name only a speaker who is not seen."""
    texts = [_without_change(line.text) for line in lines]
    labels = list(map(bracketed_label_of, texts))
    # Fewer brackets than this describe sounds.
    if 2 * sum(map(bool, labels)) <= max(2, cue_count):
        labels = list(map(label_of, texts))
    said = [label[0] for label in labels if label]
    are_expected = 2 * len(said) > cue_count
    names, counts = speakers_among(said, are_expected=are_expected), Counter(said)
    for line, label in zip(lines, labels, strict=True):
        if label and (name := label[0]) in names:
            recurs = counts[name] > 1 and is_proper(name)
            if are_expected or recurs or name.isupper() or is_role(name):
                line.speaker, line.text = label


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
