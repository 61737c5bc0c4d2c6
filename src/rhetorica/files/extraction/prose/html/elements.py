"""What an HTML element is, by its own tag and attributes."""

import re
from collections.abc import Iterator

from selectolax.lexbor import LexborNode

from rhetorica.files.extraction.prose.extracted import Matter

HEADINGS = {f"h{level}": level for level in range(1, 7)}
BLOCKS = {
    *HEADINGS,
    *("address", "article", "aside", "blockquote", "body", "caption", "center", "dd", "details"),
    *("dialog", "dir", "div", "dl", "dt", "fieldset", "figcaption", "figure", "footer", "form"),
    *("header", "hgroup", "hr", "legend", "li", "main", "menu", "nav", "ol", "p", "pre"),
    *("section", "summary", "table", "tbody", "td", "tfoot", "th", "thead", "tr", "ul"),
}
# Nothing in these is shown as text. "rt" and "rp" are pronunciations.
UNSHOWN = {
    *("head", "title", "style", "script", "template", "rt", "rp", "annotation", "annotation-xml"),
    *("audio", "video", "canvas", "noframes", "noembed", "datalist"),
}
_BY_TAG = {
    **dict.fromkeys(("button", "select", "textarea", "label"), Matter.FORMS),
    **dict.fromkeys(("del", "s", "strike"), Matter.DELETED),
    **dict.fromkeys(("caption", "figcaption"), Matter.CAPTIONS),
    **dict.fromkeys(("iframe", "object"), Matter.EMBEDDED),
    "svg": Matter.FIGURE_TEXT,
    "nav": Matter.NAVIGATION,
}
_BY_ROLE = {
    **dict.fromkeys(("navigation", "menu", "menubar", "toolbar", "tablist"), Matter.NAVIGATION),
    **dict.fromkeys(("doc-footnote", "doc-endnote", "doc-endnotes"), Matter.NOTES),
    **dict.fromkeys(("doc-noteref", "doc-backlink"), Matter.NOTE_MARKS),
    **dict.fromkeys(("doc-toc", "doc-index"), Matter.CONTENTS),
    **dict.fromkeys(("search", "button"), Matter.FORMS),
    "doc-bibliography": Matter.REFERENCES,
    "doc-pagebreak": Matter.PAGE_NUMBERS,
    "tooltip": Matter.HIDDEN,
}
_HIDING_STYLE = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden", re.IGNORECASE)
_HIDING_CLASS = re.compile(r"sr-only|visually-?hidden|screen-reader-text|hidden")
# Word writes out the bullets and numbers that its lists generate.
_GENERATED = re.compile(r"mso-list\s*:\s*ignore", re.IGNORECASE)
_NOTE_ID = re.compile(r"(?:fn|_?ftn|_?edn|(?:sd)?(?:foot|end)note)[-_:]?\d+|fn:.+|footnotes")
_NOTE_MARK = re.compile(r"[\[(]?(?:[\d,–\- ]{1,12}|[a-z]|[ivx]+|[*†‡]+|\w+ \d+)[\])]?")
_PERMALINKS = ("¶", "#", "§", "🔗", "↩", "↩︎")


def attribute(node: LexborNode, name: str) -> str:
    return node.attrs.get(name) or ""


def children(node: LexborNode) -> Iterator[LexborNode]:
    return (child for child in node.iter(include_text=True) if not child.is_comment_node)


def is_link(node: LexborNode) -> bool:
    return node.tag == "a" and "href" in node.attrs


def is_unshown(node: LexborNode) -> bool:
    return node.tag in UNSHOWN or bool(_GENERATED.search(attribute(node, "style")))


def heading_level(node: LexborNode) -> int | None:
    if attribute(node, "role") == "heading":
        return HEADINGS.get(f"h{attribute(node, 'aria-level')}", 2)
    return HEADINGS.get(node.tag or "")


def declared_matter(node: LexborNode) -> Matter | None:
    """What the markup itself says that it is, if not prose."""
    tag, classes = node.tag or "", attribute(node, "class").split()
    if matter := _BY_TAG.get(tag) or _BY_ROLE.get(attribute(node, "role")):
        return matter
    if tag not in ("a", "sup") and not node.attributes:
        return None
    # As LibreOffice and Word mark them.
    if (tag == "div" and attribute(node, "title") in ("header", "footer")) or (
        {"MsoHeader", "MsoFooter"} & {*classes}
    ):
        return Matter.RUNNING_HEADS
    if any(name.startswith("MsoToc") for name in classes):
        return Matter.CONTENTS
    if {"msocomtxt", "msocomanchor", "MsoCommentText"} & {*classes}:
        return Matter.COMMENTS
    # Wide screens show what has a class such as "md:block" beside "hidden".
    is_responsive = any(":" in name for name in classes)
    if (
        ("hidden" in node.attrs and attribute(node, "hidden") != "until-found")
        or _HIDING_STYLE.search(attribute(node, "style"))
        or (any(map(_HIDING_CLASS.fullmatch, classes)) and not is_responsive)
    ):
        return Matter.HIDDEN
    if tag in BLOCKS and ("footnotes" in classes or _NOTE_ID.fullmatch(node.id or "")):
        return Matter.NOTES
    if (tag == "math" and attribute(node, "display") == "block") or {"math", "display"} <= {
        *classes
    }:
        return Matter.FORMULAS
    if tag in ("a", "sup"):
        return _matter_of_mark(node)
    return None


def _matter_of_mark(node: LexborNode) -> Matter | None:
    text = node.text().strip()
    if is_link(node) and text in _PERMALINKS:
        return Matter.NAVIGATION
    if node.tag == "sup":
        is_raised_link = node.css_first("a[href]") is not None
    else:
        target = attribute(node, "href").partition("#")[2].removesuffix("sym")
        is_raised_link = is_link(node) and bool(node.css_first("sup") or _NOTE_ID.fullmatch(target))
    return Matter.NOTE_MARKS if is_raised_link and _NOTE_MARK.fullmatch(text) else None
