"""The JSON of rstfinder (Heilman & Sagae 2015). Read only."""

import re
from dataclasses import replace
from typing import Annotated

import msgspec

from rhetorica.errors import warn
from rhetorica.files.format import Format, whole
from rhetorica.files.formats.outside.trees import from_parts, scan
from rhetorica.files.source import Source
from rhetorica.tree.document import Document

_TOKEN = re.compile(
    r"""\(\s*(?:ROOT|(?P<role>nucleus|satellite):(?P<relation>[^\s()]+))
    | \(\s*text\s+(?P<edu>\d{1,9})\s*\)
    | (?P<close>\))""",
    re.VERBOSE,
)


class _Tree(msgspec.Struct):
    tree: str


class _File(msgspec.Struct):
    edu_tokens: list[list[str]]
    scored_rst_trees: Annotated[list[_Tree], msgspec.Meta(min_length=1)]


def read_rstfinder(source: Source) -> Document:
    try:
        stored = msgspec.json.decode(source.text(), type=_File)
    except (msgspec.DecodeError, RecursionError) as error:
        raise source.error(f"this is not rstfinder's JSON: {error}.") from None
    if len(stored.scored_rst_trees) > 1:
        warn("rstfinder gave several trees for a text, of which only the first was read.")
    parts, opened, edus = [], list[tuple[int, re.Match[str]]](), 0
    for token in scan(source, stored.scored_rst_trees[0].tree, _TOKEN, "rstfinder"):
        if token["edu"] == str(edus):
            edus += 1
        elif token["edu"] or (token["close"] and not opened):
            raise source.error(f"its tree is broken at EDU {edus + 1}. Check the brackets.")
        elif not token["close"]:
            opened.append((edus + 1, token))
        else:
            first, node = opened.pop()
            parts += [(first, edus, node["role"].title(), node["relation"])] if node["role"] else []
    texts = [" ".join(tokens).strip() for tokens in stored.edu_tokens]
    if opened or not all(texts) or not 0 < edus == len(texts):
        raise source.error("its tree does not cover its `edu_tokens`. Give the whole output.")
    # The root may have one child, which is then the tree.
    tree = from_parts(source, [part for part in parts if part[:2] != (1, edus)])
    if tree.last + 1 != edus:
        raise source.error("some EDUs are in no node of its tree. Give the whole output.")
    document = Document.from_edus(texts, id=source.stem.removesuffix(".rstfinder"))
    return replace(document, tree=tree, model="rstfinder")


RSTFINDER = Format("rstfinder", "trees", whole(read_rstfinder))
