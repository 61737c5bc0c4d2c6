"""The objects of a PDF as PDFium saves it: without encryption or damage, and in one spelling."""

import re
import zlib
from base64 import a85decode
from collections.abc import Iterator
from contextlib import suppress
from io import BytesIO
from itertools import pairwise
from typing import Any

import pypdfium2.raw as pdfium

_OFFSET = re.compile(rb"(\d{10}) \d{5} n")
_HEAD = re.compile(rb"(\d+) \d+ obj")
_TOKEN = re.compile(
    rb"(?P<reference>\d+) \d+ R|(?P<open><<|\[)|(?P<close>>>|\])"
    rb"|\((?:[^\\)]|\\.)*+\)|<[^>]*>|/?[^\s/<>\[\]()]+|/",
    re.DOTALL,
)
_STREAM = b"stream\r\n"
_NUMBER = re.compile(rb"[-+]?(?:\d{1,20}(?:\.\d*)?|\.\d+)")
_LONGEST_FONT = 2000
# PDFium follows a form that draws itself down to this depth.
DEEPEST_FORM = 40


class Objects:
    """A value is a dictionary, a list, the number of another object, or else its own bytes."""

    def __init__(self, file: Any) -> None:
        file.save(copy := BytesIO(), flags=pdfium.FPDF_REMOVE_SECURITY)
        self.content = content = copy.getvalue()
        table = int(content[content.rindex(b"startxref") :].split()[1])
        offsets = sorted(map(int, _OFFSET.findall(content, table)))
        self._spans = {
            int(head[1]): (head.end(), end)
            for start, end in pairwise([*offsets, table])
            if (head := _HEAD.match(content, start))
        }
        self._parsed: dict[int, tuple[Any, int]] = {}
        self.trailer = _parse(content, content.find(b"<<", table), len(content))[0]

    def value(self, value: Any) -> Any:
        """What a number refers to. Any other value is itself."""
        if not isinstance(value, int):
            return value
        if value not in self._parsed:
            self._parsed[value] = _parse(self.content, *self._spans.get(value, (0, 0)))
        return self._parsed[value][0]

    def entry(self, owner: Any, key: bytes) -> Any:
        entries = self.value(owner)
        return entries.get(key) if isinstance(entries, dict) else None

    def items(self, value: Any) -> list[Any]:
        """Where a list is allowed, one item may stand for it."""
        found = self.value(value)
        return found if isinstance(found, list) else [] if found is None else [value]

    def name(self, value: Any) -> bytes:
        """Or a string, as it is written."""
        return found if isinstance(found := self.value(value), bytes) else b""

    def number(self, value: Any, default: float = 0) -> float:
        return float(found) if _NUMBER.fullmatch(found := self.name(value)) else default

    def numbers(self, value: Any) -> list[float]:
        return [self.number(item) for item in self.items(value)]

    def with_name(self, name: bytes) -> Iterator[int]:
        """The objects that have it near their start."""
        for number, (start, end) in self._spans.items():
            if self.content.find(name, start, min(end, start + _LONGEST_FONT)) >= 0:
                yield number

    def pages(self) -> Iterator[tuple[Any, Any]]:
        """Each with its resources, which it may take from a node above it."""
        waiting = [(self.entry(self.entry(self.trailer, b"/Root"), b"/Pages"), None)]
        entered = set()
        while waiting:
            node, inherited = waiting.pop()
            resources = self.entry(node, b"/Resources") or inherited
            if not (children := self.items(self.entry(node, b"/Kids"))):
                yield node, resources
            elif id(children) not in entered:
                entered.add(id(children))
                waiting += [(child, resources) for child in reversed(children)]

    def stream(self, number: int, most: int) -> bytes:
        """Unpacked, up to `most` bytes. LZW and run lengths, long out of use, stay packed."""
        filters = self.items(self.entry(number, b"/Filter"))
        start, end = self._parsed[number][1], self._spans.get(number, (0, 0))[1]
        if not self.content.startswith(_STREAM, start):
            return b""
        data = self.content[start + len(_STREAM) : end].rpartition(b"\r\nendstream")[0]
        # Whether a stream is sound is for others to judge.
        with suppress(zlib.error, ValueError):
            for name in map(self.value, filters):
                if name in (b"/FlateDecode", b"/Fl"):
                    data = zlib.decompressobj().decompress(data, most)
                elif name in (b"/ASCII85Decode", b"/A85"):
                    data = a85decode(data.partition(b"~")[0])
                elif name in (b"/ASCIIHexDecode", b"/AHx"):
                    data = bytes.fromhex(data.partition(b">")[0].decode())
                else:
                    break
        return data


def _parse(content: bytes, start: int, end: int) -> tuple[Any, int]:
    """The first value, and where it ends."""
    unclosed: list[list[Any]] = []
    for token in _TOKEN.finditer(content, start, end):
        value: Any = token[0]
        if token.lastgroup == "open":
            unclosed.append([])
            continue
        if token.lastgroup == "reference":
            value = int(token["reference"])
        elif token.lastgroup == "close" and unclosed:
            items = unclosed.pop()
            value = items if value == b"]" else dict(zip(items[::2], items[1::2], strict=False))
        if not unclosed:
            return value, token.end()
        unclosed[-1].append(value)
    return None, end
