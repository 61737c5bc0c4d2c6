"""The names and times that open turns, as programs save them and as researchers type them."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from rhetorica.files.extraction.prose.talk.lines import (
    STAMP,
    TIME,
    Line,
    are_throughout,
    cut,
    seconds,
)
from rhetorica.files.extraction.prose.talk.names import (
    is_dialogue,
    is_field,
    is_proper,
    is_role,
    speakers_among,
)
from rhetorica.files.extraction.prose.wording import is_finished
from rhetorica.tree.text import ends_sentence

_NAME = r"[*\[]?(?P<name>[^\W\d_][^:：\t]{0,69}?)"
_AND = r"(?:\s[-–|])?\s?"
_OPENING = re.compile(rf"(?:\d{{1,4}}[.)]?\s)?(?P<time>{STAMP})?:?{_AND}")
_LABEL = re.compile(
    rf"(?P<chat>From\s)?{_NAME}(?(chat)(?:\sto\s[^:]{{1,70}})?)\]?(?:{_AND}(?P<time>{STAMP}))?"
    r"\s?(?::(?:\s|$)|：|:(?=[A-Z]))"
    rf"(?:(?P<later>[\[(]{TIME}[\])]|{TIME}(?=\t|$))\s?)?"
)
# Teams, Otter and Zoom's captions
_NAME_AND_TIME = re.compile(rf"{_NAME}\]?{_AND}(?<=[\s\]])(?P<time>{STAMP})(?:\s(?![a-z])|$)")
# Word's Transcribe, and whatever has the time on a line of its own
_NAME_ALONE = re.compile(rf"{_NAME}\]?(?:(?<=[A-Z]{{2}})\.)?$")
_TABBED = re.compile(rf"{_NAME}(?:\t|\s[-–—]\s|(?<=\b[QA])\.\s)")
_BRACKETED = re.compile(rf"(?=\[){_NAME}\]\s(?![a-z])")
_COLON = re.compile("[:：]")
# What a line must have to fit each form. It rules out most lines of prose at a glance.
_NEEDS = {
    _LABEL: _COLON,
    _NAME_AND_TIME: _COLON,
    _NAME_ALONE: re.compile(r"^(?:\S+\s){0,9}\S+$"),
    _TABBED: re.compile(r"\t|[-–—]\s|[QA]\."),
    _BRACKETED: re.compile(r"\]"),
}
# A PDF or a Markdown file may have run one turn into the next.
_LATER_LABEL = re.compile(
    rf"(?<=[^\W\d][.?!…]) (?=(?:{STAMP} )?"
    rf"((?:(?i:dr|mr|mrs|ms|prof)\. )?[^\s:.?!]{{1,25}}"
    rf"(?: [^\s:.?!]{{1,25}}){{0,4}}?)(?:: | {STAMP}))"
)
_TIME = re.compile(TIME)
_TIME_ALONE = re.compile(rf"({STAMP}):?(?:{_AND}(?<=[\s\])])(?![a-z]\.?m\b)|$)")
_TIME_OF_DAY = re.compile(r"[12]?\d:\d\d")
_SET_OFF = re.compile(r"\t|\] ")
_LONGEST_HEADER = 30
_FEWEST_BARE_NAMES = 12
_RECORDED = re.compile(r"0?0:|\d+:\d+:")


class _Mark(NamedTuple):
    name: str
    time: str
    words: str

    @property
    def weight(self) -> int:
        """A name by itself is the least sure sign, since a short answer looks the same."""
        return 3 if self.time else 2 if self.words else 1


def with_labels_read(lines: Sequence[Line]) -> list[Line] | None:
    """Each line with its speaker and without its label, or None if this is no transcript."""
    lines = list(_cut_before_labels(lines))
    found = [marks for form in _NEEDS if _are_turns(marks := _marks(lines, form), lines, form)]
    if found:
        best = max(found, key=lambda marks: sum(mark.weight for mark in marks.values()))
        return _attributed(lines, best)
    timed = {n: match for n, line in enumerate(lines) if (match := _TIME_ALONE.match(line.text))}
    times = [_time_in(match[1]) for match in timed.values()]
    if len(times) > 1 and _is_recording(times) and are_throughout(list(timed), lines):
        return _attributed(lines, {})
    return None


def label_of(text: str) -> tuple[str, str] | None:
    """What stands before a colon as a name would, and the words after it."""
    mark = _mark(text, _LABEL)
    return (mark.name, mark.words) if mark else None


def bracketed_label_of(text: str) -> tuple[str, str] | None:
    mark = _mark(text, _BRACKETED)
    return (mark.name, mark.words) if mark else None


def _cut_before_labels(lines: Sequence[Line]) -> Iterator[Line]:
    later = {n: found for n, line in enumerate(lines) if (found := _later_labels(line.text))}
    forms = (_LABEL, _NAME_AND_TIME) if later else ()
    opening = [mark.name for form in forms for line in lines if (mark := _mark(line.text, form))]
    counts = Counter(name for found in later.values() for name in found.values())
    names = set(opening)
    # Where most turns have a line of their own, a name that never opens one is no speaker's.
    if counts.total() >= max(len(opening), len(lines) / 4):
        names |= {name for name, count in counts.items() if count > 1 or is_role(name)}
    for number, line in enumerate(lines):
        places = [at for at, name in later.get(number, {}).items() if name in names]
        yield from cut(line, places) if places else [line]


def _later_labels(text: str) -> dict[int, str]:
    return {
        match.end(): match[1]
        for match in _LATER_LABEL.finditer(text)
        if is_proper(match[1])
        and not is_field(match[1])
        and ends_sentence(text[max(0, match.start() - 20) : match.start()], match[1])
    }


def _mark(text: str, form: re.Pattern[str]) -> _Mark | None:
    if not _NEEDS[form].search(text):
        return None
    opening = _OPENING.match(text)
    if not opening or not (match := form.match(text, opening.end())):
        return None
    # Only a label is sure enough to follow the number of a line.
    if opening.end() and not opening["time"] and form not in (_LABEL, _TABBED):
        return None
    parts = match.groupdict()
    name, stamp = match["name"].strip(), opening["time"] or parts.get("time") or parts.get("later")
    # The bracket that was taken for the label's own
    name += "]" * (name.count("[") > name.count("]"))
    return _Mark(name, _time_in(stamp or ""), text[match.end() :].strip())


def _time_in(stamp: str) -> str:
    return match[0] if (match := _TIME.search(stamp)) else ""


def _marks(lines: Sequence[Line], form: re.Pattern[str]) -> dict[int, _Mark]:
    # The lines with a name and no more are the same few over and over.
    read = {text: _mark(text, form) for text in {line.text for line in lines}}
    found = {n: mark for n, line in enumerate(lines) if (mark := read[line.text])}
    if form is _NAME_ALONE:
        found = _timed_by_neighbours(found, lines)
    labels = [mark.name for mark in found.values()]
    names, counts = speakers_among(labels, are_expected=form is _NAME_AND_TIME), Counter(labels)
    start = _end_of_header(lines, counts) if form is _LABEL else 0
    marks: dict[int, _Mark] = {}
    for number, mark in found.items():
        # A name alone may be all that was said.
        is_answer = form is _NAME_ALONE and number - 1 in marks and not is_role(mark.name)
        is_sure = counts[mark.name] > 1 or is_role(mark.name) or _opens_turn(number, mark, lines)
        if mark.name in names and number >= start and is_sure and not is_answer:
            # "P1 (laughing)" is P1.
            plain = mark.name.partition(" (")[0]
            marks[number] = mark._replace(name=plain) if plain in names else mark
    return marks


def _opens_turn(number: int, mark: _Mark, lines: Sequence[Line]) -> bool:
    """For a name that comes once. Wrapping may put "London:" first, and a heading looks alike."""
    line, above = lines[number], lines[number - 1].text
    if mark.time:
        return is_proper(mark.name) or bool(_SET_OFF.search(line.text))
    return ":" in line.text and (line.opens or is_finished(above) or bool(label_of(above)))


def _timed_by_neighbours(marks: dict[int, _Mark], lines: Sequence[Line]) -> dict[int, _Mark]:
    """The time may be on the line above each name, or on the line below."""
    times = {n: _time_in(at.text) for n, at in enumerate(lines) if _TIME_ALONE.fullmatch(at.text)}
    named = [number for number, mark in marks.items() if is_proper(mark.name)] if times else []
    step = max(-1, 1, key=lambda step: sum(number + step in times for number in named))
    # Otherwise these are only short lines among the words.
    if 2 * sum(number + step in times for number in named) <= len(times):
        return marks
    return {n: m._replace(time=times[n + step]) for n, m in marks.items() if n + step in times}


def _end_of_header(lines: Sequence[Line], counts: Counter[str]) -> int:
    """Beside "Date:" and "Place:", "Interviewer: Ana Silva" is no turn."""
    end, has_fields = 0, False
    for number, line in enumerate(lines[:_LONGEST_HEADER]):
        if not (label := label_of(line.text)):
            continue
        name, words = label
        is_named = is_proper(words) and not (is_finished(words) or words.isalpha())
        if not (is_field(name) or is_named) and (
            counts[name] > 1 or is_finished(words) or is_role(name)
        ):
            break
        end, has_fields = number + 1, has_fields or is_field(name) or (is_named and " " in words)
    return end if has_fields else 0


def _are_turns(marks: dict[int, _Mark], lines: Sequence[Line], form: re.Pattern[str]) -> bool:
    if not are_throughout(list(marks), lines):
        return False
    names, times = [m.name for m in marks.values()], [m.time for m in marks.values() if m.time]
    texts = [
        " ".join([marks[number].words, *(line.text for line in lines[number + 1 : following])])
        for number, following in pairwise([*marks, len(lines)])
    ]
    if 2 * sum(bool(text.strip()) for text in texts) <= len(texts):
        return False
    are_roles = 2 * sum(map(is_role, names)) >= len(names)
    if 2 * len(times) <= len(marks):
        # Without a colon, a few headings or cells may recur as names do.
        changes = sum(a != b for a, b in pairwise(names))
        alternate = changes >= max(_FEWEST_BARE_NAMES, 0.8 * len(names))
        return (form is _LABEL or are_roles or alternate) and is_dialogue(names, texts)
    recur = 3 * len(set(names)) <= 2 * len(names)
    are_set_off = form is _NAME_AND_TIME and all(_SET_OFF.search(lines[n].text) for n in marks)
    if _is_recording(times):
        # Chapters' titles never recur. They follow their times, or start at 0:00.
        is_chapter = form is _NAME_ALONE or not seconds(times[0])
        is_talk = len(marks) > 1 and (form is _LABEL or not is_chapter)
        return recur or are_roles or are_set_off or is_talk
    if not _ascend(times) or (form is _NAME_AND_TIME and any(m.words for m in marks.values())):
        return False
    return (recur and (are_roles or are_set_off)) or is_dialogue(names, texts)


def _is_recording(times: Sequence[str]) -> bool:
    """Times of day and verses have no seconds, and do not start from nought."""
    return bool(_RECORDED.match(times[0])) and _ascend(times)


def _ascend(times: Sequence[str]) -> bool:
    """Nearly all do. Turns overlap, and a recording may be in several parts."""
    return 4 * sum(a > b for a, b in pairwise(map(seconds, times))) <= len(times)


def _attributed(lines: Sequence[Line], marks: dict[int, _Mark]) -> list[Line]:
    found: list[Line] = []
    speaker, is_marked, opens = None, False, False
    for number, line in enumerate(lines):
        words, time = line.text, _TIME_ALONE.match(line.text)
        if mark := marks.get(number):
            speaker, is_marked, words = mark.name, True, mark.words
        # Among turns, a wrapped line may open with a time of day.
        elif time and not (marks and words[time.end() :] and _TIME_OF_DAY.fullmatch(time[1])):
            is_marked, words = True, words[time.end() :]
        elif line.block.level is not None and not is_marked:
            speaker = None
        opens = opens or line.opens
        if words:
            is_apart = not marks and opens and bool(found) and is_finished(found[-1].text)
            found.append(Line(words, line.block, line.opens, speaker, is_marked, is_apart))
            is_marked = opens = False
    return found
