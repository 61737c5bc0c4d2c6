"""What documents are grouped by: their genre, their folder, and the fields of their records."""

import json
import unicodedata
from collections.abc import Callable, Iterable, Mapping

from rhetorica.errors import UsageError
from rhetorica.tree.document import Document

_MOST_NAMED = 12


def genre_of(document: Document) -> str | None:
    """A record's field "genre" serves where no corpus has named one."""
    field = document.metadata.get("genre")
    return document.genre or (str(field) if isinstance(field, str | int) else "") or None


def fields_of(document: Document) -> dict[str, str]:
    """Those that have a value, as text. A record's own "folder" comes before the place on disk."""
    folder = document.folder or ""
    found = {"folder": folder.partition("/")[0], "subfolder": folder}
    own = {name: _as_text(value) for name, value in document.metadata.items()}
    if genre := genre_of(document):
        own = {name: value for name, value in own.items() if folded(name) != "genre"}
        found["genre"] = genre
    taken = {folded(name) for name, value in own.items() if value}
    found = {name: value for name, value in found.items() if name not in taken}
    return {name: value for name, value in (*found.items(), *own.items()) if value}


def value_in(fields: Mapping[str, str], name: str) -> str | None:
    """Case does not count in a field's name, unless two fields differ in nothing else."""
    alike = (value for other, value in fields.items() if folded(other) == folded(name))
    return fields.get(name) or next(alike, None)


def check_field(name: str, seen: Iterable[str], others: Iterable[str] = ()) -> None:
    """`seen` are the documents' fields, and `others` whatever else may be named in their place."""
    fields, others = list(dict.fromkeys(seen)), list(others)
    if name in others or folded(name) in map(folded, fields):
        return
    known = list(dict.fromkeys([*others, *fields]))
    more = ", …" if len(known) > _MOST_NAMED else ""
    choices = f"Use one of: {', '.join(known[:_MOST_NAMED])}{more}. Or give" if known else "Give"
    raise UsageError(
        f"no document has the field {name!r}. {choices} a folder with a "
        "subfolder for each group, or with a sheet that has a row for each file."
    )


def folded(name: str) -> str:
    """The same for all the ways in which people type one name."""
    return " ".join(unicodedata.normalize("NFC", name).casefold().split())


def first_spellings() -> Callable[[str], str]:
    """Case does not count, so each group keeps the spelling in which it first comes."""
    spellings: dict[str, str] = {}
    return lambda group: spellings.setdefault(folded(group), group)


def _as_text(value: object) -> str:
    # pandas writes NaN for an empty cell, and 2.0 for a whole number in a column that has one.
    if value is None or value != value:
        return ""
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    return value.strip() if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
