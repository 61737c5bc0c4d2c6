"""The trees of HILDA and of Feng & Hirst's parser, as Python prints them. Read only."""

import ast
import re

from rhetorica.files.format import Format, whole
from rhetorica.files.formats.outside.trees import Nested, scan
from rhetorica.files.source import Source
from rhetorica.tree.document import Document

_TOKEN = re.compile(
    r"""(?:Parse)?Tree\(\s*u?['"](?P<relation>[^'"\[\]]+)
        \[(?P<left>[NS])\]\[(?P<right>[NS])\]['"]\s*,\s*\[
    | u?(?P<text>'(?:[^'\\\n]|\\.)*+'|"(?:[^"\\\n]|\\.)*+")
    | \]\s*\)""",
    re.VERBOSE,
)


def read_hilda(source: Source) -> Document:
    tree = Nested(source)
    for token in scan(source, source.text(), _TOKEN, "HILDA"):
        if token["relation"]:
            tree.open(token["left"] + token["right"], token["relation"])
        elif token["text"]:
            tree.add_edu(_unquoted(source, token["text"]).replace("<s>", "<S>"))
        else:
            tree.close()
    return tree.document("HILDA")


def _unquoted(source: Source, literal: str) -> str:
    """The pattern lets only one string through, so nothing can run."""
    try:
        return str(ast.literal_eval(literal)).encode("utf-16", "surrogatepass").decode("utf-16")
    except (SyntaxError, ValueError) as error:
        raise source.error(f"{literal[:40]} has a broken escape. Correct it.") from error


HILDA = Format("hilda", "trees", whole(read_hilda))
