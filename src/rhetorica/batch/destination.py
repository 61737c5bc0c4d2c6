"""Where a run's documents go: standard output, one file, or a folder with a file for each."""

import errno
import os
import unicodedata
from collections.abc import Iterable
from contextlib import ExitStack, closing, suppress
from functools import cached_property
from pathlib import Path
from typing import BinaryIO

from rhetorica.batch.inputs import Inputs, Item
from rhetorica.batch.journal import Journal
from rhetorica.batch.names import Names
from rhetorica.batch.reports import WriteReport
from rhetorica.batch.streams import Sink, opened, path_of
from rhetorica.corpora.corpus import Entry
from rhetorica.corpora.inventories import Inventory, declaring
from rhetorica.corpora.names import as_filed
from rhetorica.display import harmless
from rhetorica.errors import InputError, RhetoricaError, UsageError, warn
from rhetorica.files import atomic_file, write_atomically
from rhetorica.formats.registry import format_of
from rhetorica.output import OUTPUT_FORMATS, TREE, output_format, output_format_of, render
from rhetorica.paths import StrPath, file_stem, given_path, is_folder
from rhetorica.tree.dependencies import Scheme

# Such a name would otherwise become a folder, or a file that is not what it says.
_UNWRITTEN_TYPES = (".csv", ".xlsx", ".gz", ".bz2", ".xz", ".zst", ".zip")
# With --to, these may name one document's file. For several, they would be odd names for a folder.
_OTHER_TYPES = (".xml", ".tsv", ".xls", ".doc", ".docx", ".odt", ".pdf", ".png", ".md")
_OTHER_LINES = (".jl", ".jsonlines")
# Any other failure is that of one file, as with a long name, which each system reports in its way.
_DISK_FAILURES = (errno.ENOSPC, errno.EDQUOT, errno.EROFS, errno.EIO)


class Destination(ExitStack):
    """`screen_format` and `file_format` apply where neither `to` nor an extension names one."""

    def __init__(
        self,
        inputs: Inputs,
        output: StrPath | Sink,
        to: str | None,
        screen_format: str | None = None,
        file_format: str | None = None,
        scheme: Scheme = "li",
    ) -> None:
        super().__init__()
        to = to and output_format(to)
        self._output = opened(output)
        self._path = path_of(output)
        self._scheme = scheme
        self._several = inputs.has_folder or len(inputs.entries) > 1
        self._inputs = inputs
        self.is_folder = not isinstance(output, Sink) and self._names_a_folder(os.fspath(output))
        file = None if self.is_folder else self._path
        extension = file and output_format_of(file)
        if file and not (to or extension):
            raise UsageError(f"{file} has no format's extension. Add --to FORMAT (in Python, to=).")
        if not (format := to or extension or (file_format if self._path else screen_format)):
            raise UsageError("name the format to write, with --to FORMAT (in Python, to=).")
        if extension not in (None, "txt", format):
            warn(f"{file} gets {format}, as --to says, though its extension says {extension}.")
        self.format = OUTPUT_FORMATS[format]
        self._is_drawn = self._path is None and format == TREE
        self.inventory: Inventory = ()
        self._has_warned_of_names = False
        self._staging: Path | None = None
        self._journal: Journal | None = None
        self._written = 0
        self._stream: BinaryIO | None = None
        if len(inputs.entries) > 1:
            self._require_room_for_several()
        self.protect(())

    def protect(self, files: Iterable[Path | int]) -> None:
        """Never write over these or the inputs. A single output is refused now, before any work."""
        self._inputs.guard.add(files)
        if self._path and not self.is_folder:
            self._inputs.check_output(self._path)

    @property
    def is_screen(self) -> bool:
        return isinstance(self._output, Sink) and self._output.is_terminal

    @property
    def journal_path(self) -> Path | None:
        """Where a run to this destination keeps its results, if it can be taken up again."""
        if self._path and self.is_folder:
            return self._path / ".progress"
        if self._path and (self._path.is_file() or not self._path.exists()):
            target = self._path.resolve()
            return target.with_name(f".{target.name}.progress")
        return None

    def use_journal(self, journal: Journal) -> None:
        self._journal = journal
        # The journal keeps other runs out, so a fixed name is safe, and a kill leaves only one.
        self._staging = Path(f"{self.journal_path}-partial")
        self._staging.unlink(missing_ok=True)

    @cached_property
    def _names(self) -> Names:
        return self.enter_context(closing(Names()))

    def write(self, item: Item, rendered: str | None = None) -> None:
        """`rendered` is the document in this destination's format, if made in a special way."""
        item = Item(item.entry, declaring(item.document, self.inventory))
        if self.is_folder:
            document = as_filed(item.entry, item.document)
            text = rendered or render(document, self.format.name, self._scheme)
            self.save_in_folder(item.entry, item.document.id, text)
            return
        if self._written:
            self._require_room_for_several()
        if isinstance(self._output, Sink) and self._is_drawn and item.document.edus:
            self._draw(item, self._output)
        else:
            document = self._inputs.names.told_apart(item.entry, item.document)
            text = rendered or render(document, self.format.name, self._scheme)
            if not self._has_warned_of_names and self._names.claim(document.id) is not None:
                warn(f"several documents in the output share a name, first {document.id}.")
                self._has_warned_of_names = True
            self._append(text if self._written else self.format.header + text)
        self._written += 1

    def report(self) -> WriteReport:
        faults = self._inputs.faults()
        return WriteReport(
            documents=self._written, output=self._path, format=self.format.name, **faults
        )

    def _names_a_folder(self, output: str) -> bool:
        path = given_path(output)
        if path.is_dir() or output.endswith(("/", os.sep)):
            return True
        several = self._several or self._inputs.may_be_several
        suffix, known, written = path.suffix.lower(), format_of(path), output_format_of(path)
        if not written and (suffix in _UNWRITTEN_TYPES or (known and known.is_binary_table)):
            raise UsageError(
                f"Rhetorica writes no {path.suffix} files. Use -o FILE.jsonl, or -o FOLDER."
            )
        if path.exists() or written:
            return False
        if several and (known or suffix in _OTHER_TYPES + _OTHER_LINES):
            warn(
                f"{path} becomes a folder, with a file for each document. For one file, use .jsonl."
            )
        return not suffix or several

    def _require_room_for_several(self) -> None:
        if not (self.is_folder or self._is_drawn or self.format.several):
            other = "" if self.format.kind == "view" else ", or to one file with -o FILE.jsonl"
            raise UsageError(
                f"there are several documents, and {self.format.name} holds one. "
                f"Write them to a folder with -o FOLDER{other}."
            )

    def _append(self, text: str) -> None:
        if isinstance(self._output, Sink):
            self._output.write(text)
            return
        # Opened late, so that a run that yields nothing leaves an earlier file as it was.
        if not self._stream:
            self._stream = self.enter_context(atomic_file(self._output, self._staging))
        self._stream.write(text.encode())

    def _draw(self, item: Item, sink: Sink) -> None:
        if self._several or item.entry.several:
            name = harmless(self._inputs.names.of(item.entry, item.document))
            sink.write(("\n" if self._written else "") + f"== {name} ==\n")
        sink.draw(item.document)

    def save_in_folder(self, entry: Entry, id: str, rendered: str) -> None:
        assert self._path
        stem = file_stem(id) if entry.several else entry.place.name
        path = self._path / entry.place.parent / f"{stem}.{self.format.name}"
        self._inputs.guard.check(path)
        # Some file systems take names that differ in case or accents for the same.
        key = unicodedata.normalize("NFC", str(path)).casefold()
        if (earlier := self._names.claim(key, str(entry.path))) is not None:
            which = f"the document {id!r}" if entry.several else "its document"
            raise InputError(
                f"{entry.path}: {which} would overwrite {path}, which holds one from {earlier}. "
                "Rename it, or write them all to one file with -o FILE.jsonl."
            )
        self._save(entry, path, (self.format.header + rendered).encode())
        self._written += 1

    def _save(self, entry: Entry, path: Path, content: bytes) -> None:
        if self._journal:
            self._journal.note_output(path)
            with suppress(OSError):
                if self._journal.had_results and path.is_file() and path.read_bytes() == content:
                    return
        try:
            write_atomically(path, content, self._staging)
        except RhetoricaError as error:
            cause = error.__cause__
            is_its_own = isinstance(cause, OSError) and cause.errno not in _DISK_FAILURES
            if is_its_own and self._path and is_folder(self._path):
                raise InputError(f"{entry.path}: {error}") from cause
            raise
