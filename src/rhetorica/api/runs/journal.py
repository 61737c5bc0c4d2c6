"""The results of an unfinished run, kept on disk so that the same command can go on.

A result is filed under a hash of its input and the settings. So a later run may differ in its
inputs, their order or the output's format, and still gets exactly what an unbroken one would.
"""

import hashlib
import os
import sqlite3
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

import msgspec

from rhetorica._support.disk import patiently
from rhetorica.errors import RhetoricaError
from rhetorica.files.formats.json import stored_document, write_jsonl
from rhetorica.files.source import Origin
from rhetorica.tree.document import Document

# An exclusive lock keeps a second run out. With a write-ahead log, a commit survives a kill
# without waiting for the disk.
_SET_UP = """
PRAGMA locking_mode = EXCLUSIVE;
PRAGMA journal_mode = WAL;
PRAGMA synchronous = NORMAL;
CREATE TABLE IF NOT EXISTS results (key BLOB PRIMARY KEY, document BLOB);
CREATE TABLE IF NOT EXISTS outputs (path BLOB PRIMARY KEY);
"""


class Journal:
    def __init__(self, path: Path, database: sqlite3.Connection, settings: str) -> None:
        self._path = path
        self._database = database
        self._settings = settings
        self.unused_results = self.count_results()
        self.had_results = self.unused_results > 0
        self.outlives_run = False

    def count_results(self) -> int:
        return int(self._database.execute("SELECT count(*) FROM results").fetchone()[0])

    def recall(self, source: Document) -> Document | None:
        if not self.had_results:
            return None
        query = "SELECT document FROM results WHERE key = ?"
        if not (row := self._database.execute(query, [self._key(source)]).fetchone()):
            return None
        self.unused_results -= 1
        fields = msgspec.json.decode(zlib.decompress(row[0]))
        return replace(stored_document(Origin(str(self._path)), fields), unread=source.unread)

    def keep(self, source: Document, result: Document) -> None:
        row = self._key(source), zlib.compress(write_jsonl(result).encode(), 1)
        self._database.execute("INSERT OR REPLACE INTO results VALUES (?, ?)", row)

    def note_output(self, path: Path) -> None:
        row = [os.fsencode(os.path.realpath(path))]
        self._database.execute("INSERT OR IGNORE INTO outputs VALUES (?)", row)

    def is_output(self, path: Path) -> bool:
        query = "SELECT 1 FROM outputs WHERE path = ?"
        return bool(self._database.execute(query, [os.fsencode(os.path.realpath(path))]).fetchone())

    def _key(self, source: Document) -> bytes:
        return hashlib.sha256((self._settings + write_jsonl(source)).encode()).digest()


@contextmanager
def open_journal(path: Path, settings: str) -> Iterator[Journal]:
    """The file stays only if it has results, and the block raises or sets `outlives_run`."""
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise _unwritable(path, error.strerror) from error
    try:
        database = sqlite3.connect(path, timeout=0, isolation_level=None)
        needed = True
        try:
            database.executescript(_SET_UP)
            journal = Journal(path, database, settings)
            try:
                yield journal
                needed = journal.outlives_run
            finally:
                needed = needed and journal.count_results() > 0
        finally:
            database.close()
            if not needed:
                patiently(path.unlink, missing_ok=True)
    except sqlite3.OperationalError as error:
        if error.sqlite_errorcode == sqlite3.SQLITE_BUSY:
            raise RhetoricaError(
                f"another run is writing to this output, and holds {path}. Choose another output."
            ) from error
        raise _unwritable(path, str(error)) from error
    except (sqlite3.DatabaseError, zlib.error) as error:
        raise RhetoricaError(
            f"{path}, the record of an earlier run, is damaged ({error}). Delete it to start again."
        ) from error


def _unwritable(path: Path, cause: str | None) -> RhetoricaError:
    return RhetoricaError(
        f"{path.parent}: cannot be written ({cause}). Choose another place, or free this one and "
        "run the same command to go on."
    )
