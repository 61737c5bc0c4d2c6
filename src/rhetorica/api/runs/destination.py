"""Where a run's documents go: standard output, one file, or a folder with a file for each."""

import errno
import os
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, closing, suppress
from functools import cached_property, partial
from pathlib import Path
from typing import BinaryIO

from rhetorica._support.disk import atomic_file, patiently, write_atomically
from rhetorica._support.display import harmless
from rhetorica._support.paths import StrPath, file_stem, given_path, is_folder
from rhetorica.api.runs.inputs import Inputs, Item
from rhetorica.api.runs.journal import Journal
from rhetorica.api.runs.output_formats import (
    OUTPUT_FORMATS,
    TREE,
    format_for,
    output_format,
    output_format_of,
)
from rhetorica.api.runs.reports import WriteReport
from rhetorica.api.runs.streams import Sink, opened, path_of
from rhetorica.errors import InputError, Remedy, RhetoricaError, UsageError
from rhetorica.files import zips
from rhetorica.files.corpora.corpus import Entry
from rhetorica.files.corpora.inventories import Inventory, declaring
from rhetorica.files.corpora.names import as_filed
from rhetorica.files.names import Names
from rhetorica.files.registry import format_of
from rhetorica.files.replacing import Replaced
from rhetorica.files.writing import render
from rhetorica.tree.dependencies import Scheme
from rhetorica.tree.document import Document, renamed

# Such a name would otherwise become a folder, or a file that is not what it says.
_UNWRITTEN_TYPES = (".csv", ".xlsx", ".gz", ".bz2", ".xz", ".zst", ".zip")
# These would be misleading names for a folder.
_OTHER_TYPES = (".xml", ".tsv", ".xls", ".doc", ".docx", ".odt", ".pdf", ".png", ".md")
_OTHER_LINES = (".jl", ".jsonlines")
# Any other failure is that of one file, as with a long name, which each system reports in its way.
_DISK_FAILURES = (errno.ENOSPC, errno.EDQUOT, errno.EROFS, errno.EIO)
_NAME_THE_FORMAT = Remedy("Choose one with {to}.", to=None)


class Destination(ExitStack):
    """`screen_format` and `file_format` apply where neither `to` nor an extension names one.

    A file that holds a person's decisions is replaced only with `overwrite`, or if none is lost.
    `keeps_decisions` says that the run passes on those of its inputs, as converting does. Otherwise
    such a file can be refused before any work.
    """

    def __init__(
        self,
        inputs: Inputs,
        output: StrPath | Sink,
        to: str | None,
        screen_format: str | None = None,
        file_format: str | None = None,
        scheme: Scheme = "li",
        *,
        overwrite: bool = False,
        keeps_decisions: bool = False,
    ) -> None:
        super().__init__()
        to = to and output_format(to)
        self._output = opened(output)
        self._path = path_of(output)
        self._scheme = scheme
        self._several = inputs.has_folder or len(inputs.entries) > 1
        self._inputs = inputs
        self._overwrite, self._keeps_decisions = overwrite, keeps_decisions
        self.is_folder = not isinstance(output, Sink) and self._names_a_folder(os.fspath(output))
        file = None if self.is_folder else self._path
        self.protect(())
        if file and not (to := format_for(file, to)):
            raise UsageError(f"{file} has no format's extension.", _NAME_THE_FORMAT)
        if not (format := to or (file_format if self._path else screen_format)):
            raise UsageError("name the format to write.", _NAME_THE_FORMAT)
        self.format = OUTPUT_FORMATS[format]
        self._is_drawn = self._path is None and format == TREE
        self.inventory: Inventory = ()
        self._staging: Path | None = None
        self._journal: Journal | None = None
        self._written = 0
        self._stream: BinaryIO | None = None
        if len(inputs.entries) > 1:
            self._require_room_for_several()
        self._replaced = Replaced(file, self.format) if file and not overwrite else None
        if self._replaced:
            self._replaced.refuse_early(keeps_decisions=keeps_decisions)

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
        patiently(self._staging.unlink, missing_ok=True)

    @cached_property
    def _names(self) -> Names:
        return self.enter_context(closing(Names()))

    def write(self, item: Item, rendered: str | None = None) -> None:
        """`rendered` is the document in this destination's format, if made in a special way."""
        item = Item(item.entry, declaring(item.document, self.inventory))

        def text_of(document: Document, id: str) -> str:
            return rendered or render(renamed(document, id), self.format, self._scheme)

        if self.is_folder:
            document = as_filed(item.entry, item.document)
            self.save_in_folder(item.entry, document.id, partial(text_of, document))
            return
        if self._written:
            self._require_room_for_several()
        if isinstance(self._output, Sink) and self._is_drawn and item.document.edus:
            self._draw(item, self._output)
        else:
            document = self._inputs.names.told_apart(item.entry, item.document)
            id = self._names.distinct(document.id) if self.format.several else document.id
            text = text_of(document, id)
            if self._replaced:
                self._replaced.keep_written(text)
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
                f"Rhetorica writes no {path.suffix} files. Write to a .jsonl file, or to a folder."
            )
        if path.exists() or written:
            return False
        if several and (known or suffix in _OTHER_TYPES + _OTHER_LINES):
            raise UsageError(
                f"there are several documents, and {path} would be a folder with a file's name. "
                "For one file, end the name in .jsonl; for a folder, in /."
            )
        return not suffix or several

    def _require_room_for_several(self) -> None:
        if not (self.is_folder or self._is_drawn or self.format.several):
            other = "" if self.format.kind == "view" else ", or to one .jsonl file"
            raise UsageError(
                f"there are several documents, and {self.format.name} holds one.",
                Remedy(f"Write them to a folder, as with {{output}}{other}.", output="FOLDER/"),
            )

    def _append(self, text: str) -> None:
        if isinstance(self._output, Sink):
            self._output.write(text)
            return
        # Opened late, so that a run that yields nothing leaves an earlier file as it was.
        if not self._stream:
            self._stream = self.enter_context(atomic_file(self._output, self._staging))
            self.push(self._before_replacing)
        self._stream.write(text.encode())

    def _before_replacing(self, failure: type[BaseException] | None, *_: object) -> None:
        if self._replaced and not failure:
            self._refuse_loss(self._replaced, self._inputs.entries)

    def _draw(self, item: Item, sink: Sink) -> None:
        if self._several or item.entry.several:
            name = harmless(self._inputs.names.of(item.entry, item.document))
            sink.write(("\n" if self._written else "") + f"== {name} ==\n")
        sink.draw(item.document)

    def has_names_for(self, entry: Entry, ids: Sequence[str]) -> bool:
        """Whether these documents of an entry would go into the folder under their own names."""
        keys = [_key(self._stem(entry, id)) for id in ids]
        return len(set(keys)) == len(keys) and not any(map(self._names.is_taken, keys))

    def save_in_folder(self, entry: Entry, id: str, rendered_as: Callable[[str], str]) -> None:
        """`rendered_as` gives the document's text under an id, which may not be its own."""
        stem = self._stem(entry, id)
        number = self._names.distinct(id, _key(stem)).removeprefix(id)
        path = Path(f"{stem}{number}.{self.format.name}")
        self._inputs.guard.check(path)
        text = rendered_as(id + number)
        if not self._overwrite:
            replaced = Replaced(path, self.format)
            replaced.keep_written(text)
            self._refuse_loss(replaced, [entry])
        self._save(entry, path, (self.format.header + text).encode())
        self._written += 1

    def _stem(self, entry: Entry, id: str) -> Path:
        assert self._path
        name = file_stem(id) if entry.several else entry.place.name
        return self._path / entry.place.parent / name

    def _refuse_loss(self, replaced: Replaced, sources: Iterable[Entry]) -> None:
        """What an earlier conversion took from the inputs is still there."""
        if self._keeps_decisions:
            replaced.keep(self._read_again(entry for entry in sources if zips.is_file(entry.path)))
        replaced.refuse_loss()

    def _read_again(self, entries: Iterable[Entry]) -> Iterator[Document | InputError]:
        """Each document as it is, and as it would be if it were converted with no option."""
        for outcome in (outcome for entry in entries for outcome in entry.outcomes()):
            yield outcome
            if isinstance(outcome, Document) and self.format.read:
                with suppress(InputError):
                    yield from self.format.read_back(render(outcome, self.format))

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
                raise InputError(f"{entry.path}: {error.problem}", error.remedy) from cause
            raise


def _key(stem: Path) -> str:
    """Some file systems take names that differ in case or accents for the same."""
    return unicodedata.normalize("NFC", str(stem)).casefold()
