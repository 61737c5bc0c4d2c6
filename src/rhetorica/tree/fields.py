"""What documents are grouped by: their genre, their folder, and the fields of their records."""

import json
import re
import unicodedata
from collections.abc import Callable, Iterable, Mapping
from decimal import Decimal

from rhetorica.errors import Remedy, UsageError
from rhetorica.tree.document import Document
from rhetorica.tree.text import visible

_MOST_NAMED = 12
# What people, R, Excel, SPSS and databases put for a missing value. "none", "null", "-" and the
# language code "nan" are not here, since each names a real group in some study.
_MISSING = re.compile(
    r"NA|na|NaN|NULL|<NA>|\.|(?i:#?n/a|n\.a\.?)|#(?:NULL|DIV/0|VALUE|REF|NUM)!|#NAME\?"
)
# Under such a heading, NA is Namibia or North America.
_OF_PLACES = re.compile(r"country|continent|region|nationality", re.IGNORECASE)
# Three zeros may be a thousand, and 1.10 may be the code that follows 1.9.
_WHOLE_NUMBER = re.compile(r"(-?\d{1,30})(?:[.,]00?)?")
_WITH_EXPONENT = re.compile(r"-?\d(?:\.\d{1,20})?e\+\d\d")


def genre_of(document: Document) -> str | None:
    """A record's field "genre" serves where no corpus has named one."""
    field = document.metadata.get("genre")
    genres = document.genre, field if isinstance(field, str | int) else None
    return next(filter(None, (_as_text("genre", genre) for genre in genres)), None)


def fields_of(document: Document) -> dict[str, str]:
    """Those that have a value, as text. A record's own "folder" comes before the place on disk."""
    folder = document.folder or ""
    found = {"folder": folder.partition("/")[0], "subfolder": folder}
    own = {name: _as_text(name, value) for name, value in document.metadata.items()}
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
    advice = (
        f"{choices} a folder with a subfolder for each group, or name a sheet that has a row for "
        "each file with {metadata}."
    )
    raise UsageError(f"no document has the field {name!r}.", Remedy(advice, metadata=None))


def folded(name: str) -> str:
    """The same for all the ways in which people type one name."""
    return " ".join(unicodedata.normalize("NFC", name).casefold().split())


def value_key(value: str) -> str:
    """The same for all the spellings of one group, such as B1 and b1, or 1, 01 and 1.0."""
    if _WITH_EXPONENT.fullmatch(key := folded(value)):
        key = f"{Decimal(key).normalize():f}"
    return str(int(number[1])) if (number := _WHOLE_NUMBER.fullmatch(key)) else key


def first_spellings() -> Callable[[str], str]:
    """Each group keeps the spelling in which it first comes."""
    spellings: dict[str, str] = {}
    return lambda group: spellings.setdefault(value_key(group), group)


def _as_text(name: str, value: object) -> str:
    # pandas writes NaN for an empty cell, and 2.0 for a whole number in a column that has one.
    if value is None or value != value:
        return ""
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    if not isinstance(value, str):
        return json.dumps(value, ensure_ascii=False)
    text = visible(value).strip()
    is_missing = _MISSING.fullmatch(text) and not (text == "NA" and _OF_PLACES.search(name))
    return "" if is_missing else text
