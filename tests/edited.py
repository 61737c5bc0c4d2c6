"""Editing documents without a model: a parser of seeded noise, and random edits."""

from dataclasses import replace

import numpy as np
from samples import document

from rhetorica import Reading, Signal
from rhetorica.editing import edits
from rhetorica.editing.filling import filled_by, left_open
from rhetorica.parsing.reading import SpanScorers
from rhetorica.tree.document import unanalysed

LABELS = [("NS", "causal-cause"), ("SN", "adversative-concession"), ("NN", "joint-list")]
FOUR = document("(N (N 1 S:a 2) S:b (N:list 3 N:list 4))")
BARE = replace(unanalysed(FOUR), decided={})


def noisy_reading(doc):
    def noise(rows, width):
        angles = (rows @ [12.9898, 78.233, 37.719])[:, None] + 4.1 * np.arange(width)
        return (9 * (np.sin(angles) * 43758.5453 % 1)).astype(np.float32)

    scorers = SpanScorers(lambda rows: noise(rows, 1)[:, 0], lambda rows: noise(rows, 3), None)
    odds = np.full(len(doc.edus), np.inf)
    return Reading(doc, odds, lambda edus: scorers, LABELS, None)


def by_a_parser(draft, own_relations=False):
    return filled_by(noisy_reading(draft.document).parse, draft, own_relations)


def edited(doc, *some, fill=left_open):
    for edit in some:
        doc = fill(edit.on(doc))
    return doc


def random_edit(doc, chance):
    count = len(doc.edus)
    nodes = [(node.first, node.last) for node in doc.tree.walk() if not node.is_forest]
    node, other = chance.choice(nodes), chance.choice(nodes)
    span = tuple(sorted(chance.choices(range(count), k=2)))
    word = chance.randrange(len(doc.text))
    parts = next(n for n in doc.tree.walk() if (n.first, n.last) == node).children
    nucleus, part = chance.choices([None, *((each.first, each.last) for each in parts)], k=2)
    relation = chance.choice(["joint-list", "causal-cause", "own", None])
    return chance.choice(
        [
            edits.SplitEdu(word),
            edits.MergeEdus(span[0]),
            edits.Divide(span, chance.randint(*span)),
            edits.Attach(node, other),
            edits.Group(span, chance.random() < 0.5),
            edits.Ungroup(node),
            edits.Label(node, nucleus, relation, part),
            edits.Confirm(node, chance.random() < 0.5),
            edits.Release(node, chance.random() < 0.2),
            edits.AddSignal(Signal(node, "dm", "dm", ((word, word + 1),))),
            edits.SetEdge(node, other, "edge"),
        ]
    )
