"""A transcript's paragraphs, each of which is a turn."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import accumulate, pairwise, takewhile

from rhetorica.errors import FormatError, Remedy
from rhetorica.files.extraction.prose.extracted import Matter, Paragraph, Prose
from rhetorica.files.extraction.prose.talk.chat import is_chat, with_tiers_read
from rhetorica.files.extraction.prose.talk.cues import with_cues_read
from rhetorica.files.extraction.prose.talk.labels import label_of, with_labels_read
from rhetorica.files.extraction.prose.talk.lines import TIME, Line, are_throughout, lines_of
from rhetorica.files.extraction.prose.talk.names import is_field, is_proper
from rhetorica.files.extraction.prose.talk.sounds import without_sounds
from rhetorica.files.extraction.prose.talk.tables import PLACE_TITLE, SPEAKER_TITLE, WORDS_TITLE
from rhetorica.files.extraction.prose.wording import has_sentence, is_finished, run_on
from rhetorica.files.source import Input

# What Teams, Google Meet, Otter and typists put among and below the turns.
_NOTICE = re.compile(
    rf"(?:meeting|transcription|session) ended after {TIME}.{{0,4}}|(?-i:Transcribed by) .{{1,60}}"
    r"|this editable transcript was .{1,150}"
    r"|[\[(]?(?-i:E)nd of (?:the )?(?:interview|transcript|recording|audio|file|tape)[.\])]*",
    re.IGNORECASE,
)
_DEED = re.compile(
    r"(.{1,70}?)\s(?:(?:joined|left) the meeting|(?:started|stopped) transcription"
    r"|hat die Transkription \w+|a \w+ la transcription|(?:ha )?\w+ la transcripción)"
)
_PROGRAMS_HEADER = re.compile(
    rf"(?:.* [-–] )?trans[ck]ript|audio ?file|audiodatei|attendees|summary keywords|.*{TIME}.*",
    re.IGNORECASE,
)
_HEADER_LINES, _LONGEST_ENTRY = 30, 50


def with_turns(prose: Prose, source: Input) -> Prose:
    """A text that is no transcript stays as it is. So does one that is to be kept whole, unless
    names and times are only its format's markup, or a speaker must be found."""
    if source.whole and not (prose.is_transcript or source.speaker):
        return prose
    lines = list(lines_of(block for block in prose.paragraphs if not block.matter))
    if (spoken := _spoken(lines, source.whole)) is None:
        if prose.is_transcript and lines:
            raise source.error(
                "it has neither the times of captions nor the headers of CHAT.",
                remedy=Remedy("If it is plain text, use {format}.", format="txt"),
                kind=FormatError,
            )
        return prose
    others = (block for block in prose.paragraphs if block.matter)
    # Where only the wording told, the user should know that it was taken for a transcript.
    told = prose.left_out if prose.is_transcript else {*prose.left_out, Matter.SPEAKERS}
    return replace(prose, paragraphs=[*_joined(spoken), *others], left_out=told, verbatim=None)


def _spoken(lines: list[Line], whole: bool) -> list[Line] | None:
    if is_chat(lines):
        return list(with_tiers_read(lines, whole))
    is_throughout = True
    if declared := [number for number, line in enumerate(lines) if line.speaker]:
        spoken = [replace(line, is_marked=bool(line.speaker)) for line in lines]
        is_throughout = are_throughout(declared, lines)
    elif (found := with_cues_read(lines)) is not None or (found := with_labels_read(lines)):
        spoken = found
    else:
        return None
    if whole:
        return spoken
    if is_throughout:
        _mark_notices(spoken)
        header = takewhile(lambda line: not line.is_marked, spoken[:_HEADER_LINES])
        _mark_header([line for line in header if not line.matter])
    return list(_without_sounds(spoken, is_throughout))


def _mark_header(lines: Sequence[Line]) -> None:
    """A program's has only such things as the recording's name, and a typed one has a title."""
    is_programs = any(_PROGRAMS_HEADER.fullmatch(line.text[:200]) for line in lines)
    paragraphs = list(accumulate(line.opens for line in lines))
    for paragraph, line in zip(paragraphs, lines, strict=True):
        around = (other.text for n, other in zip(paragraphs, lines, strict=True) if n == paragraph)
        is_prose = has_sentence(" ".join(around))
        name, _ = label_of(line.text) or ("", "")
        # A wrapped sentence may have a colon too.
        is_field_name = (is_field(name) or is_proper(name)) and not name[:1].islower()
        is_entry = (
            is_field_name and not has_sentence(line.text) and not (is_prose and _is_wrapped(line))
        )
        if is_entry or _are_titles(line.text) or (is_programs and not is_prose):
            line.matter = Matter.FRONT_MATTER


def _is_wrapped(line: Line) -> bool:
    return len(line.text) > _LONGEST_ENTRY or line.text.endswith(":")


def _are_titles(text: str) -> bool:
    """Those of a table's columns, where the file has only its lines."""
    titles = SPEAKER_TITLE, WORDS_TITLE, PLACE_TITLE
    return all(any(title.fullmatch(word) for title in titles) for word in text[:200].split())


def _mark_notices(lines: Sequence[Line]) -> None:
    speakers = {line.speaker for line in lines}
    for number, line in enumerate(lines):
        if line.is_marked or any(map(_goes_on, lines[number + 1 : number + 2])):
            continue
        deed = _DEED.fullmatch(line.text)
        is_deed = deed and (deed[1] in speakers or (line.opens and is_proper(deed[1])))
        if is_deed or _NOTICE.fullmatch(line.text):
            line.matter = Matter.NOTICES


def _goes_on(line: Line) -> bool:
    return not (line.opens or line.is_marked) and line.text[0].islower()


def _without_sounds(lines: Sequence[Line], is_throughout: bool) -> Iterator[Line]:
    above, is_apart, is_marked = "", False, False
    for number, line in enumerate(lines):
        if line.matter or not (line.speaker or line.is_marked or (above and is_throughout)):
            yield line
            continue
        following = lines[number + 1 : number + 2]
        is_new = line.is_apart or line.speaker != lines[number - 1].speaker
        goes_on = following and following[0].speaker == line.speaker and not following[0].is_apart
        text, sounds = without_sounds(
            line.text, "" if is_new else above, following[0].text if goes_on else ""
        )
        yield from (replace(line, text=sound, matter=Matter.SOUNDS) for sound in sounds)
        is_apart, is_marked = is_apart or line.is_apart, is_marked or line.is_marked
        if any(map(str.isalnum, text)):
            yield replace(line, text=text, is_apart=is_apart, is_marked=is_marked)
            above, is_apart, is_marked = text, False, False


def _joined(lines: Sequence[Line]) -> Iterator[Paragraph]:
    groups: list[list[Line]] = []
    for line in lines:
        if line.matter:
            continue
        if not groups or _starts_paragraph(groups[-1][-1], line):
            groups.append([])
        groups[-1].append(line)
    yield from map(_paragraph_of, groups)
    yield from (Paragraph(line.text, matter=line.matter) for line in lines if line.matter)


def _paragraph_of(lines: Sequence[Line]) -> Paragraph:
    first, texts = lines[0], [line.text for line in lines]
    is_said = first.is_marked or first.speaker
    parts = [first.text, *((run_on(a, b) if is_said else "\n") + b for a, b in pairwise(texts))]
    later: list[tuple[int, str]] = []
    rest = sum(map(len, parts))
    for line, part in zip(lines, parts, strict=True):
        rest -= len(part)
        if line.block.page and line is not first:
            later.append((rest + len(line.text), line.block.page))
        later += [(rest + min(at, len(line.text) - 1), page) for at, page in line.block.later_pages]
    return Paragraph(
        "".join(parts),
        None if first.is_marked else first.block.level,
        speaker=first.speaker,
        page=first.block.page,
        later_pages=tuple(dict(later).items()),
    )


def _starts_paragraph(above: Line, line: Line) -> bool:
    """Within a turn, only a break that a person typed does."""
    if line.is_apart or line.speaker != above.speaker:
        return True
    if line.is_marked:
        return not (above.speaker or above.is_marked or is_finished(above.text) or not line.opens)
    return line.opens and (not line.speaker or is_finished(above.text))
