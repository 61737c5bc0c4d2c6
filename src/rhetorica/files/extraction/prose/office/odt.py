"""OpenDocument texts, read as if every tracked change had been accepted."""

import re
from collections.abc import Iterator
from contextlib import nullcontext
from xml.etree.ElementTree import Element

from rhetorica.errors import FormatError, InputError, TooLargeError
from rhetorica.files.extraction.prose import limits
from rhetorica.files.extraction.prose.extracted import TITLE, Matter, Prose
from rhetorica.files.extraction.prose.limits import Tally
from rhetorica.files.extraction.prose.markup.archive import Archive, encrypted
from rhetorica.files.extraction.prose.markup.flow import Flow, walk
from rhetorica.files.extraction.prose.markup.formulas import mathml
from rhetorica.files.extraction.prose.markup.unstyled_headings import with_unstyled_headings
from rhetorica.files.extraction.prose.office.styles import (
    BODY,
    PLAIN,
    Style,
    built_in,
    inherited,
    number_in,
    shift_by,
    write_styled,
)
from rhetorica.files.extraction.prose.shifted import Shift
from rhetorica.files.source import Source

_SPACE = re.compile(r"[ \t\r\n]{2,}|[\t\r\n]")
_CHARACTERS = {"s": " ", "tab": "\t", "line-break": "\n"}
_INDEXES = ("alphabetical", "illustration", "table", "object", "user")
_ASIDES = {
    "note": Matter.NOTES,
    "annotation": Matter.COMMENTS,
    **{
        f"{margin}{page}": Matter.RUNNING_HEADS
        for margin in ("header", "footer")
        for page in ("", "-left", "-first")
    },
}
_GENERATED = {
    "table-of-content": Matter.CONTENTS,
    **{f"{kind}-index": Matter.CONTENTS for kind in _INDEXES},
    "bibliography": Matter.REFERENCES,
}
_LEFT_OUT = {
    "hidden-text": Matter.HIDDEN,
    "placeholder": Matter.PLACEHOLDERS,
    "script": Matter.SCRIPTS,
    "object": Matter.EMBEDDED,
    "object-ole": Matter.EMBEDDED,
}
# A list's own numbers, pronunciations, and what describes or holds a picture.
_NOT_SHOWN = {"number", "ruby-text", "desc", "binary-data", "forms"}
_SHAPES = {"frame", "custom-shape", "rect", "ellipse", "circle", "polygon", "path", "line", "g"}
_POSITIONS = {"super": Shift.RAISED, "sub": Shift.LOWERED}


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
    body.extend(each for each in styles.findall("master-styles/*/*") if each.tag in _ASIDES)
    reader = _Reader(_styles(content, styles), archive)
    walk(body, reader.visit)
    return with_unstyled_headings(reader.flow.prose())


def _styles(content: Element, styles: Element) -> dict[str, Style]:
    """That of a paragraph which names none is under the empty name."""
    fonts = {
        face.get("name", ""): face.get("font-family", "")
        for part in (styles, content)
        for face in part.findall("font-face-decls/font-face")
    }
    defined = {
        style.get("name", ""): style
        for style in (*styles.findall("styles/*"), *content.findall("*/style"))
        if style.get("family") in ("paragraph", "text")
    }
    return {"": PLAIN} | inherited(
        {name: _style(name, style, fonts) for name, style in defined.items()},
        {name: style.get("parent-style-name", "") for name, style in defined.items()},
    )


def _style(name: str, element: Element, fonts: dict[str, str]) -> Style:
    settings = {key: value for properties in element for key, value in properties.items()}

    def differs(setting: str, *plain: str) -> bool | None:
        return settings[setting] not in plain if setting in settings else None

    font, size = settings.get("font-name", ""), settings.get("font-size", "")
    shift, nudge = _position(settings.get("text-position", "").split())
    own = Style(
        level=_level(element.get("default-outline-level")),
        is_hidden=settings["display"] == "none" if "display" in settings else None,
        is_struck=differs("text-line-through-style", "none"),
        shift=shift,
        nudge=nudge,
        font=fonts.get(font) or font or settings.get("font-family"),
        size=number_in(size) if size.endswith("pt") else None,
        is_bold=differs("font-weight", "normal", "100", "200", "300", "400", "500"),
        is_italic=differs("font-style", "normal"),
        is_centred=settings["text-align"] == "center" if "text-align" in settings else None,
    )
    return built_in(name.replace("_20_", " ")).over(own)


def _position(setting: list[str]) -> tuple[Shift | None, Shift | None]:
    """A style's shift and nudge, from a height and perhaps a size, as in "33% 58%"."""
    if not setting:
        return None, None
    shift = _POSITIONS.get(setting[0]) or shift_by(number_in(setting[0]) or 0, 15)
    is_nudge = setting[0] not in _POSITIONS and setting[1:] in ([], ["100%"])
    return (Shift.NONE, shift) if is_nudge else (shift, Shift.NONE)


def _level(value: str | None) -> int | None:
    return None if value is None else int(value) if re.fullmatch("[1-9]|10", value) else BODY


class _Reader:
    def __init__(self, styles: dict[str, Style], archive: Archive) -> None:
        self.flow = Flow()
        self._styles, self._archive = styles, archive
        self._list_level = 0
        self._formulas: dict[str, str] = {}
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
        elif tag in _ASIDES:
            yield from self._aside(element)
        elif tag in _GENERATED:
            with flow.set_as(_GENERATED[tag]):
                yield from element
        elif tag == "list":
            self._list_level += 1
            yield from element
            self._list_level -= 1
        elif tag == "frame" and (formula := self._formula_in(element)):
            self._write(formula, self._style._replace(font=None))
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

    def _aside(self, element: Element) -> Iterator[Element]:
        outer, self._is_in_paragraph = self._is_in_paragraph, False
        with self.flow.aside(_ASIDES[element.tag]):
            yield from element
        self._is_in_paragraph = outer

    def _formula_in(self, frame: Element) -> str:
        if (held := frame.find("object")) is None:
            return ""
        if (formula := held.find("math")) is not None:
            return mathml(formula)
        part = f"{held.get('href', '').removeprefix('./').rstrip('/')}/content.xml"
        if part not in self._formulas:
            self._formulas[part] = self._stored_formula(part)
        return self._formulas[part]

    def _stored_formula(self, part: str) -> str:
        if part not in self._archive or b"MathML" not in self._archive.read(part)[:1000]:
            return ""
        try:
            formula = self._archive.xml(part)
        except TooLargeError:
            raise
        except InputError:
            # The earliest formulas declare a document type.
            return ""
        return mathml(formula) if formula.tag == "math" else ""

    def _style_of(self, element: Element) -> Style:
        name = element.get("style-name", "")
        return self._styles.get(name) or built_in(name.replace("_20_", " ")) if name else PLAIN

    def _paragraph(self, element: Element) -> Iterator[Element]:
        self._paragraphs.add(1)
        style = Style(list_level=self._list_level).over(self._style_of(element))
        style = style.over(self._styles[""])
        is_displayed = _is_one_object(element) and self._formula_in(element[0])
        matter = style.matter or (Matter.FORMULAS if is_displayed else None)
        outer, self._is_in_paragraph = self._is_in_paragraph, True
        with self.flow.set_as(matter) if matter else nullcontext():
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

    def _write(self, text: str, style: Style | None = None) -> None:
        matter = Matter.DELETED if self._open_deletions else None
        write_styled(self.flow, text, style or self._style, matter)


def _is_one_object(paragraph: Element) -> bool:
    """Perhaps with a number or a full stop beside it."""
    if not (len(paragraph) and paragraph[0].tag == "frame"):
        return False
    beside = [paragraph.text, *(each.tail for each in paragraph), *(e.text for e in paragraph[1:])]
    return not any(character.isalpha() for text in beside if text for character in text)
