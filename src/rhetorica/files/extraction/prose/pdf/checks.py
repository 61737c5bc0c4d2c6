"""Refusing a PDF that PDFium would read only in part, or unpack without limit, and not say."""

import re
import zlib

from rhetorica.errors import InputError
from rhetorica.files.extraction.prose import limits
from rhetorica.files.extraction.prose.limits import Tally
from rhetorica.files.source import Source

_STEP = 1 << 20
_STREAM = re.compile(rb">>\s*stream(?:\r\n|\n|\r)")
_DEFLATED = re.compile(rb"/Filter\s*\[?\s*/FlateDecode")
_UNREAD = re.compile(rb"/Subtype\s*/Image|/EmbeddedFile")
_LONGEST_DICTIONARY = 4096


def damaged(source: Source, cause: str) -> InputError:
    return source.error(
        f"the file is damaged ({cause}). Get it again, or open it in a PDF viewer and print it to "
        "a new PDF."
    )


def check_whole(source: Source) -> None:
    content = source.content
    last_end = content.rfind(b"%%EOF")
    if last_end < 0 or content.find(b" obj", last_end) >= 0:
        raise damaged(source, "it is empty, cut short or not a PDF")
    # What is encrypted, even with no password, only PDFium can unpack.
    if not is_encrypted(source):
        check_parts(source, content)


def is_encrypted(source: Source) -> bool:
    return b"/Encrypt" in source.content


def check_parts(source: Source, content: bytes) -> None:
    unpacked, end = Tally(limits.PDF_BYTES), 0
    while stream := _STREAM.search(content, end):
        start = max(end, stream.start() - _LONGEST_DICTIONARY)
        dictionary = content[start : stream.start()].rpartition(b" obj")[2]
        if (end := content.find(b"endstream", stream.end())) < 0:
            raise damaged(source, "one of its parts has no end")
        if _DEFLATED.search(dictionary) and not _UNREAD.search(dictionary):
            try:
                _unpack(content[stream.end() : end], unpacked)
            except zlib.error:
                raise damaged(source, "one of its parts cannot be unpacked") from None


def _unpack(packed: bytes, size: Tally) -> None:
    unpacker = zlib.decompressobj()
    # The line's end is not data, and would spoil the checksum of a part that has none.
    packed = packed.rstrip(b"\r\n")
    while packed and not unpacker.eof:
        size.add(len(unpacker.decompress(packed, _STEP)))
        packed = unpacker.unconsumed_tail
