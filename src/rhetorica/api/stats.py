"""Counting what files hold, in all and by genre, split and any other field."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, Unpack, get_args

from rhetorica._support.display import table
from rhetorica._support.keywords import spelt_out
from rhetorica.analysis.measures import relation_counts
from rhetorica.analysis.query import Names
from rhetorica.api.runs.call import Call, CallArguments
from rhetorica.api.runs.inputs import Inputs, Sources, sorted_out
from rhetorica.api.runs.recurring import Screening
from rhetorica.api.runs.reports import Report
from rhetorica.errors import counted, some_of, warn
from rhetorica.files.corpora.corpus import is_masked
from rhetorica.files.lines import spaced_tokens
from rhetorica.tree.binary import Nuclearity
from rhetorica.tree.document import Document, filing_of
from rhetorica.tree.fields import check_field, fields_of, first_spellings, value_in

PATTERNS = get_args(Nuclearity)
_UNKNOWN = "unknown"


@dataclass
class Statistics:
    """Relations are counted as the inner nodes of binary trees, which is also one for each arc."""

    documents: int = 0
    masked_documents: int = 0
    documents_without_trees: int = 0
    tokens: int = 0
    edus: int = 0
    secondary_edges: int = 0
    signals: int = 0
    relations: Counter[tuple[str, str]] = field(default_factory=Counter)
    """By name and nuclearity."""

    @classmethod
    def of(cls, document: Document) -> "Statistics":
        return cls(
            1,
            is_masked(document),
            not (document.tree or document.dependencies),
            len(document.tokens or spaced_tokens(document.text)),
            len(document.edus),
            len(document.secondary_edges),
            len(document.signals),
            relation_counts(document),
        )

    def add(self, other: "Statistics") -> None:
        for name, value in vars(other).items():
            setattr(self, name, getattr(self, name) + value)

    def nuclearity(self) -> dict[str, int]:
        totals = dict.fromkeys(PATTERNS, 0)
        for (_, pattern), count in self.relations.items():
            totals[pattern] += count
        return totals

    def by_relation(self) -> dict[str, dict[str, int]]:
        names = sorted({name for name, _ in self.relations})
        return {name: {p: self.relations[name, p] for p in PATTERNS} for name in names}

    def to_dict(self) -> dict[str, object]:
        return vars(self) | {
            "relations": self.relations.total(),
            "nuclearity": self.nuclearity(),
            "by_relation": self.by_relation(),
        }


@dataclass(frozen=True, kw_only=True)
class StatsReport(Report):
    """What `stats` counted, with `documents`, `errors`, `error_count` and `unused`."""

    _total: Statistics = field(repr=False)
    _groups: dict[str, dict[str, Statistics]] = field(repr=False)

    def to_dict(self) -> dict[str, Any]:
        """Returns every count and what was not counted, as `rhetorica stats --json` prints them."""
        groups = {
            # A field may be called "relation" too.
            f"by_{'field_' * (kind == 'relation')}{kind}": {
                name: members[name].to_dict() for name in sorted(members)
            }
            for kind, members in self._groups.items()
        }
        return self._total.to_dict() | groups | self._faults()

    def to_table(self) -> str:
        """Returns the tables that `rhetorica stats` prints, or "" if there are no documents."""
        total = self._total
        header = ["", "Documents", "Trees", "Tokens", "EDUs", "Relations", *PATTERNS]
        rows = [header, _row("All", total)]
        for kind, members in self._groups.items():
            if set(members) != {_UNKNOWN}:
                blank = [""] * (len(rows[0]) - 1)
                rows += [["", *blank], [f"By {kind}", *blank]]
                rows += [_row(name, members[name]) for name in sorted(members)]
        if not total.documents_without_trees:
            rows = [[*row[:2], *row[3:]] for row in rows]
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
        if raw := total.documents_without_trees:
            parts.append(
                f"{counted(raw, 'document')} with no tree added no relations, and raw text adds "
                "no EDUs. `rhetorica parse` gives them both.\n"
            )
        if masked := total.masked_documents:
            parts.append(f"This counts {counted(masked, 'document')} with masked text.\n")
        return "\n".join(parts)


def _row(name: str, counts: Statistics) -> list[str]:
    trees = counts.documents - counts.documents_without_trees
    sizes = counts.documents, trees, counts.tokens, counts.edus, counts.relations.total()
    return [name, *(f"{number:,}" for number in (*sizes, *counts.nuclearity().values()))]


@spelt_out
def stats(
    documents: Sources,
    *,
    by: Names = (),
    **arguments: Unpack[CallArguments],
) -> StatsReport:
    """Count documents, tokens, EDUs and relations, as `rhetorica stats` does.

    Nothing is parsed, so raw text adds only to the documents and tokens. A bad file or record does
    not stop the rest, and is not counted. Nor is matter that recurs across the documents, such as a
    prompt, unless `whole` is set.

    Args:
        documents: One document or several, or else one path or several.
        by: A field to count by, such as "folder", or several. Genre and split are always counted.
        **arguments: How to read paths, and whom to tell of progress and errors.

    Returns:
        A report whose `to_dict()` and `to_table()` give the counts, in all and by genre, split and
        relation. It has the number of `documents`, the `unused` files, and the `errors` and their
        `error_count`.

    Raises:
        InputError: The format or the encoding is unknown, or no document has such a field.
    """
    call = Call.of(**arguments)
    paths, in_memory = sorted_out(documents, call.options.split)
    found: Iterator[tuple[str, str | None, Document]]
    screening = Screening(call.options.whole)
    found = ((filing_of(each).paired_as, None, each) for each in screening.documents(in_memory))
    if inputs := paths and Inputs(paths, call):
        items = screening.items(inputs, inputs.items())
        found = ((inputs.names.of(e, d), e.split, d) for e, d in items)
    total = Statistics()
    wanted = ["genre", "split", *([by] if isinstance(by, str) else by or ())]
    groups: dict[str, dict[str, Statistics]] = {name: defaultdict(Statistics) for name in wanted}
    spellings = {name: first_spellings() for name in wanted}
    names: Counter[str] = Counter()
    seen: dict[str, str] = {}
    for name, its_split, document in found:
        names[name] += 1
        counts = Statistics.of(document)
        total.add(counts)
        fields = fields_of(document)
        if its_split or "split" not in wanted[2:]:
            fields["split"] = its_split or _UNKNOWN
        seen |= fields
        for kind, members in groups.items():
            members[spellings[kind](value_in(fields, kind) or _UNKNOWN)].add(counts)
    for kind in wanted if total.documents else ():
        check_field(kind, seen, wanted[:2])
    if repeated := [name for name, count in names.items() if count > 1]:
        warn(f"documents of the same name were each counted: {some_of(repeated)}.")
    faults = inputs.faults() if inputs else {}
    return StatsReport(documents=total.documents, _total=total, _groups=groups, **faults)
