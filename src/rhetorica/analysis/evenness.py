"""Whether groups' trees were made alike, so that their differences are those of the texts."""

from collections import Counter
from collections.abc import Callable, Hashable, Mapping, Sequence
from itertools import combinations
from typing import TypeVar

from rhetorica.analysis.measures import Tally
from rhetorica.analysis.origins import PEOPLE, TreeMaker, names_of
from rhetorica.errors import InputError, Remedy, listed, some_of

Groups = Mapping[str, Sequence[Tally]]
_Kind = TypeVar("_Kind", bound=Hashable)

# Fewer relations may be only those that some short texts happen to use.
_SMALLEST_SCHEME = 10


def by_group(tallies: Sequence[Tally], members: Sequence[str]) -> Groups:
    """The tallies that are tested, which a group may have none of."""
    groups: dict[str, list[Tally]] = {group: [] for group in members}
    for tally, group in zip(tallies, members, strict=True):
        if tally.has_rates:
            groups[group].append(tally)
    return groups


def uneven(
    groups: Groups, kind_of: Callable[[Tally], _Kind | None]
) -> dict[str, Counter[_Kind]] | None:
    """Two groups that have some kind in unlike shares, with their kinds. None is not a kind.

    The shares may differ by 1/√n, for the smaller group's n. That always allows for one document,
    and shrinks as the standard error does, so that the bias of a test has one bound at any size.
    """
    kinds = {
        name: Counter(k for t in tallies if (k := kind_of(t)) is not None)
        for name, tallies in groups.items()
    }
    for pair in combinations((name for name in kinds if kinds[name]), 2):
        one, other = (kinds[name] for name in pair)
        sizes = one.total(), other.total()
        gap = sum(abs(one[k] / sizes[0] - other[k] / sizes[1]) for k in one | other) / 2
        if gap > max(2, min(sizes)) ** -0.5 + 1e-9:
            return {name: kinds[name] for name in pair}
    return None


def check_makers(groups: Groups, model_field: str) -> None:
    if not (found := uneven(groups, lambda tally: tally.maker) or _made_by_language(groups)):
        return
    names = names_of(maker for makers in found.values() for maker in makers)
    sides = [f"{group} has {made_by(makers, names)}" for group, makers in found.items()]
    problem = (
        f"the groups' trees were not made alike: {listed(sides, 'but')}. A model's errors would "
        "pass for differences between the texts."
    )
    instead = "To compare the makers themselves, use {by}."
    if PEOPLE in names:
        advice = f"Give them all to `rhetorica parse`, and compare its trees. {instead}"
        raise InputError(problem, Remedy(advice, by=model_field))
    advice = (
        "Give the texts themselves and name one model with {model}, or run `rhetorica parse "
        f"--complete --model NAME` on the trees, which keeps what people decided. {instead}"
    )
    raise InputError(problem, Remedy(advice, model=None, by=model_field))


def _made_by_language(groups: Groups) -> dict[str, Counter[TreeMaker]] | None:
    """Each group's makers, if texts of several languages got several models, as in one `parse`."""
    parsed = [t for tallies in groups.values() for t in tallies if t.maker and t.maker != PEOPLE]
    if len({t.language for t in parsed} - {None}) < 2 or len({t.maker for t in parsed}) < 2:
        return None
    return {name: Counter(t.maker for t in own if t.maker) for name, own in groups.items() if own}


def made_by(makers: Counter[TreeMaker], names: Mapping[TreeMaker, str]) -> str:
    return listed([f"{count:,} by {names[maker]}" for maker, count in makers.most_common()], "and")


def _scheme_of(tallies: Sequence[Tally]) -> set[str]:
    """Without the relations of a few stray trees."""
    offers = Counter(name for tally in tallies for name in tally.relations)
    return {name for name, count in offers.items() if count > len(tallies) / 5}


def check_schemes(groups: Groups) -> None:
    """A relation that one group's scheme lacks would pass for one that its texts lack."""
    offered = {group: _scheme_of(tallies) for group, tallies in groups.items()}
    for (first, one), (second, other) in combinations(offered.items(), 2):
        smaller = min(len(one), len(other))
        if smaller >= _SMALLEST_SCHEME and len(one & other) < smaller / 2:
            raise InputError(
                f"the groups have unlike sets of relations: {first} has "
                f"{some_of(sorted(one - other))}, but {second} has {some_of(sorted(other - one))}. "
                "Map them to one set with `rhetorica convert --relations`."
            )
