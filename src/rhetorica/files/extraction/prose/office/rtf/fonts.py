"""RTF's fonts, each of which says how the bytes that are set in it become text."""

from dataclasses import dataclass

from rhetorica.files.extraction.prose.office.symbol_fonts import is_symbol_font

# By the number of a font's character set.
CODE_PAGES = {
    **{0: 1252, 128: 932, 129: 949, 130: 1361, 134: 936, 136: 950, 161: 1253, 162: 1254},
    **{163: 1258, 177: 1255, 178: 1256, 186: 1257, 204: 1251, 222: 874, 238: 1250},
    **{77: 10000, 78: 932, 79: 949, 80: 936, 81: 950, 84: 10004, 85: 10006, 86: 10081},
    **{88: 10029, 89: 10007, 254: 437, 255: 850},
}
# Those of the fonts that stand in for the main one where such a script is written.
OF_SCRIPT = {b"dbch": (932, 936, 949, 950, 1361), b"rtlch": (1255, 1256)}
# Windows had a font for each code page, as in "Arial Cyr", and older programs give only its name.
_BY_NAME = {"CE": 1250, "Cyr": 1251, "Greek": 1253, "Tur": 1254, "Baltic": 1257}
_BY_NAME |= {"(Hebrew)": 1255, "(Arabic)": 1256, "(Vietnamese)": 1258}
_OF_THE_MAC = {
    10000: "roman",
    10004: "arabic",
    10006: "greek",
    10007: "cyrillic",
    10029: "latin2",
    10081: "turkish",
}


@dataclass
class Font:
    """Without a `code_page` it has the document's."""

    name: str = ""
    code_page: int | None = None

    def decode(self, text: bytes | bytearray, of_document: int) -> str:
        if is_symbol_font(self.name):
            return text.decode("latin-1")
        page = self.code_page or _BY_NAME.get(self.name.rpartition(" ")[2], of_document)
        try:
            return text.decode(
                f"mac-{_OF_THE_MAC[page]}" if page in _OF_THE_MAC else f"cp{page}", "replace"
            )
        except LookupError:
            return text.decode("ascii", "replace")
