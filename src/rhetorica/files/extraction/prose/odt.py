"""OpenDocument texts, read as if every tracked change had been accepted."""

import re
from collections.abc import Iterator
from contextlib import nullcontext
from xml.etree.ElementTree import Element

from rhetorica.errors import FormatError
from rhetorica.files.extraction.prose import limits
from rhetorica.files.extraction.prose.archive import Archive, encrypted, has_text
from rhetorica.files.extraction.prose.extracted import TITLE, Matter, Prose
from rhetorica.files.extraction.prose.flow import Flow, walk
from rhetorica.files.extraction.prose.limits import Tally
from rhetorica.files.extraction.prose.styles import BODY, PLAIN, Style, built_in, inherited
from rhetorica.files.source import Source

_SPACE = re.compile(r"[ \t\r\n]{2,}|[\t\r\n]")
_CHARACTERS = {"s": " ", "tab": "\t", "line-break": "\n"}
_INDEXES = ("alphabetical", "illustration", "table", "object", "user")
_LEFT_OUT = {
    "note": Matter.NOTES,
    "annotation": Matter.COMMENTS,
    "table-of-content": Matter.CONTENTS,
    **{f"{kind}-index": Matter.CONTENTS for kind in _INDEXES},
    "bibliography": Matter.REFERENCES,
    "hidden-text": Matter.HIDDEN,
    "placeholder": Matter.PLACEHOLDERS,
    "script": Matter.SCRIPTS,
    "object": Matter.EMBEDDED,
    "object-ole": Matter.EMBEDDED,
}
# A list's own numbers, pronunciations, and what describes or holds a picture.
_NOT_SHOWN = {"number", "ruby-text", "desc", "binary-data", "forms"}
_SHAPES = {"frame", "custom-shape", "rect", "ellipse", "circle", "polygon", "path", "line", "g"}
_MARGIN = re.compile(r"(header|footer)(-left|-first)?")


def extract(source: Source) -> Prose:
    archive = Archive(source, "LibreOffice")
    manifest = "META-INF/manifest.xml"
    if manifest in archive and b"encryption-data" in archive.read(manifest):
        raise encrypted(source, "LibreOffice")
    content, styles = archive.xml("content.xml"), archive.xml("styles.xml")
    body = content.find("body/text")
    if body is None:
        raise source.error(
            "there is no OpenDocument text in this archive. Check its extension, or open it and "
            "save it as .odt.",
            kind=FormatError,
        )
    reader = _Reader(_styles([*styles.findall("styles/style"), *content.findall("*/style")]))
    walk(body, reader.visit)
    margins = styles.findall("master-styles/master-page/*")
    if any(_MARGIN.fullmatch(margin.tag) and has_text(margin) for margin in margins):
        reader.flow.left_out.add(Matter.RUNNING_HEADS)
    return reader.flow.prose()


def _styles(elements: list[Element]) -> dict[str, Style]:
    defined = {
        style.get("name", ""): style
        for style in elements
        if style.get("family") in ("paragraph", "text")
    }
    return inherited(
        {name: _style(name, style) for name, style in defined.items()},
        {name: style.get("parent-style-name", "") for name, style in defined.items()},
    )


def _style(name: str, element: Element) -> Style:
    properties = element.find("text-properties")
    settings = {} if properties is None else properties.attrib
    display, stroke = settings.get("display"), settings.get("text-line-through-style")
    own = Style(
        level=_level(element.get("default-outline-level")),
        is_hidden=None if display is None else display == "none",
        is_struck=None if stroke is None else stroke != "none",
    )
    return built_in(name.replace("_20_", " ")).over(own)


def _level(value: str | None) -> int | None:
    return None if value is None else int(value) if re.fullmatch("[1-9]|10", value) else BODY


class _Reader:
    def __init__(self, styles: dict[str, Style]) -> None:
        self.flow = Flow()
        self._styles = styles
        self._style = PLAIN
        self._is_in_paragraph = False
        self._paragraphs, self._characters = Tally(limits.XML_PARAGRAPHS), Tally(limits.TEXT)
        self._deletions: set[str | None] = set()
        self._open_deletions: set[str | None] = set()

    def visit(self, element: Element) -> Iterator[Element]:
        flow, tag = self.flow, element.tag
        # Inside a paragraph, a title is a field. In a frame, it describes a picture.
        if tag in _NOT_SHOWN or (tag == "title" and not self._is_in_paragraph):
            return
        if tag in _LEFT_OUT:
            flow.left_out.add(_LEFT_OUT[tag])
        elif tag == "section" and element.get("display") == "none":
            flow.left_out.add(Matter.HIDDEN)
        elif tag in _CHARACTERS:
            self._write(_CHARACTERS[tag])
        elif tag in ("tracked-changes", "change-start", "change-end"):
            self._track(element)
        elif tag in ("p", "h"):
            yield from self._paragraph(element)
        elif tag in _SHAPES:
            outer, self._is_in_paragraph = self._is_in_paragraph, False
            with flow.box():
                yield from element
            self._is_in_paragraph = outer
            if not outer:
                flow.end_paragraph()
        elif scope := {"table": flow.table, "table-cell": flow.cell}.get(tag):
            with scope():
                yield from element
        elif self._is_in_paragraph:
            yield from self._inline(element, self._style_of(element).over(self._style))
        else:
            if tag == "table-row":
                flow.start_row()
            yield from element

    def _style_of(self, element: Element) -> Style:
        name = element.get("style-name", "")
        return self._styles.get(name) or built_in(name.replace("_20_", " ")) if name else PLAIN

    def _paragraph(self, element: Element) -> Iterator[Element]:
        self._paragraphs.add(1)
        style = self._style_of(element)
        outer, self._is_in_paragraph = self._is_in_paragraph, True
        with self.flow.set_as(style.matter) if style.matter else nullcontext():
            self.flow.level = style.heading_level
            if element.tag == "h" and style.level != TITLE:
                self.flow.level = max(_level(element.get("outline-level")) or 1, 1)
            yield from self._inline(element, style)
        self._is_in_paragraph = outer
        if not self._open_deletions:
            self.flow.end_paragraph()

    def _inline(self, element: Element, style: Style) -> Iterator[Element]:
        outer, self._style = self._style, style
        self._write_spaced(element.text)
        for child in element:
            yield child
            self._write_spaced(child.tail)
        self._style = outer

    def _track(self, element: Element) -> None:
        """Deleted text is either kept in the list of changes, or left in place between marks."""
        if element.tag == "tracked-changes":
            self._deletions = {c.get("id") for c in element if c.find("deletion") is not None}
            if self._deletions:
                self.flow.left_out.add(Matter.DELETED)
        elif element.tag == "change-end":
            self._open_deletions.discard(element.get("change-id"))
        elif element.get("change-id") in self._deletions:
            self._open_deletions.add(element.get("change-id"))

    def _write_spaced(self, text: str | None) -> None:
        if text:
            self._characters.add(len(text))
            self._write(_SPACE.sub(" ", text))

    def _write(self, text: str) -> None:
        self.flow.write(text, Matter.DELETED if self._open_deletions else self._style.unseen_as)
