"""Notes and comments that are known by their links: a mark leads to one, and it leads back."""

import posixpath
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from urllib.parse import unquote

from selectolax.lexbor import LexborHTMLParser, LexborNode

from rhetorica.files.extraction.prose.extracted import Matter
from rhetorica.files.extraction.prose.html.amounts import Amounts
from rhetorica.files.extraction.prose.html.elements import BLOCKS, NOTE_MARK, attribute

_LONGEST_MARK = 16
_LONGEST_NOTE = 10_000
_MOST_LINKS = 100
# Elements between a mark and its paragraph, or between a note and its box.
_MOST_STEPS = 8
_BOXES = ("div", "aside", "li", "dd")


@dataclass
class Part:
    """A page, or one file of a book. Links to it use its `name`."""

    name: str
    page: LexborHTMLParser
    amounts: Amounts


def target_of(name: str, href: str) -> tuple[str, str]:
    """The file and the id to which a link in the file `name` leads."""
    path, _, id = (unquote(piece) for piece in href.strip().partition("#"))
    return posixpath.normpath(posixpath.join(posixpath.dirname(name), path)) if path else name, id


def linked_notes(parts: Sequence[Part]) -> dict[int, Matter]:
    """The marks and the notes, by `mem_id`."""
    found: dict[int, Matter] = {}
    anchors = {
        (part.name, id): (index, node)
        for index, part in enumerate(parts)
        for node in part.page.css("[id], a[name]")
        for id in (node.id, attribute(node, "name"))
    }
    ways_back: dict[int, set[int]] = {}
    for index, part in enumerate(parts):
        for mark in part.page.css("a[href*='#']"):
            amount, target = part.amounts[mark], target_of(part.name, attribute(mark, "href"))
            if not (0 < amount.text <= _LONGEST_MARK and target in anchors):
                continue
            place, anchor = anchors[target]
            amounts, label = parts[place].amounts, mark.text().strip()
            is_later = (place, amounts[anchor].start) > (index, amount.start)
            note = is_later and NOTE_MARK.fullmatch(label) and _opened_by(anchor, amounts)
            if not note or amounts[note].text <= amount.text:
                continue
            if note.mem_id not in ways_back:
                links = (attribute(link, "href") for link in note.css("a[href*='#']"))
                back = (anchors.get(target_of(parts[place].name, link)) for link in links)
                ways_back[note.mem_id] = {_block_of(each[1]).mem_id for each in back if each}
            if _block_of(mark).mem_id in ways_back[note.mem_id] or (
                _is_raised(mark) and re.match(rf"\W*{re.escape(label)}(?!\w)", note.text()[:40])
            ):
                # As Google Docs names them.
                found[note.mem_id] = Matter.COMMENTS if "cmnt" in target[1] else Matter.NOTES
                if _is_raised(mark) or not _is_in_brackets(mark):
                    found[mark.mem_id] = Matter.NOTE_MARKS
    return found


def _opened_by(anchor: LexborNode, amounts: Amounts) -> LexborNode | None:
    """The paragraph that starts at an anchor, with the box that it starts in turn."""
    start, block = amounts[anchor].start, _block_of(anchor)
    found = None
    for node in _outwards(block):
        amount = amounts[node]
        is_small = amount.text <= _LONGEST_NOTE and amount.links <= _MOST_LINKS
        if amount.start != start or amount.headings or not is_small or node.tag == "body":
            break
        if found and node.tag not in _BOXES:
            break
        found = node
    return found


def _outwards(node: LexborNode | None) -> Iterator[LexborNode]:
    for _ in range(_MOST_STEPS):
        if node is not None:
            yield node
            node = node.parent


def _block_of(node: LexborNode) -> LexborNode:
    return next((outer for outer in _outwards(node) if outer.tag in BLOCKS), node)


def _is_raised(mark: LexborNode) -> bool:
    return any(node is not None and node.tag == "sup" for node in (mark.parent, mark.child))


def _is_in_brackets(mark: LexborNode) -> bool:
    """As the citation "[1]" is, which may be a part of its sentence."""
    before = (mark.prev.text_content or "") if mark.prev and mark.prev.is_text_node else ""
    return before.endswith(("[", "(", ", ")) or before == ","
