"""Telling of what was left out of texts, in one warning however many they are."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import AbstractContextManager
from typing import TypeVar

from rhetorica.errors import Remedy, RhetoricaWarning, counted, holding_back, pass_on, warn

_SEE_OR_KEEP = Remedy("`rhetorica check --left-out` shows it, and {whole} keeps it.", whole=True)
_Item = TypeVar("_Item")


def warn_of_omissions(place: str, kinds: Sequence[str], can_be_kept: bool) -> None:
    remedy = _SEE_OR_KEEP if can_be_kept else None
    warning = RhetoricaWarning(f"{place}: left out {', '.join(kinds)}.", remedy)
    warning.left_out = kinds
    pass_on(warning)


class Omissions:
    """The warnings of a run's texts, each of which has one at most."""

    def __init__(self) -> None:
        self._held: list[RhetoricaWarning] = []

    def gathering(self) -> AbstractContextManager[None]:
        return holding_back(lambda warning: bool(warning.left_out), self._held.append)

    def tell(self) -> None:
        if len(self._held) == 1:
            pass_on(self._held[0])
        elif self._held:
            counts = Counter(kind for warning in self._held for kind in warning.left_out)
            kinds = (f"{kind} ({counted(count, 'text')})" for kind, count in counts.most_common())
            remedy = _SEE_OR_KEEP if any(warning.remedy for warning in self._held) else None
            warn(f"left out {', '.join(kinds)}.", remedy)


def with_omissions_summed(items: Iterable[_Item]) -> Iterator[_Item]:
    """The warning comes after the last. What the caller does between them is not listened to."""
    omissions, rest = Omissions(), iter(items)
    while True:
        with omissions.gathering():
            try:
                item = next(rest)
            except StopIteration:
                break
        yield item
    omissions.tell()
