"""A formula in a sentence, written on one line so that it keeps its value."""

import re
import unicodedata
from collections.abc import Callable
from xml.etree.ElementTree import Element

from rhetorica.files.extraction.prose.shifted import subscript, superscript

_ONE_TERM = re.compile(r"[−-]?√?(?:\d+(?:[.,]\d+)*|[^\W\d_]+)[⁰-₎¹²³′!%]*|\([^()]*\)")
# Equation editors have an alphabet of their own for each typeface, and unseen operators.
_PLAIN = {
    **{code: unicodedata.normalize("NFKC", chr(code)) for code in range(0x1D400, 0x1D800)},
    **dict.fromkeys(range(0x2061, 0x2065), ""),
    0x210E: "h",
}
_ACCENTS = {"¯": "\u0304", "‾": "\u0304", "^": "\u0302", "~": "\u0303", "˙": "\u0307"}
# Real formulas are far shallower. Each level copies the text inside it.
_DEEPEST = 50
# Marks the edges of a fraction or a root until its neighbours are known.
_EDGE = "\0"
_EDGES_BETWEEN_TERMS = re.compile(r"(?<=[\w)])\0+(?=[\w(√])")

Parts = list[tuple[str, str]]


def office_math(formula: Element) -> str:
    """Word's equations, whose names have no namespaces."""
    return _written(formula, _office_element)


def mathml(formula: Element) -> str:
    """Its names have no namespaces."""
    return _written(formula, _mathml_element)


def fraction(numerator: str, denominator: str) -> str:
    return f"{_term(numerator)}/{_term(denominator)}"


def _written(formula: Element, write: Callable[[Element, Parts], str]) -> str:
    """`write` is given the name and the text of each of an element's children."""
    levels = [[formula]]
    while levels[-1] and len(levels) < _DEEPEST:
        levels.append([child for element in levels[-1] for child in element])
    texts = {element: " ".join(element.itertext()) for element in levels.pop()}
    for level in reversed(levels):
        texts = {
            element: write(element, [(child.tag, texts[child]) for child in element])
            for element in level
        }
    return " ".join(_spaced(texts[formula]).split())


def _spaced(text: str) -> str:
    """Two and a third is not 21/3."""
    return _EDGES_BETWEEN_TERMS.sub(" ", text).replace(_EDGE, "").strip()


def _term(text: str) -> str:
    text = _spaced(text)
    return text if not text or _ONE_TERM.fullmatch(text) else f"({text})"


def _stacked(numerator: str, denominator: str) -> str:
    return f"{_EDGE}{fraction(numerator, denominator)}{_EDGE}"


def _root(radicand: str, degree: str = "") -> str:
    return f"{_EDGE}{superscript(_spaced(degree))}√{_term(radicand)}{_EDGE}"


def _scripted(base: str, below: str = "", above: str = "") -> str:
    base = _term(base) if _EDGE in base else base
    scripts = subscript(_spaced(below)) + superscript(_spaced(above))
    # Nothing shows where "x^k" ends.
    return base + scripts + (_EDGE if "^" in scripts or "_" in scripts else "")


def _accented(base: str, accent: str) -> str:
    return _term(base) + _ACCENTS.get(accent, accent)


def _office_element(element: Element, parts: Parts) -> str:
    def setting(name: str, default: str) -> str:
        found = element.find(f"{element.tag}Pr/{name}")
        return default if found is None else found.get("val", "")

    part = dict(parts).get
    base, below, above = part("e", ""), part("sub", ""), part("sup", "")
    match element.tag:
        case "t":
            return (element.text or "").translate(_PLAIN)
        case "del" | "moveFrom":
            return ""
        case "phant" if setting("show", "on") in ("0", "off", "false"):
            return ""
        case "f" if setting("type", "bar") == "noBar":
            return f"{part('num', '')}; {part('den', '')}"
        case "f":
            return _stacked(part("num", ""), part("den", ""))
        case "sSub" | "sSup" | "sSubSup":
            return _scripted(base, below, above)
        case "sPre":
            return _scripted("", below, above) + base
        case "limLow":
            return _scripted(base, below=part("lim", ""))
        case "limUpp":
            return _scripted(base, above=part("lim", ""))
        case "nary":
            return f"{_scripted(setting('chr', '∫'), below, above)} {base}"
        case "rad":
            return _root(base, part("deg", ""))
        case "acc":
            return _accented(base, setting("chr", "^"))
        case "bar":
            return _accented(base, "¯" if setting("pos", "bot") == "top" else "\u0332")
        case "func":
            return f"{_EDGE}{part('fName', '')}{'' if base.startswith('(') else ' '}{base}"
        case "d":
            inside = setting("sepChr", "|").join(text for name, text in parts if name == "e")
            return setting("begChr", "(") + inside + setting("endChr", ")")
        case "m" | "eqArr" | "mr":
            return (", " if element.tag == "mr" else "; ").join(text for _, text in parts if text)
    return "" if element.tag.endswith("Pr") else "".join(text for _, text in parts)


def _mathml_element(element: Element, parts: Parts) -> str:
    texts = [text for _, text in parts]
    first, second, third = [*texts, "", "", ""][:3]
    match element.tag:
        case "annotation" | "annotation-xml" | "mphantom":
            return ""
        case "mspace":
            return " "
        case "mi" if len(name := (element.text or "").strip()) > 1:
            return f"{_EDGE}{name.translate(_PLAIN)}{_EDGE}"
        case "mi" | "mn" | "mo":
            return (element.text or "").strip().translate(_PLAIN)
        case "mtext" | "ms":
            return element.text or ""
        case "mfrac" if element.get("linethickness") == "0":
            return f"{first}; {second}"
        case "mfrac":
            return _stacked(first, second)
        case "mover" if element.get("accent") == "true" or second in _ACCENTS:
            return _accented(first, second)
        case "msup" | "mover":
            return _scripted(first, above=second)
        case "msub" | "munder" | "msubsup" | "munderover":
            return _scripted(first, second, third)
        case "mmultiscripts":
            names = [name for name, _ in parts]
            at = names.index("mprescripts") if "mprescripts" in names else len(parts)
            return _scripted("", *texts[at + 1 :][:2]) + _scripted(first, *texts[1:at][:2])
        case "msqrt":
            return _root("".join(texts))
        case "mroot":
            return _root(first, second)
        case "mfenced":
            return element.get("open", "(") + ", ".join(texts) + element.get("close", ")")
        case "mtable" | "mtr":
            return (", " if element.tag == "mtr" else "; ").join(texts)
    return "".join(texts)
