"""Word files, read as if every tracked change had been accepted."""

import posixpath
import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import nullcontext
from xml.etree.ElementTree import Element

from rhetorica.errors import FormatError
from rhetorica.files.extraction.prose import COMPOUND_FILE, limits
from rhetorica.files.extraction.prose.extracted import Matter, Prose
from rhetorica.files.extraction.prose.limits import Tally
from rhetorica.files.extraction.prose.markup.archive import Archive, encrypted
from rhetorica.files.extraction.prose.markup.flow import Flow, walk
from rhetorica.files.extraction.prose.markup.formulas import office_math
from rhetorica.files.extraction.prose.markup.unstyled_headings import with_unstyled_headings
from rhetorica.files.extraction.prose.office.docx_fields import Field
from rhetorica.files.extraction.prose.office.docx_styles import (
    OFF,
    formatting_of,
    is_on,
    styles_in,
    value_at,
)
from rhetorica.files.extraction.prose.office.equation_editor import Equations
from rhetorica.files.extraction.prose.office.styles import (
    PLAIN,
    Style,
    built_in,
    write_styled,
)
from rhetorica.files.extraction.prose.office.symbol_fonts import symbol
from rhetorica.files.source import Source

_CHARACTERS = {"tab": "\t", "ptab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
_PROPERTIES = {"pPr", "rPr", "sectPr", "sdtPr", "tblPr", "trPr", "tcPr"}
_ASIDES = {
    "footnoteReference": Matter.NOTES,
    "endnoteReference": Matter.NOTES,
    "commentReference": Matter.COMMENTS,
    "hdr": Matter.RUNNING_HEADS,
    "ftr": Matter.RUNNING_HEADS,
}
_LEFT_OUT = {
    "altChunk": Matter.EMBEDDED,
    "subDoc": Matter.EMBEDDED,
    "OLEObject": Matter.EMBEDDED,
    "chart": Matter.FIGURE_TEXT,
    # SmartArt
    "relIds": Matter.FIGURE_TEXT,
}
# The extensions whose text boxes and controls are read here.
_UNDERSTOOD = {"w14", "wp14", "wpc", "wpg", "wps"}

_Notes = dict[tuple[str, str | None], Element]


def extract(source: Source) -> Prose:
    if source.content.startswith(COMPOUND_FILE):
        if "EncryptedPackage".encode("utf-16-le") in source.content:
            raise encrypted(source, "Word")
        raise source.error(
            "it is in Office's older format. Open it in Word, and save it as .docx.",
            kind=FormatError,
        )
    archive = Archive(source, "Word")
    main = next(iter(_related(archive, "", "officeDocument").values()), "word/document.xml")
    body = archive.xml(main).find("body")
    if body is None:
        raise source.error(
            "there is no Word document in this archive. Check its extension, or open it and save "
            "it as .docx.",
            kind=FormatError,
        )

    def parts(*kinds: str) -> list[Element]:
        names = (name for kind in kinds for name in _related(archive, main, kind).values())
        return list(map(archive.xml, names))

    notes = {
        (f"{note.tag}Reference", note.get("id")): note
        for part in parts("footnotes", "endnotes", "comments")
        for note in part
    }
    _read_equations(body, archive, main)
    body.extend(parts("header", "footer"))
    return prose_of(body, parts("styles"), notes)


def prose_of(body: Element, styles: list[Element], notes: _Notes) -> Prose:
    """A reference that has no entry in `notes` holds its own text."""
    reader = _Reader(styles_in(styles), notes)
    walk(body, reader.visit)
    return with_unstyled_headings(reader.flow.prose())


def _related(archive: Archive, part: str, kind: str) -> dict[str | None, str]:
    """The names of parts, by the ids of their relations."""
    folder, name = posixpath.split(part)
    return {
        relation.get("Id"): posixpath.normpath(posixpath.join(folder, relation.get("Target", "")))
        for relation in archive.xml(posixpath.join(folder, "_rels", f"{name}.rels"))
        if relation.get("Type", "").endswith(f"/{kind}")
    }


def _read_equations(body: Element, archive: Archive, main: str) -> None:
    """Each that is an embedded object gets its text as `formula`."""
    found = [each for each in body.iter("OLEObject") if "Equation" in each.get("ProgID", "")]
    equations, names = Equations(), _related(archive, main, "oleObject") if found else {}
    for embedded in found:
        if (name := names.get(embedded.get("id"), "")) in archive:
            embedded.set("formula", equations.text_of(archive.read(name)))


def _understood(alternatives: Element) -> Iterable[Element]:
    """They all show the same, for programs of different ages."""
    known = (each for each in alternatives if set(each.get("Requires", "").split()) <= _UNDERSTOOD)
    return [*known, *alternatives][:1]


class _Reader:
    def __init__(self, styles: Mapping[str, Style], notes: _Notes) -> None:
        self.flow = Flow()
        self._styles, self._notes = styles, notes
        self._paragraph_style = self._run_style = PLAIN
        self._fields: list[Field] = []
        # The runs of an RTF file share their properties.
        self._known: dict[Element, Style] = {}
        # What a table of contents or a bibliography shows in the open paragraph.
        self._generated: list[tuple[Matter, str]] = []
        self._paragraphs = Tally(limits.XML_PARAGRAPHS)

    def visit(self, element: Element) -> Iterator[Element]:
        flow, tag = self.flow, element.tag
        # An "rt" is the pronunciation above a word.
        if tag in _PROPERTIES or tag == "rt":
            return
        if tag == "t":
            self._write((element.text or "").replace("\n", " "))
        elif tag == "r":
            yield from self._run(element)
        elif tag == "p":
            yield from self._paragraph(element)
        elif tag == "OLEObject" and (formula := element.get("formula")):
            self._write_sign(formula)
        elif matter := _LEFT_OUT.get(tag) or _matter_of_wrapper(element):
            flow.left_out.add(matter)
            # A field may start outside deleted text and end inside it.
            for mark in element.iter("fldChar"):
                self._mark_field(mark.get("fldCharType"), is_seen=False)
        elif tag in _CHARACTERS:
            self._write("\n\n" if element.get("type") == "page" else _CHARACTERS[tag])
        elif tag in _ASIDES:
            yield from self._aside(element)
        elif tag == "sym":
            code = element.get("char", "")
            is_code = re.fullmatch("[0-9A-Fa-f]{1,4}", code)
            self._write_sign(symbol(element.get("font", ""), int(code, 16) if is_code else 0))
        elif tag == "oMath":
            self._write_sign(office_math(element))
        elif tag == "oMathPara":
            self._set_apart(Matter.FORMULAS, office_math(element))
        elif tag == "fldChar":
            self._mark_field(element.get("fldCharType"))
        elif tag == "instrText" and self._fields:
            self._fields[-1].add_code(element.text or "")
        elif tag == "fldSimple":
            self._mark_field("begin")
            self._fields[-1].add_code(element.get("instr", ""))
            self._mark_field("separate")
            yield from element
            self._mark_field("end")
        elif tag == "AlternateContent":
            yield from _understood(element)
        elif value_at(element, "sdtPr/docPartObj/docPartGallery") == "Table of Contents":
            with flow.set_as(Matter.CONTENTS):
                yield from element
        elif scope := {"tbl": flow.table, "tc": flow.cell, "txbxContent": flow.box}.get(tag):
            with scope():
                yield from element
        else:
            if tag == "tr":
                flow.start_row()
            yield from element

    def _aside(self, element: Element) -> Iterator[Element]:
        outer, self._fields, self._generated = (self._fields, self._generated), [], []
        with self.flow.aside(_ASIDES[element.tag]):
            yield from self._notes.pop((element.tag, element.get("id")), element)
        self._fields, self._generated = outer

    def _paragraph(self, element: Element) -> Iterator[Element]:
        self._paragraphs.add(1)
        outer, name = self._paragraph_style, value_at(element, "pPr/pStyle")
        named = self._styles.get(name) or built_in(name).over(self._styles[""])
        self._paragraph_style = self._run_style = style = formatting_of(element).over(named)
        matter = style.matter or (Matter.FORMULAS if _is_formula(element) else None)
        with self.flow.set_as(matter) if matter else nullcontext():
            self.flow.level = style.heading_level
            yield from element
            if self._generated:
                self._set_apart(self._generated[0][0], "".join(text for _, text in self._generated))
                self._generated = []
        self._paragraph_style = self._run_style = outer
        is_drop_cap = value_at(element, "pPr/framePr", "dropCap") in ("drop", "margin")
        if not (is_drop_cap or is_on(element, "pPr/rPr/del") or is_on(element, "pPr/rPr/moveFrom")):
            self.flow.end_paragraph()

    def _run(self, element: Element) -> Iterator[Element]:
        outer, self._run_style = self._run_style, self._paragraph_style
        if (properties := element.find("rPr")) is not None:
            if properties not in self._known:
                name = value_at(properties, "rStyle")
                named = self._styles.get(name, PLAIN) if name else PLAIN
                self._known[properties] = formatting_of(element).over(named)
            self._run_style = self._known[properties].over(self._paragraph_style)
        # A mark of the author's own, such as "*", follows its reference in the same run.
        marked = [each for each in element if each.get("customMarkFollows", "0") not in OFF]
        yield from marked or element
        self._run_style = outer

    def _mark_field(self, kind: str | None, *, is_seen: bool = True) -> None:
        if kind == "begin":
            self._fields.append(Field(self._fields[-1].matter if self._fields else None))
        elif kind == "separate" and self._fields:
            self._fields[-1].start_result()
        elif kind == "end" and self._fields:
            field = self._fields.pop()
            if is_seen and not field.has_result and (drawn := field.drawn()):
                self._write_sign(drawn)

    def _set_apart(self, matter: Matter, text: str) -> None:
        with self.flow.box(), self.flow.set_as(matter):
            self.flow.write(text)

    def _write_sign(self, text: str) -> None:
        """It has a font of its own, and may be moved to meet the line."""
        self._write(text, self._run_style._replace(font=None, nudge=None))

    def _write(self, text: str, style: Style | None = None) -> None:
        matter = None
        if self._fields:
            self._fields[-1].has_result |= bool(text)
            matter = self._fields[-1].matter
        if matter in (Matter.CONTENTS, Matter.REFERENCES):
            self._generated.append((matter, text))
        else:
            write_styled(self.flow, text, style or self._run_style, matter)


def _is_formula(paragraph: Element) -> bool:
    """One that has a paragraph to itself is displayed, whether or not the file says so."""
    if paragraph.find("oMath") is None and not value_at(paragraph, "r/object/OLEObject", "formula"):
        return False
    others = (each for each in paragraph if each.tag != "oMath")
    beside = (text.text or "" for each in others for text in each.iter("t"))
    return not any(character.isalpha() for text in beside for character in text)


def _matter_of_wrapper(element: Element) -> Matter | None:
    match element.tag:
        case "del" | "moveFrom":
            return Matter.DELETED
        case "tr" if is_on(element, "trPr/del"):
            return Matter.DELETED
        case "sdt" if is_on(element, "sdtPr/showingPlcHdr"):
            return Matter.PLACEHOLDERS
    return None
