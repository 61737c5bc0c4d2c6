"""Writing each document's extract, or the ranks of its EDUs."""

from collections.abc import Iterator

from rhetorica._support.paths import StrPath
from rhetorica.analysis import salience
from rhetorica.analysis.query import Columns, Row
from rhetorica.api.runs.rows import RowFormat, RowWriter
from rhetorica.api.runs.streams import Sink
from rhetorica.api.runs.trees import Trees
from rhetorica.files.lines import one_line
from rhetorica.tree.document import Document
from rhetorica.tree.node import EduRange
from rhetorica.tree.words import count_words

_EXTRACTS: Columns = {"document": str, "words": int, "edus": str, "text": str}
_RANKS: Columns = {"document": str, "edu": int, "rank": int, "start": int, "end": int, "text": str}


def write_summaries(
    trees: Trees,
    output: StrPath | Sink,
    to: RowFormat | None,
    span: EduRange | None,
    words: int | None,
    ranks: bool,
) -> None:
    """With neither `words` nor `ranks`, an extract is the central unit."""
    inputs = trees.inputs
    writer = RowWriter(output, to, inputs)

    def rows() -> Iterator[Row]:
        for document in trees.documents():
            with inputs.reporting_errors():
                yield from _ranks(span, document) if ranks else _extract(span, words, document)

    if ranks or to or writer.format != "table":
        writer.write(rows(), _RANKS if ranks else _EXTRACTS)
    else:
        named = inputs.has_folder or inputs.may_be_several
        writer.write_text(
            (f"== {one_line(row['document'])} ==\n" if named else "") + f"{row['text']}\n"
            for row in rows()
        )
    inputs.raise_if_failed()


def _extract(span: EduRange | None, words: int | None, document: Document) -> list[Row]:
    edus = salience.extract(document, words, span) if words else salience.central(document, span)
    text, numbers = salience.joined(document, edus), " ".join(str(edu + 1) for edu in edus)
    return [dict(zip(_EXTRACTS, (document.id, count_words(text), numbers, text), strict=True))]


def _ranks(span: EduRange | None, document: Document) -> list[Row]:
    rows = []
    for index, rank in enumerate(salience.salience(document, span), span[0] if span else 0):
        edu = document.edus[index]
        values = document.id, index + 1, rank, edu.start, edu.end, edu.text
        rows.append(dict(zip(_RANKS, values, strict=True)))
    return rows
