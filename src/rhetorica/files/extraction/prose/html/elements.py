"""What an HTML element is, by its own tag and attributes."""

import re
from collections.abc import Iterator
from itertools import islice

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
LISTS = ("ul", "ol", "dl", "menu")
# Nothing in these is shown as text. "rt" and "rp" are pronunciations.
UNSHOWN = {
    *("head", "title", "style", "script", "template", "rt", "rp", "annotation", "annotation-xml"),
    *("audio", "video", "canvas", "noframes", "noembed", "datalist", "epub:case"),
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
    **dict.fromkeys(("search", "button"), Matter.FORMS),
    "tooltip": Matter.HIDDEN,
}
# The types of EPUB, which are also roles after "doc-".
_TYPES = {
    Matter.FRONT_MATTER: "cover titlepage halftitlepage seriespage other-credits",
    Matter.COPYRIGHT: "copyright-page imprint imprimatur colophon",
    Matter.CONTENTS: "toc toc-brief landmarks page-list pagelist loi lot index",
    Matter.NOTES: "footnote footnotes endnote endnotes rearnote rearnotes note",
    Matter.NOTE_MARKS: "noteref backlink referrer",
    Matter.REFERENCES: "bibliography biblioentry",
    Matter.PULL_QUOTES: "pullquote",
    Matter.RUNNING_HEADS: "pageheader pagefooter",
}
BY_TYPE = {name: matter for matter, names in _TYPES.items() for name in names.split()}
_NOTE_CLASSES = {"footnote", "footnotes", "endnote", "endnotes", "sidenote"}
_MARK_CLASS = re.compile(r"note-?ref|fnanchor|footnote")
# As Word and Project Gutenberg name them.
_BY_CLASS = {
    **dict.fromkeys(("MsoHeader", "MsoFooter"), Matter.RUNNING_HEADS),
    **dict.fromkeys(("msocomtxt", "msocomanchor", "MsoCommentText"), Matter.COMMENTS),
    **dict.fromkeys(("transnote", "tnote", "tnotes"), Matter.PRODUCERS_NOTES),
    "pg-boilerplate": Matter.COPYRIGHT,
}
_PAGE_CLASSES = {"pagenum", "pageno", "x-ebookmaker-pageno"}
_LINE_CLASSES = {"lnum", "linenum", "lineno", "line-number"}
_PAGE_ID = re.compile(r"page_?(\d+|[ivxlc]+)", re.IGNORECASE)
_PAGE_NUMBER = re.compile(r"\d+[a-z]?|(?<![a-z])[ivxlc]+(?![a-z])", re.IGNORECASE)
_LONGEST_PAGE_MARK = 30
_MOST_NODES_OF_A_MARK = 30
_HIDING_STYLE = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden", re.IGNORECASE)
_HIDING_CLASS = re.compile(r"sr-only|visually-?hidden|screen-reader-text|hidden")
# Word writes out the bullets and numbers that its lists generate.
_GENERATED = re.compile(r"mso-list\s*:\s*ignore", re.IGNORECASE)
_NOTE_ID = re.compile(r"(?:fn|_?ftn|_?edn|(?:sd)?(?:foot|end)note)[-_:]?\d+|fn:.+|footnotes")
NOTE_MARK = re.compile(
    r"[\[({]?(?:[\d,–\- ]{1,12}|[a-zA-Z]|[ivx]+|[*†‡§]+|\w+ \d+)[\])}]?|\[[a-z]{2}\]"
)
_PERMALINKS = ("¶", "#", "§", "🔗", "↩", "↩︎")


def attribute(node: LexborNode, name: str) -> str:
    return node.attrs.get(name) or ""


def children(node: LexborNode) -> Iterator[LexborNode]:
    return (child for child in node.iter(include_text=True) if not child.is_comment_node)


def short_text(node: LexborNode) -> str | None:
    """That of a mark or a label. Elements inside one another would each be read to the end."""
    inner = list(islice(node.traverse(include_text=True), _MOST_NODES_OF_A_MARK + 1))
    return node.text().strip() if len(inner) <= _MOST_NODES_OF_A_MARK else None


def is_link(node: LexborNode) -> bool:
    return node.tag == "a" and "href" in node.attrs


def is_unshown(node: LexborNode) -> bool:
    if node.tag in UNSHOWN or _GENERATED.search(attribute(node, "style")):
        return True
    # KaTeX and MathJax draw a formula, in pieces that are out of order, beside its MathML.
    return attribute(node, "aria-hidden") == "true" and any(
        beside is not None and any(map(is_formula, islice(beside.iter(), 1)))
        for beside in (_element_beside(node, "prev"), _element_beside(node, "next"))
    )


def is_formula(node: LexborNode) -> bool:
    return node.tag in ("math", "m:math", "mml:math")


def is_title(node: LexborNode) -> bool:
    """As pandoc, Word and Google Docs mark a document's."""
    classes = attribute(node, "class").split()
    if node.tag == "p" and "title" in classes and node.parent is not None:
        return "doc-content" in attribute(node.parent, "class").split()
    return (node.tag, classes) in (("h1", ["title"]), ("p", ["MsoTitle"]))


def heading_level(node: LexborNode) -> int | None:
    if attribute(node, "role") == "heading":
        return HEADINGS.get(f"h{attribute(node, 'aria-level')}", 2)
    if node.tag == "p" and {"title", "subtitle"} & _types_of(node):
        # A chapter's name, under its number.
        above = _element_beside(node, "prev")
        return HEADINGS[above.tag] + 1 if above is not None and above.tag in HEADINGS else None
    return HEADINGS.get(node.tag or "")


def page_label(node: LexborNode) -> str | None:
    """That of the printed page which starts here."""
    if not _is_page_mark(node):
        named = node.tag == "a" and _PAGE_ID.fullmatch(node.id or attribute(node, "name"))
        return named[1] if named and node.child is None else None
    said = attribute(node, "aria-label"), attribute(node, "title"), short_text(node), node.id
    return next(filter(None, map(page_number, filter(None, said))), None)


def page_number(label: str) -> str | None:
    """The 5 of "[Pg 5]"."""
    numbers = _PAGE_NUMBER.findall(label) if len(label) <= _LONGEST_PAGE_MARK else []
    return numbers[-1] if numbers else None


def declared_matter(node: LexborNode) -> Matter | None:
    """What the markup itself says that it is, if not prose."""
    tag, classes = node.tag or "", attribute(node, "class").split()
    if matter := _BY_TAG.get(tag) or _BY_ROLE.get(attribute(node, "role")):
        return matter
    if tag not in ("a", "sup") and not node.attributes:
        return None
    if matter := next((BY_TYPE[name] for name in sorted(_types_of(node)) if name in BY_TYPE), None):
        return matter
    # One that is left open holds the page's text.
    mark = short_text(node) if _is_page_mark(node) else None
    if mark is not None and len(mark) <= _LONGEST_PAGE_MARK:
        return Matter.PAGE_NUMBERS
    if _LINE_CLASSES.intersection(classes) and (short_text(node) or "").isdecimal():
        return Matter.LINE_NUMBERS
    if matter := next(filter(None, map(_BY_CLASS.get, classes)), None):
        return matter
    # As LibreOffice marks them.
    if tag == "div" and attribute(node, "title") in ("header", "footer"):
        return Matter.RUNNING_HEADS
    if any(name.startswith("MsoToc") for name in classes):
        return Matter.CONTENTS
    # Wide screens show what has a class such as "md:block" beside "hidden".
    is_responsive = any(":" in name for name in classes)
    if (
        ("hidden" in node.attrs and attribute(node, "hidden") != "until-found")
        or _HIDING_STYLE.search(attribute(node, "style"))
        or (any(map(_HIDING_CLASS.fullmatch, classes)) and not is_responsive)
    ):
        return Matter.HIDDEN
    if (tag in BLOCKS and _NOTE_ID.fullmatch(node.id or "")) or (
        tag not in ("a", "sup") and _NOTE_CLASSES.intersection(classes)
    ):
        return Matter.NOTES
    if (is_formula(node) and attribute(node, "display") == "block") or {"math", "display"} <= {
        *classes
    }:
        return Matter.FORMULAS
    if tag in ("a", "sup"):
        return _matter_of_mark(node)
    return None


def _types_of(node: LexborNode) -> set[str]:
    types, role = attribute(node, "epub:type").split(), attribute(node, "role")
    return {*types, role[4:]} if role.startswith("doc-") else {*types}


def _is_page_mark(node: LexborNode) -> bool:
    classes = attribute(node, "class").split()
    return "pagebreak" in _types_of(node) or not _PAGE_CLASSES.isdisjoint(classes)


def _element_beside(node: LexborNode, side: str) -> LexborNode | None:
    """The next on that side, with at most a space between."""
    beside: LexborNode | None = getattr(node, side)
    if beside is not None and beside.is_empty_text_node:
        beside = getattr(beside, side)
    return beside if beside is not None and beside.is_element_node else None


def _matter_of_mark(node: LexborNode) -> Matter | None:
    if not (text := short_text(node)):
        return None
    if is_link(node) and text in _PERMALINKS:
        return Matter.NAVIGATION
    if node.tag == "sup":
        is_raised_link = node.css_first("a[href]") is not None
    else:
        target = attribute(node, "href").partition("#")[2].removesuffix("sym")
        is_raised_link = is_link(node) and bool(
            node.css_first("sup")
            or _NOTE_ID.fullmatch(target)
            or _MARK_CLASS.search(attribute(node, "class"))
        )
    return Matter.NOTE_MARKS if is_raised_link and NOTE_MARK.fullmatch(text) else None
