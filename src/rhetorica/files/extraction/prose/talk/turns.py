"""A transcript's paragraphs, each of which is a turn."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

from rhetorica.errors import FormatError, Remedy
from rhetorica.files.extraction.prose.extracted import Matter, Paragraph, Prose
from rhetorica.files.extraction.prose.talk.chat import is_chat, with_tiers_read
from rhetorica.files.extraction.prose.talk.cues import with_cues_read
from rhetorica.files.extraction.prose.talk.labels import label_of, with_labels_read
from rhetorica.files.extraction.prose.talk.lines import TIME, Line, lines_of
from rhetorica.files.extraction.prose.talk.names import is_field, is_proper
from rhetorica.files.extraction.prose.talk.sounds import without_sounds
from rhetorica.files.extraction.prose.wording import has_sentence, is_finished, run_on
from rhetorica.files.source import Source

# What Teams, Google Meet, Otter and typists put among and below the turns.
_NOTICE = re.compile(
    r".{0,70} (?:(?:joined|left) the meeting|(?:started|stopped) transcription)"
    r"|.{0,70} (?:hat die transkription \w+|a \w+ la transcription|(?:ha )?\w+ la transcripción)"
    rf"|(?:meeting|transcription|session) ended after {TIME}.{{0,4}}|transcribed by .{{1,60}}"
    r"|this editable transcript was .{1,150}"
    r"|[\[(]?end of (?:the )?(?:interview|transcript|recording|audio|file|tape)[.\])]*",
    re.IGNORECASE,
)
_PROGRAMS_HEADER = re.compile(
    rf"transcript|transkript|audio ?file|audiodatei|attendees|summary keywords|.*{TIME}.*",
    re.IGNORECASE,
)
_HEADER_LINES = 30


def with_turns(prose: Prose, source: Source) -> Prose:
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
    if any(line.speaker for line in lines):
        spoken = [replace(line, is_marked=bool(line.speaker)) for line in lines]
    elif (found := with_cues_read(lines)) is not None or (found := with_labels_read(lines)):
        spoken = found
    else:
        return None
    if whole:
        return spoken
    _mark_what_nobody_said(spoken)
    return list(_without_sounds(spoken))


def _mark_what_nobody_said(lines: Sequence[Line]) -> None:
    header = lines[: next((n for n, line in enumerate(lines) if line.is_marked), 0)]
    # A program's header has only such things as the recording's name, and a typed one has a title.
    is_programs = any(
        _PROGRAMS_HEADER.fullmatch(line.text[:200]) for line in header[:_HEADER_LINES]
    )
    for line in header[:_HEADER_LINES]:
        name, _ = label_of(line.text) or ("", "")
        is_entry = (is_field(name) or is_proper(name)) and not has_sentence(line.text)
        if is_entry or (is_programs and not has_sentence(line.block.text[:2000])):
            line.matter = Matter.FRONT_MATTER
    for line in lines:
        if not line.is_marked and _NOTICE.fullmatch(line.text):
            line.matter = Matter.NOTICES


def _without_sounds(lines: Sequence[Line]) -> Iterator[Line]:
    above, is_apart, is_marked = "", False, False
    for number, line in enumerate(lines):
        if line.matter or not (line.speaker or line.is_marked or above):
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
    for group in groups:
        first, texts = group[0], [line.text for line in group]
        if first.is_marked or first.speaker:
            text = first.text + "".join(run_on(a, b) + b for a, b in pairwise(texts))
        else:
            text = "\n".join(texts)
        level = None if first.is_marked else first.block.level
        yield Paragraph(text, level, speaker=first.speaker, page=first.block.page)
    yield from (Paragraph(line.text, matter=line.matter) for line in lines if line.matter)


def _starts_paragraph(above: Line, line: Line) -> bool:
    """Within a turn, only a break that a person typed does."""
    if line.is_apart or line.speaker != above.speaker:
        return True
    if line.is_marked:
        return not (above.speaker or above.is_marked or is_finished(above.text) or not line.opens)
    return line.opens and (not line.speaker or is_finished(above.text))
