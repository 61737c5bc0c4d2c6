"""What a command hands to the library in place of a path: its standard input and output."""

from abc import ABC, abstractmethod
from contextlib import AbstractContextManager
from dataclasses import dataclass
from io import BufferedReader
from pathlib import Path
from typing import BinaryIO

from rhetorica._support.paths import StrPath, given_path
from rhetorica.analysis.query import Columns
from rhetorica.tree.document import Document


@dataclass(frozen=True)
class StandardInput:
    file: BufferedReader

    def __str__(self) -> str:
        return "-"


class Sink(ABC):
    """Standard output. On a terminal, trees and tables are fitted to the screen."""

    is_terminal: bool

    @abstractmethod
    def write(self, text: str) -> None: ...

    @abstractmethod
    def binary(self) -> AbstractContextManager[BinaryIO]: ...

    @abstractmethod
    def draw(self, document: Document) -> None: ...

    @abstractmethod
    def show(self, rows: list[list[str]], columns: Columns) -> None: ...


def opened(output: StrPath | Sink) -> Path | Sink:
    return output if isinstance(output, Sink) else given_path(output)


def path_of(output: StrPath | Sink) -> Path | None:
    return None if isinstance(output, Sink) else given_path(output)
