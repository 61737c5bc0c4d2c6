"""Scoring one set of documents against another. docs/reference/scoring.md defines every metric."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace
from functools import partial
from typing import Literal

from rhetorica._support.paths import StrPath
from rhetorica._support.version import __version__
from rhetorica.analysis.scoring.alignment import Alignment, alignments_of
from rhetorica.analysis.scoring.attachment import (
    attachment_counts,
    attachments,
    central_edu,
    compared_arcs,
)
from rhetorica.analysis.scoring.breakdown import grouped, level_finder
from rhetorica.analysis.scoring.counts import Counts
from rhetorica.analysis.scoring.decided import (
    edus_with_settled_heads,
    has_tree,
    has_undecided_nodes,
)
from rhetorica.analysis.scoring.inventories import Scheme
from rhetorica.analysis.scoring.leaves import with_like_leaves
from rhetorica.analysis.scoring.pairing import pair
from rhetorica.analysis.scoring.parseval import CONSTITUENTS, Variant, parseval
from rhetorica.analysis.scoring.result import Average, DocumentScore, Score
from rhetorica.analysis.scoring.signals import signal_counts
from rhetorica.errors import InputError, Remedy, check_choice, listed, some_of, warn
from rhetorica.files.tables import load_relation_map
from rhetorica.tree.document import Document, Leaves, filing_of, own_sentence_starts, single_tree
from rhetorica.tree.fields import fields_of, genre_of
from rhetorica.tree.pins import UNDECIDED
from rhetorica.tree.relations import RelationMap, classes_for, relations_of

Labels = Literal["classes", "fine"]

_Pair = tuple[Document, Document]
_OF_RELATIONS = {"relation", "full", "las", "secondary_relation", "secondary_full"}
GIVE_A_MAP = Remedy("To compare them, give a map between the two with {relations}.", relations=None)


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
    dependencies: bool = False,
    *,
    leaves: Leaves = "edus",
    one_inventory: bool = False,
) -> Score:
    """What `rhetorica.score` does once it has the documents.

    Undecided nodes of the gold trees are not scored. With `one_inventory`, the caller knows that
    the two sides' relations can be compared.
    """
    check_choice("variant", variant, Variant)
    check_choice("kind of labels", labels, Labels)
    check_choice("average", average, Average)
    pairs = with_like_leaves(pair(list(gold), list(predicted)), leaves)
    has_constituents, has_arcs = _what_can_be_scored(pairs, dependencies)
    unlike = None if one_inventory or not has_arcs else unlike_inventories(pairs, labels, relations)
    label, label_name = (str.lower, "none") if unlike else label_function(pairs, labels, relations)
    method = _Method(variant, label, root, has_constituents, has_arcs, signals)
    if signals:
        _check_signals(pairs, method)
    else:
        _warn_of_uncompared(pairs)
    alignments = alignments_of(pairs)
    documents = [_score_document(*p, a, method) for p, a in zip(pairs, alignments, strict=True)]
    if unlike:
        warn(f"{unlike}, so Relation, Full and LAS are not scored.", GIVE_A_MAP)
        documents = list(map(_without_relations, documents))
    if all(len(document.edus) == 1 for sides in pairs for document in sides):
        # The start of a text is nobody's choice.
        documents = [replace(d, counts=dict.fromkeys(d.counts, Counts())) for d in documents]
    same_edus = all(ours.bounds == theirs.bounds for ours, theirs in alignments)
    is_partial = any(has_undecided_nodes(document) for document, _ in pairs)
    return Score(
        signature(variant, label_name, root, same_edus, average, is_partial, pairs[0][0].leaves),
        tuple(documents),
        average,
        not all(own_sentence_starts(gold) or gold.leaves != "edus" for gold, _ in pairs),
    )


def signature(
    variant: Variant,
    labels: str,
    root: bool,
    same_edus: bool,
    average: Average,
    is_partial: bool,
    leaves: Leaves = "edus",
) -> str:
    settings = {
        "parseval": variant,
        "binarisation": "right",
        "labels": labels,
        "dependencies": "chain",
        "root": "counted" if root else "excluded",
        "edus": "gold" if same_edus else "predicted",
        **({"leaves": leaves} if leaves != "edus" else {}),
        **({"nodes": "decided"} if is_partial else {}),
        "average": average,
        "version": __version__,
    }
    return "|".join(f"{key}:{value}" for key, value in settings.items())


def label_function(
    pairs: list[_Pair], labels: Labels, relations: StrPath | None
) -> tuple[Callable[[str], str], str]:
    """What a relation is compared as, and the name of that choice."""
    if relation_map := _choose_map(pairs, labels, relations):
        relation_map.warn_of_unmapped(_relations_in(pairs))
    return _labelling(relation_map), relation_map.name if relation_map else "fine"


def unlike_inventories(pairs: list[_Pair], labels: Labels, relations: StrPath | None) -> str | None:
    """What to say, if the two sides' relations cannot be compared."""
    relation_map = _choose_map(pairs, labels, relations)
    label = _labelling(relation_map)
    first, second = (Scheme.of(side, label) for side in zip(*pairs, strict=True))
    targets = relation_map.targets.values() if relation_map and relations else ()
    if not first.differs_from(second, set(map(str.lower, targets))):
        return None
    examples = (min(a.names - b.names or a.names) for a, b in ((first, second), (second, first)))
    return "the two sides name their relations differently, as in {} and {}".format(*examples)


def _labelling(relation_map: RelationMap | None) -> Callable[[str], str]:
    return (lambda name: relation_map(name).lower()) if relation_map else str.lower


def _relations_in(pairs: list[_Pair]) -> set[str]:
    return {name for sides in pairs for side in sides for name in relations_of(side)} - {UNDECIDED}


def _choose_map(
    pairs: list[_Pair], labels: Labels, relations: StrPath | None
) -> RelationMap | None:
    if labels == "fine":
        if relations is not None:
            raise InputError("fine labels are compared unmapped. Give either them or a map.")
        return None
    return classes_for(_relations_in(pairs)) if relations is None else load_relation_map(relations)


def _what_can_be_scored(pairs: list[_Pair], only_dependencies: bool) -> tuple[bool, bool]:
    """Whether every document has constituents, and whether every one has dependencies."""
    sides = dict(zip(("gold", "predicted"), zip(*pairs, strict=True), strict=True))
    for side, documents in sides.items():
        if raw := [document.id for document in documents if not document.edus]:
            raise InputError(f"the {side} side has no EDUs for {some_of(raw)}. Parse it first.")
        bare = [d.id for d in documents if not has_tree(d)]
        if bare and any(len(d.edus) > 1 and has_tree(d) for d in documents):
            raise InputError(
                f"the {side} side has trees, but none for {some_of(bare)}. "
                "Complete those, or leave them out on both sides."
            )
    has_arcs = all(has_tree(document) for documents in pairs for document in documents)
    crossing = [gold.id for gold, other in pairs if gold.dependencies or other.dependencies]
    if has_arcs and crossing and not only_dependencies:
        if all(any(d.tree and d.edus[1:] for d in documents) for documents in sides.values()):
            raise InputError(
                f"there are only dependencies for {some_of(crossing)}, and trees for the others, "
                "so Parseval cannot be scored.",
                Remedy(
                    "Give trees for all, or score only UAS and LAS with {dependencies}.",
                    dependencies=True,
                ),
            )
        warn("Parseval is left out, since one side has only dependencies.")
    return has_arcs and not crossing and not only_dependencies, has_arcs


def _warn_of_uncompared(pairs: list[_Pair]) -> None:
    differing = {
        "signals": any(set(gold.signals) != set(other.signals) for gold, other in pairs),
        "secondary edges": any(set(g.secondary_edges) != set(o.secondary_edges) for g, o in pairs),
    }
    if names := [name for name, differs in differing.items() if differs]:
        warn(
            f"{listed(names, 'and')} are not compared: the score is that of the trees alone.",
            Remedy("{signals} scores them too.", signals=True),
        )


def _check_signals(pairs: list[_Pair], method: _Method) -> None:
    if not method.constituents:
        raise InputError("signals belong to a tree's nodes, so both sides need trees.")
    if not any(gold.signals or gold.secondary_edges for gold, _ in pairs):
        raise InputError("the gold side has no signals to score against. Give rs4 or rsd files.")
    if unfinished := [gold.id for gold, _ in pairs if has_undecided_nodes(gold)]:
        raise InputError(
            f"signals are scored on finished trees, and a person has not decided every node of "
            f"{some_of(unfinished)}. Finish those, or leave them out."
        )


def _score_document(
    gold: Document, predicted: Document, alignment: Alignment, method: _Method
) -> DocumentScore:
    names = gold.id, filing_of(gold).paired_as, genre_of(gold)
    scored = partial(DocumentScore, *names, fields=fields_of(predicted) | fields_of(gold))
    bounds = [scale.bounds for scale in alignment]
    is_partial = has_undecided_nodes(gold)
    counts = {"segmentation": Counts.of(bounds[0][:-1], bounds[1][:-1])}
    if is_partial and any(edu.confidence is not None for edu in gold.edus):
        # A parser made these EDUs, and nobody need have read them all.
        counts["segmentation"] = Counts()
    if method.dependencies:
        counts |= _arc_counts(gold, predicted, bounds, method)
    if not method.constituents:
        return scored(counts)
    gold_items, predicted_items = (
        CONSTITUENTS[method.variant](single_tree(document, "scoring"), side, method.label)
        for document, side in zip((gold, predicted), bounds, strict=True)
    )
    gold_items = [item for item in gold_items if item.relation != UNDECIDED]
    totals = parseval(gold_items, predicted_items)
    parts = {
        "relation": grouped((gold_items, predicted_items), lambda item: item.relation, parseval),
        "level": grouped((gold_items, predicted_items), level_finder(gold, bounds[0]), parseval),
    }
    if is_partial:
        totals = _of_gold_alone(totals)
        parts = {
            grouping: {n: _of_gold_alone(own) for n, own in groups.items() if own["span"].gold}
            for grouping, groups in parts.items()
        }
    if method.signals:
        of_signals, by_signal = signal_counts(gold, predicted, alignment, method.label)
        counts, parts = counts | of_signals, parts | by_signal
    return scored(counts | totals, parts)


def _arc_counts(
    gold: Document, predicted: Document, bounds: list[list[int]], method: _Method
) -> dict[str, Counts]:
    wanted, found = (
        attachments(compared_arcs(document), side, method.label)
        for document, side in zip((gold, predicted), bounds, strict=True)
    )
    central = central_edu(gold)
    centres = Counts.of([wanted[central].dependent], [found[central_edu(predicted)].dependent])
    if len(wanted) == len(found) == 1:
        centres = Counts()
    if not (gold.tree and has_undecided_nodes(gold)):
        return attachment_counts(wanted, found, method.count_root) | {"central_unit": centres}
    settled = edus_with_settled_heads(gold.tree)
    counts = attachment_counts([wanted[edu] for edu in settled], found, method.count_root)
    return _of_gold_alone(counts) | {"central_unit": centres if central in settled else Counts()}


def _of_gold_alone(counts: Mapping[str, Counts]) -> dict[str, Counts]:
    """Where gold is unfinished, a prediction that it lacks need not be wrong."""
    return {metric: replace(own, predicted=own.gold) for metric, own in counts.items()}


def _without_relations(document: DocumentScore) -> DocumentScore:
    def unlabelled(counts: Mapping[str, Counts]) -> dict[str, Counts]:
        return {metric: own for metric, own in counts.items() if metric not in _OF_RELATIONS}

    parts = {
        grouping: {name: unlabelled(counts) for name, counts in groups.items()}
        for grouping, groups in document.parts.items()
        if grouping != "relation"
    }
    return replace(document, counts=unlabelled(document.counts), parts=parts)
