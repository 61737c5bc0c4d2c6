"""A row for each sentence of a document, with its place in the tree over sentences."""

from bisect import bisect_right
from collections.abc import Iterator

from rhetorica.analysis.passages import pages_of
from rhetorica.analysis.query import Columns, Row
from rhetorica.analysis.salience import flat_arcs, salience
from rhetorica.tree.binary import flatten
from rhetorica.tree.dependencies import depths_of, joining_nodes, nuclearity_of
from rhetorica.tree.document import Document, tree_required
from rhetorica.tree.relations import broad_class
from rhetorica.tree.sentence_trees import folded
from rhetorica.tree.turns import speakers_of

SENTENCE_COLUMNS: Columns = {
    "document": str,
    "sentence": int,
    "text": str,
    **dict.fromkeys(("start", "end", "paragraph", "head"), int),
    **dict.fromkeys(("relation", "class", "nuclearity"), str),
    **dict.fromkeys(("depth", "salience"), int),
    "confidence": float,
    **dict.fromkeys(("page", "speaker"), str),
}


def sentence_rows(document: Document) -> Iterator[Row]:
    if not document.dependencies:
        tree_required(document, "a table of sentences")
    document = folded(document)
    arcs, ranks = flat_arcs(document), salience(document)
    joining = joining_nodes(flatten(document.tree)) if document.tree else {}
    sentences = zip(document.edus, arcs, depths_of(arcs), ranks, strict=True)
    for index, (sentence, arc, depth, rank) in enumerate(sentences):
        offsets = sentence.start, sentence.end
        row: Row = dict.fromkeys(SENTENCE_COLUMNS)
        row.update(document=document.id, sentence=index + 1, text=sentence.text)
        row.update(start=sentence.start, end=sentence.end, depth=depth, salience=rank)
        row.update(
            paragraph=bisect_right(document.paragraph_starts, sentence.start) or None,
            page=pages_of(document, offsets),
            speaker=" | ".join(speakers_of(document, offsets)) or None,
        )
        if arc.head is not None:
            row |= {
                "head": arc.head + 1,
                "relation": arc.relation,
                "class": broad_class(str(arc.relation)),
                "nuclearity": nuclearity_of(index, arc),
                "confidence": joining[index].confidence if joining else None,
            }
        yield row
