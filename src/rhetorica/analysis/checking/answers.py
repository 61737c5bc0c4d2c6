"""The answers in the rows of a sample, and whether an estimate can rest on them."""

from collections.abc import Sequence

from rhetorica.analysis.checking.estimating import FEWEST_ROWS, Answer, Checked, by_group
from rhetorica.analysis.checking.keys import Draw, Key, read_key
from rhetorica.errors import InputError, counted, some_of
from rhetorica.files.check_sheet import Filled

# So many gaps among answers that are all above 0 are no accident.
_TELLING_GAPS = 5


class Answers:
    """A row may be there twice, as in a sample and in a larger one."""

    def __init__(self, rows: Sequence[Filled]) -> None:
        keys = list(map(_key_of, rows))
        counts: dict[Key, tuple[int, Filled]] = {}
        for row, key in zip(rows, keys, strict=True):
            if key.draw != keys[0].draw:
                raise row.origin.error(
                    f"this is of another sample than {rows[0].origin.name}: the trees, the "
                    "relation, the groups or the seed differ. To add rows to a sample, draw them "
                    "from the very same trees, with the same options."
                )
            if row.found is not None:
                found, earlier = counts.setdefault(key, (row.found, row))
                if found != row.found:
                    raise row.origin.error(
                        f"it counts {row.found}, but {earlier.origin.name} has the same sentence "
                        f"and counts {found}. Make the two agree."
                    )
        if not counts:
            raise InputError(
                "no row has a count yet. Fill in the column count, and save the sheet."
            )
        self.draw: Draw = keys[0].draw
        self.last_row = max(key.row for key in keys)
        self.groups: list[Checked] = by_group(keys, [Answer(k, n) for k, (n, _) in counts.items()])
        self._gaps = sum(group.passed_over for group in self.groups)
        if self._gaps >= _TELLING_GAPS and all(found for found, _ in counts.values()):
            raise InputError(
                f"no count is 0, and {self._gaps:,} rows in between have none. An empty cell is "
                "never taken for 0, so write 0 in each row in which you found nothing."
            )
        if not any(group.is_enough for group in self.groups):
            fewest = FEWEST_ROWS * self.draw.groups
            raise InputError(f"too few rows have a count. Fill in at least rows 1 to {fewest}.")

    @property
    def are_for_all(self) -> bool:
        return sum(group.is_enough for group in self.groups) == self.draw.groups

    def cautions(self) -> list[str]:
        found = []
        if count := self.draw.left_out:
            found.append(f"the totals lack {counted(count, 'document')} that the sample left out.")
        if self._gaps:
            found.append(
                f"the counts pass over {counted(self._gaps, 'row')}. The estimate holds only if "
                "those are like the others, so fill in the rows in the order of their numbers."
            )
        if not self.are_for_all:
            names = [group.stratum.name for group in self.groups if not group.is_enough]
            found.append(
                f"there is no total, since too few rows of {some_of(names) or 'some groups'} have "
                f"a count. Fill in at least rows 1 to {FEWEST_ROWS * self.draw.groups}."
            )
        return found


def _key_of(row: Filled) -> Key:
    try:
        key = read_key(row.key)
    except InputError as error:
        raise error.at(row.origin.name) from None
    if row.start not in (None, key.start):
        raise row.origin.error(
            "its key is that of another sentence, as when only some columns were sorted. Undo "
            "that, and sort whole rows."
        )
    return key
