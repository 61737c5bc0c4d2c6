"""Where a tree came from: who made it, and whether its signals were ever looked for."""

from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

from rhetorica.tree.document import Document
from rhetorica.tree.languages import is_english
from rhetorica.tree.pins import decided_share, inner_nodes, is_persons, is_undecided, is_unjoined


class TreeMaker(NamedTuple):
    """A model, as far as its name and version are known, or else people."""

    model: str | None = None
    version: str | None = None
    is_people: bool = False


PEOPLE = TreeMaker(is_people=True)


def maker_of(document: Document) -> TreeMaker:
    """A model's tree stays the model's until a person has decided most of its relations."""
    is_rated = any(node.confidence is not None for node in inner_nodes(document))
    is_parsed = document.model or is_rated
    if is_persons(document) and (not is_parsed or decided_share(document) > 1 / 2):
        return PEOPLE
    return TreeMaker(document.model, document.model_version)


def names_of(makers: Iterable[TreeMaker]) -> dict[TreeMaker, str]:
    """A model has its version in its name only where there are several."""
    names = {
        maker: "people" if maker.is_people else maker.model or "an unnamed model"
        for maker in makers
    }
    namesakes = Counter(names.values())
    return {
        maker: f"{name} (version {maker.version or 'unknown'})" if namesakes[name] > 1 else name
        for maker, name in names.items()
    }


def is_unfinished(document: Document) -> bool:
    """A forest from another tool may be meant as one, as where a title is left unattached."""
    return is_unjoined(document) or any(map(is_undecided, inner_nodes(document)))


def has_known_signals(document: Document, were_sought: bool) -> bool:
    """If not, its having none says nothing of the text. They can be sought only in English."""
    return bool(document.signals) or (were_sought and is_english(document))
