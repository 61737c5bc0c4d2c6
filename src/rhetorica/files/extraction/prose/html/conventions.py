"""What sites in general mean by the names of their classes and ids."""

import re
from functools import lru_cache
from itertools import islice

from selectolax.lexbor import LexborNode

from rhetorica.files.extraction.prose.extracted import Matter
from rhetorica.files.extraction.prose.html.elements import HEADINGS, attribute

_NAMES = {
    Matter.CONTENTS: "toc|table of contents",
    Matter.NAVIGATION: "nav|navbar|navbox|navigation|menu|menubar|breadcrumbs?|pagination|pager"
    "|skip|toolbar|editsection|headerlink|(?:top|bottom|side|sub|main)nav",
    Matter.REFERENCES: "references|reflist|ref list|bibliography",
    Matter.CAPTIONS: "(?:thumb)?caption|(?:photo|image|img) (?:credits?|desc|description)",
    Matter.PULL_QUOTES: "pull ?quote",
    Matter.COMMENTS: "comments?|commentlist|disqus",
    Matter.SURROUNDINGS: r"side ?bar|\w*footer|masthead|banner|cookies?|consent|share|sharing"
    r"|social|related\w*|recommended|most (?:popular|read)"
    r"|trending|subscribe|newsletter|sign ?up|promo|sponsored|ads?|advert|advertisement|modal"
    r"|popup|tags|noprint|catlinks|(?:site|global) header",
}
# These may also name a part of the text, or all that an author wrote. Only a short box counts.
_NAMES_OF_SHORT = re.compile(
    r"\b(?:by ?lines?|dateline|authors?|bio|meta|metadata|date|timestamp|published|credits?)\b"
)
_SHORT = 500
_NAMED = {matter: re.compile(rf"\b(?:{names})\b") for matter, names in _NAMES.items()}
# Classes that tell of a page's layout or subject, as in "has-sidebar" or "tag-social".
_DESCRIBING = re.compile(r"(?:has|with|no|is|tag|category)[-_]")
_NAME_BREAK = re.compile(r"[-_]+|(?<=[a-z])(?=[A-Z])")
_DISCUSSION = re.compile(
    r"\bcomments\b(?! (?:open|closed|on|off|enabled|disabled))"
    r"|\bcomment ?(?:list|thread|section|area)\b|\bdisqus\b"
)


def named_matter(names: str, size: int) -> Matter | None:
    """`size` is the count of the element's characters."""
    is_byline = size < _SHORT and _NAMES_OF_SHORT.search(names)
    return _named(names) or (Matter.SURROUNDINGS if is_byline else None)


def is_discussion(node: LexborNode) -> bool:
    return bool(_DISCUSSION.search(names_of(node)))


def names_of(node: LexborNode) -> str:
    """The words of an element's classes, id and microdata."""
    names = f"{attribute(node, 'class')} {attribute(node, 'itemprop')}"
    if id := node.id:
        # A section's id is made from its heading, and "social-media" may well be one.
        is_headed = any(child.tag in HEADINGS for child in islice(node.iter(), 3))
        is_of_section = node.tag == "section" or is_headed or len(_NAME_BREAK.split(id)) > 2
        if not is_of_section or id in ("comments", "sidebar", "footer", "toc"):
            names += f" {id}"
    return _words(names)


@lru_cache(maxsize=1024)
def _named(names: str) -> Matter | None:
    return next((matter for matter, pattern in _NAMED.items() if pattern.search(names)), None)


@lru_cache(maxsize=1024)
def _words(names: str) -> str:
    naming = (name for name in names.split() if not _DESCRIBING.match(name))
    return " | ".join(_NAME_BREAK.sub(" ", name).lower() for name in naming)
