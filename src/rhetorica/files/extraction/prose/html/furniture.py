"""Telling which elements are not prose, by their markup, customary names and density of links."""

import re
from collections.abc import Iterator

from selectolax.lexbor import LexborNode

from rhetorica.files.extraction.prose.extracted import Matter
from rhetorica.files.extraction.prose.html.amounts import Amount, Amounts
from rhetorica.files.extraction.prose.html.conventions import named_matter, names_of
from rhetorica.files.extraction.prose.html.elements import (
    BLOCKS,
    HEADINGS,
    LISTS,
    attribute,
    declared_matter,
    is_link,
    is_unshown,
)
from rhetorica.files.extraction.prose.markup.flow import walk
from rhetorica.files.extraction.prose.wording import is_finished

_SURROUNDING_ROLES = ("banner", "contentinfo", "complementary", "dialog", "alertdialog")
_CONTROL = re.compile(r"editsection|\bskip\b")
_TO_THIS_PAGE = re.compile("#")
_TO_THIS_BOOK = re.compile(r"#|[^:#]*\.x?html?(?:#|$)")
_LONGEST_LABEL = 1000
_LINK_SEPARATOR = re.compile(r"[|·•»›>]")


def furniture_in(
    body: LexborNode, amounts: Amounts, notes: dict[int, Matter], is_web_page: bool
) -> dict[int, Matter]:
    """The outermost such elements, by `mem_id`. Without `is_web_page`, no site's customs apply."""
    found = {}

    def visit(node: LexborNode) -> Iterator[LexborNode]:
        if node.is_comment_node or is_unshown(node):
            return
        if matter := notes.get(node.mem_id) or _matter_of(node, amounts, is_web_page):
            found[node.mem_id] = matter
        else:
            yield from node.iter()

    walk(body, visit)
    return found


def _matter_of(node: LexborNode, amounts: Amounts, is_web_page: bool) -> Matter | None:
    matter, amount = declared_matter(node), amounts[node]
    if amount.is_discussion:
        return Matter.COMMENTS
    if amount.is_teaser and not amounts.is_list_of_teasers:
        return Matter.SURROUNDINGS
    share = amounts.share_of_prose(node)
    # Pages hide their whole text until a script has run, and leave a <nav> unclosed.
    if matter in (Matter.HIDDEN, Matter.NAVIGATION) and share > (2 / 3 if is_web_page else 1):
        return None
    if node.tag == "body" or share > 1 / 2:
        return matter
    if matter := matter or (_by_convention(node, amounts) if is_web_page else None):
        return matter
    if "caption" in attribute(node, "class").split() and not is_web_page:
        return Matter.CAPTIONS
    if not _is_links(node, amounts, is_web_page):
        return None
    return Matter.CONTENTS if _is_contents(node, is_web_page) else Matter.NAVIGATION


def _by_convention(node: LexborNode, amounts: Amounts) -> Matter | None:
    tag, amount = node.tag, amounts[node]
    if tag in HEADINGS or not amount.text:
        return None
    if tag == "div" and _is_in_google_document(node):
        return Matter.RUNNING_HEADS
    if tag == "form":
        return Matter.FORMS
    if tag == "footer" and node.parent is not None and node.parent.tag == "blockquote":
        return None
    if tag in ("aside", "footer", "dialog", "noscript"):
        return Matter.SURROUNDINGS
    if attribute(node, "role") in _SURROUNDING_ROLES:
        return Matter.SURROUNDINGS
    if amount.has_title:
        return None
    if tag in BLOCKS and attribute(node, "aria-hidden") == "true":
        return Matter.HIDDEN
    is_apart = amount.has_blocks or amount.line.is_loose_links
    # A section's heading may be a link to itself.
    is_away = is_link(node) and amount.headings == amount.linked_headings
    if is_away and is_apart and 2 * amount.text < amounts.whole.text:
        return Matter.NAVIGATION
    if "figure" in attribute(node, "class").split() and node.css_first("img"):
        return Matter.CAPTIONS
    names = names_of(node)
    if (tag == "header" or re.search(r"\bheader\b", names)) and amount.links:
        return Matter.SURROUNDINGS
    # Inside a sentence, a name such as "menu" is that of a thing which the text mentions.
    if (matter := named_matter(names, amount.text)) and (
        is_apart or tag in BLOCKS or _CONTROL.search(names) or _is_label(node, amount, matter)
    ):
        return matter
    return None


def _is_in_google_document(box: LexborNode) -> bool:
    """Its text is in no box. Those that are not notes are the first and the last."""
    body = box.parent
    if body is None or body.tag != "body" or "doc-content" not in attribute(body, "class").split():
        return False
    return box.prev is None or box.next is None


def _is_label(node: LexborNode, amount: Amount, matter: Matter) -> bool:
    is_alone = amount.line.text <= amount.text < _LONGEST_LABEL
    return is_alone and (matter is Matter.CAPTIONS or not is_finished(node.text()))


def _is_links(node: LexborNode, amounts: Amounts, is_web_page: bool) -> bool:
    amount = amounts[node]
    if node.tag not in BLOCKS or node.tag in HEADINGS or amount.prose or not amount.links:
        return False
    if node.tag == "table":
        return 2 * amount.linked >= amount.text and _is_contents(node, is_web_page)
    if node.tag in ("td", "th") and node.parent and not amounts[node.parent.parent or node].prose:
        # Without its links, a table of data would pass for one that lays out text.
        return False
    if amount.has_blocks:
        if node.tag not in LISTS or amount.linked < 0.8 * amount.text:
            return False
        return _is_contents(node, is_web_page) or (is_web_page and not _is_introduced(node))
    text = node.text().strip()
    if amount.links > 2 and len(_LINK_SEPARATOR.findall(text)) >= amount.links - 1:
        return True
    if node.tag == "li" or (is_finished(text) and len(text.split()) > 3):
        return False
    return amount.linked >= (0.5 if amount.links > 1 else 0.9) * amount.text


def _is_contents(node: LexborNode, is_web_page: bool) -> bool:
    inward = _TO_THIS_PAGE if is_web_page else _TO_THIS_BOOK
    targets = (attribute(link, "href") for link in node.css("a[href]"))
    return node.tag in (*LISTS, "table") and all(map(inward.match, targets))


def _is_introduced(node: LexborNode) -> bool:
    """Whether a list finishes the sentence above it."""
    above = node.prev
    while above is not None and not above.is_element_node:
        above = above.prev
    return above is not None and above.tag == "p" and above.text().rstrip().endswith(":")
