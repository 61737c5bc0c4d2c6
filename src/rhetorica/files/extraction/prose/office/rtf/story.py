"""Building Word's paragraphs and tables from RTF's, which are marked only where they end."""

from functools import lru_cache
from typing import NamedTuple
from xml.etree.ElementTree import Element, SubElement

from rhetorica.files.extraction.prose import limits


class Characters(NamedTuple):
    """Named as in Word's run properties. None says nothing."""

    rStyle: str | None = None  # noqa: N815
    b: int = 0
    i: int = 0
    sz: int = 24
    vanish: int = 0
    strike: int = 0
    vertAlign: str = "baseline"  # noqa: N815
    position: int = 0


changed = lru_cache(maxsize=1024)(Characters._replace)


class Story:
    """A run of paragraphs: the body, a note, a header or a text box."""

    def __init__(self, element: Element) -> None:
        self.element = element
        self.paragraph = Element("p")
        # For each open table: itself, and its row and cell as far as those are open.
        self._tables: list[list[Element]] = []

    def add(self, content: Element, properties: Element, *, is_deleted: bool) -> None:
        parent = SubElement(self.paragraph, "del") if is_deleted else self.paragraph
        SubElement(parent, "r").extend((properties, content))

    def end_paragraph(self, properties: Element, depth: int) -> None:
        """`depth` is the number of tables around it."""
        limits.NESTED_TABLES.check(depth)
        del self._tables[depth:]
        while len(self._tables) < depth:
            self._tables.append([SubElement(self._innermost(), "tbl")])
        self.paragraph.insert(0, properties)
        self._innermost().append(self.paragraph)
        self.paragraph = Element("p")

    def end_cell(self) -> None:
        del self._tables[-1][2:]

    def end_row(self, depth: int) -> None:
        del self._tables[depth:]
        if len(self._tables) == depth:
            del self._tables[-1][1:]

    def _innermost(self) -> Element:
        if not self._tables:
            return self.element
        opened = self._tables[-1]
        for tag in ("tr", "tc")[len(opened) - 1 :]:
            opened.append(SubElement(opened[-1], tag))
        return opened[-1]


def properties(name: str, settings: dict[str, object]) -> Element:
    element = Element(name)
    for tag, value in settings.items():
        if value is not None:
            SubElement(element, tag, val=str(value))
    return element


@lru_cache(maxsize=256)
def run_properties(characters: Characters, font: str) -> Element:
    """All the runs that are set alike share one."""
    element = properties("rPr", characters._asdict())
    SubElement(element, "rFonts", ascii=font)
    return element
