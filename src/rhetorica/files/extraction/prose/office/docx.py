"""Word files, read as if every tracked change had been accepted."""

import posixpath
import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import nullcontext
from dataclasses import dataclass
from xml.etree.ElementTree import Element

from rhetorica.errors import FormatError
from rhetorica.files.extraction.prose import COMPOUND_FILE, limits
from rhetorica.files.extraction.prose.extracted import Matter, Prose
from rhetorica.files.extraction.prose.limits import Tally
from rhetorica.files.extraction.prose.markup.archive import Archive, encrypted
from rhetorica.files.extraction.prose.markup.flow import Flow, walk
from rhetorica.files.extraction.prose.markup.formulas import fraction, office_math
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
from rhetorica.files.extraction.prose.office.symbol_fonts import UNKNOWN, symbol
from rhetorica.files.extraction.prose.shifted import Shift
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
_FIELDS = {
    Matter.CONTENTS: re.compile(r"\s*(TOC|INDEX|TOA)\b"),
    Matter.REFERENCES: re.compile(r"\s*(BIBLIOGRAPHY|ADDIN .{0,40}(_BIBL|EN\.REFLIST))"),
    Matter.NOTE_MARKS: re.compile(r"\s*NOTEREF\b.*\\f"),
}
_SYMBOL_FIELD = re.compile(r'\s*SYMBOL +(0x[0-9A-Fa-f]{1,4}|\d{1,5})(?:.{0,40}?\\f *"([^"]*)")?')
_FRACTION_FIELD = re.compile(r"\s*EQ +\\f *\(([^\\,;()]*)[,;]([^\\;()]*)\)\s*$", re.IGNORECASE)
_SHIFTS = {"superscript": Shift.RAISED, "subscript": Shift.LOWERED, "baseline": Shift.NONE}
# A citation's code holds its whole source, but the start tells what a field is.
_LONGEST_CODE = 500
_OFF = ("0", "false", "off")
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
    main = next(iter(_related(archive, "", "officeDocument")), "word/document.xml")
    body = archive.xml(main).find("body")
    if body is None:
        raise source.error(
            "there is no Word document in this archive. Check its extension, or open it and save "
            "it as .docx.",
            kind=FormatError,
        )

    def parts(*kinds: str) -> list[Element]:
        return [archive.xml(name) for kind in kinds for name in _related(archive, main, kind)]

    notes = {
        (f"{note.tag}Reference", note.get("id")): note
        for part in parts("footnotes", "endnotes", "comments")
        for note in part
    }
    body.extend(parts("header", "footer"))
    return prose_of(body, parts("styles"), notes)


def prose_of(body: Element, styles: list[Element], notes: _Notes) -> Prose:
    """A reference that has no entry in `notes` holds its own text."""
    reader = _Reader(_styles(styles), notes)
    walk(body, reader.visit)
    return with_unstyled_headings(reader.flow.prose())


def _related(archive: Archive, part: str, kind: str) -> list[str]:
    folder, name = posixpath.split(part)
    return [
        posixpath.normpath(posixpath.join(folder, relation.get("Target", "")))
        for relation in archive.xml(posixpath.join(folder, "_rels", f"{name}.rels"))
        if relation.get("Type", "").endswith(f"/{kind}")
    ]


def _find(element: Element, path: str) -> Element | None:
    """The library is many times slower with a path than with each of its names."""
    name, _, rest = path.partition("/")
    for child in element.findall(name):
        if (found := _find(child, rest) if rest else child) is not None:
            return found
    return None


def _value(element: Element, path: str, attribute: str = "val") -> str:
    found = _find(element, path)
    return "" if found is None else found.get(attribute, "")


def _switch(element: Element, path: str) -> bool | None:
    found = _find(element, path)
    return None if found is None else found.get("val") not in _OFF


def _settings(element: Element, name: str) -> dict[str, Element]:
    properties = element.find(name)
    return {} if properties is None else {setting.tag: setting for setting in properties}


def _formatting(element: Element) -> Style:
    """What a style, a paragraph or a run sets for itself."""
    settings = _settings(element, "rPr") | _settings(element, "pPr")
    if not settings:
        return PLAIN
    values = {name: setting.get("val", "on") for name, setting in settings.items()}
    switch = {name: value not in _OFF for name, value in values.items()}.get
    # Arabic and Hebrew have settings of their own.
    script = "Cs" if switch("rtl") else ""
    outline, fonts = values.get("outlineLvl"), settings.get("rFonts")
    half_points, position = number_in(values.get(f"sz{script}")), number_in(values.get("position"))
    return Style(
        level=None if not outline else int(outline) + 1 if re.fullmatch("[0-8]", outline) else BODY,
        is_hidden=switch("vanish"),
        is_struck=switch("dstrike") or switch("strike"),
        shift=_SHIFTS.get(values.get("vertAlign", "")),
        nudge=None if position is None else shift_by(position, 4),
        font=None if fonts is None else fonts.get("asciiTheme") or fonts.get("ascii"),
        size=half_points and half_points / 2,
        is_bold=switch(f"b{script}"),
        is_italic=switch(f"i{script}"),
        is_centred=values["jc"] == "center" if "jc" in values else None,
        list_level=_list_level(settings["numPr"]) if "numPr" in settings else None,
    )


def _list_level(numbering: Element) -> int:
    is_listed = _value(numbering, "numId") != "0"
    return int(number_in(_value(numbering, "ilvl")) or 0) + 1 if is_listed else 0


def _styles(parts: list[Element]) -> dict[str, Style]:
    """That of a paragraph which names none is under the empty name."""
    defined = {style.get("styleId", ""): style for part in parts for style in part.iter("style")}
    styles = inherited(
        {
            id: built_in(_value(style, "name")).over(_formatting(style))
            for id, style in defined.items()
        },
        {id: _value(style, "basedOn") for id, style in defined.items()},
    )
    base = next((_formatting(each) for part in parts for each in part.iter("rPrDefault")), PLAIN)
    styles[""] = base
    for id, style in defined.items():
        if style.get("type") == "paragraph":
            styles[id] = styles[id].over(base)
            if style.get("default", "0") not in _OFF:
                styles[""] = styles[id]
    return styles


@dataclass
class _Field:
    """Its code comes first, and then the result that is shown, which may be `matter`."""

    code: str = ""
    matter: Matter | None = None
    has_result: bool = False


def _matter_of_field(code: str) -> Matter | None:
    return next((matter for matter, start in _FIELDS.items() if start.match(code)), None)


def _drawn_by_field(code: str) -> str:
    """Word draws these from their code, and may keep no result."""
    if sign := _SYMBOL_FIELD.match(code):
        return symbol(sign[2] or "", int(sign[1], 16 if "x" in sign[1] else 10))
    if parts := _FRACTION_FIELD.match(code):
        return f" {fraction(parts[1], parts[2])}"
    return UNKNOWN if code.lstrip().upper().startswith("EQ ") else ""


def _understood(alternatives: Element) -> Iterable[Element]:
    """They all show the same, for programs of different ages."""
    known = (each for each in alternatives if set(each.get("Requires", "").split()) <= _UNDERSTOOD)
    return [*known, *alternatives][:1]


class _Reader:
    def __init__(self, styles: Mapping[str, Style], notes: _Notes) -> None:
        self.flow = Flow()
        self._styles, self._notes = styles, notes
        self._paragraph_style = self._run_style = PLAIN
        self._fields: list[_Field] = []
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
            field = self._fields[-1]
            field.code = (field.code + (element.text or ""))[:_LONGEST_CODE]
        elif tag == "fldSimple":
            self._mark_field("begin")
            self._fields[-1].code = element.get("instr", "")
            self._mark_field("separate")
            yield from element
            self._mark_field("end")
        elif tag == "AlternateContent":
            yield from _understood(element)
        elif _value(element, "sdtPr/docPartObj/docPartGallery") == "Table of Contents":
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
        outer, name = self._paragraph_style, _value(element, "pPr/pStyle")
        named = self._styles.get(name) or built_in(name).over(self._styles[""])
        self._paragraph_style = self._run_style = style = _formatting(element).over(named)
        matter = style.matter or (Matter.FORMULAS if _is_formula(element) else None)
        with self.flow.set_as(matter) if matter else nullcontext():
            self.flow.level = style.heading_level
            yield from element
            if self._generated:
                self._set_apart(self._generated[0][0], "".join(text for _, text in self._generated))
                self._generated = []
        self._paragraph_style = self._run_style = outer
        is_drop_cap = _value(element, "pPr/framePr", "dropCap") in ("drop", "margin")
        if not (
            is_drop_cap or _switch(element, "pPr/rPr/del") or _switch(element, "pPr/rPr/moveFrom")
        ):
            self.flow.end_paragraph()

    def _run(self, element: Element) -> Iterator[Element]:
        outer, self._run_style = self._run_style, self._paragraph_style
        if (properties := element.find("rPr")) is not None:
            if properties not in self._known:
                name = _value(properties, "rStyle")
                named = self._styles.get(name, PLAIN) if name else PLAIN
                self._known[properties] = _formatting(element).over(named)
            self._run_style = self._known[properties].over(self._paragraph_style)
        # A mark of the author's own, such as "*", follows its reference in the same run.
        marked = [each for each in element if each.get("customMarkFollows", "0") not in _OFF]
        yield from marked or element
        self._run_style = outer

    def _mark_field(self, kind: str | None, *, is_seen: bool = True) -> None:
        if kind == "begin":
            self._fields.append(_Field(matter=self._fields[-1].matter if self._fields else None))
        elif kind == "separate" and self._fields:
            field = self._fields[-1]
            field.matter = field.matter or _matter_of_field(field.code)
        elif kind == "end" and self._fields:
            field = self._fields.pop()
            if is_seen and not field.has_result and (drawn := _drawn_by_field(field.code)):
                self._write_sign(drawn)

    def _set_apart(self, matter: Matter, text: str) -> None:
        with self.flow.box(), self.flow.set_as(matter):
            self.flow.write(text)

    def _write_sign(self, text: str) -> None:
        """It has a font of its own."""
        self._write(text, self._run_style._replace(font=None))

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
    if paragraph.find("oMath") is None:
        return False
    beside = (text for each in paragraph if each.tag != "oMath" for text in each.itertext())
    return not any(character.isalpha() for text in beside for character in text)


def _matter_of_wrapper(element: Element) -> Matter | None:
    match element.tag:
        case "del" | "moveFrom":
            return Matter.DELETED
        case "tr" if _switch(element, "trPr/del"):
            return Matter.DELETED
        case "sdt" if _switch(element, "sdtPr/showingPlcHdr"):
            return Matter.PLACEHOLDERS
    return None
