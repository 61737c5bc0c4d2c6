"""An HTML file, from its bytes to its prose."""

import re

import webencodings

from rhetorica.errors import EncodingError, InputError, Remedy
from rhetorica.files.extraction.prose import limits
from rhetorica.files.extraction.prose.extracted import Matter, Prose
from rhetorica.files.extraction.prose.html.parsing import parsed
from rhetorica.files.extraction.prose.html.text import prose_of
from rhetorica.files.extraction.prose.own_pages import starts_own_page
from rhetorica.files.source import Source

_HEAD_SIZE = 65_536
_COMMENT = re.compile(rb"<!--.*?(?:-->|\Z)", re.DOTALL)
_DECLARATION = re.compile(
    rb"(?:<meta\s[^<>]*?charset|<\?xml\s[^<>]*?encoding)\s*=\s*[\"']?\s*([\w:.-]+)", re.IGNORECASE
)
# XHTML may close any element at once. To an HTML parser, such a script runs to the file's end.
_SELF_CLOSED = re.compile(r"<(?!br\b)([a-z][a-z0-9]*)((?:\s[^<>]*)?)(?<=[\s\"'a-z0-9])/>")


def extract(source: Source) -> Prose:
    if starts_own_page(source.content):
        raise source.error(
            "this page was written by Rhetorica, and is not a text to parse. Give the file that "
            "it was made from."
        )
    limits.MARKUP_BYTES.check(len(source.content))
    markup = _decoded(source)
    if "<?xml" in markup[:1024] or "/1999/xhtml" in markup[:1024]:
        markup = _SELF_CLOSED.sub(r"<\1\2></\1>", markup)
    page = parsed(markup)
    prose = prose_of(page, is_web_page=True)
    if page.css_first("script"):
        prose.left_out.add(Matter.SCRIPTS)
    return prose


def _decoded(source: Source) -> str:
    if source.encoding:
        return source.text()
    declaration = _DECLARATION.search(_COMMENT.sub(b"", source.content[:_HEAD_SIZE]))
    label = declaration[1].decode() if declaration else "utf-8"
    # A declaration that can be read as ASCII is not in UTF-16, and browsers ignore it.
    declared = webencodings.lookup("utf-8" if label.lower().startswith("utf-16") else label)
    if declared is None:
        raise _undecodable(source, f"it declares the unknown encoding {label!r}.", "utf-8")
    try:
        text, used = webencodings.decode(source.content, declared, errors="strict")
    except UnicodeDecodeError as error:
        byte, line = error.object[error.start], error.object.count(b"\n", 0, error.start) + 1
        claim = "which it declares" if declaration else "and it declares no other encoding"
        problem = f"byte 0x{byte:02x} is not valid {label}, {claim}."
        likely = "cp1252" if declared.name == "utf-8" else "utf-8"
        raise _undecodable(source, problem, likely, line) from None
    # A source also refuses what is not text at all.
    return source.text() if used.name == "utf-8" else str(text)


def _undecodable(source: Source, problem: str, likely: str, line: int | None = None) -> InputError:
    remedy = Remedy("Name its encoding, such as {encoding}.", encoding=likely)
    return source.error(problem, line, remedy=remedy, kind=EncodingError)
