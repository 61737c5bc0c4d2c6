"""The XML inside a workbook, for what is quicker to find there than in its cells."""

from contextlib import suppress
from pathlib import Path
from zipfile import ZipFile, is_zipfile


def unpacked(path: Path, most: int) -> bytes:
    """The first bytes of a workbook's XML, or of any other file."""
    if not is_zipfile(path):
        with path.open("rb") as file:
            return file.read(most)
    content = bytearray()
    # A damaged archive fails in many ways, and reading its cells will say so.
    with suppress(Exception), ZipFile(path) as archive:
        for name in (name for name in archive.namelist() if name.endswith(".xml")):
            with archive.open(name) as part:
                content += part.read(most - len(content))
    return bytes(content)
