"""A table of contents or an index that is typed out under its heading."""

import re
from collections.abc import Sequence

from rhetorica.files.extraction.prose.apparatus.lines import Line, as_key, keys_of, mark
from rhetorica.files.extraction.prose.extracted import Matter
from rhetorica.files.extraction.prose.wording import has_sentence

_HEADINGS = keys_of(
    """contents, table of contents, inhalt, inhaltsverzeichnis, table des matières, sommaire,
    índice, indice, contenido, sumário, sommario, inhoud, inhoudsopgave, innehåll, spis treści,
    obsah, содержание, оглавление, 目录, 目錄, 目次, فهرست, فهرست مطالب, الفهرس, المحتويات"""
)
_INDEXES = keys_of(
    """index, general index, subject index, index of names, register, sachregister, namenregister,
    personenregister, stichwortverzeichnis, índice, índice alfabético, indice analitico,
    указатель"""
)
_INDEX_ENTRY = re.compile(r", \d{1,4}(?:[-–]\d{1,4})?(?: ?(?:ff?|n)\b)?[.,;]?$")
# An index has lines with no page too: its letters, its cross-references, and halves of entries.
_FEWEST_INDEX_ENTRIES, _MOST_OTHERS_IN_AN_INDEX = 5, 8
_NUMBER = re.compile(r"(?i:chapter |kapitel |chapitre )?(?:[\d.]{1,8}|[IVXLC]{1,7}\b\.?)[ :—–-]*")
_PAGE = re.compile(r"[ .…]\d{1,4}$")
_LONGEST_ENTRY = 150
_MOST_OTHERS_IN_A_ROW = 3


def heads_contents(text: str) -> bool:
    return len(text) < 25 and as_key(text) in _HEADINGS


def mark_contents(lines: Sequence[Line], has_lost_entries: bool) -> None:
    """A reader that knows entries by their style or links leaves their heading behind."""
    headings = [index for index, line in enumerate(lines) if heads_contents(line.text)]
    if has_lost_entries:
        mark((lines[index] for index in headings), Matter.CONTENTS)
    if not headings or has_lost_entries:
        return
    last_places = {key: index for index, line in enumerate(lines) for key in _keys(line.text)}
    start = end = headings[0] + 1
    seen: set[str] = set()
    for index in range(start, len(lines)):
        text = lines[index].text
        keys = _keys(text)
        if (
            not keys
            or (keys[0] in seen and not _PAGE.search(text))
            or index - end > _MOST_OTHERS_IN_A_ROW
        ):
            break
        if any(last_places[key] > index for key in keys) or (text[-1].isdigit() and ".." in text):
            end = index + 1
            seen = seen or set(keys)
        elif has_sentence(text):
            break
    if end - start > 1:
        mark(lines[start - 1 : end], Matter.CONTENTS)


def mark_indexes(lines: Sequence[Line]) -> None:
    start, entries, last = None, 0, 0
    for number, line in enumerate(lines):
        if len(line.text) < 25 and as_key(line.text) in _INDEXES:
            start, entries, last = number, 0, number
        elif start is None:
            continue
        elif _INDEX_ENTRY.search(line.text[-20:]):
            entries, last = entries + 1, number
            if entries >= _FEWEST_INDEX_ENTRIES:
                mark(lines[start : number + 1], Matter.CONTENTS)
                start = number
        elif number - last > _MOST_OTHERS_IN_AN_INDEX or (
            len(line.text) > _LONGEST_ENTRY and has_sentence(line.text)
        ):
            start = None


def _keys(text: str) -> list[str]:
    """What the heading that it stands for may say, on one line or with its number on another."""
    if len(text) > _LONGEST_ENTRY:
        return []
    number = _NUMBER.match(text)
    title = text[number.end() :] if number else text
    forms = text, title, _PAGE.sub("", text), _PAGE.sub("", title)
    return [key for key in map(as_key, forms) if key] or [text]
