"""An EPUB's files: their order, what each is, and where pages and chapters start."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field

from selectolax.lexbor import LexborHTMLParser, LexborNode

from rhetorica.errors import EncodingError, InputError
from rhetorica.files.extraction.prose import limits
from rhetorica.files.extraction.prose.extracted import Matter
from rhetorica.files.extraction.prose.html.elements import BY_TYPE, attribute, page_number
from rhetorica.files.extraction.prose.html.notes import target_of
from rhetorica.files.extraction.prose.html.parsing import parsed, with_end_tags
from rhetorica.files.extraction.prose.limits import Tally
from rhetorica.files.extraction.prose.markup.archive import Archive
from rhetorica.files.extraction.prose.markup.encoding import decoded
from rhetorica.files.source import Source

_PROTECTIONS = {
    "META-INF/rights.xml": "Adobe's DRM",
    "META-INF/sinf.xml": "Apple's DRM",
    "META-INF/license.lcpl": "Readium's DRM",
    "rights.xml": "Kobo's DRM",
}
_BY_GUIDE = BY_TYPE | {"title-page": Matter.FRONT_MATTER, "notes": Matter.NOTES}
# Many books say what a file is only by its name.
_BY_NAME = {
    Matter.FRONT_MATTER: re.compile(r"cover(?:page)?|(?:half)?title(?:page)?"),
    Matter.COPYRIGHT: re.compile(r"copyright(?:page)?|colophon|imprint|impressum"),
    Matter.CONTENTS: re.compile(r"toc|contents"),
    Matter.NOTES: re.compile(r"(?:foot|end)notes"),
}
_DEEPEST_HEADING = 6
_LONGEST_LABEL = 400


@dataclass
class Item:
    """A file in the reading order. `pages` are labels by anchor, and `headings` levels by name."""

    name: str
    is_linear: bool
    matter: Matter | None
    pages: dict[str, str] = field(default_factory=dict)
    headings: dict[str, int] = field(default_factory=dict)


class Package:
    """Its XML is parsed as HTML is, since readers open many books that XML parsers refuse."""

    def __init__(self, source: Source) -> None:
        self._source, self._archive = source, Archive(source, "Calibre")
        self._tallies = Tally(limits.EPUB_ELEMENTS), Tally(limits.EPUB_END_TAGS)
        self._encrypted: set[str] = set()
        # Fonts are listed here too, though they are only obfuscated. They are never read.
        if "META-INF/encryption.xml" in self._archive:
            listed = self._elements("META-INF/encryption.xml")["cipherreference"]
            self._encrypted = {target_of("", attribute(each, "uri"))[0].lower() for each in listed}
        roots = self._elements("META-INF/container.xml")["rootfile"]
        if not roots:
            raise self._archive.damaged("it has no list of its files")
        self._name = target_of("", attribute(roots[0], "full-path"))[0]
        self._listing = self._elements(self._name)
        self._files = {each.id: each for each in self._listing["item"]}
        self.items = self._spine()
        self._follow_navigation()

    def page(self, name: str) -> LexborHTMLParser:
        protection = next(
            (kind for mark, kind in _PROTECTIONS.items() if mark in self._archive), ""
        )
        if name.lower() in self._encrypted:
            raise self._protected(protection or "DRM")
        try:
            markup = decoded(Source(name, name, self._read(name)), is_xml=True)
        except EncodingError:
            if protection:
                raise self._protected(protection) from None
            raise self._archive.damaged(f"{name} is not in the encoding it declares") from None
        return parsed(with_end_tags(markup), self._tallies)

    def style_sheets(self) -> Iterator[str]:
        sheets = (each for each in self._files.values() if "css" in attribute(each, "media-type"))
        for name in dict.fromkeys(map(self._name_of, sheets)):
            if name in self._archive:
                yield self._archive.read(name).decode(errors="replace")

    def _read(self, name: str) -> bytes:
        # Some programs store a name in UTF-8 without saying so.
        for stored in (name, name.encode().decode("cp437")):
            if stored in self._archive:
                return self._archive.read(stored)
        raise self._archive.damaged(f"{name} is missing")

    def _protected(self, protection: str) -> InputError:
        return self._source.error(
            f"the book's text is encrypted by {protection}. Ask its publisher or your library for "
            "a copy without DRM."
        )

    def _elements(self, name: str) -> dict[str, list[LexborNode]]:
        found = defaultdict(list)
        for node in self.page(name).css("*"):
            found[(node.tag or "").rpartition(":")[2]].append(node)
        return found

    def _name_of(self, file: LexborNode) -> str:
        return target_of(self._name, attribute(file, "href"))[0]

    def _spine(self) -> dict[str, Item]:
        limits.EPUB_FILES.check(len(self._listing["itemref"]))
        items: dict[str, Item] = {}
        for entry in self._listing["itemref"]:
            if (file := self._files.get(id := attribute(entry, "idref"))) is None:
                raise self._archive.damaged(f"its list of files lacks {id!r}")
            if attribute(file, "media-type").startswith(("image/", "audio/", "video/")):
                continue
            name = self._name_of(file)
            stem = re.sub(r"[\d_ -]", "", posixpath.basename(name).partition(".")[0].lower())
            matter = next((kind for kind, names in _BY_NAME.items() if names.fullmatch(stem)), None)
            items.setdefault(name, Item(name, attribute(entry, "linear") != "no", matter))
        return items

    def _follow_navigation(self) -> None:
        for reference in self._listing["reference"]:
            self._declare(self._name, reference, attribute(reference, "type"))
        for file in self._files.values():
            name = self._name_of(file)
            if name not in self._archive or name.lower() in self._encrypted:
                continue
            if "nav" in attribute(file, "properties").split():
                self._follow_nav(name)
            elif attribute(file, "media-type") == "application/x-dtbncx+xml":
                self._follow_ncx(name)

    def _follow_nav(self, name: str) -> None:
        """That of EPUB 3."""
        if name in self.items:
            self.items[name].matter = Matter.CONTENTS
        for nav in self.page(name).css("nav:not(nav nav)"):
            kinds = attribute(nav, "epub:type").split()
            for link in nav.css("a[href]"):
                target = target_of(name, attribute(link, "href"))
                if "landmarks" in kinds:
                    self._declare(name, link, attribute(link, "epub:type"))
                elif "page-list" in kinds:
                    self._add_page(target, link.text())
                elif "toc" in kinds:
                    self._add_heading(target, link.text(), _depth(link, "li"))

    def _follow_ncx(self, name: str) -> None:
        """That of EPUB 2, where each entry has a label and then a link."""
        label = ""
        for node in self.page(name).css("text:not(text text), content"):
            if node.tag == "text":
                label = node.text()
                continue
            target = target_of(name, attribute(node, "src"))
            if _depth(node, "pagetarget"):
                self._add_page(target, label)
            elif depth := _depth(node, "navpoint"):
                self._add_heading(target, label, depth)

    def _declare(self, name: str, link: LexborNode, types: str) -> None:
        file, anchor = target_of(name, attribute(link, "href"))
        matters = [_BY_GUIDE[each] for each in types.lower().split() if each in _BY_GUIDE]
        # With an anchor, it is some part of the file.
        if matters and file in self.items and not anchor:
            self.items[file].matter = matters[0]

    def _add_page(self, target: tuple[str, str], label: str) -> None:
        label = label[:_LONGEST_LABEL].strip()
        is_bare = re.fullmatch(r"\w+(?:[.-]\w+)?", label)
        if item := self.items.get(target[0]):
            item.pages[target[1]] = label if is_bare else page_number(label) or label

    def _add_heading(self, target: tuple[str, str], label: str, level: int) -> None:
        if (item := self.items.get(target[0])) and len(label) <= _LONGEST_LABEL:
            item.headings.setdefault(label, min(level, _DEEPEST_HEADING))


def _depth(node: LexborNode | None, tag: str) -> int:
    count = 0
    for _ in range(3 * _DEEPEST_HEADING):
        if node is not None:
            count, node = count + (node.tag == tag), node.parent
    return count
