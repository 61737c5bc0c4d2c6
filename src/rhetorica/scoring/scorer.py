"""Scoring one set of documents against another. docs/reference/scoring.md defines every metric."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import partial
from typing import Literal

from rhetorica._version import __version__
from rhetorica.errors import InputError, check_choice, listed, some_of, warn
from rhetorica.formats.tables import load_relation_map
from rhetorica.paths import StrPath
from rhetorica.scoring.alignment import alignment_of
from rhetorica.scoring.attachment import attachment_counts, attachments, central_edu, compared_arcs
from rhetorica.scoring.breakdown import grouped, level_finder
from rhetorica.scoring.counts import Counts
from rhetorica.scoring.pairing import pair
from rhetorica.scoring.parseval import CONSTITUENTS, Variant, parseval
from rhetorica.scoring.result import Average, DocumentScore, Score
from rhetorica.scoring.signals import signal_counts
from rhetorica.tree.document import Document, filing_of, single_tree
from rhetorica.tree.fields import fields_of, genre_of
from rhetorica.tree.relations import RelationMap, classes_for, relations_of

Labels = Literal["classes", "fine"]

_Pair = tuple[Document, Document]


@dataclass(frozen=True)
class _Method:
    variant: Variant
    label: Callable[[str], str]
    count_root: bool
    constituents: bool
    dependencies: bool
    signals: bool


def score(
    gold: Iterable[Document],
    predicted: Iterable[Document],
    variant: Variant = "original",
    labels: Labels = "classes",
    relations: StrPath | None = None,
    root: bool = False,
    average: Average = "micro",
    signals: bool = False,
) -> Score:
    """What `rhetorica.score` does once it has the documents."""
    check_choice("variant", variant, Variant)
    check_choice("kind of labels", labels, Labels)
    check_choice("average", average, Average)
    pairs = pair(list(gold), list(predicted))
    label, label_name = label_function(pairs, labels, relations)
    method = _Method(variant, label, root, *_what_can_be_scored(pairs), signals)
    _warn_of_unlike_labels(pairs, method.label)
    if signals:
        _check_signals(pairs, method)
    else:
        _warn_of_uncompared(pairs)
    documents = tuple(_score_document(*sides, method) for sides in pairs)
    same_edus = all(d.counts["segmentation"].f1 == 100 for d in documents)
    settings = {
        "parseval": variant,
        "binarisation": "right",
        "labels": label_name,
        "dependencies": "chain",
        "root": "counted" if root else "excluded",
        "edus": "gold" if same_edus else "predicted",
        "average": average,
        "version": __version__,
    }
    signature = "|".join(f"{key}:{value}" for key, value in settings.items())
    return Score(signature, documents, average, _level_caveats([gold for gold, _ in pairs]))


def label_function(
    pairs: list[_Pair], labels: Labels, relations: StrPath | None
) -> tuple[Callable[[str], str], str]:
    """What a relation is compared as, and the name of that choice."""
    if relation_map := _choose_map(pairs, labels, relations):
        return lambda name: relation_map(name).lower(), relation_map.name
    return str.lower, "fine"


def _choose_map(
    pairs: list[_Pair], labels: Labels, relations: StrPath | None
) -> RelationMap | None:
    if labels == "fine":
        if relations is not None:
            raise InputError("fine labels are compared unmapped. Give either them or a map.")
        return None
    names = {name for sides in pairs for document in sides for name in relations_of(document)}
    chosen = classes_for(names) if relations is None else load_relation_map(relations)
    if chosen:
        chosen.warn_of_unmapped(names)
    return chosen


def _what_can_be_scored(pairs: list[_Pair]) -> tuple[bool, bool]:
    """Whether every document has constituents, and whether every one has dependencies."""
    for side, documents in zip(("gold", "predicted"), zip(*pairs, strict=True), strict=True):
        if raw := [document.id for document in documents if not document.edus]:
            raise InputError(f"the {side} side has no EDUs for {some_of(raw)}. Parse it first.")
        bare = [d.id for d in documents if not d.tree and not d.dependencies]
        if bare and any(len(d.edus) > 1 and (d.tree or d.dependencies) for d in documents):
            raise InputError(
                f"the {side} side has trees, but none for {some_of(bare)}. "
                "Complete those, or leave them out on both sides."
            )
    everything = [document for sides in pairs for document in sides]
    dependencies = all(document.tree or document.dependencies for document in everything)
    crossing = [gold.id for gold, other in pairs if gold.dependencies or other.dependencies]
    if dependencies and crossing:
        warn(f"Parseval is left out, since there are only dependencies for {some_of(crossing)}.")
    return dependencies and not crossing, dependencies


def _warn_of_unlike_labels(pairs: list[_Pair], label: Callable[[str], str]) -> None:
    gold, predicted = (
        {label(name) for document in side for name in relations_of(document)}
        for side in zip(*pairs, strict=True)
    )
    if min(len(gold), len(predicted)) >= 5 and len(gold & predicted) < len(predicted) / 3:
        warn(
            f"the two sides name their relations differently (only predicted: "
            f"{some_of(sorted(predicted - gold))}). A relation map makes them comparable."
        )


def _warn_of_uncompared(pairs: list[_Pair]) -> None:
    differing = {
        "signals": any(set(gold.signals) != set(other.signals) for gold, other in pairs),
        "secondary edges": any(set(g.secondary_edges) != set(o.secondary_edges) for g, o in pairs),
    }
    if names := [name for name, differs in differing.items() if differs]:
        warn(
            f"{listed(names, 'and')} are not compared: the score is that of the trees alone. "
            "--signals scores them too."
        )


def _check_signals(pairs: list[_Pair], method: _Method) -> None:
    if not method.constituents:
        raise InputError("signals belong to a tree's nodes, so both sides need trees.")
    if not any(gold.signals or gold.secondary_edges for gold, _ in pairs):
        raise InputError("the gold side has no signals to score against. Give rs4 or rsd files.")


def _level_caveats(gold: list[Document]) -> tuple[str, ...]:
    caveats = []
    if not all(document.sentence_starts for document in gold):
        caveats += ["some gold files mark no sentences, so these were guessed from punctuation."]
    if not all(document.paragraph_starts for document in gold):
        caveats += ["some gold files mark no paragraphs, so each of them counts as one paragraph."]
    return tuple(caveats)


def _score_document(gold: Document, predicted: Document, method: _Method) -> DocumentScore:
    names = gold.id, filing_of(gold).paired_as, genre_of(gold)
    scored = partial(DocumentScore, *names, fields=fields_of(predicted) | fields_of(gold))
    alignment = alignment_of(gold, predicted)
    bounds = [scale.bounds for scale in alignment]
    counts = {"segmentation": Counts.of(bounds[0][:-1], bounds[1][:-1])}
    if not method.dependencies:
        return scored(counts)
    gold_arcs, predicted_arcs = (
        attachments(compared_arcs(document), side, method.label)
        for document, side in zip((gold, predicted), bounds, strict=True)
    )
    counts |= attachment_counts(gold_arcs, predicted_arcs, method.count_root)
    counts["central_unit"] = Counts.of(
        [gold_arcs[central_edu(gold)].dependent], [predicted_arcs[central_edu(predicted)].dependent]
    )
    if not method.constituents:
        return scored(counts)
    gold_items, predicted_items = (
        CONSTITUENTS[method.variant](single_tree(document, "scoring"), side, method.label)
        for document, side in zip((gold, predicted), bounds, strict=True)
    )
    parts = {
        "relation": grouped(gold_items, predicted_items, lambda item: item.relation),
        "level": grouped(gold_items, predicted_items, level_finder(gold, bounds[0])),
    }
    if method.signals:
        totals, by_signal = signal_counts(gold, predicted, alignment, method.label)
        counts, parts = counts | totals, parts | by_signal
    return scored(counts | parseval(gold_items, predicted_items), parts)
