"""HTML or XML as text, in the encoding that it declares and as the Encoding Standard has it."""

import codecs
import re
from contextlib import suppress

import webencodings

from rhetorica.errors import EncodingError, InputError, Remedy
from rhetorica.files.source import Source

_HEAD_SIZE = 65_536
_COMMENT = re.compile(rb"<!--.*?(?:-->|\Z)", re.DOTALL)
_LABEL = rb"\s*=\s*[\"']?\s*([\w:.-]+)"
_IN_XML = re.compile(rb"<\?xml\s[^<>]*?encoding" + _LABEL, re.IGNORECASE)
_IN_HTML = re.compile(rb"(?:<meta\s[^<>]*?charset|<\?xml\s[^<>]*?encoding)" + _LABEL, re.IGNORECASE)
# The standard reads these as their supersets, and Python does not.
_WIDER = {"gbk": "gb18030", "iso-2022-jp": "iso2022_jp_ext"}
_AS_THE_STANDARD = "rhetorica.encoding-standard"


def decoded(source: Source, is_xml: bool = False) -> str:
    if source.encoding:
        return source.text()
    head = _COMMENT.sub(b"", source.content[:_HEAD_SIZE])
    declaration = (_IN_XML if is_xml else _IN_HTML).search(head)
    label = declaration[1].decode() if declaration else "utf-8"
    # A declaration that can be read as ASCII is not in UTF-16, and browsers ignore it.
    declared = webencodings.lookup("utf-8" if label.lower().startswith("utf-16") else label)
    if declared is None:
        raise _undecodable(source, f"it declares the unknown encoding {label!r}.", "utf-8")
    if wider := _WIDER.get(declared.name):
        declared = webencodings.Encoding(declared.name, codecs.lookup(wider))
    try:
        text, used = webencodings.decode(source.content, declared, _AS_THE_STANDARD)
    except UnicodeDecodeError as error:
        byte, line = error.object[error.start], error.object.count(b"\n", 0, error.start) + 1
        claim = "which it declares" if declaration else "and it declares no other encoding"
        problem = f"byte 0x{byte:02x} is not valid {label}, {claim}."
        likely = "cp1252" if declared.name == "utf-8" else "utf-8"
        raise _undecodable(source, problem, likely, line) from None
    if used.name == "utf-8":
        # A source also refuses what is not text at all.
        return source.text()
    if used is declared and _is_utf_8(source.content):
        # Any bytes pass for some encodings, and a program that saves pages leaves the declaration.
        raise _undecodable(source, f"it declares {label}, but its bytes are UTF-8.", "utf-8")
    return str(text)


def _is_utf_8(content: bytes) -> bool:
    with suppress(UnicodeDecodeError):
        return not content.decode().isascii()
    return False


def _undecodable(source: Source, problem: str, likely: str, line: int | None = None) -> InputError:
    remedy = Remedy("Name its encoding, such as {encoding}.", encoding=likely)
    return source.error(problem, line, remedy=remedy, kind=EncodingError)


def _as_the_standard(error: UnicodeError) -> tuple[str, int]:
    """The characters that the standard has and Python's codecs lack."""
    assert isinstance(error, UnicodeDecodeError)
    start, pair = error.start, error.object[error.start : error.start + 2]
    with suppress(ValueError):
        match error.encoding:
            case "charmap" if 0x80 <= pair[0] <= 0x9F:
                return chr(pair[0]), start + 1
            case "gb18030" if pair[0] == 0x80:
                return "€", start + 1
            case "big5hkscs" if len(pair) == 2:
                return pair.decode("cp950"), start + 2
            case "euc_jp" if len(pair) == 2 and min(pair) > 0xA0:
                # Shift_JIS has the same table, with two rows to each first byte.
                lead, trail = divmod((pair[0] - 0xA1) * 94 + pair[1] - 0xA1, 188)
                lead += 0x81 if lead < 0x1F else 0xC1
                trail += 0x40 if trail < 0x3F else 0x41
                return bytes([lead, trail]).decode("cp932"), start + 2
    raise error


codecs.register_error(_AS_THE_STANDARD, _as_the_standard)
