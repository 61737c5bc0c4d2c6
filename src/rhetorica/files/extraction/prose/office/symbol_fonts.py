"""Fonts that draw other signs in the places of the Latin letters."""

import re
from functools import lru_cache

UNKNOWN = "\ufffd"
# Word keeps such a font's characters here as well as in their own places.
_PRIVATE = 0xF000
# Runs of signs, by the code of the first.
_FONTS = {
    "symbol": {
        0x21: "!∀#∃%&∋()*+,−./0123456789:;<=>?≅ΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖ[∴]⊥_‾",
        0x61: "αβχδεφγηιϕκλμνοπθρστυϖωξψζ{|}∼",
        0xA1: "ϒ′≤⁄∞ƒ♣♦♥♠↔←↑→↓°±″≥×∝∂•÷≠≡≈…|—↵ℵℑℜ℘⊗⊕∅∩∪⊃⊇⊄⊂⊆∈∉∠∇®©™∏√⋅¬∧∨⇔⇐⇑⇒⇓◊⟨®©™∑",
        0xF1: "⟩∫",
    },
    "wingdings": {
        0x21: "✏✂✁",
        0x28: "☎✆✉",
        0x36: "⌛⌨",
        0x3F: "✍✍✌👌👍👎☜☞☝☟✋☺😐☹💣☠",
        0x51: "✈☼💧❄",
        0x6C: "●❍■□□❑❒◆◆◆❖◆",
        0x80: "⓪①②③④⑤⑥⑦⑧⑨⑩⓿❶❷❸❹❺❻❼❽❾❿",
        0x9E: "·•▪○○○◉◎○▪☐",
        0xAA: "✦★✶✴✹✵",
        0xD5: "⌫⌦",
        0xD8: "➢",
        0xDF: "←→↑↓↖↗↙↘←→↑↓↖↗↙↘⇦⇨⇧⇩⇔⇕",
        0xFB: "✗✓☒☑",
    },
    "wingdings 2": {0x4F: "✗✓☒☑☒☒", 0xA3: "☐"},
    "wingdings 3": {},
    "webdings": {0x61: "✓"},
    "mt extra": {},
    "zapfdingbats": {0x33: "✓✔✕✖✗✘", 0x6C: "●❍■"},
}
_ALIASES = {"symbolmt": "symbol", "symbol mt": "symbol", "zapf dingbats": "zapfdingbats"}


def is_symbol_font(font: str) -> bool:
    return _signs_of(font) is not None


def shown_in(font: str, text: str) -> str:
    """A sign that is not in the tables is `UNKNOWN`."""
    signs = _signs_of(font)
    return text if signs is None else text.translate(signs)


def symbol(font: str, code: int) -> str:
    """One character that was picked from a font's table."""
    if not is_symbol_font(font) and code >> 8 == _PRIVATE >> 8:
        code -= _PRIVATE
    return shown_in(font, chr(code)) if 0x20 <= code < 0xD800 or code >> 12 == 0xF else UNKNOWN


@lru_cache(maxsize=256)
def _signs_of(font: str) -> dict[int, str] | None:
    name = re.sub(r"-regular$", "", font.strip("'\" ").lower())
    if (runs := _FONTS.get(_ALIASES.get(name, name))) is None:
        return None
    signs = dict.fromkeys(range(0x21, 0x100), UNKNOWN) | {0x20: " ", 0xA0: "\xa0"}
    for first, run in runs.items():
        signs |= enumerate(run, first)
    return signs | {_PRIVATE + code: sign for code, sign in signs.items()}
