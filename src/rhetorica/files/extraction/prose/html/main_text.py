"""Finding a page's main text, and so all that a site puts around it without saying so."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise, takewhile

from selectolax.lexbor import LexborHTMLParser, LexborNode

from rhetorica.files.extraction.prose.extracted import Matter
from rhetorica.files.extraction.prose.html.amounts import Amounts
from rhetorica.files.extraction.prose.html.elements import (
    BLOCKS,
    HEADINGS,
    LISTS,
    attribute,
    children,
)
from rhetorica.files.extraction.prose.markup.flow import walk
from rhetorica.files.extraction.prose.wording import is_finished, word_count
from rhetorica.tree.text import letters_of

_LANDMARKS = ("main, [role=main]", "article", "[itemprop~=articleBody]")
_BOXES = {"div", "section", "article", "main", "header", "center", "form", "td", "tr", "table"}
_OF_A_SITE = (Matter.NAVIGATION, Matter.SURROUNDINGS, Matter.COMMENTS, Matter.FORMS)
# With fewer links in its furniture, a page is taken for a document that is all its author's.
_LINKS_OF_A_SITE = 5
_LONGEST_TITLE = 300
_LONGEST_LABEL = 50
# A line with a date may have twice as many.
_LABEL_WORDS = 6


def surroundings_in(
    page: LexborHTMLParser, body: LexborNode, amounts: Amounts, furniture: dict[int, Matter]
) -> set[int]:
    """The `mem_id` of each node that is beside the main text."""
    return _Search(page, body, amounts, furniture).outside


class _Search:
    """It starts from the core, the innermost box with most of the prose, and goes outwards."""

    def __init__(
        self,
        page: LexborHTMLParser,
        body: LexborNode,
        amounts: Amounts,
        furniture: dict[int, Matter],
    ) -> None:
        self._amounts, self._furniture = amounts, furniture
        self.outside: set[int] = set()
        # Without furniture: each element's prose, and the blocks that have text of their own.
        self._prose: Counter[int] = Counter()
        self._lines: list[LexborNode] = []
        # The text of each element's links and furniture.
        self._clutter: Counter[int] = Counter()
        self._site_links = 0
        self._first_site_link = amounts.whole.text
        self._seen: set[int] = set()
        walk(body, self._weigh)
        if not self._prose[body.mem_id]:
            return
        self._is_site = self._site_links >= _LINKS_OF_A_SITE
        marked = self._marked_text(body)
        self._core = self._core_of(marked) if self._is_site else marked
        self._start = self._start_of_prose()
        name = page.css_first("title")
        self._name = letters_of(name.text()[:_LONGEST_TITLE]) if name else ""
        self._title = self._title_of(page)
        self._to_title = {node.mem_id for node in _path(self._title, body)}
        self._go_outwards(marked, body)
        # An essay may end with a list of links, but does not start with one.
        is_below_links = self._first_site_link <= self._start
        if self._is_site and is_below_links and self._core.mem_id != body.mem_id:
            self.outside |= {box.mem_id for box in self._core.iter() if self._is_inset(box)}
            self._trim(body)

    def _weigh(self, node: LexborNode) -> Iterator[LexborNode]:
        amount, key = self._amounts[node], node.mem_id
        if key in self._furniture:
            if self._furniture[key] in _OF_A_SITE:
                self._clutter[key] = amount.text
                self._site_links += amount.links
                if amount.links:
                    self._first_site_link = min(self._first_site_link, amount.start)
            return
        self._seen.add(key)
        if node.tag in BLOCKS and amount.line.text:
            self._lines.append(node)
            self._prose[key] = amount.line.prose
        for child in node.iter():
            if self._amounts[child].text:
                yield child
                self._prose[key] += self._prose[child.mem_id]
                self._clutter[key] += self._clutter[child.mem_id]
        if not self._prose[key]:
            self._clutter[key] = max(self._clutter[key], amount.linked)

    def _prose_of(self, node: LexborNode) -> int:
        return self._prose[node.mem_id]

    def _marked_text(self, body: LexborNode) -> LexborNode:
        """The element that the page marks as its text."""
        main = body
        for selector in _LANDMARKS:
            marked = main.css(selector)
            if not (most := max(map(self._prose_of, marked), default=0)):
                continue
            rivals = [node for node in marked if 3 * self._prose_of(node) > most]
            if len(rivals) == 1 and self._holds_text(rivals[0], main):
                main = rivals[0]
        return main

    def _holds_text(self, inner: LexborNode, outer: LexborNode) -> bool:
        """A site's own sentences may be many, but they are scattered."""
        is_densest = self._amounts[inner].densest == self._amounts[outer].densest
        return (4 if is_densest else 2) * self._prose_of(inner) > self._prose_of(outer)

    def _core_of(self, main: LexborNode) -> LexborNode:
        core = node = main
        while inner := max(node.iter(), key=self._prose_of, default=None):
            if 2 * self._prose_of(inner) <= self._prose_of(main):
                break
            node = inner
            if node.tag in _BOXES and self._amounts[node].has_blocks:
                core = node
        return core

    def _start_of_prose(self) -> int:
        core = self._amounts[self._core].start
        starts = (self._amounts[line].start for line in self._lines if self._is_prose(line))
        return next((start for start in starts if start >= core), core)

    def _title_of(self, page: LexborHTMLParser) -> LexborNode | None:
        """The heading above the text that the page's name repeats, or else the nearest <h1>."""
        best, found = (0, False), None
        for heading in page.css("h1, h2, h3"):
            amount = self._amounts[heading]
            if (
                amount.start > self._start
                or amount.text > _LONGEST_TITLE
                or heading.mem_id not in self._seen
            ):
                continue
            rank = (amount.text * self._is_named(heading.text()), amount.has_title)
            if any(rank) and rank >= best:
                best, found = rank, heading
        return found

    def _is_named(self, text: str) -> bool:
        letters = letters_of(text)
        return letters in self._name and 3 * len(letters) > len(self._name)

    def _is_prose(self, block: LexborNode) -> bool:
        return self._amounts[block].line.prose > 0 and block.tag not in HEADINGS

    def _go_outwards(self, marked: LexborNode, body: LexborNode) -> None:
        """The article is the first box that holds the title too, up to the site's next box."""
        is_within_marked, is_within_article, has_ended = True, True, False
        for inner, outer in pairwise(_path(self._core, body)):
            is_within_marked &= inner.mem_id != marked.mem_id
            is_within_article &= inner.mem_id not in self._to_title
            nodes = list(children(outer))
            sure = [
                index
                for index, node in enumerate(nodes)
                if node.mem_id == inner.mem_id
                or (is_within_marked and self._continues(node, inner))
            ]
            for index, node in enumerate(nodes):
                key, is_after = node.mem_id, index > sure[-1]
                is_near = sure[0] < index < sure[-1] or (
                    is_within_marked and is_within_article and not (is_after and has_ended)
                )
                if key in self._to_title and key != inner.mem_id:
                    self._keep_from_title(node)
                elif not (
                    key == inner.mem_id
                    or self._is_lead(node)
                    or (is_within_marked and self._continues(node, inner))
                    or (is_near and self._is_tidy(node))
                ):
                    self.outside.add(key)
                    has_ended |= is_after and self._clutter[key] > _LONGEST_LABEL

    def _keep_from_title(self, box: LexborNode) -> None:
        for inner, outer in pairwise(_path(self._title, box)):
            beside = (other for other in children(outer) if other.mem_id != inner.mem_id)
            self.outside |= {other.mem_id for other in beside if not self._is_lead(other)}

    def _is_lead(self, node: LexborNode) -> bool:
        """Prose between the title and the core, such as an abstract."""
        if self._title is None or self._prose_of(node) <= self._clutter[node.mem_id] / 2:
            return False
        start = self._amounts[node].start
        return self._amounts[self._title].start < start < self._amounts[self._core].start

    def _continues(self, node: LexborNode, text: LexborNode) -> bool:
        """Whether it is more of the text beside it: paragraphs, a like box or a large one."""
        if node.tag not in BLOCKS and not self._amounts[node].has_blocks and node.parent:
            is_prose = self._amounts[node.parent].line.prose > 0
            return is_prose and node.mem_id not in self._furniture
        if not (prose := self._prose_of(node)):
            return False
        classes, own = attribute(node, "class").split(), attribute(text, "class").split()
        if node.tag == text.tag and classes == own and (own or text.tag == "section"):
            return True
        is_alike = node.tag == text.tag and classes[:1] == own[:1]
        is_text = node.tag not in _BOXES or node.tag == "section"
        return self._is_tidy(node) and (is_text or is_alike or 4 * prose > self._prose_of(text))

    def _is_tidy(self, node: LexborNode) -> bool:
        if node.mem_id in self._furniture:
            return False
        return node.tag not in _BOXES or self._prose_of(node) >= 2 * self._clutter[node.mem_id]

    def _is_inset(self, box: LexborNode) -> bool:
        """A box amid the text, with a heading of its own, links and no prose."""
        amount = self._amounts[box]
        if box.tag not in ("div", "section") or box.mem_id in self._to_title or not amount.headings:
            return False
        is_cluttered = 2 * self._clutter[box.mem_id] > amount.text and amount.links > 1
        return is_cluttered and not self._prose_of(box)

    def _trim(self, body: LexborNode) -> None:
        """Dates, labels and headings of boxes that stand before or after all the prose."""
        lines: list[LexborNode] = []
        blocks = {line.mem_id for line in self._lines}

        def visit(node: LexborNode) -> Iterator[LexborNode]:
            if node.mem_id not in self.outside and node.mem_id in self._seen:
                if node.mem_id in blocks:
                    lines.append(node)
                yield from node.iter()

        walk(body, visit)
        title = self._amounts[self._title].start if self._title else 0
        before, after = (
            list(takewhile(lambda line: not self._is_prose(line), ordered))
            for ordered in (lines, reversed(lines))
        )
        labels = [
            *(
                line
                for line in before
                if self._amounts[line].start < title
                or (line.tag not in HEADINGS and self._is_label(line))
            ),
            *takewhile(self._is_label, after),
        ]
        # Many of them are verse, or a dialogue.
        if sum(self._amounts[line].text for line in labels) < self._prose_of(self._core) / 2:
            self.outside |= {line.mem_id for line in labels if not self._amounts[line].has_blocks}

    def _is_label(self, line: LexborNode) -> bool:
        if line.tag in HEADINGS or self._amounts[line].has_blocks:
            return True
        text = line.text().strip()
        is_item = line.parent is not None and line.parent.tag in (*LISTS, "li", "blockquote")
        if is_item or line.tag == "pre" or is_finished(text) or text.endswith(","):
            return False
        most_words = _LABEL_WORDS * (2 if re.search(r"\d", text) else 1)
        return word_count(text) <= most_words and not self._is_named(text)


def _path(node: LexborNode | None, top: LexborNode) -> Iterator[LexborNode]:
    while node is not None:
        yield node
        node = None if node.mem_id == top.mem_id else node.parent
