"""What the page's list says of a folder's texts."""

import msgspec

from rhetorica.errors import listed
from rhetorica.server.folder.shelf import Text


class Added(msgspec.Struct):
    """A text that lies only in these annotators' files, and so can be removed."""

    digest: str | None
    annotators: list[str]


class Listed(msgspec.Struct, rename="camel"):
    """`decided` is the share of its relations that are, or None if no work on it is saved.

    One that `is_file` is no text, but a file that could not be read or, with no `problem`, a sheet
    about the others. One that `is_chosen` comes from a file that is read as someone has said.
    """

    key: str
    decided: float | None = None
    problem: str | None = None
    remark: str | None = None
    added: Added | None = None
    is_file: bool = False
    is_chosen: bool = False


def as_listed(text: Text, annotator: str, has_changed: bool, is_elsewhere: bool) -> Listed:
    """The source of one that `is_elsewhere` is in a part of the folder that is not open."""
    own = text.work.get(annotator)
    entry = Listed(text.key, own.decided, own.problem) if own else Listed(text.key)
    if text.original:
        entry.is_chosen = text.original.is_chosen
        if has_changed:
            entry.remark = "its source has changed"
        elif own and own.name != text.name:
            entry.remark = f"saved as {own.name}"
    elif not is_elsewhere:
        entry.added = Added(text.digest, names := sorted(text.work))
        others = f"only {listed(names, 'and')} {'have' if names[1:] else 'has'} it"
        entry.remark = "it has no source" if own else others
    return entry
