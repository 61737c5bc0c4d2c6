"""Bracketed trees, as in the RST Discourse Treebank."""

import re
from bisect import bisect_left, bisect_right
from dataclasses import dataclass, field, replace
from itertools import pairwise

from rhetorica.errors import InputError, warn
from rhetorica.files.format import CONSTITUENTS, EDUS, PARAGRAPHS, PLAIN_TREE, Format, whole
from rhetorica.files.lines import from_marked_edus, one_line
from rhetorica.files.remarks import Remarks
from rhetorica.files.source import Source
from rhetorica.tree.binary import FOREST_RELATION
from rhetorica.tree.document import Document, Edu, single_tree
from rhetorica.tree.node import SPAN, Node, Role, attached, leaf
from rhetorica.tree.siblings import join_siblings

# Text is not escaped, so `_!` ends it only where the line ends or the syntax of a tree goes on.
_TEXT_END = r"""_!\s*\)(?=[ \t)]*+[\r\n]|(?:\s|\)|//TT_ERR)*+
    (?:\Z|\(\s*(?i:(?:Nucleus|Satellite)\s*\(|rel2par\s|leaf\s+\d)))"""
_TOKEN = re.compile(
    rf"""\(\s*(?P<role>(?i:Root|Nucleus|Satellite))\b
    | \(\s*(?:span\s+(?P<first>\d{{1,9}})\s+|leaf\s+)(?P<last>\d{{1,9}})\s*\)
    | \(\s*rel2par\s+(?P<relation>[^()]*)\)
    | \(\s*text\s+_!(?P<text>(?:(?!\(\s*text\s+_!).)*?){_TEXT_END}
    | (?P<close>\))""",
    re.VERBOSE | re.DOTALL,
)
_FILLER = re.compile(r"(?:\s|//TT_ERR)*+")
_PARAGRAPH_MARK = re.compile(r"<(P)>")
_WRAPPED_TEXT = re.compile(r"(?:<s>)?<EDU>(.*)</EDU>(?:</s>)?", re.DOTALL)
_BREAKS_THE_TREE = re.compile(
    r"\(\s*text\s+_!|_!\s*\)[\s)]*\(\s*(?i:Nucleus|Satellite|rel2par|leaf)"
)
_ROLES: dict[str, Role] = {"root": "root", "nucleus": "nucleus", "satellite": "satellite"}
# Indenting every level would make the file of a deep tree grow with the square of its size.
_DEEPEST_INDENT = 60


@dataclass(slots=True)
class _Open:
    role: Role
    line: int
    stated: tuple[int, int] | None = None
    relation: str | None = None
    text: str | None = None
    children: list[Node] = field(default_factory=list)


def read_dis(source: Source) -> Document:
    with Remarks(source) as remarks:
        return _read(source, remarks)


def _read(source: Source, remarks: Remarks) -> Document:
    content = source.text()
    stack: list[_Open] = []
    texts: list[str] = []
    tree = None
    position, counted, line = 0, 0, 1
    while (filler := _FILLER.match(content, position)) and filler.end() < len(content):
        position = filler.end()
        line += content.count("\n", counted, position)
        counted = position
        token = _TOKEN.match(content, position)
        if not token or tree or (not stack) != ((token["role"] or "").lower() == "root"):
            found = one_line(content[position : position + 40])
            problem = (
                "text after the tree" if tree else "something that a dis tree cannot have here"
            )
            raise source.error(f"{found!r} is {problem}. Check the brackets and _! marks.", line)
        position = token.end()
        if token["role"]:
            stack.append(_Open(_ROLES[token["role"].lower()], line))
        elif token["last"]:
            stack[-1].stated = int(token["first"] or token["last"]), int(token["last"])
        elif token["relation"] is not None:
            stack[-1].relation = one_line(token["relation"])
        elif token["text"] is not None:
            if stack[-1].text is not None:
                raise source.error("this node has two texts. Give each its own leaf.", line)
            stack[-1].text = token["text"]
        else:
            node = _close(source, remarks, stack.pop(), texts)
            if stack:
                stack[-1].children.append(node)
            else:
                tree = node
    if stack:
        raise source.error("this node is never closed. Add the missing brackets.", stack[-1].line)
    if not tree:
        raise source.error("there is no tree in it. Check that it is the file you meant.")
    return replace(from_marked_edus(texts, source.stem, _PARAGRAPH_MARK), tree=tree)


def _close(source: Source, remarks: Remarks, opened: _Open, texts: list[str]) -> Node:
    if (opened.text is None) != bool(opened.children):
        raise source.error("a node needs either text or children. Correct this one.", opened.line)
    if opened.text is None:
        node = join_siblings(_siblings(source, remarks, opened), source.place(opened.line))
    else:
        wrapped = _WRAPPED_TEXT.fullmatch(opened.text.strip())
        texts.append(wrapped[1] if wrapped else opened.text)
        if not _PARAGRAPH_MARK.sub("", texts[-1]).strip():
            raise source.error("this leaf has no text. Fill or remove it.", opened.line)
        node = leaf(len(texts) - 1)
    if opened.stated and opened.stated != (node.first + 1, node.last + 1):
        raise source.error(
            f"this node states the span {opened.stated[0]}-{opened.stated[1]}, but its leaves are "
            f"{node.first + 1}-{node.last + 1}. Correct the numbers, or read the tree from rs3.",
            opened.line,
        )
    if opened.role == "root":
        return node
    if not opened.relation or (opened.role == "satellite" and opened.relation.lower() == SPAN):
        raise source.error(f"this {opened.role} has no relation. Give it a rel2par.", opened.line)
    return attached(node, opened.role, SPAN if opened.relation.lower() == SPAN else opened.relation)


def _siblings(source: Source, remarks: Remarks, parent: _Open) -> list[Node]:
    nuclei = [child for child in parent.children if child.role == "nucleus"]
    if not nuclei:
        raise source.error("this node has no nucleus. Make one of its children one.", parent.line)
    if len(nuclei) == 1 and nuclei[0].relation != SPAN:
        lone = "this node has only one nucleus, whose '{name}' was left out"
        remarks.add(parent.line, lone, name=nuclei[0].relation)
        return [attached(c, c.role, SPAN) if c.role == "nucleus" else c for c in parent.children]
    if len(nuclei) > 1 and any(nucleus.relation == SPAN for nucleus in nuclei):
        unnamed = f"one of several nuclei says 'span', which was read as '{FOREST_RELATION}'"
        remarks.add(parent.line, unnamed)
        return [
            attached(c, c.role, FOREST_RELATION) if c.relation == SPAN else c
            for c in parent.children
        ]
    return parent.children


def write_dis(document: Document) -> str:
    lines = []
    open_nodes: list[Node] = []
    for node in single_tree(document, "dis").walk():
        indent = "  " * min(len(open_nodes), _DEEPEST_INDENT)
        extent = (
            f"span {node.first + 1} {node.last + 1}" if node.children else f"leaf {node.last + 1}"
        )
        relation = f" (rel2par {_relation_name(node.relation)})" if node.relation else ""
        opening = f"{indent}( {node.role.title()} ({extent}){relation}"
        if node.children:
            lines.append(opening)
            open_nodes.append(node)
            continue
        lines.append(f"{opening} (text _!{_marked_text(document, node.first)}_!) )")
        while open_nodes and open_nodes[-1].last == node.last:
            open_nodes.pop()
            lines.append("  " * min(len(open_nodes), _DEEPEST_INDENT) + ")")
    return "\n".join(lines) + "\n"


def _relation_name(relation: str) -> str:
    name = one_line(relation).replace("(", "[").replace(")", "]")
    if name != relation:
        warn(f"dis cannot hold the relation name {relation!r}, so it was written as {name!r}.")
    return name


def _marked_text(document: Document, index: int) -> str:
    edu: Edu = document.edus[index]
    if _BREAKS_THE_TREE.search(edu.text):
        raise InputError(
            f"{document.id}: EDU {index + 1} has text that would break a dis tree, and dis cannot "
            "escape it. Write rs3 or json."
        )
    if _PARAGRAPH_MARK.search(edu.text) or _WRAPPED_TEXT.fullmatch(edu.text):
        warn(
            f"{document.id}: EDU {index + 1} has text that readers of dis will take for markup, "
            "and dis cannot escape it. rs3 and json can."
        )
    starts = document.paragraph_starts
    next_start = document.edus[index + 1].start if index + 1 < len(document.edus) else edu.end - 1
    breaks = starts[bisect_right(starts, edu.start) : bisect_left(starts, next_start + 1)]
    cuts = [edu.start, *(min(offset, edu.end) for offset in breaks), edu.end]
    return "<P>".join(one_line(document.text[start:end]) for start, end in pairwise(cuts))


DIS = Format(
    "dis",
    "trees",
    whole(read_dis),
    write_dis,
    holds=(*PLAIN_TREE, PARAGRAPHS),
    needs=(EDUS, CONSTITUENTS),
    telltales=(b"rel2par",),
    spaced=True,
)
