"""From RTF's groups and control words to the elements that a .docx file has for the same."""

import re
from codecs import iterdecode
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from typing import Literal
from xml.etree.ElementTree import Element, SubElement

from rhetorica.files.extraction.prose import COMPOUND_FILE, limits
from rhetorica.files.extraction.prose.limits import Tally
from rhetorica.files.extraction.prose.office.equation_editor import Equations
from rhetorica.files.extraction.prose.office.rtf.fonts import CODE_PAGES, OF_SCRIPT, Font
from rhetorica.files.extraction.prose.office.rtf.story import (
    Characters,
    Story,
    changed,
    properties,
    run_properties,
)

_TOKEN = re.compile(
    rb"[\r\n]*+(?:\\(?P<word>[a-zA-Z]{1,32})(?P<number>-?\d{1,10})? ?"
    rb"|(?P<text>(?:[^\\{}]++|\\'[0-9a-fA-F]{2}|\\[\\{}])++)|\\?(?P<sign>.))",
    re.DOTALL,
)
# Whole texts are written so, with one stand-in after each character.
_UNICODE = re.compile(rb"(?:[\r\n]*+\\u-?\d{1,5}+ ?+(?:\\'[0-9a-fA-F]{2}|[^\\{}\r\n]))++")
_CODE = re.compile(rb"\\u(-?\d+) ?.")
_ESCAPE = re.compile(rb"\\'(..)|\\(.)")
_BRACE = re.compile(rb"[{}]|\\(?:[\\{}]|bin(\d{1,10}) ?)")
_EQUATION = re.compile(rb"(?s)\\objclass Equation.{1,300}?\\objdata([\s0-9a-fA-F]{1,2000000})")
_UNESCAPED = re.compile(rb"([\x80-\xff][^\\\r\n]*)")
_PIECE = 1_000_000  # Bytes.

_SIGNS = {
    **{b"~": "\xa0", b"_": "-", b"tab": "\t", b"line": "\n", b"column": "\n", b"page": "\f"},
    **{b"emdash": "—", b"endash": "–", b"bullet": "•", b"lquote": "‘", b"rquote": "’"},
    **{b"ldblquote": "“", b"rdblquote": "”", b"emspace": "\u2003", b"enspace": "\u2002"},
    **{b"qmspace": "\u2005", b"zwj": "\u200d", b"zwnj": "\u200c"},
    **{b"ltrmark": "\u200e", b"rtlmark": "\u200f"},
}
_BREAK = re.compile("([\n\v\f\u2028])")
_SWITCHES = {b"b": "b", b"i": "i", b"v": "vanish", b"strike": "strike", b"striked": "strike"}
_ALIGNMENTS = {b"super": "superscript", b"sub": "subscript", b"nosupersub": "baseline"}
_CHARACTER_SETS = {b"mac": 10000, b"pc": 437, b"pca": 850}
_STORIES = {
    b"footnote": "footnoteReference",
    b"annotation": "commentReference",
    **dict.fromkeys((b"shptxt", b"dptxbxtext"), "txbxContent"),
    **{
        margin + page: "hdr"
        for margin in (b"header", b"footer")
        for page in (b"", b"l", b"r", b"f")
    },
}
# Groups that show nothing, or show again what others have, though they do not start with "\*".
_SKIPPED = (
    b"colortbl info pict nonshppict shprslt sp listtext pntext pn xe tc tcn nonesttables mmathPict "
    b"mmathPr listtable listoverridetable revtbl filetbl ftnsep ftnsepc ftncn aftnsep aftnsepc "
    b"aftncn bkmkstart bkmkend template txe rxe datafield formfield generator"
)


@dataclass(slots=True)
class _Group:
    """What holds until a closing brace.

    Attributes:
        holds: What its text is. An entry is one of a table of fonts or styles.
        entry: The style, or the part of a formula, that is being read.
        script: Which script the text is in, where that may have a font of its own.
        depth: The number of tables around its paragraph.
        stand_ins: How many characters follow each Unicode one, for programs that lack it.
        on_close: Is for this group alone, and not for those inside it.
    """

    story: Story
    holds: Literal["text", "code", "math", "fonts", "styles", "nothing"] = "text"
    entry: Element | None = None
    characters: Characters = Characters()  # noqa: RUF009
    is_deleted: bool = False
    font: int | None = None
    script: bytes = b""
    font_of_script: int | None = None
    paragraph: tuple[tuple[str, object], ...] = ()
    depth: int = 0
    stand_ins: int = 1
    on_close: Callable[[], None] | None = None

    def inner(self) -> "_Group":
        return _Group(
            self.story, self.holds, self.entry, self.characters, self.is_deleted, self.font,
            self.script, self.font_of_script, self.paragraph, self.depth, self.stand_ins,
        )  # fmt: skip


class Translation:
    def __init__(self, content: bytes) -> None:
        self.body, self.styles = Element("body"), Element("styles")
        self._content, self._at = content, 0
        self._group = _Group(Story(self.body))
        self._outer: list[_Group] = []
        self._fonts: dict[int | None, Font] = {}
        self._code_page = 1252
        self._default_font: int | None = None
        # What has been read since the last change of format. A character may have several bytes.
        self._bytes = bytearray()
        self._texts: list[str] = []
        self._to_skip = 0
        self._paragraphs, self._characters = Tally(limits.XML_PARAGRAPHS), Tally(limits.TEXT)
        self._runs, self._equations = Tally(limits.RTF_RUNS), Equations()
        self._is_utf8 = _is_utf8(content)

    def read_from(self, start: int) -> bool:
        """Whether the document is whole."""
        self._at, last_paragraph = start, self._content.rfind(b"\\par")
        opens_group = is_optional = False
        while token := _TOKEN.match(self._content, self._at):
            self._at = token.end()
            word, number, text, sign = token.groups()
            if text:
                self._read_text(text)
            elif sign == b"{":
                self._open()
            elif sign == b"}":
                self._close()
            elif sign == b"*":
                is_optional = opens_group
                continue
            elif word == b"bin":
                self._at += max(int(number or 0), 0)
            elif word == b"u" and self._read_unicode(token.start()):
                pass
            elif self._to_skip:
                self._to_skip -= 1
            elif opens_group and word and self._enter(word, number):
                pass
            elif is_optional:
                self._skip_group()
            elif (name := word or sign) in _WORDS:
                self._obey(name, int(number) if number else None)
            # Some programs close one group too many, and go on.
            if not self._outer and self._at > last_paragraph:
                self._end_story()
                return True
            opens_group, is_optional = sign == b"{", False
        return False

    def _open(self) -> None:
        self._flush()
        self._outer.append(self._group)
        limits.RTF_DEPTH.check(len(self._outer))
        self._group = self._group.inner()
        if self._group.holds == "styles" and self._group.entry is None:
            self._group.entry = SubElement(self.styles, "style", styleId="s0")

    def _close(self) -> None:
        self._flush()
        if self._group.on_close:
            self._group.on_close()
        if self._outer:
            # The last paragraph's settings outlast the document's own group.
            closed, self._group = self._group, self._outer.pop()
            self._group = self._group if self._outer else closed

    def _skip_group(self) -> None:
        depth = 1
        while depth and (mark := _BRACE.search(self._content, self._at)):
            self._at = mark.end() + int(mark[1] or 0)
            depth += (mark[0] == b"{") - (mark[0] == b"}")
        if depth:
            self._at = len(self._content)
        else:
            self._close()

    def _enter(self, word: bytes, number: bytes | None) -> bool:
        """Act on a group's first word, if it says what the group holds."""
        group = self._group
        if word in _SKIPPED_GROUPS:
            self._skip_group()
        elif word in _STORIES:
            self._add(story := Element(_STORIES[word]))
            self._group = _Group(Story(story), stand_ins=group.stand_ins, on_close=self._end_story)
        elif word == b"object":
            self._read_object()
        elif word == b"NeXTGraphic":
            # TextEdit has a sign in a picture's place, in the group around this one.
            self._skip_group()
            self._group.holds = "nothing" if len(self._outer) > 1 else self._group.holds
        elif word == b"field":
            self._mark_field("begin")
            group.on_close = lambda: self._mark_field("end")
        elif word == b"fldinst":
            group.holds = "code"
        elif word == b"fldrslt":
            self._mark_field("separate")
        elif word == b"ud":
            group.holds = self._outer[-2].holds if len(self._outer) > 1 else "text"
        elif word in (b"upr", b"shp", b"shpgrp", b"shpinst", b"do"):
            group.holds = "nothing"
        elif word in (b"fonttbl", b"stylesheet"):
            group.holds = "fonts" if word == b"fonttbl" else "styles"
        elif word == b"cs" and group.holds == "styles":
            self._define_style(word, int(number or 0))
        elif word in (b"moMath", b"moMathPara") or (group.holds == "math" and word[:1] == b"m"):
            self._enter_math(word[1:].decode())
        else:
            return word == b"nesttableprops"
        return True

    def _read_object(self) -> None:
        self._add(holder := Element("object"))
        start, embedded = self._at, SubElement(holder, "OLEObject")
        self._skip_group()
        if equation := _EQUATION.search(self._content, start, self._at):
            digits = b"".join(equation[1].split()).decode()
            stored = bytes.fromhex(digits[: len(digits) // 2 * 2]).partition(COMPOUND_FILE)
            embedded.set("formula", self._equations.text_of(b"".join(stored[1:])))

    def _enter_math(self, tag: str) -> None:
        group, part = self._group, Element(tag)
        self._runs.add(1)
        if group.holds == "math" and group.entry is not None:
            group.entry.append(part)
        elif group.holds == "text" and not group.is_deleted:
            group.story.paragraph.append(part)
        group.holds, group.entry = "math", part

    def _obey(self, word: bytes, number: int | None) -> None:
        group = self._group
        if word == b"u":
            self._read_sign(chr((number or 0) % 0x10000))
            self._to_skip = group.stand_ins
        elif word in _SIGNS:
            self._read_sign(_SIGNS[word])
        elif word == b"uc":
            group.stand_ins = max(number or 0, 0)
        elif group.holds == "fonts":
            self._define_font(word, number)
        elif group.holds == "styles":
            self._define_style(word, number or 0)
        elif word in _ACTIONS:
            self._flush()
            _ACTIONS[word](self, word, number)

    def _define_font(self, word: bytes, number: int | None) -> None:
        self._flush()
        if word == b"f":
            self._group.font = number
            self._fonts[number] = Font()
        elif (font := self._fonts.get(self._group.font)) and word in (b"fcharset", b"cpg"):
            font.code_page = number if word == b"cpg" else CODE_PAGES.get(number or 0)

    def _define_style(self, word: bytes, number: int) -> None:
        """Its looks are repeated wherever it is used, so they are not needed."""
        if (style := self._group.entry) is None:
            return
        if word in (b"s", b"cs"):
            style.set("styleId", f"{word.decode()}{number}")
        elif word == b"sbasedon":
            SubElement(style, "basedOn", val=f"s{number}")
        elif word == b"outlinelevel":
            style.append(properties("pPr", {"outlineLvl": number}))

    def _set_document(self, word: bytes, number: int | None) -> None:
        if word == b"deff":
            self._default_font = number
        else:
            self._code_page = _CHARACTER_SETS.get(word) or number or self._code_page

    def _set_font(self, word: bytes, number: int | None) -> None:
        group = self._group
        if word == b"f":
            group.font = number
        elif word != b"af":
            group.script = word
        elif self._code_page_of(number) in OF_SCRIPT.get(group.script, ()):
            group.font_of_script = number

    def _set_characters(self, word: bytes, number: int | None) -> None:
        group = self._group
        settings: dict[str, int | str] = {}
        if word == b"plain":
            group.characters, group.is_deleted = Characters(), False
            group.font = group.font_of_script = None
        elif word in (b"deleted", b"mvf"):
            group.is_deleted = number != 0
        elif word in _SWITCHES:
            settings[_SWITCHES[word]] = int(number != 0)
        elif word in _ALIGNMENTS:
            settings["vertAlign"] = _ALIGNMENTS[word] if number != 0 else "baseline"
        elif word in (b"up", b"dn"):
            settings["position"] = (6 if number is None else number) * (1 if word == b"up" else -1)
        elif word == b"cs":
            settings["rStyle"] = f"cs{number}"
        else:
            settings["sz"] = number or 24
        group.characters = changed(group.characters, **settings)

    def _set_paragraph(self, word: bytes, number: int | None) -> None:
        group = self._group
        if word == b"pard":
            group.paragraph, group.depth = (), 0
        elif word in (b"intbl", b"itap"):
            group.depth = max(group.depth, 1) if word == b"intbl" else max(number or 0, 0)
        else:
            group.paragraph = tuple({**dict(group.paragraph), word.decode(): number}.items())

    def _end(self, word: bytes, _: int | None) -> None:
        """That of a paragraph, a cell or a row."""
        group = self._group
        if group.holds != "text":
            return
        depth = max(group.depth, 2) if word.startswith(b"nest") else 1
        if word.endswith(b"row"):
            group.story.end_row(depth)
        elif word.endswith(b"cell"):
            self._end_paragraph(depth)
            group.story.end_cell()
        else:
            self._end_paragraph(group.depth, is_deleted=group.is_deleted)

    def _end_paragraph(self, depth: int, *, is_deleted: bool = False) -> None:
        self._paragraphs.add(1)
        self._runs.add(max(depth - 1, 0))
        said = dict(self._group.paragraph)
        settings = properties(
            "pPr",
            {
                "pStyle": f"s{said.get('s', 0)}",
                "outlineLvl": said.get("outlinelevel"),
                "jc": "center" if "qc" in said else None,
            },
        )
        if "ls" in said:
            settings.append(properties("numPr", {"ilvl": said.get("ilvl"), "numId": said["ls"]}))
        if said.get("dropcapt"):
            SubElement(settings, "framePr", dropCap="drop")
        if is_deleted:
            settings.append(properties("rPr", {"del": 1}))
        self._group.story.end_paragraph(settings, depth)

    def _end_story(self) -> None:
        if len(self._group.story.paragraph):
            self._end_paragraph(0)

    def _mark_field(self, kind: str) -> None:
        self._add(Element("fldChar", fldCharType=kind))

    def _read_text(self, escaped: bytes) -> None:
        if self._group.holds == "nothing":
            return
        self._characters.add(len(escaped) - 3 * escaped.count(b"\\'"))
        for number, part in enumerate(_UNESCAPED.split(escaped) if self._is_utf8 else [escaped]):
            if number % 2:
                self._runs.add(1)
                self._read_sign(part.decode(errors="ignore")[self._to_skip :])
                self._to_skip = 0
            else:
                text = _ESCAPE.sub(_unescaped, part.translate(None, b"\r\n\0"))
                self._bytes += text[self._to_skip :]
                self._to_skip = max(self._to_skip - len(text), 0)

    def _read_unicode(self, start: int) -> bool:
        """Many characters at once, if they are written in the usual way."""
        if self._group.stand_ins != 1 or not (run := _UNICODE.match(self._content, start)):
            return False
        self._at, self._to_skip = run.end(), 0
        self._read_sign("".join([chr(int(code) % 0x10000) for code in _CODE.findall(run[0])]))
        return True

    def _read_sign(self, sign: str) -> None:
        self._decode()
        self._texts.append(sign)

    def _code_page_of(self, font: int | None) -> int | None:
        return self._fonts[font].code_page if font in self._fonts else None

    def _font(self) -> Font:
        group = self._group
        number = self._default_font if group.font is None else group.font
        pages = OF_SCRIPT.get(group.script, ())
        if self._code_page_of(group.font_of_script) in pages:
            number = number if self._code_page_of(number) in pages else group.font_of_script
        is_known = number in self._fonts and group.holds not in ("fonts", "styles", "code")
        return self._fonts[number] if is_known else Font()

    def _decode(self) -> None:
        if self._bytes:
            self._texts.append(self._font().decode(self._bytes, self._code_page))
            self._bytes.clear()

    def _flush(self) -> None:
        self._to_skip = 0
        if not (self._bytes or self._texts):
            return
        self._decode()
        text, self._texts = "".join(self._texts), []
        # The halves of an emoji may be in two groups.
        if "\ud800" <= text[-1:] < "\udc00":
            text, self._texts = text[:-1], [text[-1]]
        if text:
            self._put(text.encode("utf-16", "surrogatepass").decode("utf-16", "replace"))

    def _put(self, text: str) -> None:
        group = self._group
        if group.holds == "text":
            for piece in filter(None, _BREAK.split(text)):
                is_break = _BREAK.match(piece)
                tag = Element("br", type="page" if piece == "\f" else "") if is_break else None
                self._add(_with_text("t", piece) if tag is None else tag)
        elif group.holds == "code":
            self._add(_with_text("instrText", text))
        elif group.holds == "fonts" and (font := self._fonts.get(group.font)):
            font.name = font.name or text.partition(";")[0].strip()
        elif group.holds == "styles" and group.entry is not None:
            # Other names for it may follow a comma.
            SubElement(group.entry, "name", val=re.split("[;,]", text)[0].strip())
        elif group.holds == "math" and group.entry is not None and not group.is_deleted:
            group.entry.set("val", text.strip())
            group.entry.append(_with_text("t", text))

    def _add(self, content: Element) -> None:
        group = self._group
        self._runs.add(1)
        settings = run_properties(group.characters, self._font().name)
        group.story.add(content, settings, is_deleted=group.is_deleted)


def _is_utf8(content: bytes) -> bool:
    """Scripts write it into RTF as into any text. No prose in a code page is valid as that."""
    pieces = (content[start : start + _PIECE] for start in range(0, len(content), _PIECE))
    with suppress(UnicodeDecodeError):
        return not content.isascii() and all(iterdecode(pieces, "utf-8"))
    return False


def _unescaped(escape: re.Match[bytes]) -> bytes:
    return bytes([int(escape[1], 16)]) if escape[1] else escape[2]


def _with_text(tag: str, text: str) -> Element:
    element = Element(tag)
    element.text = text
    return element


_SKIPPED_GROUPS = frozenset(_SKIPPED.split())
_Action = Callable[[Translation, bytes, int | None], None]
_WORDS_BY_ACTION: dict[_Action, list[bytes]] = {
    Translation._set_document: [*_CHARACTER_SETS, b"ansicpg", b"deff"],
    Translation._set_font: b"f af loch hich dbch ltrch rtlch".split(),
    Translation._set_characters: [
        *_SWITCHES,
        *_ALIGNMENTS,
        *b"plain deleted mvf up dn cs fs".split(),
    ],
    Translation._set_paragraph: b"pard intbl itap s outlinelevel qc ls ilvl dropcapt".split(),
    Translation._end: [b"\n", b"\r", *b"par sect cell row nestcell nestrow".split()],
}
_ACTIONS = {word: action for action, words in _WORDS_BY_ACTION.items() for word in words}
# All others are passed over.
_WORDS = {*_ACTIONS, *_SIGNS, *b"u uc fcharset cpg sbasedon".split()}
