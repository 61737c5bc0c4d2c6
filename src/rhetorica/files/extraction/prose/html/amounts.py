"""How much text, prose and links each element of a page holds."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from selectolax.lexbor import LexborNode

from rhetorica.files.extraction.prose.html.conventions import is_discussion
from rhetorica.files.extraction.prose.html.elements import (
    BLOCKS,
    HEADINGS,
    attribute,
    children,
    is_link,
    is_unshown,
)
from rhetorica.files.extraction.prose.limits import Tally
from rhetorica.files.extraction.prose.markup.flow import walk
from rhetorica.files.extraction.prose.wording import has_sentence, has_words

# So long a line is prose without a full stop, as in Thai or in verse.
_UNPUNCTUATED_WORDS = 25
_LONGEST_TEASER = 600
_PASSAGE = 300
_IN_NO_SENTENCE = ("noscript", "select", "textarea", "button", "svg")
_TO_ANOTHER_PAGE = re.compile(r"[^#]+(?:#|#!.*)?")


@dataclass(slots=True)
class Line:
    """The text of a block that is in no block further in."""

    text: int = 0
    prose: int = 0
    is_loose_links: bool = False


@dataclass(slots=True)
class Amount:
    """Counts of characters, without spaces. `start` is the count before the element."""

    line: Line
    start: int = 0
    text: int = 0
    linked: int = 0
    prose: int = 0
    # The most prose that any one box has in paragraphs side by side.
    densest: int = 0
    links: int = 0
    has_blocks: bool = False
    # An <h1> that is a link is the site's name.
    has_title: bool = False
    headings: int = 0
    linked_headings: int = 0
    is_teaser: bool = False
    is_discussion: bool = False

    def add(self, inner: "Amount") -> None:
        self.text += inner.text
        self.linked += inner.linked
        self.prose += inner.prose
        self.links += inner.links
        self.has_blocks |= inner.has_blocks
        self.has_title |= inner.has_title
        self.headings += inner.headings
        self.linked_headings += inner.linked_headings


class Amounts:
    """Readers' comments and teasers do not count as prose, since they may outweigh the text."""

    def __init__(self, body: LexborNode, is_web_page: bool, characters: Tally) -> None:
        self._is_web_page, self._characters = is_web_page, characters
        self._amounts: dict[int, Amount] = {}
        self._open = [Amount(Line())]
        self._unlinked: list[list[str]] = [[]]
        self._links: list[bool] = []
        self._position = self._leading_away = self._teased = 0
        self._has_seen_text = False
        walk(body, self._measure)
        self.whole = self[body]
        self.is_list_of_teasers = self._teased > self.whole.prose and self.whole.densest < _PASSAGE

    def __getitem__(self, node: LexborNode) -> Amount:
        return self._amounts.get(node.mem_id) or Amount(Line())

    def share_of_prose(self, node: LexborNode) -> float:
        return self[node].prose / (self.whole.prose or 1)

    def _measure(self, node: LexborNode) -> Iterator[LexborNode]:
        outer = self._open[-1]
        if node.is_text_node:
            self._count(node.text_content or "", outer)
            return
        if is_unshown(node):
            return
        is_block, link = node.tag in BLOCKS or node.tag in _IN_NO_SENTENCE, is_link(node)
        line = Line() if is_block else outer.line
        amount = self._amounts[node.mem_id] = Amount(line, self._position, links=link)
        follows_text, leading_away = self._has_seen_text, self._leading_away
        self._open.append(amount)
        if link:
            self._links.append(bool(_TO_ANOTHER_PAGE.fullmatch(attribute(node, "href"))))
        if is_block:
            self._unlinked.append([])
        yield from children(node)
        unlinked = "".join(self._unlinked.pop()) if is_block else ""
        if node.tag in BLOCKS:
            line.prose = _prose_in(unlinked, is_paragraph=not amount.has_blocks)
            line.is_loose_links = amount.has_blocks and node.tag != "li" and not unlinked.strip()
            amount.prose += line.prose
        if node.tag in HEADINGS and amount.text:
            amount.headings += 1
            amount.linked_headings += self._leading_away - leading_away > 0.8 * amount.text
            amount.has_title |= node.tag == "h1" and amount.linked < amount.text
        self._has_seen_text |= amount.prose > 0 or amount.has_title
        if self._is_web_page and amount.has_blocks:
            self._weigh_box(node, amount)
        if self._is_web_page and follows_text and amount.prose and is_discussion(node):
            wraps_text = amount.has_title or node.css_first("main, [itemprop~=articleBody]")
            amount.is_discussion = node.id == "comments" or not wraps_text
        if amount.is_discussion:
            amount.prose = amount.densest = 0
        if link:
            self._links.pop()
        self._open.pop()
        outer.add(amount)
        outer.has_blocks |= node.tag in BLOCKS

    def _count(self, text: str, outer: Amount) -> None:
        self._characters.add(len(text))
        size = len("".join(text.split()))
        self._position += size
        outer.text += size
        outer.line.text += size
        if self._links:
            outer.linked += size
            self._leading_away += size * self._links[-1]
        else:
            self._unlinked[-1].append(text)

    def _weigh_box(self, node: LexborNode, amount: Amount) -> None:
        """Teasers stand side by side, each with a few lines under a link to another page."""
        boxes = [self[child] for child in node.iter()]
        teasers = [
            box
            for box in boxes
            if box.headings == box.linked_headings == 1
            and box.has_blocks
            and box.text <= _LONGEST_TEASER
        ]
        for teaser in teasers if len(teasers) > 1 else ():
            teaser.is_teaser = True
            amount.prose -= teaser.prose
            self._teased += teaser.prose
        paragraphs = amount.prose - sum(b.prose for b in boxes if b.has_blocks and not b.is_teaser)
        amount.densest = max([paragraphs, *(box.densest for box in boxes if not box.is_teaser)])


def _prose_in(text: str, is_paragraph: bool) -> int:
    line = " ".join(words := text.split())
    is_prose = has_sentence(line) or (is_paragraph and has_words(line, _UNPUNCTUATED_WORDS))
    return sum(map(len, words)) if is_prose else 0
