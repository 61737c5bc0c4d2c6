"""`rhetorica stats`."""

from collections import Counter, defaultdict

from rhetorica.cli import options
from rhetorica.cli.console import emit, emit_json, emit_table
from rhetorica.cli.inputs import Inputs, read_options
from rhetorica.corpora.statistics import Statistics
from rhetorica.errors import counted, some_of, warn
from rhetorica.tree.genres import first_spellings

_PATTERNS = ("NS", "SN", "NN")
_UNKNOWN = "unknown"


def stats(
    paths: options.Inputs,
    json: options.Json = False,
    from_: options.From = None,
    encoding: options.Encoding = None,
    split: options.Split = None,
) -> None:
    """Count documents, tokens, EDUs and relations."""
    inputs = Inputs(paths, read_options(from_, encoding), split)
    total = Statistics()
    groups: dict[str, dict[str, Statistics]] = {
        "genre": defaultdict(Statistics),
        "split": defaultdict(Statistics),
    }
    names: Counter[str] = Counter()
    spelling = first_spellings()
    for item in inputs:
        names[inputs.names.of(item.entry, item.document)] += 1
        counts = Statistics.of(item.document)
        total.add(counts)
        groups["genre"][spelling(item.document.genre or _UNKNOWN)].add(counts)
        groups["split"][item.entry.split or _UNKNOWN].add(counts)
    if repeated := [name for name, count in names.items() if count > 1]:
        warn(f"documents of the same name were each counted: {some_of(repeated)}.")
    if json:
        by_group = {
            f"by_{kind}": {name: _as_json(members[name]) for name in sorted(members)}
            for kind, members in groups.items()
        }
        emit_json(_as_json(total) | by_group)
    elif total.documents:
        _show(total, groups)
    inputs.exit_if_failed()


def _by_relation(counts: Statistics) -> dict[str, dict[str, int]]:
    names = sorted({name for name, _ in counts.relations})
    return {name: {p: counts.relations[name, p] for p in _PATTERNS} for name in names}


def _as_json(counts: Statistics) -> dict[str, object]:
    return vars(counts) | {
        "relations": counts.relations.total(),
        "nuclearity": counts.nuclearity(),
        "by_relation": _by_relation(counts),
    }


def _row(name: str, counts: Statistics) -> list[str]:
    sizes = counts.documents, counts.tokens, counts.edus, counts.relations.total()
    return [name, *(f"{number:,}" for number in (*sizes, *counts.nuclearity().values()))]


def _show(total: Statistics, groups: dict[str, dict[str, Statistics]]) -> None:
    rows = [["", "Documents", "Tokens", "EDUs", "Relations", *_PATTERNS], _row("All", total)]
    for kind, members in groups.items():
        if set(members) != {_UNKNOWN}:
            blank = [""] * (len(rows[0]) - 1)
            rows += [["", *blank], [f"By {kind}", *blank]]
            rows += [_row(name, members[name]) for name in sorted(members)]
    emit_table(rows)
    if total.relations:
        emit("\n")
        body = (
            [name, *(f"{n:,}" for n in (sum(patterns.values()), *patterns.values()))]
            for name, patterns in _by_relation(total).items()
        )
        emit_table([["Relation", "All", *_PATTERNS], *body])
    if total.signals or total.secondary_edges:
        edges = counted(total.secondary_edges, "secondary edge")
        emit(f"\nBesides these: {edges} and {counted(total.signals, 'signal')}.\n")
    if total.masked_documents:
        emit(f"\nThis counts {counted(total.masked_documents, 'document')} with masked text.\n")
