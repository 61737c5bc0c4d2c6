"""How central each EDU is to its text, and the extracts that follow from that.

An EDU is the more salient the fewer dependencies lie between it and the root, and then the earlier.
"""

from collections import defaultdict

from rhetorica.errors import InputError, counted, warn
from rhetorica.files.lines import one_line
from rhetorica.tree.binary import flatten
from rhetorica.tree.dependencies import Arcs, arcs_of, heads_first
from rhetorica.tree.document import Document, Edu, tree_required
from rhetorica.tree.node import EduRange, Node
from rhetorica.tree.relations import is_same_unit
from rhetorica.tree.words import count_words

Span = Node | EduRange | None

_PURPOSE = "ranking EDUs"


def salience(document: Document, span: Span = None) -> list[int]:
    """Rank EDUs by how central they are.

    The fragments of a same-unit share their rank, and a satellite always ranks below its nucleus.

    Args:
        document: A document with a tree or dependencies.
        span: Only this part: a node, or the indexes of its first and last EDU.

    Returns:
        A rank for each EDU of the document or the span, in order. The central unit has 1.

    Raises:
        InputError: The document has no tree, or no such span.
    """
    arcs, (first, last) = flat_arcs(document), edus_of(document, span)
    ranks = [0] * (last - first + 1)
    for rank, unit in enumerate(_units(arcs, first, last), 1):
        for edu in unit:
            ranks[edu - first] = rank
    return ranks


def central_unit(document: Document, span: Span = None) -> Edu:
    """Find the EDU that a text comes down to.

    Args:
        document: A document with a tree or dependencies.
        span: Only this part: a node, or the indexes of its first and last EDU.

    Returns:
        The most salient EDU. Of several nuclei, or the fragments of a same-unit, it is the first.

    Raises:
        InputError: The document has no tree, or no such span.
    """
    return document.edus[central(document, span)[0]]


def central(document: Document, span: Span = None) -> list[int]:
    """The central unit, with any other fragments of it."""
    return sorted(_units(flat_arcs(document), *edus_of(document, span))[0])


def joined(document: Document, edus: list[int]) -> str:
    return " ".join(one_line(document.edus[edu].text) for edu in edus)


def extract(document: Document, words: int, span: Span = None) -> list[int]:
    """A unit that does not fit is passed over, and so is all that depends on it."""
    check_request(document, words)
    arcs, (first, last), room = flat_arcs(document), edus_of(document, span), words
    taken: set[int] = set()
    sizes = [count_words(edu.text) for edu in document.edus]
    units = _units(arcs, first, last)
    for unit in units:
        head, size = arcs[unit[0]].head, sum(sizes[edu] for edu in unit)
        if size <= room and (head is None or head in taken or not first <= head <= last):
            taken.update(unit)
            room -= size
    if not taken:
        needed = counted(sum(sizes[edu] for edu in units[0]), "word")
        warn(f"{document.id}: the extract is empty, since the central unit has {needed}.")
    return sorted(taken)


def check_request(document: Document, words: int = 1) -> None:
    if not isinstance(document, Document):
        raise TypeError("expected a parsed Document. Use parse or read first.")
    if words < 1:
        raise InputError("an extract needs at least 1 word.")
    if not document.dependencies:
        tree_required(document, _PURPOSE)


def flat_arcs(document: Document) -> Arcs:
    check_request(document)
    # In binary form, each item of a list would lie deeper than the one before.
    return document.dependencies or arcs_of(flatten(tree_required(document, _PURPOSE)))


def edus_of(document: Document, span: Span) -> EduRange:
    if span is None:
        return 0, len(document.edus) - 1
    first, last = (span.first, span.last) if isinstance(span, Node) else span
    if not 0 <= first <= last < len(document.edus):
        size = counted(len(document.edus), "EDU")
        raise InputError(f"{document.id} has {size}, and EDUs {first + 1}-{last + 1} are no span.")
    return first, last


def _units(arcs: Arcs, first: int, last: int) -> list[list[int]]:
    """The span's units from the most salient down. Each has its head EDU, then any fragments."""
    depths = [0] * len(arcs)
    unit_of: dict[int | None, int] = {}
    units: dict[int, list[int]] = defaultdict(list)
    for edu in heads_first(arcs):
        arc = arcs[edu]
        is_fragment = is_same_unit(arc.relation)
        if arc.head is not None:
            depths[edu] = depths[arc.head] + (not is_fragment)
        if first <= edu <= last:
            unit_of[edu] = unit_of.get(arc.head, edu) if is_fragment else edu
            units[unit_of[edu]].append(edu)
    return [units[head] for head in sorted(units, key=lambda edu: (depths[edu], edu))]
