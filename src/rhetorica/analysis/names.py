"""Matching the relations, classes and genres that a query names with those that documents have."""

from collections.abc import Callable, Iterable, Set
from difflib import SequenceMatcher
from functools import lru_cache

from rhetorica.errors import InputError, listed, warn
from rhetorica.tree.relations import (
    built_in_map,
    classes_for,
    inventory,
    without_suffixes,
)

_NEAR = 0.6
_MOST_SUGGESTIONS = 5
_MOST_LISTED = 40


def each_of(names: str | Iterable[str] | None) -> list[str]:
    return [names] if isinstance(names, str) else list(names or ())


@lru_cache(4096)
def relation_names(relation: str) -> frozenset[str]:
    """What finds a relation: its name, that less RST-DT's suffixes, and each half of GUM's name."""
    name = relation.lower()
    names = {name, without_suffixes(name)}
    if group := built_in_map("gum-classes").find(without_suffixes(name)):
        names |= {group, without_suffixes(name).removeprefix(f"{group}-")}
    return frozenset(names)


def own_name(name: str) -> frozenset[str]:
    return frozenset({name.lower()})


def with_their_scheme(relations: set[str]) -> set[str]:
    """A few documents lack most relations of their scheme, which are no mistake to ask for."""
    if not (classes := classes_for(relations)) and relations:
        return relations
    scheme = "rstdt" if classes and classes.strips_suffixes else "gum"
    return relations | {row["relation"] for row in inventory(scheme)}


class Wanted:
    """Some names of one `kind`. `names_of` gives all those that find one of the documents' own."""

    def __init__(
        self, kind: str, names: str | Iterable[str] | None, names_of: Callable[[str], Set[str]]
    ) -> None:
        self.names = {name.strip().lower() for name in each_of(names)}
        self._kind, self._names_of = kind, names_of

    def admits(self, *values: str | None) -> bool:
        return not self.names or any(self.names & self._names_of(v) for v in values if v)

    def warn_if_unknown(self, known: Iterable[str]) -> None:
        if problem := self._problem(known):
            warn(f"so far, {problem} The search goes on.")

    def refuse_if_unknown(self, known: Iterable[str]) -> None:
        if problem := self._problem(known):
            raise InputError(problem)

    def _problem(self, known: Iterable[str]) -> str | None:
        offered = {value: self._names_of(value) for value in known}
        if not (unknown := sorted(self.names.difference(*offered.values()))):
            return None
        problem = f"the documents have no {self._kind} {unknown[0]!r}."
        if self._kind == "class" and any(unknown[0] in relation_names(name) for name in offered):
            return f"{problem} They have such a relation, so ask for it as one."
        likeness = {
            # A relation is suggested by its whole name, whichever half came near.
            value.lower() if value.lower() in names else min(names): max(
                SequenceMatcher(None, unknown[0], name).ratio() for name in names
            )
            for value, names in offered.items()
        }
        ranked = sorted(likeness, key=lambda name: (-likeness[name], name))
        if near := [name for name in ranked[:_MOST_SUGGESTIONS] if likeness[name] >= _NEAR]:
            return f"{problem} Did you mean {listed(near, 'or')}?"
        if not ranked:
            return f"{problem} They have no {self._kind} at all."
        more = ", and more" if len(ranked) > _MOST_LISTED else ""
        return f"{problem} They have: {', '.join(sorted(ranked[:_MOST_LISTED]))}{more}."
