"""A comparison as the terminal shows it."""

from collections.abc import Sequence

from rhetorica._support.display import harmless, table
from rhetorica.analysis.groups import Comparison
from rhetorica.errors import counted, some_of
from rhetorica.views.group_report.cells import rows_of
from rhetorica.views.group_report.wording import how_to_check, key_to_numbers, title_of


def printed(comparison: Comparison, notes: Sequence[str]) -> str:
    parts = [_lines(comparison.summary(), *notes)]
    if findings := comparison.findings:
        parts += [table(rows_of(comparison, findings)), _lines(key_to_numbers(comparison))]
    if others := comparison.going_with_length:
        named = some_of(list(dict.fromkeys(title_of(each.measure) for each in others)))
        parts.append(
            _lines(
                f"Length may account for {counted(len(others), 'further result')}: {named}. To "
                "count those too, add --ignore-length."
            )
        )
    if check := next(filter(None, map(comparison.check_of, findings)), None):
        parts.append(f"{how_to_check(comparison)}\n{harmless(check)}\n")
    return "\n".join(parts)


def _lines(*lines: str) -> str:
    return "".join(table([[line]]) for line in lines)
