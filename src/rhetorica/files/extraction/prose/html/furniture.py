"""Finding what a site puts around a text, by landmarks, customary names and density of links."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

from selectolax.lexbor import LexborNode

from rhetorica.files.extraction.prose import limits
from rhetorica.files.extraction.prose.extracted import Matter
from rhetorica.files.extraction.prose.flow import walk
from rhetorica.files.extraction.prose.html.elements import (
    BLOCKS,
    HEADINGS,
    attribute,
    children,
    is_link,
    is_unshown,
)
from rhetorica.files.extraction.prose.limits import Tally
from rhetorica.files.extraction.prose.wording import has_sentence, is_finished

_NAMES = {
    Matter.CONTENTS: "toc|table of contents",
    Matter.NAVIGATION: "nav|navbar|navbox|navigation|menu|menubar|breadcrumbs?|pagination|pager"
    "|skip|toolbar|editsection|headerlink|(?:top|bottom|side|sub|main)nav",
    Matter.REFERENCES: "references|reflist|ref list|bibliography",
    Matter.CAPTIONS: "(?:thumb)?caption",
    Matter.COMMENTS: "comments|comment (?:list|form|respond)|commentlist|disqus",
    Matter.SURROUNDINGS: "sidebar|footer|masthead|banner|cookies?|consent|share|sharing|social"
    "|related|subscribe|newsletter|promo|ads?|advert|advertisement|modal|popup|tags|noprint"
    "|catlinks|(?:site|global) header",
}
_NAMED = {matter: re.compile(rf"\b(?:{names})\b") for matter, names in _NAMES.items()}
# Classes that tell of a page's layout or subject, as in "has-sidebar" or "tag-social".
_DESCRIBING = re.compile(r"(?:has|with|no|is|tag|category)[-_]")
_NAME_BREAK = re.compile(r"[-_]+|(?<=[a-z])(?=[A-Z])")
_SURROUNDING_ROLES = ("banner", "contentinfo", "complementary", "dialog", "alertdialog")
_COPYRIGHT = re.compile(r"(?:©|copyright\s*:?\s*(?:©|\(c\)|\d{4}))", re.IGNORECASE)
_LINK_SEPARATOR = re.compile(r"[|·•»›>]")
_LISTS = ("ul", "ol", "dl", "menu")
_MAIN_TEXTS = ("main, [role=main]", "article", "[itemprop=articleBody]")


@dataclass(slots=True)
class _Amount:
    """Characters in an element: all, those of links, and those that are in sentences."""

    text: int = 0
    linked: int = 0
    prose: int = 0
    links: int = 0
    has_blocks: bool = False


class Furniture:
    """Without `is_web_page`, the markup is all an author's own, and only bare links are found."""

    def __init__(self, body: LexborNode, is_web_page: bool) -> None:
        self._is_web_page = is_web_page
        self._amounts: dict[int, _Amount] = {}
        self._open = [_Amount()]
        self._block_texts: list[list[str]] = [[]]
        self._link_depth = 0
        self._characters = Tally(limits.TEXT)
        walk(body, self._measure)
        self._whole = self._amounts[body.mem_id]
        self._outside: set[int] = set()
        if is_web_page:
            self._find_main_text(body)

    def holds_most_prose(self, node: LexborNode) -> bool:
        return 2 * self._amount(node).prose > self._whole.prose

    def has_text(self, node: LexborNode) -> bool:
        return self._amount(node).text > 0

    def is_outside(self, node: LexborNode) -> bool:
        return node.mem_id in self._outside

    def matter_of(self, node: LexborNode) -> Matter | None:
        if self.is_outside(node):
            return Matter.SURROUNDINGS
        if node.tag == "body" or self.holds_most_prose(node):
            return None
        if self._is_web_page and (matter := self._by_convention(node)):
            return matter
        if not self._is_links(node):
            return None
        return Matter.CONTENTS if _is_contents(node) else Matter.NAVIGATION

    def _amount(self, node: LexborNode) -> _Amount:
        return self._amounts.get(node.mem_id) or _Amount()

    def _measure(self, node: LexborNode) -> Iterator[LexborNode]:
        outer = self._open[-1]
        if node.is_text_node:
            text = node.text_content or ""
            self._characters.add(len(text))
            size = len("".join(text.split()))
            outer.text += size
            outer.linked += size if self._link_depth else 0
            self._block_texts[-1].append("" if self._link_depth else text)
            return
        if is_unshown(node):
            return
        is_block, link = node.tag in BLOCKS, is_link(node)
        amount = self._amounts[node.mem_id] = _Amount(links=link)
        self._open.append(amount)
        self._link_depth += link
        if is_block:
            self._block_texts.append([])
        yield from children(node)
        if is_block:
            words = "".join(self._block_texts.pop()).split()
            # Readers' comments may well be longer than the text that they are under.
            amount.prose += sum(map(len, words)) if has_sentence(" ".join(words)) else 0
            if self._is_web_page and _is_discussion(node) and any(a.prose for a in self._open[:-1]):
                amount.prose = 0
        self._link_depth -= link
        self._open.pop()
        outer.text += amount.text
        outer.linked += amount.linked
        outer.prose += amount.prose
        outer.links += amount.links
        outer.has_blocks |= is_block or amount.has_blocks

    def _find_main_text(self, body: LexborNode) -> None:
        """All is outside that is beside the element that the page marks as its text."""
        main = body
        for selector in _MAIN_TEXTS:
            marked = [node for node in main.css(selector) if self._amount(node).prose]
            if not marked:
                continue
            best = max(marked, key=lambda node: self._amount(node).prose)
            rivals = sum(3 * self._amount(node).prose > self._amount(best).prose for node in marked)
            if rivals == 1 and 2 * self._amount(best).prose >= self._amount(main).prose:
                main = best
        if main.mem_id == body.mem_id:
            main = self._unmarked_main_text(body)
        # A title that is a link is the site's name.
        titles = [h1 for h1 in body.css("h1") if not self._amount(h1).linked]
        kept = [main] if main.css_first("h1") else [main, *titles[:1]]
        ancestors = [ancestor for node in kept for ancestor in _ancestors(node, body)]
        on_path = {node.mem_id for node in (*kept, *ancestors)}
        for ancestor in ancestors:
            if ancestor.mem_id != main.mem_id:
                self._outside |= {child.mem_id for child in children(ancestor)} - on_path

    def _unmarked_main_text(self, body: LexborNode) -> LexborNode:
        """The smallest container of nearly all the prose, if much of the rest is links."""
        main = node = body
        whole = self._whole
        while inner := max(node.iter(), key=lambda child: self._amount(child).prose, default=None):
            node, amount = inner, self._amount(inner)
            if amount.prose <= 0.95 * whole.prose or not amount.has_blocks:
                break
            is_amid_links = 3 * (whole.linked - amount.linked) > whole.text - amount.text
            if node.tag in ("div", "td") and is_amid_links and whole.links - amount.links >= 5:
                main = node
        return main

    def _by_convention(self, node: LexborNode) -> Matter | None:
        tag, amount = node.tag, self._amount(node)
        if tag in HEADINGS:
            return None
        if tag == "form":
            return Matter.FORMS
        if tag == "footer" and node.parent is not None and node.parent.tag == "blockquote":
            return None
        if tag in ("aside", "footer", "dialog", "noscript"):
            return Matter.SURROUNDINGS
        if attribute(node, "role") in _SURROUNDING_ROLES:
            return Matter.SURROUNDINGS
        names = _names(node)
        if "figure" in attribute(node, "class").split() and node.css_first("img"):
            return Matter.CAPTIONS
        is_header = tag == "header" or re.search(r"\bheader\b", names)
        if is_header and amount.links and not self._has_title(node):
            return Matter.SURROUNDINGS
        # Inside a sentence, a name such as "menu" is that of a thing which the text mentions.
        if tag in BLOCKS or amount.has_blocks or "editsection" in names or "skip" in names:
            for matter, pattern in _NAMED.items():
                if pattern.search(names) and not self._has_title(node):
                    return matter
        is_short_line = tag in BLOCKS and not amount.has_blocks and amount.text < 200
        return Matter.COPYRIGHT if is_short_line and _COPYRIGHT.match(node.text().strip()) else None

    def _has_title(self, node: LexborNode) -> bool:
        return any(self._amount(h1).text > self._amount(h1).linked for h1 in node.css("h1"))

    def _is_links(self, node: LexborNode) -> bool:
        amount = self._amount(node)
        if node.tag not in BLOCKS or node.tag in HEADINGS or amount.prose or not amount.links:
            return False
        if amount.has_blocks:
            if node.tag not in _LISTS or amount.linked < 0.8 * amount.text:
                return False
            return _is_contents(node) or (self._is_web_page and not _is_introduced(node))
        text = node.text().strip()
        if amount.links > 2 and len(_LINK_SEPARATOR.findall(text)) >= amount.links - 1:
            return True
        if node.tag == "li" or (is_finished(text) and len(text.split()) > 3):
            return False
        return amount.linked >= (0.5 if amount.links > 1 else 0.9) * amount.text


def _is_contents(node: LexborNode) -> bool:
    targets = (attribute(link, "href") for link in node.css("a"))
    return node.tag in _LISTS and all(target.startswith("#") for target in targets)


def _is_discussion(node: LexborNode) -> bool:
    return "comments" in (node.id, *attribute(node, "class").split())


def _is_introduced(node: LexborNode) -> bool:
    """Whether a list finishes the sentence above it."""
    above = node.prev
    while above is not None and not above.is_element_node:
        above = above.prev
    return above is not None and above.tag == "p" and above.text().rstrip().endswith(":")


def _ancestors(node: LexborNode, body: LexborNode) -> Iterator[LexborNode]:
    while node.mem_id != body.mem_id and node.parent is not None:
        node = node.parent
        yield node


def _names(node: LexborNode) -> str:
    """The words of an element's classes and id."""
    names = [name for name in attribute(node, "class").split() if not _DESCRIBING.match(name)]
    # A section's id is made from its heading, and "social-media" may well be one.
    is_headed = any(child.tag in HEADINGS for child in islice(node.iter(), 3))
    id = node.id or ""
    is_of_section = node.tag == "section" or is_headed or len(_NAME_BREAK.split(id)) > 2
    if not is_of_section or id in ("comments", "sidebar", "footer", "toc"):
        names.append(id)
    return " | ".join(_NAME_BREAK.sub(" ", name).lower() for name in names)
