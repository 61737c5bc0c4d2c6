"""Writing each document's summary or outline, or the ranks of its EDUs."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Literal

from rhetorica._support.paths import StrPath
from rhetorica.analysis import main_points, salience, summaries
from rhetorica.analysis.query import Columns, Row
from rhetorica.api.runs.rows import RowFormat, RowWriter
from rhetorica.api.runs.streams import Sink, path_of
from rhetorica.api.runs.trees import Trees
from rhetorica.errors import Remedy, UsageError
from rhetorica.files.lines import one_line
from rhetorica.tree.document import Document, Leaves
from rhetorica.tree.node import EduRange
from rhetorica.tree.words import count_words

Kind = Literal["summary", "outline", "central", "ranks"]
SummaryFormat = Literal[RowFormat, "markdown"]

_EXTRACTS: Columns = {"document": str, "words": int, "edus": str, "text": str}
_RANKS: Columns = {"document": str, "edu": int, "rank": int, "start": int, "end": int, "text": str}


@dataclass(frozen=True)
class Summarising:
    kind: Kind
    span: EduRange | None
    words: int | None
    leaves: Leaves
    markdown: bool = False

    def rows(self, document: Document) -> list[Row]:
        if self.kind == "ranks":
            return _ranks(document, self.span)
        text, edus = self._extract(document)
        size = count_words(" ".join(document.edus[edu].text for edu in edus))
        values = document.id, size, " ".join(str(edu + 1) for edu in edus), text
        return [dict(zip(_EXTRACTS, values, strict=True))]

    def _extract(self, document: Document) -> tuple[str, list[int]]:
        if self.kind == "central":
            edus = salience.central(document, self.span)
            return salience.joined(document, edus), edus
        if self.kind == "outline":
            words = self.words or main_points.DEFAULT_WORDS
            return main_points.outline_of(document, words, self.span, self.markdown)
        words = self.words or summaries.DEFAULT_WORDS
        return summaries.summary_of(document, words, self.span, self.leaves)


def write_summaries(
    trees: Trees, summarising: Summarising, output: StrPath | Sink, to: SummaryFormat | None
) -> None:
    inputs, path = trees.inputs, path_of(output)
    if not to and path and path.suffix.lower() in (".md", ".markdown"):
        to = "markdown"
    if (markdown := to == "markdown") and summarising.kind != "outline":
        raise UsageError("Markdown is for outlines.", Remedy("Add {outline}.", outline=True))
    writer = RowWriter(output, "table" if to == "markdown" else to, inputs)
    summarising = replace(summarising, markdown=markdown)

    def rows() -> Iterator[Row]:
        for document in trees.documents():
            with inputs.reporting_errors():
                yield from summarising.rows(document)

    def as_text(row: Row) -> str:
        name, text = one_line(row["document"]), row["text"]
        if not (inputs.has_folder or inputs.may_be_several):
            return f"{text}\n"
        if markdown:
            return f"## {main_points.as_markdown(name)}\n\n{text}\n\n"
        return f"== {name} ==\n{text}\n"

    if summarising.kind == "ranks":
        writer.write(rows(), _RANKS)
    elif writer.format == "table" and (summarising.kind == "outline" or not to):
        writer.write_text(map(as_text, rows()))
    else:
        writer.write(rows(), _EXTRACTS)
    inputs.raise_if_failed()


def _ranks(document: Document, span: EduRange | None) -> list[Row]:
    rows = []
    for index, rank in enumerate(salience.salience(document, span), span[0] if span else 0):
        edu = document.edus[index]
        values = document.id, index + 1, rank, edu.start, edu.end, edu.text
        rows.append(dict(zip(_RANKS, values, strict=True)))
    return rows
