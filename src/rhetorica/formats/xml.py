"""XML as a flat list of elements that know their line, and text made safe to write as XML."""

import re
from dataclasses import dataclass, field
from xml.parsers import expat

from rhetorica.errors import InputError
from rhetorica.formats.source import Source

NOT_IN_XML = re.compile(r"[\x00-\x08\x0e-\x1b\ud800-\udfff\ufffe\uffff]")
_BARE_AMPERSAND = re.compile(r"&(?!(?:amp|lt|gt|quot|apos|#\d+|#x[0-9a-fA-F]+);)")
_ESCAPES = str.maketrans({"&": "&amp;", "<": "&lt;", ">": "&gt;"})


@dataclass(slots=True)
class Element:
    tag: str
    attributes: dict[str, str]
    line: int
    parent_tag: str | None
    text_parts: list[str] = field(default_factory=list)


def read_elements(source: Source) -> list[Element]:
    """Every element in document order. Entities are refused, so nothing outside is ever opened."""
    elements: list[Element] = []
    open_elements: list[Element] = []
    declared_encodings: list[str | None] = []
    parser = expat.ParserCreate()
    parser.buffer_text = True

    def start(tag: str, attributes: dict[str, str]) -> None:
        parent_tag = open_elements[-1].tag if open_elements else None
        elements.append(Element(tag, attributes, parser.CurrentLineNumber, parent_tag))
        open_elements.append(elements[-1])

    def refuse_entity(name: str, *_: object) -> None:
        raise source.error(
            f"the XML entity {name!r} is not read. Write out the text that it stands for.",
            parser.CurrentLineNumber,
        )

    parser.StartElementHandler = start
    parser.EndElementHandler = lambda _: open_elements.pop()
    parser.CharacterDataHandler = lambda text: open_elements[-1].text_parts.append(text)
    parser.XmlDeclHandler = lambda _, encoding, __: declared_encodings.append(encoding)
    parser.EntityDeclHandler = parser.SkippedEntityHandler = refuse_entity
    # Given bytes, the parser follows the file's own declaration of its encoding.
    content = source.text() if source.encoding else source.content
    try:
        parser.Parse(content, True)
    except expat.ExpatError as error:
        if all((name or "utf-8").lower() == "utf-8" for name in declared_encodings):
            source.text()  # Bytes that are not UTF-8 get the message about --encoding.
        raise source.error(_describe(error, content), error.lineno) from None
    except InputError:
        raise
    except (LookupError, ValueError):
        raise source.error(
            f"the declared encoding {declared_encodings[0]!r} is not one that XML readers know. "
            "Name the encoding with --encoding."
        ) from None
    return elements


def _describe(error: expat.ExpatError, content: str | bytes) -> str:
    lines = (content.encode() if isinstance(content, str) else content).splitlines()
    line = b"".join(lines[error.lineno - 1 : error.lineno]).decode(errors="replace")
    if (ampersand := _BARE_AMPERSAND.search(line)) and ampersand.start() <= error.offset:
        return f"column {ampersand.start() + 1} has a bare '&', which XML forbids. Write &amp;."
    return (
        f"the XML is ill-formed at column {error.offset + 1}: {expat.ErrorString(error.code)}. "
        "Correct it there; in text, write '<' as &lt;."
    )


def escape(text: str) -> str:
    return NOT_IN_XML.sub("", text).translate(_ESCAPES)


def tag(name: str, text: str | None = None, /, **attributes: object) -> str:
    """One element on one line. Attributes that are None are left out."""
    opening = name + "".join(
        ' {}="{}"'.format(key, escape(" ".join(str(value).split())).replace('"', "&quot;"))
        for key, value in attributes.items()
        if value is not None
    )
    return f"<{opening}/>" if text is None else f"<{opening}>{escape(text)}</{name}>"
