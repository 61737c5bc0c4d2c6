"""The properties of Word's styles, paragraphs and runs."""

import re
from xml.etree.ElementTree import Element

from rhetorica.files.extraction.prose.office.styles import (
    BODY,
    PLAIN,
    Style,
    built_in,
    inherited,
    number_in,
    shift_by,
)
from rhetorica.files.extraction.prose.shifted import Shift

_SHIFTS = {"superscript": Shift.RAISED, "subscript": Shift.LOWERED, "baseline": Shift.NONE}
OFF = ("0", "false", "off")


def _find(element: Element, path: str) -> Element | None:
    """The library is many times slower with a path than with each of its names."""
    name, _, rest = path.partition("/")
    for child in element.findall(name):
        if (found := _find(child, rest) if rest else child) is not None:
            return found
    return None


def value_at(element: Element, path: str, attribute: str = "val") -> str:
    found = _find(element, path)
    return "" if found is None else found.get(attribute, "")


def is_on(element: Element, path: str) -> bool:
    found = _find(element, path)
    return found is not None and found.get("val") not in OFF


def _settings(element: Element, name: str) -> dict[str, Element]:
    properties = element.find(name)
    return {} if properties is None else {setting.tag: setting for setting in properties}


def formatting_of(element: Element) -> Style:
    """What a style, a paragraph or a run sets for itself."""
    settings = _settings(element, "rPr") | _settings(element, "pPr")
    if not settings:
        return PLAIN
    values = {name: setting.get("val", "on") for name, setting in settings.items()}
    switch = {name: value not in OFF for name, value in values.items()}.get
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
    is_listed = value_at(numbering, "numId") != "0"
    return int(number_in(value_at(numbering, "ilvl")) or 0) + 1 if is_listed else 0


def styles_in(parts: list[Element]) -> dict[str, Style]:
    """That of a paragraph which names none is under the empty name."""
    defined = {style.get("styleId", ""): style for part in parts for style in part.iter("style")}
    styles = inherited(
        {
            id: built_in(value_at(style, "name")).over(formatting_of(style))
            for id, style in defined.items()
        },
        {id: value_at(style, "basedOn") for id, style in defined.items()},
    )
    base = next((formatting_of(each) for part in parts for each in part.iter("rPrDefault")), PLAIN)
    styles[""] = base
    for id, style in defined.items():
        if style.get("type") == "paragraph":
            styles[id] = styles[id].over(base)
            if style.get("default", "0") not in OFF:
                styles[""] = styles[id]
    return styles
