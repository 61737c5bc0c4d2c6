"""How text is drawn, and the words that are found on a page before they are put into lines."""

import math
import re
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from rhetorica.files.extraction.prose.pdf.lines import Face

_BOLD = re.compile(
    r"bold|black|heavy|demi|-medi(ital)?$|cmbx|cmb10|sfbx|[.-]bi?$|-bd", re.IGNORECASE
)
_MONOSPACED = re.compile(
    r"mono(?!type)|courier|consol|menlo|monaco|typewriter|code|cmtt|sftt|nimbusmon|txtt",
    re.IGNORECASE,
)
_MATHEMATICAL = re.compile(r"math|cmmi|cmsy|cmex|msbm|[tp]xmi|[tp]xsy|mtmi|mtsy", re.IGNORECASE)
# Fonts from before Unicode, which draw Indic letters for the codes of Latin ones.
_DISGUISED = re.compile(
    r"kruti ?dev|devlys|chanakya|shree-?(?:dev|lipi)|dv[bw]?-?tt|preeti|kantipur|sutonny|bamini"
    r"|anmollipi|gurbaniakhar",
    re.IGNORECASE,
)
INVISIBLE = 3
UNIDENTIFIED = "\ufffd"


class Drawing(NamedTuple):
    """How a stretch of characters is drawn. `turn` is in quarter turns, or None if aslant."""

    font: str
    face: Face
    turn: int | None
    is_invisible: bool
    is_mathematical: bool
    is_disguised: bool


@dataclass(slots=True)
class Word:
    """Or the part of one that is drawn in one size. Places are as the text reads."""

    text: str
    left: float
    right: float
    baseline: float
    face: Face
    is_attached: bool
    drawing: Drawing
    ends_line_with_space: bool = False


def font_name(name: bytes) -> str:
    """Without the prefix that marks a subset."""
    return name.decode("latin-1").lstrip("/").rpartition("+")[2]


@lru_cache(maxsize=1024)
def drawing_of(name: bytes, points: float, mode: int, matrix: tuple[float, ...]) -> Drawing:
    a, b, c, d = matrix
    font = font_name(name)
    size = points * (abs(a * d - b * c) / (math.hypot(a, b) or 1))
    quarters = math.atan2(b, a) / (math.pi / 2) + 2 * (size < 0)
    is_usable = math.isfinite(size) and math.isfinite(quarters)
    return Drawing(
        font,
        Face(
            max(round(abs(size), 1), 0.1) if is_usable else 1,
            bool(_BOLD.search(font)),
            bool(_MONOSPACED.search(font)) and "unicode" not in font.lower(),
        ),
        round(quarters) % 4 if is_usable and abs(quarters - round(quarters)) < 0.1 else None,
        mode == INVISIBLE,
        bool(_MATHEMATICAL.search(font)),
        bool(_DISGUISED.match(font)),
    )
