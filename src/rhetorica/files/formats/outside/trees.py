"""Scanning a bracketed tree, and building one from the nodes that a parser lists."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from rhetorica.errors import InputError, counted, warn
from rhetorica.files.lines import from_marked_edus, one_line
from rhetorica.files.source import Source
from rhetorica.tree.document import Document
from rhetorica.tree.node import SPAN, Node, Role, attached, branch, leaf
from rhetorica.tree.textless import textless

_GAP = re.compile(r"[\s,]*+")
_MARK = re.compile(r"<([PS])>")
_ROLES: dict[str, Role] = {"N": "nucleus", "S": "satellite"}


def scan(source: Source, text: str, token: re.Pattern[str], kind: str) -> Iterator[re.Match[str]]:
    position = 0
    while (gap := _GAP.match(text, position)) and gap.end() < len(text):
        if not (found := token.match(text, gap.end())):
            raise source.error(
                f"{one_line(text[gap.end() :][:40])!r} is not part of a {kind} tree. "
                "Give the parser's output as it wrote it.",
                text.count("\n", 0, gap.end()) + 1,
            )
        position = found.end()
        yield found


class Nested:
    """Builds a tree whose inner nodes each name a relation, and their children's nuclearity."""

    def __init__(self, source: Source) -> None:
        self._source, self._texts = source, list[str]()
        self._open: list[tuple[str, str, list[Node]]] = [("", "", [])]

    def open(self, nuclearity: str, relation: str) -> None:
        self._open.append((nuclearity, relation, []))

    def add_edu(self, text: str) -> None:
        if not _MARK.sub("", text).strip():
            raise self._source.error(f"EDU {len(self._texts) + 1} has no text. Fill or remove it.")
        self._open[-1][2].append(leaf(len(self._texts)))
        self._texts.append(text)

    def close(self) -> None:
        nuclearity, relation, children = self._open.pop()
        if not self._open or len(children) != 2:
            raise self._source.error(
                f"the node that ends after EDU {len(self._texts)} does not have two children. "
                "Check the brackets."
            )
        names = (SPAN if role == "N" and nuclearity != "NN" else relation for role in nuclearity)
        places = zip(children, nuclearity, names, strict=True)
        self._open[-1][2].append(joined(self._source, ((c, _ROLES[r], n) for c, r, n in places)))

    def document(self, model: str) -> Document:
        if len(self._open) > 1 or len(trees := self._open[0][2]) != 1:
            raise self._source.error("it does not hold one whole tree. Check the brackets.")
        edus = from_marked_edus(self._texts, self._source.stem, _MARK)
        return replace(edus, tree=trees[0], model=model)


def joined(source: Source, children: Iterable[tuple[Node, Role, str]]) -> Node:
    try:
        return branch(attached(*child) for child in children)
    except InputError as error:
        raise source.error(f"{error}. Give the parser's output as it wrote it.") from None


def over_edus(
    source: Source, tree: Node, edus: Document | None, suffix: str, model: str
) -> Document:
    """For a file that has no text. `edus` are those of the file beside it with this suffix."""
    count = tree.last + 1
    if edus is None:
        warn(
            f"a tree with no text gets numbered EDUs. For its words, put them beside it in a "
            f"{suffix} file of the same name."
        )
        edus = textless(count, source.stem)
    if len(edus.edus) != count:
        raise source.error(
            f"its tree has {counted(count, 'EDU')}, and the {suffix} file beside it "
            f"{len(edus.edus):,}. Give both files of one parse."
        )
    return replace(edus, id=source.stem, tree=tree, model=model)


def from_parts(source: Source, parts: Sequence[tuple[int, int, str, str]]) -> Node:
    """From every node but the root, as its first and last EDU from 1, its role and its relation."""
    built: list[tuple[Node, Role, str]] = []

    def close(first: int, last: int) -> Node:
        children = []
        while built and built[-1][0].first >= first:
            children.append(built.pop())
        node = joined(source, reversed(children)) if children else leaf(first)
        if (node.first, node.last) != (first, last):
            raise source.error(
                f"the parts of EDUs {first + 1}-{last + 1} do not cover them. "
                "Give the parser's whole output."
            )
        return node

    for first, last, role, relation in sorted(parts, key=lambda part: (part[1], -part[0])):
        name = SPAN if relation.lower() == SPAN else relation
        built.append((close(first - 1, last - 1), _ROLES[role[0]], name))
    return close(0, max((last for _, last, _, _ in parts), default=1) - 1)
