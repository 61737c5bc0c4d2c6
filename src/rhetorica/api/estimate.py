"""Correcting a parser's count by a person's answers."""

import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Unpack

from rhetorica._support.display import table
from rhetorica._support.keywords import spelt_out
from rhetorica._support.paths import StrPath, given_path
from rhetorica.analysis.checking.answers import Answers
from rhetorica.analysis.checking.estimating import Checked, Estimated, rows_to_halve, total_of
from rhetorica.analysis.query import Row
from rhetorica.api.runs.arguments import ParseArguments, call_and_model
from rhetorica.api.runs.checking import Texts
from rhetorica.api.runs.inputs import Inputs, Sources, sorted_out
from rhetorica.api.runs.reports import Report
from rhetorica.errors import UsageError, counted, warn
from rhetorica.files.check_sheet import Filled, filled_in, read_sheet

_COUNTS = "estimate", "low", "high"
_RATES = "rate", "rate_low", "rate_high"


@dataclass(frozen=True, kw_only=True)
class EstimateReport(Report):
    """What `estimate` found, with `documents`, `errors`, `error_count` and `unused`.

    Attributes:
        relation: What was counted.
        by: The field of the groups, or None.
        total: The `parser`'s count, and the corrected `estimate` with its 95% interval from `low`
            to `high`. The same per 100 `edus` are `parser_rate`, `rate`, `rate_low` and
            `rate_high`. It also has the numbers of `sentences` and of `rows` with a count.
        groups: The same for each group, with its `name`.
        differences: For each `group` and what it is set `versus`, the difference per 100 EDUs as
            the `parser` has it, and its `estimate` from `low` to `high`.
        more_rows: About how many more rows would halve the interval of the total.
        cautions: What to bear in mind, such as rows that were passed over.
    """

    relation: str
    by: str | None
    total: Row
    groups: list[Row] = field(repr=False)
    differences: list[Row] = field(repr=False)
    more_rows: int | None
    cautions: tuple[str, ...] = field(repr=False)
    _last_row: int = field(repr=False, compare=False)

    def to_table(self) -> str:
        """Returns what the command prints: the counts, their differences, and how to go on."""
        total = self.total
        header = [self.by or "", "Rows", "Parser", "Estimate", "95% interval"]
        counts = [[*header, "Per 100 EDUs", "95% interval"]]
        for row in *self.groups, total | {"name": "all"}:
            numbers = f"{row['parser']:.1f}", *_shown(row, _COUNTS, 1), *_shown(row, _RATES, 2)
            counts.append([str(row["name"]), f"{row['rows']:,}", *numbers])
        checked = (
            f"{self.relation}, checked in {total['rows']:,} of {total['sentences']:,} sentences."
        )
        parts = [table([[checked]]), table(counts)]
        if self.differences:
            gaps = (
                [f"{d['group']} less {d['versus']}", f"{d['parser']:.2f}", *_shown(d, _COUNTS, 2)]
                for d in self.differences
            )
            parts.append(table([["Plain difference per 100 EDUs", *header[2:]], *gaps]))
        if more := self.more_rows:
            size = int(total["rows"] or 0) + more
            how = (
                f"To go past row {self._last_row:,}, sample the same trees in the same way with "
                f"--size {size}, into a new sheet. Then give --answers for both.\n"
            )
            advice = (
                f"About {counted(more, 'more row')} would halve the interval: {size:,} in all.\n"
            )
            parts.append(advice + how * (size > self._last_row))
        return "\n".join(parts)


@spelt_out
def estimate(
    documents: Sources,
    answers: StrPath | Iterable[StrPath | Mapping[str, Any]],
    **arguments: Unpack[ParseArguments],
) -> EstimateReport:
    """Correct the parser's count by a sample that a person checked, as `rhetorica estimate` does.

    Nothing is parsed, since the sheet has the parser's counts. The documents show only that it is
    a sample of them. The intervals are for these very texts, and not for others like them.

    Args:
        documents: The documents or paths that the sample was drawn from.
        answers: The sheet of `sample` with counts filled in, or several of one sample that was made
            larger. Or else the rows that `sample` returned, with their `count` set, as a list
            or a table of pandas.
        **arguments: Those that `sample` was given.

    Returns:
        A report with the `total`, the same for the `groups`, their `differences`, the `more_rows`
        that would halve the interval, and any `cautions`.

    Raises:
        InputError: The sheet is of other texts, has too few counts, or has a cell that cannot be
            read.
    """
    found = Answers(_rows_in(answers))
    call, _ = call_and_model(arguments)
    paths, in_memory = sorted_out(documents, call.options.split)
    inputs, texts = Inputs(paths, call) if paths else None, Texts(found.draw.by)
    for document in (item.document for item in inputs.items()) if inputs else in_memory:
        texts.noted(document)
    if inputs and not len(texts):
        inputs.raise_if_failed()
    draw, groups = found.draw, found.groups
    if texts.digest != draw.texts:
        now = (
            "these differ from them"
            if len(texts) == draw.text_count
            else f"these are {len(texts):,}"
        )
        raise UsageError(
            f"the sheet is a sample of other texts: it was drawn from {draw.text_count:,}, and "
            f"{now}. Give the input and the options that it was drawn with."
        )
    if texts.grouping not in (b"", draw.grouping) and draw.grouping:
        raise UsageError(
            f"some texts have another {draw.by} than when the sample was drawn, and it is one of "
            "the earlier groups. Give them their earlier values, or draw a new sample."
        )
    for caution in (cautions := found.cautions()):
        warn(caution)
    return EstimateReport(
        documents=len(texts),
        relation=draw.relation,
        by=draw.by,
        total=_row(groups, found.are_for_all),
        groups=[{"name": g.stratum.name, **_row([g], g.is_enough)} for g in groups if draw.by],
        differences=_differences(groups, draw.is_scale) if found.are_for_all else [],
        more_rows=rows_to_halve(groups) if found.are_for_all else None,
        cautions=tuple(cautions),
        _last_row=found.last_row,
        **(inputs.faults() if inputs else {}),
    )


def _rows_in(answers: StrPath | Iterable[StrPath | Mapping[str, Any]]) -> list[Filled]:
    if hasattr(answers, "to_dict") and hasattr(answers, "columns"):
        return filled_in(answers.to_dict("records"))
    given = [answers] if isinstance(answers, str | os.PathLike) else list(answers)
    in_sheets = (read_sheet(given_path(each)) for each in given if not isinstance(each, Mapping))
    in_memory = filled_in(each for each in given if isinstance(each, Mapping))
    return [row for rows in (*in_sheets, in_memory) for row in rows]


def _row(groups: Sequence[Checked], is_known: bool) -> Row:
    expected, edus = _expected_in(groups)
    found = total_of(groups) if is_known else None
    return {
        **_rounded(["parser"], [expected]),
        **_rounded(_COUNTS, found),
        **_rounded(["parser_rate"], [100 * expected / edus]),
        **_rounded(_RATES, found and found.per_100(edus)),
        "edus": edus,
        "sentences": sum(group.stratum.sentences for group in groups),
        "rows": sum(group.rows for group in groups),
    }


def _differences(groups: list[Checked], is_scale: bool) -> list[Row]:
    """As `compare` sets the groups against each other. A scale's ends show its trend."""
    pairs = [(own, [other for other in groups if other is not own]) for own in groups]
    pairs = [(groups[-1], groups[:1])] if is_scale else pairs if groups[2:] else pairs[:1]

    def rates(side: Sequence[Checked]) -> tuple[float, Estimated]:
        expected, edus = _expected_in(side)
        return 100 * expected / edus, total_of(side).per_100(edus)

    rows: list[Row] = []
    for own, others in (pair for pair in pairs if pair[1]):
        (parsed, found), (parsed_in_others, in_others) = rates([own]), rates(others)
        versus = "the rest" if others[1:] else others[0].stratum.name
        numbers = _rounded(
            ["parser", *_COUNTS], [parsed - parsed_in_others, *found.less(in_others)]
        )
        rows.append({"group": own.stratum.name, "versus": versus, **numbers})
    return rows


def _expected_in(groups: Sequence[Checked]) -> tuple[float, int]:
    """With their EDUs."""
    return sum(g.stratum.expected for g in groups), sum(g.stratum.edus for g in groups)


def _rounded(names: Sequence[str], numbers: Sequence[float] | None) -> Row:
    rounded = [round(float(n), 3) + 0 for n in numbers] if numbers else [None] * len(names)
    return dict(zip(names, rounded, strict=True))


def _shown(row: Row, names: Sequence[str], digits: int) -> list[str]:
    if row[names[0]] is None:
        return ["", ""]
    estimate, low, high = (f"{row[name]:.{digits}f}" for name in names)
    return [estimate, f"{low} to {high}"]
