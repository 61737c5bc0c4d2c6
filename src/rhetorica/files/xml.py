"""XML as a flat list of elements that know their line, and text made safe to write as XML."""

import re
from xml.parsers import expat

import msgspec

from rhetorica.errors import EncodingError, InputError, warn
from rhetorica.files.source import NAME_THE_ENCODING, Source

NOT_IN_XML = re.compile(r"[\x00-\x08\x0e-\x1b\ud800-\udfff\ufffe\uffff]")
_BARE_AMPERSAND = re.compile(r"&(?!(?:amp|lt|gt|quot|apos|#\d+|#x[0-9a-fA-F]+);)(\w+;)?")
_ESCAPES = str.maketrans({"&": "&amp;", "<": "&lt;", ">": "&gt;"})


class Element(msgspec.Struct):
    tag: str
    attributes: dict[str, str]
    line: int
    parent_tag: str | None
    text_parts: list[str] = []


def read_elements(source: Source, instructions: dict[str, str]) -> list[Element]:
    """Every element in document order. Entities are refused, so nothing outside is ever opened.

    Processing instructions go into `instructions`, by their targets.
    """
    elements: list[Element] = []
    open_elements: list[Element] = []
    declared_encodings: list[str | None] = []
    parser = expat.ParserCreate()
    parser.buffer_text = True

    def start(tag: str, attributes: dict[str, str]) -> None:
        parent_tag = open_elements[-1].tag if open_elements else None
        elements.append(Element(tag, attributes, parser.CurrentLineNumber, parent_tag))
        open_elements.append(elements[-1])

    def add_text(text: str) -> None:
        # The indentation between elements is most of the text there is.
        if open_elements[-1].text_parts or not text.isspace():
            open_elements[-1].text_parts.append(text)

    def refuse_entity(name: str, *_: object) -> None:
        raise source.error(
            f"the XML entity {name!r} is not read. Write out the text that it stands for.",
            parser.CurrentLineNumber,
        )

    parser.StartElementHandler = start
    parser.EndElementHandler = lambda _: open_elements.pop()
    parser.CharacterDataHandler = add_text
    parser.XmlDeclHandler = lambda _, encoding, __: declared_encodings.append(encoding)
    parser.ProcessingInstructionHandler = instructions.__setitem__
    parser.EntityDeclHandler = parser.SkippedEntityHandler = refuse_entity
    # Given bytes, the parser follows the file's own declaration of its encoding.
    content = source.text() if source.encoding else source.content
    try:
        parser.Parse(content, True)
    except expat.ExpatError as error:
        line, *later_lines = _lines_from(error.lineno, content)
        if (
            elements
            and not open_elements
            and "<" not in "".join([line[error.offset :], *later_lines])
        ):
            warn(f"{source.place(error.lineno)}: text after the end of the XML was left out.")
            return elements
        if all((name or "utf-8").lower() == "utf-8" for name in declared_encodings):
            source.text()  # Bytes that are not UTF-8 get the message about the encoding.
        raise source.error(_describe(error, line), error.lineno) from None
    except InputError:
        raise
    except (LookupError, ValueError):
        raise source.error(
            f"the declared encoding {declared_encodings[0]!r} is not one that XML readers know.",
            remedy=NAME_THE_ENCODING,
            kind=EncodingError,
        ) from None
    return elements


def required(source: Source, element: Element, attribute: str) -> str:
    if value := element.attributes.get(attribute, "").strip():
        return value
    raise source.error(f"<{element.tag}> has no {attribute}. Give it one.", element.line)


def _lines_from(number: int, content: str | bytes) -> list[str]:
    lines = (content.encode() if isinstance(content, str) else content).splitlines()
    return [line.decode(errors="replace") for line in lines[number - 1 :]] or [""]


def _describe(error: expat.ExpatError, line: str) -> str:
    if (ampersand := _BARE_AMPERSAND.search(line)) and ampersand.start() <= error.offset:
        column = f"column {ampersand.start() + 1}"
        if ampersand[1]:
            return f"{column} has {ampersand[0]}, which XML lacks. Write the character itself."
        return f"{column} has a bare '&', which XML forbids. Write &amp;."
    found = line[error.offset : error.offset + 1]
    if not found.isprintable() and found != "\t":
        return (
            f"column {error.offset + 1} has the invisible character U+{ord(found):04X}, which XML "
            "forbids there. Replace it with a space."
        )
    problem = expat.ErrorString(error.code)
    remedy = {
        expat.errors.XML_ERROR_INVALID_TOKEN: "In text, write '<' as &lt;.",
        expat.errors.XML_ERROR_MISPLACED_XML_PI: "Remove everything before <?xml.",
        expat.errors.XML_ERROR_NO_ELEMENTS: "Check that the file is complete.",
    }.get(problem, "Correct it there.")
    return f"the XML is ill-formed at column {error.offset + 1}: {problem}. {remedy}"


def escape(text: str) -> str:
    return NOT_IN_XML.sub("", text).translate(_ESCAPES)


def tag(name: str, text: str | None = None, /, **attributes: object) -> str:
    """One element on one line. Attributes that are None are left out."""
    opening = opening_tag(name, **attributes)
    return f"{opening[:-1]}/>" if text is None else f"{opening}{escape(text)}</{name}>"


def opening_tag(name: str, /, **attributes: object) -> str:
    pairs = (
        ' {}="{}"'.format(key, escape(" ".join(str(value).split())).replace('"', "&quot;"))
        for key, value in attributes.items()
        if value is not None
    )
    return f"<{name}{''.join(pairs)}>"
