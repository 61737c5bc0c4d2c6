"""Reading gold documents, and the predictions that are compared with them."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from rhetorica.cli.inputs import Inputs
from rhetorica.corpora.corpus import Corpus, is_masked, warn_of_masked
from rhetorica.corpora.folder import ReadOptions
from rhetorica.tree.document import Document


def read_sides(
    gold: Path, predicted: Sequence[Path], reading: ReadOptions, split: str | None
) -> tuple[list[Document], list[list[Document]]]:
    documents = _read(Inputs([gold], reading, split))
    masked = {document.id for document in documents if is_masked(document)}
    # `segment` passes masked documents on with no EDUs, which is no prediction.
    systems = [
        [d for d in _read_system(path, reading, split) if d.edus or d.id not in masked]
        for path in predicted
    ]
    documents = _without_unparsed_masked(documents, systems)
    return documents, [_without_unparsed_masked(system, [documents]) for system in systems]


def _read(inputs: Inputs) -> list[Document]:
    documents = [
        replace(item.document, id=inputs.names.of(item.entry, item.document)) for item in inputs
    ]
    # A score over whichever files happened to be readable would mislead.
    inputs.exit_if_failed()
    return documents


def _read_system(path: Path, reading: ReadOptions, split: str | None) -> list[Document]:
    inputs = Inputs([path], reading)
    if split and any(entry.split == split for entry in inputs.entries):
        inputs.entries = Corpus(str(path), tuple(inputs.entries)).select(split)
    return _read(inputs)


def _without_unparsed_masked(
    documents: list[Document], others: list[list[Document]]
) -> list[Document]:
    """Masked documents count only where every side has them, since a model cannot read them."""
    everywhere = set.intersection(*({document.id for document in side} for side in others))
    left_out = [d for d in documents if d.id not in everywhere and is_masked(d)]
    if len(left_out) == len(documents):
        return documents
    warn_of_masked([document.genre or document.id for document in left_out])
    names = {document.id for document in left_out}
    return [document for document in documents if document.id not in names]
