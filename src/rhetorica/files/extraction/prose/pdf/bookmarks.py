"""A PDF's bookmarks, which name its headings and give their levels."""

import re
from collections import defaultdict
from contextlib import suppress
from itertools import islice
from typing import Any

import pypdfium2

from rhetorica.files.extraction.prose.pdf.lines import Bookmark, Line, Page
from rhetorica.tree.text import letters_of

# A file with more has one for each paragraph or entry.
_MOST_BOOKMARKS = 20_000
_MOST_LINES = 5
_LONGEST_TITLE = 250
# Either the bookmark or the heading may lack the number.
_NUMBER = re.compile(
    r"(?:(?:[A-ZÀ-Þ][^\W\d_]{2,11} )?(?:\d{1,3}|[IVX]{1,5})|[A-Z](?=\.)|Appendix [A-Z])"
    r"(?:\.\d{1,3}){0,5}[.:)]? "
)


def bookmarks_of(file: Any) -> list[Bookmark]:
    found = []
    with suppress(UnicodeError, pypdfium2.PdfiumError):
        for entry in islice(file.get_toc(), _MOST_BOOKMARKS):
            target = entry.get_dest()
            if target and (index := target.get_index()) is not None:
                found.append(Bookmark(" ".join(entry.get_title().split()), entry.level, index + 1))
    return found


def mark_headings(pages: list[Page], bookmarks: list[Bookmark]) -> None:
    """Give each bookmark to the lines that have just its words."""
    by_page = defaultdict(list)
    for bookmark in bookmarks:
        if len(bookmark.title) <= _LONGEST_TITLE:
            by_page[bookmark.page].append(bookmark)
    unfound: list[Bookmark] = []
    for page in pages:
        # One may point to the foot of the page before its heading.
        wanted, unfound = unfound + by_page[page.number], []
        initials = {_key(bookmark.title)[:1] for bookmark in wanted}
        stretches = _stretches(page.lines, initials) if wanted else {}
        for bookmark in wanted:
            alike = stretches.get(_key(bookmark.title), [])
            while alike and any(line.bookmark for line in alike[-1]):
                alike.pop()
            if not alike and bookmark.page == page.number:
                unfound.append(bookmark)
            for line in alike.pop() if alike else ():
                line.bookmark = bookmark


def _stretches(lines: list[Line], initials: set[str]) -> dict[str, list[list[Line]]]:
    """By their words, with the likeliest heading last. The end of a sentence is none."""
    found = defaultdict(list)
    for start in reversed(range(len(lines))):
        first = lines[start].text
        if _key(first[:40])[:1] not in initials and not _NUMBER.fullmatch(f"{first} "):
            continue
        for end in range(start + 1, min(start + _MOST_LINES, len(lines)) + 1):
            text = " ".join(line.text for line in lines[start:end])
            if len(text) > _LONGEST_TITLE or (text[0].islower() and text[-1] == "."):
                break
            if any(map(str.isalpha, lines[end - 1].text)):
                found[_key(*(line.text for line in lines[start:end]))].append(lines[start:end])
    for alike in found.values():
        alike.sort(key=lambda own: (own[-1].size, own[-1].face.is_bold, len(own)))
    return found


def _key(first: str, *others: str) -> str:
    number = _NUMBER.match(f"{first} ")
    return letters_of("".join([first[number.end() if number else 0 :], *others]) or first)
