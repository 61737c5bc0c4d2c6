"""What the functions that work through files return."""

import json
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from rhetorica.errors import InputError, counted
from rhetorica.files.corpora.corpus import Unused


@dataclass(frozen=True, kw_only=True)
class Report:
    """What became of some files.

    Attributes:
        documents: How many documents went through.
        errors: The error of each file or record that did not, up to the first 10,000.
        error_count: How many errors there were in all.
        unused: The `path` of each file in a folder that gave no document, and the `reason`.
    """

    documents: int
    errors: tuple[InputError, ...] = field(default=(), repr=False)
    error_count: int = 0
    unused: tuple[Unused, ...] = field(default=(), repr=False)

    def to_dict(self) -> dict[str, Any]:
        """Returns the attributes as a dictionary that JSON can hold, with errors as messages."""
        public = {name: value for name, value in vars(self).items() if not name.startswith("_")}
        return dict(json.loads(json.dumps(public | self._faults(), default=str)))

    def _faults(self) -> dict[str, Any]:
        unused, errors = [each.to_dict() for each in self.unused], list(map(str, self.errors))
        return {"unused": unused, "errors": errors, "error_count": self.error_count}

    def _summary(self, fate: str) -> str:
        return (
            f"{counted(self.documents, 'document')} {fate}, {counted(self.error_count, 'error')}\n"
        )


@dataclass(frozen=True, kw_only=True)
class WriteReport(Report):
    """What `parse_files` or `convert` wrote, with `documents`, `errors` and `error_count`.

    Attributes:
        output: The file, or the folder with a file for each document.
        format: The name of the format that was written.
    """

    output: Path | None
    format: str

    def to_table(self) -> str:
        """Returns a line with the numbers of documents and errors, and a line for each error."""
        lines = (f"{error}\n" for error in self.errors)
        return self._summary(f"written to {self.output}") + "".join(lines)
