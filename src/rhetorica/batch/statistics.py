"""Counting what files hold, in all and by genre and split."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from rhetorica.batch.inputs import Inputs, Sources, sorted_out
from rhetorica.batch.reports import Report
from rhetorica.corpora.folder import ReadOptions
from rhetorica.corpora.statistics import PATTERNS, Statistics
from rhetorica.display import table
from rhetorica.errors import OnError, counted, some_of, warn
from rhetorica.progress import OnProgress
from rhetorica.tree.document import Document, filing_of
from rhetorica.tree.genres import first_spellings, genre_of

_UNKNOWN = "unknown"
_Groups = dict[str, dict[str, Statistics]]


@dataclass(frozen=True, kw_only=True)
class StatsReport(Report):
    """What `stats` counted, with `documents`, `errors` and `error_count`."""

    _total: Statistics = field(repr=False)
    _groups: _Groups = field(repr=False)

    def to_dict(self) -> dict[str, Any]:
        """Returns every count, as `rhetorica stats --json` prints them."""
        return self._total.to_dict() | {
            f"by_{kind}": {name: members[name].to_dict() for name in sorted(members)}
            for kind, members in self._groups.items()
        }

    def to_table(self) -> str:
        """Returns the tables that `rhetorica stats` prints, or "" if there are no documents."""
        total = self._total
        rows = [["", "Documents", "Tokens", "EDUs", "Relations", *PATTERNS], _row("All", total)]
        for kind, members in self._groups.items():
            if set(members) != {_UNKNOWN}:
                blank = [""] * (len(rows[0]) - 1)
                rows += [["", *blank], [f"By {kind}", *blank]]
                rows += [_row(name, members[name]) for name in sorted(members)]
        parts = [table(rows)] if total.documents else []
        if total.relations:
            body = (
                [name, *(f"{n:,}" for n in (sum(patterns.values()), *patterns.values()))]
                for name, patterns in total.by_relation().items()
            )
            parts.append(table([["Relation", "All", *PATTERNS], *body]))
        if total.signals or total.secondary_edges:
            edges = counted(total.secondary_edges, "secondary edge")
            parts.append(f"Besides these: {edges} and {counted(total.signals, 'signal')}.\n")
        if masked := total.masked_documents:
            parts.append(f"This counts {counted(masked, 'document')} with masked text.\n")
        return "\n".join(parts)


def _row(name: str, counts: Statistics) -> list[str]:
    sizes = counts.documents, counts.tokens, counts.edus, counts.relations.total()
    return [name, *(f"{number:,}" for number in (*sizes, *counts.nuclearity().values()))]


def stats(
    documents: Sources,
    *,
    split: str | None = None,
    format: str | None = None,
    encoding: str | None = None,
    on_progress: OnProgress | None = None,
    on_error: OnError | None = None,
) -> StatsReport:
    """Count documents, tokens, EDUs and relations, as `rhetorica stats` does.

    A bad file or record does not stop the rest, and is not counted.

    Args:
        documents: One document or several, or else one path or several.
        split, format, encoding: What to read from paths and how, as for `read_many`.
        on_progress: Called with a `Progress` as files are read.
        on_error: Called with each bad file's or record's `InputError`, in its turn.

    Returns:
        A report whose `to_dict()` and `to_table()` give the counts, in all and by genre, split and
        relation. It has the number of `documents`, and the `errors` and their `error_count`.

    Raises:
        InputError: The format or the encoding is unknown.
    """
    options = ReadOptions(format, encoding, split)
    paths, in_memory = sorted_out(documents)
    found: Iterator[tuple[str, str | None, Document]]
    found = ((filing_of(document).paired_as, None, document) for document in in_memory)
    if inputs := paths and Inputs(paths, options, on_progress, on_error):
        found = ((inputs.names.of(e, d), e.split, d) for e, d in inputs.items())
    total = Statistics()
    groups: _Groups = {"genre": defaultdict(Statistics), "split": defaultdict(Statistics)}
    names: Counter[str] = Counter()
    spelling = first_spellings()
    for name, its_split, document in found:
        names[name] += 1
        counts = Statistics.of(document)
        total.add(counts)
        groups["genre"][spelling(genre_of(document) or _UNKNOWN)].add(counts)
        groups["split"][its_split or _UNKNOWN].add(counts)
    if repeated := [name for name, count in names.items() if count > 1]:
        warn(f"documents of the same name were each counted: {some_of(repeated)}.")
    faults = inputs.faults() if inputs else {}
    return StatsReport(documents=total.documents, _total=total, _groups=groups, **faults)
