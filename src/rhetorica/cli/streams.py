"""Standard input and output, in the forms that the library takes in place of paths."""

import shutil
import sys
from contextlib import AbstractContextManager
from io import BufferedReader
from pathlib import Path
from typing import BinaryIO, cast

from rhetorica._support.display import harmless
from rhetorica.analysis.query import Columns
from rhetorica.api.runs.streams import Sink, StandardInput
from rhetorica.cli.console import emit, result_bytes, shows_colour
from rhetorica.tree.document import Document
from rhetorica.views.terminal import draw_tree

_LONGEST_ON_SCREEN = 240


def source(path: Path) -> Path | StandardInput:
    return StandardInput(cast(BufferedReader, sys.stdin.buffer)) if path == Path("-") else path


def target(output: str | None) -> str | Sink:
    return _StandardOutput() if output is None or output == "-" else output


class _StandardOutput(Sink):
    def __init__(self) -> None:
        # Kept, since Ray's own output is sent elsewhere while it runs.
        self._stream = sys.stdout
        self.is_terminal = self._stream.isatty()

    def write(self, text: str) -> None:
        emit(text, stream=self._stream)

    def binary(self) -> AbstractContextManager[BinaryIO]:
        return result_bytes(self._stream)

    def draw(self, document: Document) -> None:
        width = shutil.get_terminal_size().columns if self.is_terminal else None
        colour = self.is_terminal and shows_colour(self._stream)
        emit(draw_tree(document, width, colour), styled=True, stream=self._stream)

    def show(self, rows: list[list[str]], columns: Columns) -> None:
        from rich import box
        from rich.console import Console
        from rich.table import Table
        from rich.text import Text

        table = Table(box=box.HORIZONTALS, show_edge=False, pad_edge=False, collapse_padding=True)
        for name, kind in columns.items():
            table.add_column(name, justify="left" if kind is str else "right", overflow="fold")
        for row in rows:
            table.add_row(*(Text(_abridged(harmless(" ".join(cell.split())))) for cell in row))
        if rows:
            Console().print(table)


def _abridged(text: str) -> str:
    half = _LONGEST_ON_SCREEN // 2
    return text if len(text) <= _LONGEST_ON_SCREEN + 20 else f"{text[:half]} […] {text[-half:]}"
