"""The names that a run has given out. They are kept on disk, since a corpus may have millions."""

import sqlite3

from rhetorica.errors import RhetoricaError


class Names:
    def __init__(self) -> None:
        # With no path, SQLite spills into a temporary file of its own once its cache is full.
        self._database = sqlite3.connect("")
        self._database.execute("CREATE TABLE names (name BLOB PRIMARY KEY, owner BLOB)")

    def claim(self, name: str, owner: str = "") -> str | None:
        """Take the name, or say who has taken it."""
        # File names may hold bytes that are no text.
        key, value = (text.encode(errors="surrogatepass") for text in (name, owner))
        try:
            row = self._database.execute("SELECT owner FROM names WHERE name = ?", [key]).fetchone()
            if not row:
                self._database.execute("INSERT INTO names VALUES (?, ?)", [key, value])
        except sqlite3.Error as error:
            raise RhetoricaError(
                f"a temporary file cannot be written ({error}). Set TMPDIR to a folder with room."
            ) from error
        return row[0].decode(errors="surrogatepass") if row else None

    def close(self) -> None:
        self._database.close()
