"""A document's genre, for every command that groups by it."""

from collections.abc import Callable

from rhetorica.tree.document import Document


def genre_of(document: Document) -> str | None:
    """A record's field "genre" serves where no corpus has named one."""
    field = document.metadata.get("genre")
    return document.genre or (str(field) if isinstance(field, str | int) else "") or None


def first_spellings() -> Callable[[str], str]:
    """Case does not count, so each genre keeps the spelling in which it first comes."""
    spellings: dict[str, str] = {}
    return lambda genre: spellings.setdefault(genre.lower(), genre)
