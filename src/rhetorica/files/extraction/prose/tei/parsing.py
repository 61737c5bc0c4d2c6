"""XML with a document type, which is read for its entities and never given to the parser.

So nothing is fetched, and entities expand only as far as the limits let them.
"""

import re
from html.entities import html5
from xml.etree.ElementTree import Element, ParseError, fromstring

from rhetorica.files.extraction.prose import limits
from rhetorica.files.extraction.prose.limits import Tally
from rhetorica.files.extraction.prose.markup.archive import without_namespaces
from rhetorica.files.extraction.prose.markup.encoding import decoded
from rhetorica.files.source import Source

# An entity that the file does not define, between two codes that are no characters.
UNDEFINED = re.compile("\ufdd0([^\ufdd0\ufdd1]*)\ufdd1")
_COMMENT_OR_INSTRUCTION = r"<!--.*?(?:-->|\Z)|<\?.*?(?:\?>|\Z)"
_QUOTED = r""""[^"]*+"|'[^']*+'"""
_PROLOGUE = re.compile(
    rf"""(?:\s++|{_COMMENT_OR_INSTRUCTION}|<!DOCTYPE(?:[^\["'>]++|{_QUOTED})*+"""
    rf"""(?:\[(?:{_COMMENT_OR_INSTRUCTION}|[^\]"'<]++|<|{_QUOTED})*+\]\s*+)?>)*+""",
    re.DOTALL,
)
_DECLARATION = re.compile(rf"<!--.*?(?:-->|\Z)|<!ENTITY\s++([\w.:-]++)\s++({_QUOTED})", re.DOTALL)
_REFERENCE = re.compile(r"&(?!(?:amp|lt|gt|quot|apos);)([^\W\d][\w.:-]{0,60}+);")
_DEEPEST_ENTITY = 5


def parse(source: Source) -> Element:
    limits.TEI_BYTES.check(len(source.content))
    text = decoded(source, is_xml=True)
    prologue = match[0] if (match := _PROLOGUE.match(text)) else ""
    # Errors keep their line numbers.
    text = "\n" * prologue.count("\n") + _expanded(text[len(prologue) :], prologue)
    limits.XML_ELEMENTS.check(text.count("<") - text.count("</"))
    limits.XML_ATTRIBUTES.check(text.count("="))
    limits.XML_PARAGRAPHS.check(text.count("</p>"))
    try:
        # After an element of ours, a document type is an error to the parser.
        file = fromstring(f"<file>{text}</file>")
    except ParseError as error:
        raise source.error(
            f"the XML is ill-formed ({str(error).partition(':')[0]}). Check that the file is "
            "complete, or correct it there.",
            error.position[0],
        ) from None
    if len(file) != 1:
        raise source.error(
            "it is not one XML document. Check that it is the file you meant, and that one "
            "element holds all the others."
        )
    return without_namespaces(file[0])


def _expanded(text: str, prologue: str) -> str:
    declared: dict[str, str] = {}
    for declaration in _DECLARATION.finditer(prologue):
        if declaration[1]:
            declared.setdefault(declaration[1], declaration[2][1:-1])
    references, characters = Tally(limits.TEI_ENTITIES), Tally(limits.TEXT)

    def meaning(reference: re.Match[str]) -> str:
        references.add(1)
        if (name := reference[1]) in declared:
            characters.add(len(declared[name]))
            return declared[name]
        # HTML took its entities from the sets that TEI's document types use.
        known = "".join(f"&#{ord(character)};" for character in html5.get(f"{name};", ""))
        return known or f"\ufdd0{name}\ufdd1"

    for _ in range(_DEEPEST_ENTITY):
        text, count = _REFERENCE.subn(meaning, text)
        if not count:
            break
    return text
