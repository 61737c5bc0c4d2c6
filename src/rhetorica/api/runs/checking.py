"""What drawing a sample and reading its answers share, with the commands that lead on."""

import hashlib
from collections.abc import Mapping, Sequence

from rhetorica._support.commands import command_line
from rhetorica.analysis.measures import text_digest
from rhetorica.api.runs.streams import StandardInput
from rhetorica.tree.document import Document
from rhetorica.tree.text import has_words

_MOST_INPUTS_NAMED = 20


class Texts:
    """Which texts a sample is of, whatever their names, their order and their trees."""

    def __init__(self) -> None:
        self._digests: set[bytes] = set()

    def noted(self, document: Document) -> Document:
        if has_words(document.text):
            self._digests.add(text_digest(document))
        return document

    @property
    def digest(self) -> bytes:
        return hashlib.sha256(b"".join(sorted(self._digests))).digest()[:8]

    def __len__(self) -> int:
        return len(self._digests)


def command_on(
    paths: Sequence[object], name: str, arguments: Mapping[str, object], **options: object
) -> str:
    """Another command on the same inputs, read as the `arguments` of this one have them read."""
    inputs = ["-" if isinstance(path, StandardInput) else path for path in paths]
    shared = {key: value for key, value in arguments.items() if not key.startswith("on_")}
    named = inputs if 0 < len(inputs) <= _MOST_INPUTS_NAMED else ["INPUT"]
    return command_line(name, named, shared | options)
