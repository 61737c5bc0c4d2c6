"""Scanning a bracketed tree, and building one from the nodes that a parser lists."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace

from rhetorica.errors import InputError, counted, warn
from rhetorica.files.lines import BREAK_MARK, from_marked_edus, one_line
from rhetorica.files.source import Source
from rhetorica.tree.document import Document
from rhetorica.tree.node import SPAN, Node, Role, attached, branch, leaf
from rhetorica.tree.textless import textless

_GAP = re.compile(r"[\s,]*+")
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


def read_nested(
    source: Source, tokens: re.Pattern[str], model: str, text_of: Callable[[str], str]
) -> Document:
    """A tree whose inner nodes each name a relation, and their children's nuclearity.

    A token opens a node with its `relation`, `left` and `right`, has an EDU's `text`, or closes.
    """
    texts: list[str] = []
    opened: list[tuple[str, str, list[Node]]] = [("", "", [])]
    for token in scan(source, source.text(), tokens, model):
        if token["relation"]:
            opened.append((token["left"] + token["right"], token["relation"], []))
        elif token["text"] is not None:
            opened[-1][2].append(leaf(len(texts)))
            texts.append(text_of(token["text"]))
            if not BREAK_MARK.sub("", texts[-1]).strip():
                raise source.error(f"EDU {len(texts)} has no text. Fill or remove it.")
        else:
            roles, relation, children = opened.pop()
            if not opened or len(children) != 2:
                raise source.error(
                    f"the node that ends after EDU {len(texts)} does not have two children. "
                    "Check the brackets."
                )
            names = (SPAN if role == "N" and roles != "NN" else relation for role in roles)
            places = zip(children, (_ROLES[role] for role in roles), names, strict=True)
            opened[-1][2].append(_joined(source, places))
    if len(opened) > 1 or len(trees := opened[0][2]) != 1:
        raise source.error("it does not hold one whole tree. Check the brackets.")
    return replace(from_marked_edus(texts, source.stem, BREAK_MARK), tree=trees[0], model=model)


def _joined(source: Source, children: Iterable[tuple[Node, Role, str]]) -> Node:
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
        node = _joined(source, reversed(children)) if children else leaf(first)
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
