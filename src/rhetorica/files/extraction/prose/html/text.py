"""The paragraphs of parsed HTML, as a browser would lay them out."""

import re
from collections.abc import Iterator

from selectolax.lexbor import LexborHTMLParser, LexborNode

from rhetorica.files.extraction.prose.extracted import TITLE, Matter, Prose
from rhetorica.files.extraction.prose.flow import Flow, walk
from rhetorica.files.extraction.prose.html.elements import (
    BLOCKS,
    attribute,
    children,
    declared_matter,
    heading_level,
    is_unshown,
)
from rhetorica.files.extraction.prose.html.furniture import Furniture
from rhetorica.files.extraction.prose.wording import run_on

_SPACE = re.compile(r"[ \t\r\n\f]{2,}|[\t\r\n\f]")
_WRAP = re.compile(r"(?<=[^\s\x00-\u0dff])[ \t]*\n[ \t]*(?=\S)")
_KEEPS_LINES = re.compile(r"white-space\s*:\s*pre")


def prose_of(page: LexborHTMLParser, is_web_page: bool) -> Prose:
    if page.body is None:
        # Only a set of frames has no body.
        return Prose(left_out={Matter.EMBEDDED})
    reader = _Reader(Furniture(page.body, is_web_page))
    walk(page.body, reader.visit)
    return reader.flow.prose()


def _is_code(node: LexborNode) -> bool:
    if node.tag == "pre":
        return node.css_first("code, samp, kbd") is not None
    if node.tag not in ("p", "div"):
        return False
    return [child.tag for child in children(node) if not child.is_empty_text_node] == ["code"]


class _Reader:
    def __init__(self, furniture: Furniture) -> None:
        self.flow = Flow()
        self._furniture = furniture
        self._keeps_lines = False

    def visit(self, node: LexborNode) -> Iterator[LexborNode]:
        flow, tag = self.flow, node.tag or ""
        if node.is_text_node:
            self._write(node)
        elif is_unshown(node):
            return
        elif matter := self._matter_of(node):
            if self._furniture.has_text(node) or matter is Matter.EMBEDDED:
                flow.left_out.add(matter)
            if tag in BLOCKS:
                flow.end_paragraph()
        elif tag == "br":
            flow.write("\n")
        elif tag == "q":
            flow.write("“")
            yield from children(node)
            flow.write("”")
        elif _is_code(node):
            flow.left_out.add(Matter.CODE)
            flow.end_paragraph()
        elif tag == "pre":
            with flow.set_as(Matter.CODE):
                yield from self._block(node)
        elif scope := {"table": flow.table, "td": flow.cell, "th": flow.cell}.get(tag):
            with scope():
                yield from children(node)
        elif tag in BLOCKS:
            if tag == "tr":
                flow.start_row()
            yield from self._block(node)
        else:
            yield from children(node)

    def _matter_of(self, node: LexborNode) -> Matter | None:
        matter = declared_matter(node)
        # Pages hide their whole text until a script has run, and leave a <nav> unclosed.
        if matter in (Matter.HIDDEN, Matter.NAVIGATION) and self._furniture.holds_most_prose(node):
            matter = None
        return matter or self._furniture.matter_of(node)

    def _block(self, node: LexborNode) -> Iterator[LexborNode]:
        flow = self.flow
        flow.end_paragraph()
        outer = flow.level, self._keeps_lines
        if level := heading_level(node):
            flow.level = TITLE if level == 1 and attribute(node, "class") == "title" else level
        self._keeps_lines |= node.tag == "pre" or bool(
            _KEEPS_LINES.search(attribute(node, "style"))
        )
        yield from children(node)
        flow.end_paragraph()
        flow.level, self._keeps_lines = outer

    def _write(self, node: LexborNode) -> None:
        text = node.text_content or ""
        if self._furniture.is_outside(node):
            self.flow.write(text, Matter.SURROUNDINGS)
        elif self._keeps_lines:
            self.flow.write(text)
        else:
            self.flow.write(_SPACE.sub(" ", _unwrapped(text)))


def _unwrapped(text: str) -> str:
    if text.isascii() or "\n" not in text:
        return text
    return _WRAP.sub(lambda wrap: run_on(text[wrap.start() - 1], text[wrap.end()]), text)
