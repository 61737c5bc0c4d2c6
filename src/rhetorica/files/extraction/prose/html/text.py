"""The paragraphs of parsed HTML, as a browser would lay them out."""

import re
from collections.abc import Iterator, Mapping
from xml.etree.ElementTree import Element, SubElement

from selectolax.lexbor import LexborHTMLParser, LexborNode

from rhetorica.files.extraction.prose import limits
from rhetorica.files.extraction.prose.extracted import TITLE, Look, Matter, Prose
from rhetorica.files.extraction.prose.html.amounts import Amounts
from rhetorica.files.extraction.prose.html.elements import (
    BLOCKS,
    attribute,
    children,
    declared_matter,
    heading_level,
    is_formula,
    is_title,
    is_unshown,
    page_label,
)
from rhetorica.files.extraction.prose.html.furniture import furniture_in
from rhetorica.files.extraction.prose.html.main_text import surroundings_in
from rhetorica.files.extraction.prose.html.notes import Part, linked_notes
from rhetorica.files.extraction.prose.html.styling import Styling
from rhetorica.files.extraction.prose.limits import Tally
from rhetorica.files.extraction.prose.markup.flow import Flow, walk
from rhetorica.files.extraction.prose.markup.formulas import mathml
from rhetorica.files.extraction.prose.markup.unstyled_headings import with_unstyled_headings
from rhetorica.files.extraction.prose.shifted import Shift
from rhetorica.files.extraction.prose.wording import run_on

_SPACE = re.compile(r"[ \t\r\n\f]{2,}|[\t\r\n\f]")
_WRAP = re.compile(r"(?<=[^\s\x00-\u0dff])[ \t]*\n[ \t]*(?=\S)")
_KEEPS_LINES = re.compile(r"white-space\s*:\s*pre")
_SHIFTS = {"raised": Shift.RAISED, "lowered": Shift.LOWERED}
_WORD_JOINER = "\u2060"
# These are not in the text even where everything is kept.
_DROPPED = {
    *(Matter.HIDDEN, Matter.DELETED, Matter.NOTE_MARKS, Matter.PAGE_NUMBERS, Matter.LINE_NUMBERS),
    *(Matter.EMBEDDED, Matter.FIGURE_TEXT, Matter.FORMULAS, Matter.FORMS),
}


def prose_of(page: LexborHTMLParser, is_web_page: bool) -> Prose:
    if (body := page.body) is None:
        # Only a set of frames has no body.
        return Prose(left_out={Matter.EMBEDDED})
    amounts = Amounts(body, is_web_page, Tally(limits.TEXT))
    notes = linked_notes([Part("", page, amounts)])
    matters = furniture_in(body, amounts, notes, is_web_page)
    if is_web_page:
        outside = surroundings_in(page, body, amounts, matters)
        matters = dict.fromkeys(outside, Matter.SURROUNDINGS) | matters
    flow = Flow()
    styling = Styling(style.text() for style in page.css("style"))
    walk(body, Reader(flow, amounts, matters, styling, {}).visit)
    return with_unstyled_headings(flow.prose())


class Reader:
    """`matters` has what is not prose, by `mem_id`. `pages` has the pages' labels, by anchor."""

    def __init__(
        self,
        flow: Flow,
        amounts: Amounts,
        matters: Mapping[int, Matter],
        styling: Styling,
        pages: Mapping[str, str],
    ) -> None:
        self._flow, self._amounts, self._matters = flow, amounts, matters
        self._styling, self._pages = styling, pages
        self._keeps_lines = self._is_left_out = self._is_bold = False
        self._shift = Shift.NONE

    def visit(self, node: LexborNode) -> Iterator[LexborNode]:
        matter = self._matters.get(node.mem_id)
        if node.is_text_node:
            yield from self._placed(node, matter)
        elif not is_unshown(node):
            if node.attributes and (page := self._pages.get(node.id or "") or page_label(node)):
                self._flow.page = page
            styles, outer = self._styling.of(node), (self._shift, self._is_bold)
            self._is_bold |= "bold" in styles
            self._shift = next((_SHIFTS[name] for name in _SHIFTS if name in styles), self._shift)
            if "struck" in styles:
                matter = Matter.DELETED
            yield from self._placed(node, declared_matter(node) if self._is_left_out else matter)
            self._shift, self._is_bold = outer

    def _placed(self, node: LexborNode, matter: Matter | None) -> Iterator[LexborNode]:
        if matter in _DROPPED:
            self._drop(node, matter)
        elif self._is_left_out or not (matter or _is_code(node)):
            yield from self._content(node)
        else:
            # What stands inside a sentence must not cut it.
            is_apart = node.tag in BLOCKS or matter is Matter.SURROUNDINGS
            is_apart |= self._amounts[node].has_blocks
            self._is_left_out = True
            flow, matter = self._flow, matter or Matter.CODE
            with flow.set_as(matter, is_sure=True) if is_apart else flow.aside(matter):
                yield from self._content(node)
            self._is_left_out = False

    def _drop(self, node: LexborNode, matter: Matter) -> None:
        if not self._is_left_out and (self._amounts[node].text or matter is Matter.EMBEDDED):
            self._flow.left_out.add(matter)
        if node.tag in BLOCKS:
            self._flow.end_paragraph()
        elif matter is Matter.PAGE_NUMBERS and (text := node.text()) != text.strip():
            self._flow.write(" ")

    def _content(self, node: LexborNode) -> Iterator[LexborNode]:
        flow, tag = self._flow, node.tag or ""
        scope = {"table": flow.table, "td": flow.cell, "th": flow.cell}.get(tag)
        if node.is_text_node:
            text = (node.text_content or "").replace(_WORD_JOINER, "")
            shown = text if self._keeps_lines else _SPACE.sub(" ", _unwrapped(text))
            flow.write(shown, shift=self._shift, look=self._look())
        elif tag == "br":
            flow.write("\n")
        elif tag == "img":
            flow.write(_initial(node))
        elif tag == "q":
            flow.write("“")
            yield from children(node)
            flow.write("”")
        elif is_formula(node):
            flow.write(mathml(_as_element(node)))
        elif tag == "pre" and not self._is_left_out:
            with flow.set_as(Matter.CODE):
                yield from self._block(node)
        elif scope and not self._is_left_out:
            with scope():
                yield from children(node)
        elif tag in BLOCKS:
            if tag == "tr" and not self._is_left_out:
                flow.start_row()
            yield from self._block(node)
        else:
            yield from children(node)

    def _look(self) -> Look:
        """Sizes are not read. A heading is taken to be larger than the text, by its level."""
        level = self._flow.level
        return Look(1, self._is_bold) if level is None else Look(10 - level, is_bold=True)

    def _block(self, node: LexborNode) -> Iterator[LexborNode]:
        flow = self._flow
        flow.end_paragraph()
        outer = flow.level, self._keeps_lines
        flow.level = TITLE if is_title(node) else heading_level(node) or flow.level
        self._keeps_lines |= node.tag == "pre" or bool(
            _KEEPS_LINES.search(attribute(node, "style"))
        )
        yield from children(node)
        flow.end_paragraph()
        flow.level, self._keeps_lines = outer


def _is_code(node: LexborNode) -> bool:
    if node.tag == "pre":
        return node.css_first("code, samp, kbd") is not None
    if node.tag not in ("p", "div"):
        return False
    return [child.tag for child in children(node) if not child.is_empty_text_node] == ["code"]


def _initial(picture: LexborNode) -> str:
    """The first letter of a word, where a picture stands for it."""
    letter, after = attribute(picture, "alt").strip(), picture.next
    rest = (after.text_content or "") if after is not None and after.is_text_node else ""
    return letter if len(letter) == 1 and letter.isupper() and rest[:1].islower() else ""


def _as_element(formula: LexborNode) -> Element:
    open_elements = [Element("math")]

    def visit(node: LexborNode) -> Iterator[LexborNode]:
        attributes = {name: value or "" for name, value in node.attributes.items()}
        element = SubElement(open_elements[-1], (node.tag or "").rpartition(":")[2], attributes)
        if element.tag in ("mi", "mn", "mo", "mtext", "ms"):
            element.text = node.text()
            return
        open_elements.append(element)
        yield from (child for child in node.iter() if child.is_element_node)
        open_elements.pop()

    walk(formula, visit)
    return open_elements[0]


def _unwrapped(text: str) -> str:
    if text.isascii() or "\n" not in text:
        return text
    return _WRAP.sub(lambda wrap: run_on(text[wrap.start() - 1], text[wrap.end()]), text)
