"""Small corpora in which it is known how often each relation occurs."""

from dataclasses import replace

from rhetorica import Document
from rhetorica.tree.binary import Split, tree_of

CAUSE, OTHER = "causal-cause", "elaboration-additional"


def essay(name, relations, **fields):
    """Each EDU is a sentence, and the rest of the text is its satellite."""
    size = len(relations) + 1
    splits = (Split(edu, edu, size - 1, "NS", relation) for edu, relation in enumerate(relations))
    text = Document.from_edus((f"In {name} it says {name}x{edu}." for edu in range(size)), id=name)
    return replace(text, tree=tree_of(splits), metadata=fields)


def with_causes(name, causes, size=21, **fields):
    return essay(name, [CAUSE] * causes + [OTHER] * (size - 1 - causes), **fields)


def row_of(report, measure="relation_causal_cause"):
    return next(row for row in report.differences if row["measure"] == measure)
