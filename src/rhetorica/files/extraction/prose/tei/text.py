"""The text that a TEI document gives to be read: corrected, and without its apparatus."""

import re
from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, nullcontext
from xml.etree.ElementTree import Element

from rhetorica.files.extraction.prose import limits
from rhetorica.files.extraction.prose.extracted import Matter, Prose
from rhetorica.files.extraction.prose.limits import Tally
from rhetorica.files.extraction.prose.markup.flow import Flow, walk
from rhetorica.files.extraction.prose.markup.formulas import mathml
from rhetorica.files.extraction.prose.shifted import Shift
from rhetorica.files.extraction.prose.tei.spacing import (
    BROKEN_WORD,
    GLUE,
    LAYOUT,
    LINE_END,
    SPACE,
    TOKENS,
    Spacing,
)


def _each(names: str, matter: Matter | None) -> dict[str, Matter | None]:
    return dict.fromkeys(names.split(), matter)


_WHITE_SPACE = re.compile(r"[ \t\r\n]{2,}|[\t\r\n]")
_DIVISION = {"div", *(f"div{depth}" for depth in range(8))}
_CONTAINERS = {"text", "front", "body", "back", "group", "floatingText"}
_BLOCKS = {
    *_CONTAINERS,
    *("p", "ab", "head", "lg", "sp", "u", "list", "opener", "closer", "salute", "signed"),
    *("dateline", "byline", "trailer", "epigraph", "argument", "postscript", "titlePart"),
    *("castItem", "biblStruct"),
}
# What runs on, even where no paragraph is around it.
_RUNNING = {*TOKENS, "l", "s", "seg", "phr", "cl", "hi", "name", "persName", "choice", "app"}
_BREAKS = ("lb", "pb", "cb")
_ENDINGS = {"l": "\n", "addrLine": "\n", "s": SPACE, "label": " "}
# Which of several readings is taken. Otherwise it is the first.
_PREFERRED = ("corr", "reg", "expan", "lem")
_NOT_SHOWN = {
    **_each("facsimile sourceDoc standOff fs fLib fvLib spanGrp linkGrp interpGrp timeline", None),
    **_each("index desc am metamark binaryObject listPerson listPlace listOrg listWit", None),
    **_each("certainty respons precision witDetail wit figDesc rt", None),
    **_each("del surplus", Matter.DELETED),
    "gap": Matter.UNREADABLE,
    "include": Matter.EMBEDDED,
}
_ASIDES = {
    "note": Matter.NOTES,
    "fw": Matter.RUNNING_HEADS,
    "figure": Matter.CAPTIONS,
    "stage": Matter.STAGE_DIRECTIONS,
}
_SET_APART = {
    **_each("teiHeader titlePage castList docTitle docImprint docEdition", Matter.FRONT_MATTER),
    **_each("docAuthor docDate imprimatur", Matter.FRONT_MATTER),
    **_each("listBibl bibl biblStruct", Matter.REFERENCES),
    **_each("eg egXML", Matter.CODE),
    "formula": Matter.FORMULAS,
    "listApp": Matter.NOTES,
}
# By a division's type, in lower case and with its letters only.
_DIVISIONS = {
    **_each("titlepage halftitle imprint imprimatur colophon copyright", Matter.FRONT_MATTER),
    **_each("frontispiece errata corrigenda advertisement advertisements", Matter.FRONT_MATTER),
    **_each("dramatispersonae castlist", Matter.FRONT_MATTER),
    **_each("contents toc tableofcontents index", Matter.CONTENTS),
    **_each("notes footnotes endnotes apparatus", Matter.NOTES),
    **_each("bibliography bibliogr references", Matter.REFERENCES),
}
_SHIFTS = {
    Shift.RAISED: re.compile(r"\bsup(?:er(?:script)?)?\b"),
    Shift.LOWERED: re.compile(r"\bsub(?:script)?\b"),
}
_NOTE_MARK = re.compile(r"[\[(]?(?:\d{1,4}|[a-z]|[*†‡§]{1,3})[\])]?")


def prose_of(text: Element) -> Prose:
    reader = _Reader(text)
    walk(text, reader.visit)
    return reader.flow.prose()


class _Reader:
    def __init__(self, text: Element) -> None:
        self._spacing = Spacing(text)
        self.flow = Flow(self._spacing.resolved)
        self._notes = {f"#{note.get('id')}" for note in text.iter("note")}
        self._edition = next(map(_edition, text.iter("pb")), None)
        self._labels: dict[str, str] = {}
        self._shift = Shift.NONE
        self._path = [""]
        self._divisions, self._last_block = 0, ""
        self._is_in_token = self._is_in_header = False
        self._paragraphs = Tally(limits.XML_PARAGRAPHS)

    def visit(self, element: Element) -> Iterator[Element]:
        flow, tag = self.flow, element.tag
        if tag in _NOT_SHOWN:
            flow.left_out.update(filter(None, [_NOT_SHOWN[tag]]))
        elif tag in _BREAKS or tag == "space":
            self._break(element)
        elif tag == "g" and element.get("ref", "").startswith("char:EOL"):
            # As the Text Creation Partnership marks a word that a line's end cuts.
            flow.write(BROKEN_WORD)
        elif tag == "speaker":
            flow.end_paragraph()
        elif tag == "math":
            flow.write(mathml(element))
        elif tag == "ref" and self._is_note_mark(element):
            flow.left_out.add(Matter.NOTE_MARKS)
        elif tag in ("sic", "orig", "abbr") and (emended := _emendation(element)):
            # P4 has the editor's reading in an attribute.
            self._write(emended)
        elif tag in TOKENS and not self._is_in_token:
            yield from self._token(element)
        else:
            with self._scope(element):
                is_block = self._is_block(tag)
                yield from self._block(element) if is_block else self._inline(element)

    def _scope(self, element: Element) -> AbstractContextManager[None]:
        flow, tag = self.flow, element.tag
        if tag in _ASIDES and not self._is_in_header:
            return flow.aside(_ASIDES[tag])
        if tag in _DIVISION or tag == "list":
            kinds = (each.get("type", "") for each in (element, *element.findall("head")[:1]))
            matters = (_DIVISIONS.get(re.sub(r"[\W_]", "", kind.lower())) for kind in kinds)
            matter = next(filter(None, matters), None)
        else:
            # A source or a formula may be part of a sentence.
            is_inline = tag in ("bibl", "formula", "docAuthor", "docDate") and self._is_in_text()
            matter = None if is_inline else _SET_APART.get(tag)
        if matter and not self._is_in_header:
            return flow.set_as(matter)
        if tag == "row":
            flow.start_row()
        return flow.table() if tag == "table" else flow.cell() if tag == "cell" else nullcontext()

    def _is_in_text(self) -> bool:
        return any(tag in ("p", "ab", "l", "u", "item", "head", "s") for tag in self._path[-4:])

    def _is_block(self, tag: str) -> bool:
        parent = self._path[-1]
        if tag in _BLOCKS or tag in _DIVISION or tag == "teiHeader":
            return True
        is_loose = parent in _CONTAINERS or parent in _DIVISION
        return (is_loose and tag not in _RUNNING) or (self._is_in_header and not self._is_in_text())

    def _block(self, element: Element) -> Iterator[Element]:
        flow, tag = self.flow, element.tag
        self._paragraphs.add(1)
        flow.end_paragraph()
        outer = flow.level, flow.speaker, self._divisions, self._is_in_header
        self._divisions += tag in _DIVISION
        self._is_in_header |= tag == "teiHeader"
        heads_text = self._path[-1] in _CONTAINERS or self._path[-1] in _DIVISION
        is_heading = tag == "head" and heads_text
        # A second one is a chapter's title below its number, or a subtitle.
        flow.level = self._divisions + (self._last_block == "head") if is_heading else None
        self._last_block = ""
        flow.speaker = self._speaker_of(element) or flow.speaker
        yield from self._inline(element)
        flow.end_paragraph()
        flow.level, flow.speaker, self._divisions, self._is_in_header = outer
        self._last_block = tag

    def _speaker_of(self, element: Element) -> str:
        """A part goes by the first label that it is given, since later ones are often shortened."""
        who = ", ".join(each.rpartition("#")[2] for each in element.get("who", "").split())
        label = element.find("speaker")
        shown = "" if label is None else _name_in(label)
        return (
            self._labels.setdefault(who, shown)
            if who and shown
            else self._labels.get(who, shown or who)
        )

    def _inline(self, element: Element) -> Iterator[Element]:
        tag, outer = element.tag, self._shift
        if tag == "hi" and element.attrib:
            rendering = " ".join(element.get(name, "") for name in ("rend", "rendition", "style"))
            shifts = (shift for shift, name in _SHIFTS.items() if name.search(rendering))
            self._shift = next(shifts, outer)
        self._path.append(tag)
        if tag in ("choice", "app", "rdgGrp", "subst"):
            yield from element if tag == "subst" else _reading(element)
        else:
            self._write(element.text)
            for child in element:
                yield child
                if child.tag in _ASIDES and (child.tail or "").startswith(tuple(",.;:!?")):
                    self.flow.write(GLUE)
                self._write(child.tail)
        self._path.pop()
        self._shift = outer
        if tag == "item":
            self.flow.end_paragraph()
        elif ending := _ENDINGS.get(tag):
            self.flow.write(ending)
        elif tag == "seg" and self._path[-1] == "u":
            self.flow.write(" ")

    def _token(self, element: Element) -> Iterator[Element]:
        before, after = self._spacing.around(element)
        # There may be a million of them.
        if not len(element):
            self.flow.write(before + (element.text or "").strip() + after, shift=self._shift)
            return
        self.flow.write(before)
        self._is_in_token = True
        yield from self._inline(element)
        self._is_in_token = False
        self.flow.write(after)

    def _break(self, element: Element) -> None:
        # Another edition's pages would be mixed with this one's.
        if element.tag == "pb" and _edition(element) == self._edition:
            self.flow.page = element.get("n")
        is_in_word = element.get("break") == "no" or self._is_in_token
        self.flow.write(BROKEN_WORD if is_in_word else LINE_END)

    def _is_note_mark(self, reference: Element) -> bool:
        if not _NOTE_MARK.fullmatch((reference.text or "").strip() or "0") or len(reference) > 1:
            return False
        kind, target = reference.get("type", "").lower(), reference.get("target", "")
        is_to_note = "note" in kind or kind == "foot" or f"#{target.lstrip('#')}" in self._notes
        return is_to_note and all(len(each.text or "") < 5 for each in reference)

    def _write(self, text: str | None) -> None:
        if text and (text := text.strip() if self._is_in_token and "\n" in text else text):
            self.flow.write(_WHITE_SPACE.sub(LAYOUT, text), shift=self._shift)


def _name_in(label: Element) -> str:
    parts = [label.text or ""]
    for child in label:
        parts += [*(() if child.tag in _ASIDES else child.itertext()), child.tail or ""]
    return " ".join("".join(parts).split()).strip(" .:,")


def _edition(page_break: Element) -> str | None:
    return page_break.get("ed") or page_break.get("edRef")


def _emendation(element: Element) -> str | None:
    return next(filter(None, map(element.get, _PREFERRED)), None)


def _reading(alternatives: Element) -> Iterable[Element]:
    preferred = (
        each for each in alternatives if each.tag in _PREFERRED or each.find("lem") is not None
    )
    return [*preferred, *(each for each in alternatives if each.tag != "note")][:1]
