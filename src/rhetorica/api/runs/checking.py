"""What drawing a sample and reading its answers share, with the commands that lead on."""

import hashlib
from collections import defaultdict
from collections.abc import Mapping, Sequence

import msgspec

from rhetorica._support.commands import command_line
from rhetorica.analysis.measures import text_digest
from rhetorica.api.runs.streams import StandardInput
from rhetorica.tree.document import Document
from rhetorica.tree.fields import fields_of, value_in, value_key
from rhetorica.tree.text import has_words

_MOST_INPUTS_NAMED = 20


class Texts:
    """Which texts a sample is of, whatever their names, their order and their trees."""

    def __init__(self, by: str | None) -> None:
        self._by, self._groups = by, defaultdict[bytes, set[str]](set)

    def noted(self, document: Document) -> Document:
        if has_words(document.text):
            group = self._by and value_in(fields_of(document), self._by)
            self._groups[text_digest(document)].update([value_key(group)] if group else [])
        return document

    @property
    def digest(self) -> bytes:
        return _digest(sorted(self._groups))

    @property
    def grouping(self) -> bytes:
        """Empty if no text has the field, as in files that cannot hold it."""
        groups = sorted((text, sorted(own)) for text, own in self._groups.items() if own)
        return _digest(groups) if groups else b""

    def __len__(self) -> int:
        return len(self._groups)


def _digest(value: object) -> bytes:
    return hashlib.sha256(msgspec.msgpack.encode(value)).digest()[:8]


def command_on(
    paths: Sequence[object], name: str, arguments: Mapping[str, object], **options: object
) -> str:
    """Another command on the same inputs, read as the `arguments` of this one have them read."""
    inputs = ["-" if isinstance(path, StandardInput) else path for path in paths]
    shared = {key: value for key, value in arguments.items() if not key.startswith("on_")}
    named = inputs if 0 < len(inputs) <= _MOST_INPUTS_NAMED else ["INPUT"]
    return command_line(name, named, shared | options)
