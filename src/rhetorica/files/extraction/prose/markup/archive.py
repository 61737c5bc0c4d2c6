"""The ZIP archive of XML parts that a Word or OpenDocument file is."""

import zlib
from functools import lru_cache
from io import BytesIO
from lzma import LZMAError
from xml.etree.ElementTree import Element, ParseError, TreeBuilder, XMLParser
from zipfile import BadZipFile, ZipFile

from rhetorica.errors import InputError, first_line
from rhetorica.files.extraction.prose import limits
from rhetorica.files.extraction.prose.limits import Tally
from rhetorica.files.source import Source
from rhetorica.files.zip_file import is_encrypted

_DAMAGE = (BadZipFile, zlib.error, LZMAError, EOFError, OSError, ValueError, NotImplementedError)


class _WithoutDoctype(TreeBuilder):
    def doctype(self, name: str, pubid: str | None, system: str | None) -> None:
        raise ParseError("it declares a document type, through which entities could expand")


class Archive:
    """`program` is the one that users know to open such a file."""

    def __init__(self, source: Source, program: str) -> None:
        self._source, self._program = source, program
        self._bytes, self._elements = Tally(limits.XML_BYTES), Tally(limits.XML_ELEMENTS)
        self._attributes = Tally(limits.XML_ATTRIBUTES)
        try:
            self._zip = ZipFile(BytesIO(source.content))
        except _DAMAGE:
            raise self.damaged("it is empty, cut short or not an archive") from None
        # Names are compared without regard to case, and some programs write backslashes.
        self._parts = {_key(part.filename): part for part in self._zip.infolist()}

    def __contains__(self, name: str) -> bool:
        return _key(name) in self._parts

    def read(self, name: str) -> bytes:
        part = self._parts[_key(name)]
        if is_encrypted(part):
            raise encrypted(self._source, self._program)
        self._bytes.add(part.file_size)
        try:
            with self._zip.open(part) as file:
                # Without a size, all is unpacked before the declared size is checked.
                return file.read(part.file_size + 1)
        except _DAMAGE as error:
            raise self.damaged(first_line(error)) from None

    def xml(self, name: str) -> Element:
        """A part without its namespaces, which differ by version. A missing one is empty."""
        if name not in self:
            return Element("missing")
        content = self.read(name)
        self._elements.add(content.count(b"<") - content.count(b"</"))
        self._attributes.add(content.count(b'="') + content.count(b"='"))
        parser = XMLParser(target=_WithoutDoctype())
        try:
            parser.feed(content)
            root: Element = parser.close()
        except (ParseError, LookupError, ValueError) as error:
            raise self.damaged(f"{_key(name)}: {first_line(error)}") from None
        return without_namespaces(root)

    def damaged(self, cause: str) -> InputError:
        return self._source.error(
            f"the file is damaged ({cause}). Get it again, or open it in {self._program} and "
            "save a new copy."
        )


def encrypted(source: Source, program: str) -> InputError:
    return source.error(
        f"the file is encrypted. Open it in {program}, and save a copy without the password."
    )


def without_namespaces(root: Element) -> Element:
    for element in root.iter():
        element.tag = _local(element.tag)
        if pairs := element.items():
            element.attrib = {_local(key): value for key, value in pairs}
    return root


def _key(name: str) -> str:
    return name.replace("\\", "/").lstrip("/").lower()


@lru_cache(maxsize=4096)
def _local(name: str) -> str:
    return name.rpartition("}")[2]
