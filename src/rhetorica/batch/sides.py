"""Reading gold documents, and the predictions that are compared with them."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from rhetorica.batch.inputs import Input, Inputs, Sources, sorted_out
from rhetorica.corpora.corpus import Corpus, is_masked, warn_of_masked
from rhetorica.corpora.folder import ReadOptions
from rhetorica.errors import OnError
from rhetorica.progress import OnProgress
from rhetorica.tree.document import Document, filing_of, renamed


def read_sides(
    gold: Sources,
    predicted: Sequence[Sources],
    options: ReadOptions,
    on_progress: OnProgress | None,
    on_error: OnError | None,
) -> tuple[list[Document], list[list[Document]]]:
    def read(paths: list[Input], in_memory: Iterator[Document], is_gold: bool) -> list[Document]:
        if not paths:
            return list(in_memory)
        its_options = options if is_gold else replace(options, split=None)
        inputs = Inputs(paths, its_options, on_progress, on_error)
        # Predictions are often those of one split alone, and name none.
        if (split := options.split) and any(entry.split == split for entry in inputs.entries):
            inputs.entries = Corpus("", tuple(inputs.entries)).select(split)
        documents = [renamed(d, inputs.names.of(e, d)) for e, d in inputs.items()]
        # A score over whichever files happened to be readable would mislead.
        inputs.raise_if_failed()
        return documents

    sides = [sorted_out(side) for side in (gold, *predicted)]
    documents, *systems = (read(*side, is_gold=not place) for place, side in enumerate(sides))
    masked = {_name(document) for document in documents if is_masked(document)}
    # `segment` passes masked documents on with no EDUs, which is no prediction.
    systems = [[d for d in system if d.edus or _name(d) not in masked] for system in systems]
    # Documents in memory may pair in order, so their names do not show what is missing.
    if not any(paths for paths, _ in sides) and {len(s) for s in systems} == {len(documents)}:
        return documents, systems
    documents = _without_unparsed_masked(documents, systems)
    return documents, [_without_unparsed_masked(system, [documents]) for system in systems]


def _name(document: Document) -> str:
    return filing_of(document).paired_as


def _without_unparsed_masked(
    documents: list[Document], others: list[list[Document]]
) -> list[Document]:
    """Masked documents count only where every side has them, since a model cannot read them."""
    everywhere = set.intersection(*(set(map(_name, side)) for side in others))
    left_out = [d for d in documents if _name(d) not in everywhere and is_masked(d)]
    if len(left_out) == len(documents):
        return documents
    warn_of_masked([document.genre or document.id for document in left_out])
    names = set(map(_name, left_out))
    return [document for document in documents if _name(document) not in names]
