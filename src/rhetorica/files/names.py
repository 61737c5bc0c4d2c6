"""Keeping an output's documents distinct. Names are kept on disk, as there may be millions."""

import sqlite3
from typing import Any

from rhetorica.errors import RhetoricaError, warn


class Names:
    def __init__(self) -> None:
        self._has_warned = False
        # With no path, SQLite spills into a temporary file of its own once its cache is full.
        self._database = sqlite3.connect("")
        self._database.execute("CREATE TABLE names (name BLOB PRIMARY KEY, uses INTEGER)")

    def distinct(self, id: str, key: str | None = None) -> str:
        """The id or, if its key is taken, "id~2" and so on. By default, the key is the id."""
        key = id if key is None else key
        if (uses := self._use(key)) == 1:
            return id
        while self._use(f"{key}~{uses}") > 1:
            uses = self._use(key)
        if not self._has_warned:
            warn(f"several documents share a name, so later ones are numbered, as in {id}~{uses}.")
            self._has_warned = True
        return f"{id}~{uses}"

    def is_taken(self, key: str) -> bool:
        return self._uses(key) > 0

    def close(self) -> None:
        self._database.close()

    def _uses(self, key: str) -> int:
        row = self._run("SELECT uses FROM names WHERE name = ?", key)
        return int(row[0]) if row else 0

    def _use(self, key: str) -> int:
        self._run("INSERT OR REPLACE INTO names VALUES (?, ?)", key, uses := self._uses(key) + 1)
        return uses

    def _run(self, statement: str, key: str, *values: int) -> Any:
        # File names may hold bytes that are no text.
        parameters = [key.encode(errors="surrogatepass"), *values]
        try:
            return self._database.execute(statement, parameters).fetchone()
        except sqlite3.Error as error:
            raise RhetoricaError(
                f"a temporary file cannot be written ({error}). Set TMPDIR to a folder with room."
            ) from error
