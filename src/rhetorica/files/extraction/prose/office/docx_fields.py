"""Word's fields, which generate such things as a table of contents or a symbol."""

import re
from dataclasses import dataclass

from rhetorica.files.extraction.prose.extracted import Matter
from rhetorica.files.extraction.prose.markup.formulas import fraction
from rhetorica.files.extraction.prose.office.symbol_fonts import UNKNOWN, symbol

_FIELDS = {
    Matter.CONTENTS: re.compile(r"\s*(TOC|INDEX|TOA)\b"),
    Matter.REFERENCES: re.compile(r"\s*(BIBLIOGRAPHY|ADDIN .{0,40}(_BIBL|EN\.REFLIST))"),
    Matter.NOTE_MARKS: re.compile(r"\s*NOTEREF\b.*\\f"),
}
_SYMBOL_FIELD = re.compile(r'\s*SYMBOL +(0x[0-9A-Fa-f]{1,4}|\d{1,5})(?:.{0,40}?\\f *"([^"]*)")?')
_FRACTION_FIELD = re.compile(r"\s*EQ +\\f *\(([^\\,;()]*)[,;]([^\\;()]*)\)\s*$", re.IGNORECASE)
# A word with its pronunciation above it.
_RUBY_FIELD = re.compile(r"\s*(?i:EQ) .*\\s\\up ?\d+\([^()]*\)[,;]([^\\]*)\)\s*$")
# A citation's code holds its whole source, but the start tells what a field is.
_LONGEST_CODE = 500


@dataclass
class Field:
    """Its code comes first, and then the result that is shown, which may be `matter`."""

    matter: Matter | None
    code: str = ""
    has_result: bool = False

    def add_code(self, code: str) -> None:
        self.code = (self.code + code)[:_LONGEST_CODE]

    def start_result(self) -> None:
        matters = (matter for matter, start in _FIELDS.items() if start.match(self.code))
        self.matter = self.matter or next(matters, None)

    def drawn(self) -> str:
        """Word draws these from their code, and may keep no result."""
        if sign := _SYMBOL_FIELD.match(self.code):
            return symbol(sign[2] or "", int(sign[1], 16 if "x" in sign[1] else 10))
        if parts := _FRACTION_FIELD.match(self.code):
            return f" {fraction(parts[1], parts[2])}"
        if ruby := _RUBY_FIELD.match(self.code):
            return ruby[1]
        return UNKNOWN if self.code.lstrip().upper().startswith("EQ ") else ""
