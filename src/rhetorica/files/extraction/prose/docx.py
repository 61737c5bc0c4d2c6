"""Word files, read as if every tracked change had been accepted."""

import posixpath
import re
from collections.abc import Iterator
from contextlib import nullcontext
from dataclasses import dataclass
from xml.etree.ElementTree import Element

from rhetorica.errors import FormatError
from rhetorica.files.extraction.prose import COMPOUND_FILE, limits
from rhetorica.files.extraction.prose.archive import Archive, encrypted, has_text
from rhetorica.files.extraction.prose.extracted import Matter, Prose
from rhetorica.files.extraction.prose.flow import Flow, walk
from rhetorica.files.extraction.prose.limits import Tally
from rhetorica.files.extraction.prose.styles import BODY, PLAIN, Style, built_in, inherited
from rhetorica.files.source import Source

_CHARACTERS = {"tab": "\t", "ptab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
_PROPERTIES = {"pPr", "rPr", "sectPr", "sdtPr", "tblPr", "trPr", "tcPr"}
_LEFT_OUT = {
    "footnoteReference": Matter.NOTES,
    "endnoteReference": Matter.NOTES,
    "commentReference": Matter.COMMENTS,
    "oMathPara": Matter.FORMULAS,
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
# The Symbol font has the Greek alphabet in the places of the Latin one.
_SYMBOL_FONT = dict(
    zip(
        "abcdefghijklmnopqrstuvwxyzDFGLPQSWXY\xa3\xb3\xb0\xb1\xb4\xb7\xb9\xac\xae\xde\xc6",
        "αβχδεφγηιϕκλμνοπθρστυϖωξψζΔΦΓΛΠΘΣΩΞΨ≤≥°±×•≠←→⇒∅",
        strict=True,
    )
)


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
    reader = _Reader(_styles([archive.xml(name) for name in _related(archive, main, "styles")]))
    walk(body, reader.visit)
    margins = _related(archive, main, "header") + _related(archive, main, "footer")
    if any(has_text(archive.xml(name)) for name in margins):
        reader.flow.left_out.add(Matter.RUNNING_HEADS)
    return reader.flow.prose()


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
    return None if found is None else found.get("val") not in ("0", "false", "off")


def _formatting(element: Element) -> Style:
    """What a style, a paragraph or a run sets for itself."""
    outline = _value(element, "pPr/outlineLvl")
    return Style(
        level=None if not outline else int(outline) + 1 if re.fullmatch("[0-8]", outline) else BODY,
        is_hidden=_switch(element, "rPr/vanish"),
        is_struck=_switch(element, "rPr/dstrike") or _switch(element, "rPr/strike"),
    )


def _styles(parts: list[Element]) -> dict[str, Style]:
    defined = {style.get("styleId", ""): style for part in parts for style in part.iter("style")}
    return inherited(
        {
            id: built_in(_value(style, "name")).over(_formatting(style))
            for id, style in defined.items()
        },
        {id: _value(style, "basedOn") for id, style in defined.items()},
    )


@dataclass
class _Field:
    """Its code comes first, and then the result that is shown, which may be `matter`."""

    code: str = ""
    matter: Matter | None = None


def _matter_of_field(code: str) -> Matter | None:
    return next((matter for matter, start in _FIELDS.items() if start.match(code)), None)


class _Reader:
    def __init__(self, styles: dict[str, Style]) -> None:
        self.flow = Flow()
        self._styles = styles
        self._paragraph_style = self._run_style = PLAIN
        self._fields: list[_Field] = []
        self._paragraphs = Tally(limits.XML_PARAGRAPHS)

    def visit(self, element: Element) -> Iterator[Element]:
        flow, tag = self.flow, element.tag
        # An "rt" is the pronunciation above a word.
        if tag in _PROPERTIES or tag == "rt":
            return
        if matter := _LEFT_OUT.get(tag) or _matter_of_wrapper(element):
            flow.left_out.add(matter)
            # A field may start outside deleted text and end inside it.
            for mark in element.iter("fldChar"):
                self._mark_field(mark.get("fldCharType"))
        elif tag == "t":
            self._write((element.text or "").replace("\n", " "))
        elif tag in _CHARACTERS:
            self._write("\n\n" if element.get("type") == "page" else _CHARACTERS[tag])
        elif tag == "sym":
            self._symbol(element)
        elif tag == "fldChar":
            self._mark_field(element.get("fldCharType"))
        elif tag == "instrText" and self._fields:
            self._fields[-1].code += element.text or ""
        elif tag == "r":
            yield from self._run(element)
        elif tag == "p":
            yield from self._paragraph(element)
        elif tag == "AlternateContent":
            # The others are the same again, for older programs.
            yield from element[:1]
        elif scope := {"tbl": flow.table, "tc": flow.cell, "txbxContent": flow.box}.get(tag):
            with scope():
                yield from element
        else:
            if tag == "tr":
                flow.start_row()
            yield from element

    def _paragraph(self, element: Element) -> Iterator[Element]:
        self._paragraphs.add(1)
        outer, name = self._paragraph_style, _value(element, "pPr/pStyle")
        style = _formatting(element).over(self._styles.get(name) or built_in(name))
        self._paragraph_style = style
        with self.flow.set_as(style.matter) if style.matter else nullcontext():
            self.flow.level = style.heading_level
            yield from element
        self._paragraph_style = outer
        is_drop_cap = _value(element, "pPr/framePr", "dropCap") in ("drop", "margin")
        if not (
            is_drop_cap or _switch(element, "pPr/rPr/del") or _switch(element, "pPr/rPr/moveFrom")
        ):
            self.flow.end_paragraph()

    def _run(self, element: Element) -> Iterator[Element]:
        outer, self._run_style = self._run_style, self._paragraph_style
        if element.find("rPr") is not None:
            named = self._styles.get(_value(element, "rPr/rStyle"), PLAIN)
            self._run_style = _formatting(element).over(named.over(self._paragraph_style))
        # A mark of the author's own, such as "*", follows its reference in the same run.
        if _value(element, "footnoteReference", "customMarkFollows") in ("1", "true", "on"):
            self.flow.left_out.add(Matter.NOTES)
        else:
            yield from element
        self._run_style = outer

    def _mark_field(self, kind: str | None) -> None:
        if kind == "begin":
            self._fields.append(_Field(matter=self._fields[-1].matter if self._fields else None))
        elif kind == "separate" and self._fields:
            field = self._fields[-1]
            field.matter = field.matter or _matter_of_field(field.code)
        elif kind == "end" and self._fields:
            self._fields.pop()

    def _symbol(self, element: Element) -> None:
        code = element.get("char", "")
        is_known = element.get("font") == "Symbol" and re.fullmatch("[0-9A-Fa-f]{2,4}", code)
        if is_known and (character := _SYMBOL_FONT.get(chr(int(code[-2:], 16)))):
            self._write(character)
        else:
            self.flow.left_out.add(Matter.UNREADABLE)

    def _write(self, text: str) -> None:
        matter = self._fields[-1].matter if self._fields else None
        self.flow.write(text, matter or self._run_style.unseen_as)


def _matter_of_wrapper(element: Element) -> Matter | None:
    match element.tag:
        case "del" | "moveFrom":
            return Matter.DELETED
        case "tr" if _switch(element, "trPr/del"):
            return Matter.DELETED
        case "fldSimple":
            return _matter_of_field(element.get("instr", ""))
        case "sdt" if _switch(element, "sdtPr/showingPlcHdr"):
            return Matter.PLACEHOLDERS
        case "sdt" if _value(element, "sdtPr/docPartObj/docPartGallery") == "Table of Contents":
            return Matter.CONTENTS
    return None
