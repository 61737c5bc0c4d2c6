"""Text for a person to read: safe to show in a terminal, and laid out in columns."""

import re
from collections.abc import Collection, Iterator, Sequence

# What a terminal would obey instead of showing: control codes and overrides of the text direction.
_COMMANDS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
_WIDEST_COLUMN = 80


def harmless(text: str) -> str:
    """The text with anything that a terminal would take as a command spelt out."""
    lines = text.replace("\r\n", "\n")
    return _COMMANDS.sub(lambda match: match[0].encode("unicode_escape").decode(), lines)


def cut(text: str, length: int) -> str:
    return text if len(text) <= length else f"{text[:length].rstrip()}…"


def table(rows: Sequence[Sequence[str]], left: Collection[int] = (0,)) -> str:
    return "".join(table_lines(rows, left))


def table_lines(rows: Sequence[Sequence[str]], left: Collection[int]) -> Iterator[str]:
    """The columns that are not in `left` are aligned to the right. A long cell juts out."""
    from rich.cells import cell_len

    cells = [[harmless(" ".join(cell.split())) for cell in row] for row in rows]
    widths = [
        min(_WIDEST_COLUMN, max(map(cell_len, column))) for column in zip(*cells, strict=True)
    ]
    for row in cells:
        gaps = (" " * (width - cell_len(cell)) for cell, width in zip(row, widths, strict=True))
        padded = (row[i] + gap if i in left else gap + row[i] for i, gap in enumerate(gaps))
        yield "  ".join(padded).rstrip() + "\n"
