"""A table with a row for each turn."""

import re
from collections.abc import Sequence
from itertools import accumulate
from typing import NamedTuple

from rhetorica.files.extraction.prose.talk.labels import label_of
from rhetorica.files.extraction.prose.talk.lines import STAMP
from rhetorica.files.extraction.prose.talk.names import is_dialogue, is_role, speakers_among
from rhetorica.files.extraction.prose.wording import is_finished

SPEAKER_TITLE = re.compile(
    r"(?:speaker|sprecher(?:in)?|spreker|locuteur|hablante|orador|falante|parlante|говорящий|спикер"
    r"|说话人|話者|گوینده|participant|person|who)(?:[ _]?(?:name|id|label|code))?",
    re.IGNORECASE,
)
WORDS_TITLE = re.compile(
    r"texte?|texto|testo|tekst|текст|transcript(?:ion)?|transkript(?:ion)?|transcripción|content"
    r"|inhalt|utterance|äußerung|speech|talk|dialog(?:ue)?|words|verbatim|内容",
    re.IGNORECASE,
)
PLACE_TITLE = re.compile(
    r"(?:(?:start|end|begin|stop)(?:[ _]?time)?|time(?:[ _]?(?:stamp|code|span))?|duration|zeit"
    r"|temps|tiempo|(?:line|turn)(?:[ _]?(?:no|number|id))?|no|nr|#|)\.?",
    re.IGNORECASE,
)
_STAMP = re.compile(STAMP)
_WITH_SECONDS = re.compile(r"\d:\d\d?:\d|\d:\d\d[.,]\d")
_NO_WORDS = re.compile(r"[\W\d_]*")
_LONGEST_NAME, _MOST_COLUMNS = 100, 20

Column = Sequence[str]


class Layout(NamedTuple):
    """`speakers` has a name or None for each row, and `headers` the rows that title the columns.

    The `kept` columns are the words and, if no column has names, the times. With `is_plain`, the
    others have only names, numbers and times.
    """

    headers: set[int]
    speakers: list[str | None]
    kept: set[int]
    is_plain: bool


def layout_of(rows: Sequence[Sequence[str]]) -> Layout | None:
    """None if it is no transcript."""
    width = max(map(len, rows), default=0)
    # A shorter row has merged cells.
    full = [[cell.strip() for cell in row] if len(row) == width else [] for row in rows]
    top = next((row for row in full if sum(map(bool, row)) > 1), None)
    if not top or width > _MOST_COLUMNS:
        return None
    titled, worded = (_titled(top, title) for title in (SPEAKER_TITLE, WORDS_TITLE))
    has_header = worded is not None or (titled is not None and not is_finished(top[-1]))
    headers = {number for number, row in enumerate(full) if has_header and row == top}
    body = [row if row and n not in headers else [""] * width for n, row in enumerate(full)]
    columns: list[Column] = list(zip(*body, strict=True))
    words = max(range(width), key=lambda n: (n == worded, n != titled, sum(map(len, columns[n]))))
    texts, others = columns[words], [n for n in range(width) if n != words]
    wordy = {n for n in others if not all(map(_NO_WORDS.fullmatch, columns[n]))}
    times = {n for n in others if _most([bool(_WITH_SECONDS.search(c)) for c in columns[n] if c])}
    if not _most([len(text.split()) > 2 or is_finished(text) for text in texts if text]):
        return None
    place = min(wordy, default=None) if titled is None else titled
    if place is None:
        # The lines are then read as those of any other transcript.
        is_talk = times or _are_labelled(texts)
        return Layout(headers, [None] * len(rows), {words, *times}, True) if is_talk else None
    names, is_plain = list(map(_name_in, columns[place])), wordy <= {place}
    is_declared = titled is not None and worded is not None and (is_plain or bool(times))
    if not _are_speakers(names, texts, is_declared, is_plain or titled is not None):
        return None
    said = zip(accumulate(names, _carried_down), texts, strict=True)
    return Layout(
        headers, [name if name and text else None for name, text in said], {words}, is_plain
    )


def _carried_down(above: str, name: str) -> str:
    return name or above


def _titled(header: Sequence[str], title: re.Pattern[str]) -> int | None:
    return next((n for n, cell in enumerate(header) if title.fullmatch(cell.rstrip(":"))), None)


def _most(cases: Sequence[bool]) -> bool:
    return 2 * sum(cases) > len(cases)


def _are_labelled(texts: Column) -> bool:
    labels = [label for text in texts if (label := label_of(text))]
    names, words = [name for name, _ in labels], [words for _, words in labels]
    return 3 * len(labels) >= sum(map(bool, texts)) and _are_speakers(names, words, False, True)


def _are_speakers(labels: Column, texts: Column, is_declared: bool, may_be_any: bool) -> bool:
    """Unless they `may_be_any` names, they must be roles. A questionnaire has categories there."""
    spoken = [(name, text) for name, text in zip(labels, texts, strict=True) if name and text]
    names, said = [name for name, _ in spoken], [text for _, text in spoken]
    if is_declared:
        return bool(names)
    known = speakers_among(names, are_expected=True)
    are_names = 10 * sum(name in known for name in names) >= 9 * len(names)
    return are_names and (may_be_any or any(map(is_role, known))) and is_dialogue(names, said)


def _name_in(cell: str) -> str:
    return " ".join(_STAMP.sub("", cell[:_LONGEST_NAME]).split()).strip(" :：-–")
