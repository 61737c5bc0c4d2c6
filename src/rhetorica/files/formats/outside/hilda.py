"""The trees of HILDA and of Feng & Hirst's parser, as Python prints them. Read only."""

import ast
import re
from functools import partial

from rhetorica.files.format import Format, whole
from rhetorica.files.formats.outside.trees import read_nested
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
    return read_nested(source, _TOKEN, "HILDA", partial(_text_in, source))


def _text_in(source: Source, literal: str) -> str:
    """The pattern lets only one string through, so nothing can run."""
    try:
        text = str(ast.literal_eval(literal)).replace("<s>", "<S>")
        return text.encode("utf-16", "surrogatepass").decode("utf-16")
    except (SyntaxError, ValueError) as error:
        raise source.error(f"{literal[:40]} has a broken escape. Correct it.") from error


HILDA = Format("hilda", "trees", whole(read_hilda))
