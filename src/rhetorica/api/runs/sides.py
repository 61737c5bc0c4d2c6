"""Reading gold documents, and the predictions that are compared with them."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from rhetorica.analysis.scoring.decided import as_decided, has_decisions, has_tree, tell_of_left_out
from rhetorica.analysis.scoring.pairing import partners
from rhetorica.api.runs.call import Call
from rhetorica.api.runs.inputs import Input, Inputs, Sources, sorted_out
from rhetorica.errors import InputError, counted, some_of, warn
from rhetorica.files.corpora.corpus import Corpus, Unused, is_masked, warn_of_masked
from rhetorica.tree.document import Document, filing_of, renamed


class Sides(NamedTuple):
    """In `gold`, the nodes that a person has left to a model are undecided."""

    gold: list[Document]
    systems: list[list[Document]]
    unused: list[Unused]


def read_sides(gold: Sources, predicted: Sequence[Sources], call: Call) -> Sides:
    unused: list[Unused] = []
    # A correction that stood for the parse beside it would be scored against itself.
    of_systems = call.reading(split=None, metadata=None, annotator=None, sources_only=True)

    def read(paths: list[Input], in_memory: Iterator[Document], is_gold: bool) -> list[Document]:
        if not paths:
            return list(in_memory)
        inputs = Inputs(paths, call if is_gold else of_systems)
        # Predictions are often those of one split alone, and name none.
        if (split := call.options.split) and any(entry.split == split for entry in inputs.entries):
            inputs.entries = Corpus("", tuple(inputs.entries)).select(split)
        documents = [renamed(d, inputs.names.of(e, d)) for e, d in inputs.items()]
        # A score over whichever files happened to be readable would mislead.
        inputs.raise_if_failed()
        unused.extend(inputs.unused)
        return documents

    sides = [sorted_out(side) for side in (gold, *predicted)]
    documents, *systems = (read(*side, is_gold=not place) for place, side in enumerate(sides))
    masked = {_name(document) for document in documents if is_masked(document)}
    # `segment` passes masked documents on with no EDUs, which is no prediction.
    systems = [[d for d in system if d.edus or _name(d) not in masked] for system in systems]
    # Documents in memory may pair in order, so their names do not show what is missing.
    if any(paths for paths, _ in sides) or {len(s) for s in systems} != {len(documents)}:
        documents = _without_unparsed_masked(documents, systems)
        systems = [_without_unparsed_masked(system, [documents]) for system in systems]
    counts = _which_are_gold(documents)
    tell_of_left_out("gold", (d for d, own in zip(documents, counts, strict=True) if not own))
    return Sides(
        [_as_gold(d) for d, own in zip(documents, counts, strict=True) if own],
        [_predictions_for(documents, counts, system) for system in systems],
        list(dict.fromkeys(unused)),
    )


def _which_are_gold(documents: Sequence[Document]) -> list[bool]:
    """People's trees or, where there are none, another parser's, or else EDUs."""

    def is_parse(document: Document) -> bool:
        return has_tree(document) and document.decided is None

    for counts in has_decisions, is_parse:
        if any(counts(document) and document.edus[1:] for document in documents):
            return list(map(counts, documents))
    if opened := [d.id for d in documents if d.decided is not None and d.tree and d.edus[1:]]:
        raise InputError(
            f"no person has decided a relation in the gold trees, such as {opened[0]}. "
            "Correct or confirm some in `rhetorica annotate`."
        )
    has_edus = [bool(document.edus) for document in documents]
    return has_edus if any(has_edus) else [True] * len(documents)


def _as_gold(document: Document) -> Document:
    return as_decided(document) if has_decisions(document) else document


def _predictions_for(
    gold: Sequence[Document], counts: Sequence[bool], system: list[Document]
) -> list[Document]:
    """Under their gold documents' names. If one has none, pairing will say so."""
    found = partners(gold, system)
    wanted = [place for place, own in enumerate(counts) if own]
    taken = set(found.values())
    others = [d for place, d in enumerate(system) if place not in taken and d.edus]
    if not all(place in found for place in wanted):
        if len(system) == len(wanted):
            return system
        return [system[found[place]] for place in wanted if place in found] + others
    if others:
        names = some_of([document.id for document in others])
        warn(f"left out {counted(len(others), 'prediction')} with no gold tree: {names}.")
    return [replace(system[found[n]], id=gold[n].id, _filing=gold[n]._filing) for n in wanted]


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
