"""A table with a row for each turn."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from rhetorica.files.extraction.prose.talk.lines import STAMP
from rhetorica.files.extraction.prose.talk.names import is_dialogue, is_role, speakers_among
from rhetorica.files.extraction.prose.wording import is_finished

_SPEAKERS = re.compile(
    r"(?:speaker|sprecher(?:in)?|spreker|locuteur|hablante|orador|falante|parlante|говорящий|спикер"
    r"|说话人|話者|گوینده|participant|person|who)(?:[ _]?(?:name|id|label|code))?",
    re.IGNORECASE,
)
_WORDS = re.compile(
    r"texte?|texto|testo|tekst|текст|transcript(?:ion)?|transkript(?:ion)?|transcripción|content"
    r"|inhalt|utterance|äußerung|speech|talk|dialog(?:ue)?|words|verbatim|内容",
    re.IGNORECASE,
)
_STAMP = re.compile(STAMP)
_NO_WORDS = re.compile(r"[\W\d_]*")
_LONGEST_NAME = 100


class Layout(NamedTuple):
    """`speakers` has one for each row from `first` on, and `words` is a column's index.

    With `is_plain`, the other columns have only numbers and times.
    """

    first: int
    speakers: list[str | None]
    words: int
    is_plain: bool
    is_timed: bool


def layout_of(rows: Sequence[Sequence[str]]) -> Layout | None:
    """None if it is no transcript. Without a speaker, the words' column is not to be read alone."""
    width = max(map(len, rows), default=0)
    if not 1 < width <= 20 or len(rows) < 2:
        return None
    header = [cell.strip(" :") for cell in rows[0]]
    titled = next((n for n, title in enumerate(header) if _SPEAKERS.fullmatch(title)), None)
    worded = next((n for n, title in enumerate(header) if _WORDS.fullmatch(title)), None)
    first = int(worded is not None or (titled is not None and not is_finished(header[-1])))
    # A shorter row has merged cells.
    body = [row if len(row) == width else [""] * width for row in rows[first:]]
    columns = [[row[n].strip() for row in body] for n in range(width)]
    words = max(range(width), key=lambda n: (n == worded, n != titled, sum(map(len, columns[n]))))
    others = [
        n for n in range(width) if n != words and not all(map(_NO_WORDS.fullmatch, columns[n]))
    ]
    is_timed = any(_are_times(columns[n]) for n in range(width) if n != words)
    place = titled if titled is not None else min(others, default=None)
    if place is None:
        return None
    labels = [_name_in(cell) for cell in columns[place]]
    spoken = [
        (name, text) for name, text in zip(labels, columns[words], strict=True) if name and text
    ]
    names, texts = [name for name, _ in spoken], [text for _, text in spoken]
    is_plain, is_declared = not set(others) - {place}, titled is not None and worded is not None
    known = speakers_among(names, are_expected=True)
    are_names = 10 * sum(
        name in known or (is_declared and name.isdecimal()) for name in names
    ) >= 9 * len(names)
    is_said = 2 * sum(len(text.split()) > 2 or is_finished(text) for text in texts) >= len(texts)
    if not (names and are_names and is_said):
        return None
    is_talk = is_dialogue(names, texts) and (
        is_plain or any(map(is_role, names)) or titled is not None
    )
    if not (is_talk or (is_declared and (is_timed or is_plain))):
        return None
    speakers: list[str | None] = []
    speaker = None
    for name, text in zip(labels, columns[words], strict=True):
        speaker = name or speaker
        speakers.append(speaker if text else None)
    return Layout(first, speakers, words, is_plain, is_timed)


def _are_times(cells: Sequence[str]) -> bool:
    return 2 * sum(bool(_STAMP.search(cell[:_LONGEST_NAME])) for cell in cells) > len(cells)


def _name_in(cell: str) -> str:
    return " ".join(_STAMP.sub("", cell[:_LONGEST_NAME]).split()).strip(" :：-–")
