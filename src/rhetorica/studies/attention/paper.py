"""The figures of Huber & Carenini (2022): Table 2 as "best", and Tables 4 and 5."""

import csv
from collections.abc import Iterable
from functools import cache
from pathlib import Path

from rhetorica.errors import InputError
from rhetorica.studies.attention.structures import Metric

# Section 5.3 gives only these lower bounds, on GUM.
MISSED_BY_SUPERVISED: dict[Metric, str] = {"span": "over 20", "uas": "over 16"}


@cache
def _rows() -> dict[tuple[str, str, str], dict[str, str]]:
    text = Path(__file__).with_name("paper.csv").read_text(encoding="utf-8")
    return {(r["row"], r["corpus"], r["metric"]): r for r in csv.DictReader(text.splitlines())}


def published(row: str | None, corpus: str | None, metric: Metric, column: str) -> float | None:
    value = _rows().get((row or "", corpus or "", metric), {}).get(column)
    return float(value) if value else None


def check_rows(names: Iterable[str | None]) -> None:
    known = list(dict.fromkeys(row for row, _, _ in _rows()))
    if unknown := [name for name in names if name and name not in known]:
        raise InputError(f"the paper has no row {unknown[0]!r}. Use one of: {', '.join(known)}.")
