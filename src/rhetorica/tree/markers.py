"""The bullets and numbers that open a list's items, and the labels that open speakers' turns."""

import re
from collections import Counter
from collections.abc import Sequence

BULLETS = "•◦▪▫■□●○‣⁃∙·◆◇❖➢➤►▶✓✔☐☑☒❑\uf0b7\uf0a7\uf0d8"
"""The last are those of Word's symbol fonts, which stay when a list is pasted."""

_ROMAN = ("i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix", "x", "xi", "xii")
_BULLET = re.compile(rf"([{BULLETS}])|([-–—*+])(?=\s)")
_NUMBER = re.compile(r"\(?(?:\d{1,3}\.)*(\d{1,3}|[a-zA-Z]|[ivx]{2,4}|[IVX]{2,4})[.)](?=\s|$)")
# These open items and headings too, but also sentences, so they never show that a list starts.
_BARE_NUMBER = re.compile(r"(?:\d{1,3}(?:\.\d{1,3})*|\[\d{1,3}\])(?=\s)")
_TIME = r"[\[(]?\d{1,2}(?::\d\d){1,2}(?:[.,]\d+)?[\])]?"
_NAME = r"[^\W\d_][\w.'’-]{0,24}(?: [\w#][\w.'’-]{0,24}){0,2}"
_LABEL = re.compile(
    rf"(?:{_TIME}\s+)?[*\[]?({_NAME})\]?(?: ?\([^()\n]{{1,30}}\))?(?: {_TIME})? ?(?::(?=\s|$)|：)"
)
LONGEST_MARKER = 160
_LINES_APART = 15


def item_lines(lines: Sequence[str], after_a_stop: Sequence[bool]) -> set[int]:
    """Which of the lines open an item. Wrapping may put a dash or a number first by chance.

    So a list needs more to show for it: a first item `after_a_stop`, two items on neighbouring
    lines, or three near each other. Its numbers must count up.
    """
    items: set[int] = set()
    runs_by_next_mark: dict[str, list[int]] = {}
    for index, mark in enumerate(map(_mark, lines)):
        if not mark:
            continue
        run = runs_by_next_mark.pop(mark, [])
        run = [*run[-2:], index] if run and index - run[-1] <= _LINES_APART else [index]
        if len(run) == 1:
            is_list = mark in BULLETS or (after_a_stop[index] and not mark.isalnum())
        else:
            is_list = len(run) > 2 or run[0] == index - 1 or mark in BULLETS + "*"
            # Initials are common enough to follow each other by chance.
            is_list = (is_list and not mark.isupper()) or any(after_a_stop[line] for line in run)
        items.update(run if is_list else ())
        runs_by_next_mark |= dict.fromkeys(_next_marks(mark), run)
    return items


def turn_lines(lines: Sequence[str], after_a_stop: Sequence[bool]) -> set[int]:
    """Which of the lines open a turn. A label is in capitals, recurs, or adjoins another."""
    names = [match[1] if (match := _LABEL.match(line)) else "" for line in lines]
    counts = Counter(names)
    names = [name if _is_name(name, counts[name]) else "" for name in names]
    padded = ["", *names, ""]
    placed = {
        index
        for index, name in enumerate(names)
        if name and (after_a_stop[index] or padded[index] or padded[index + 2])
    }
    speakers = {names[index] for index in placed}
    return {
        index
        for index, name in enumerate(names)
        if name in speakers
        and (counts[name] > 1 or name.isupper() or padded[index] or padded[index + 2])
    }


def marker_lengths(paragraphs: Sequence[str]) -> list[int]:
    """How many of each one's first characters are a marker. Their starts are enough to tell."""
    turns = turn_lines(paragraphs, [True] * len(paragraphs))
    kinds = _BULLET, _NUMBER, _BARE_NUMBER
    matches = (
        filter(None, (kind.match(text) for kind in ((_LABEL,) if index in turns else kinds)))
        for index, text in enumerate(paragraphs)
    )
    return [next((match.end() for match in found), 0) for found in matches]


def _mark(line: str) -> str | None:
    match = _BULLET.match(line) or _NUMBER.match(line)
    return match[match.lastindex or 0] if match else None


def _next_marks(mark: str) -> list[str]:
    if mark.isdecimal():
        # Markdown's authors number every item 1.
        return [str(int(mark) + 1), *(["1"] if mark == "1" else [])]
    if not mark.isalpha():
        return [mark]
    following = [chr(ord(mark) + 1)] if len(mark) == 1 else []
    if mark.lower() in _ROMAN[:-1]:
        numeral = _ROMAN[_ROMAN.index(mark.lower()) + 1]
        following.append(numeral.upper() if mark.isupper() else numeral)
    return following


def _is_name(label: str, count: int) -> bool:
    """Unlike "He said", it ends in a capitalised word or a number, or is one word that recurs."""
    words = label.split()
    if len(words) == 1 and count > 1:
        return True
    return bool(words) and not (words[0][0].islower() or words[-1][0].islower())
