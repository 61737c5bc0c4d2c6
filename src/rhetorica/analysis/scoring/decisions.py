"""What a parser made of each gold EDU, as a dependency: the units of an error analysis."""

from collections.abc import Sequence
from typing import NamedTuple

from rhetorica._support.paths import StrPath
from rhetorica.analysis.scoring.alignment import alignments_of
from rhetorica.analysis.scoring.attachment import attachments, compared_arcs
from rhetorica.analysis.scoring.decided import edus_with_settled_heads
from rhetorica.analysis.scoring.scorer import Labels, label_function
from rhetorica.errors import InputError
from rhetorica.tree.document import Document
from rhetorica.tree.fields import first_spellings, genre_of

ROOT = "ROOT"
NO_SUCH_EDU = "no such EDU"


class Decision(NamedTuple):
    """`edu` counts from 1. `attached` says whether the predicted head is the gold one."""

    document: str
    genre: str
    edu: int
    gold: str
    predicted: str
    attached: bool
    text: str
    gold_head: str
    predicted_head: str

    @property
    def correct(self) -> bool:
        return self.attached and self.gold == self.predicted


def decisions_of(
    gold: Sequence[Document],
    predicted: Sequence[Document],
    labels: Labels = "classes",
    relations: StrPath | None = None,
) -> list[Decision]:
    """The two sides must be in the same order. EDUs whose gold head is undecided are left out."""
    pairs = list(zip(gold, predicted, strict=True))
    if bare := [d.id for d in (*gold, *predicted) if not d.tree and not d.dependencies]:
        raise InputError(f"{bare[0]} has no tree, which an error analysis needs. Parse it first.")
    label, _ = label_function(pairs, labels, relations)
    decisions, spelling = [], first_spellings()
    for documents, scales in zip(pairs, alignments_of(pairs), strict=True):
        wanted, found = (
            attachments(compared_arcs(document), scale.bounds, label)
            for document, scale in zip(documents, scales, strict=True)
        )
        texts = {
            attachment.dependent: edu.text
            for document, side in zip(documents[::-1], (found, wanted), strict=True)
            for attachment, edu in zip(side, document.edus, strict=True)
        }
        by_dependent = {attachment.dependent: attachment for attachment in found}
        tree = documents[0].tree
        for edu in sorted(edus_with_settled_heads(tree)) if tree else range(len(wanted)):
            right = wanted[edu]
            given = by_dependent.get(right.dependent)
            decisions.append(
                Decision(
                    documents[0].id,
                    spelling(genre_of(documents[0]) or "unknown"),
                    edu + 1,
                    right.relation or ROOT,
                    (given.relation or ROOT) if given else NO_SUCH_EDU,
                    given is not None and given.head == right.head,
                    texts[right.dependent],
                    texts[right.head] if right.head else "",
                    texts[given.head] if given and given.head else "",
                )
            )
    return decisions
