"""The S-expressions of StageDP (Wang et al. 2017). Read only."""

import re

from rhetorica.files.format import Format, whole
from rhetorica.files.formats.outside.trees import read_nested
from rhetorica.files.source import Source
from rhetorica.tree.document import Document

_TOKEN = re.compile(
    r"""\(\s*(?!SS)(?P<left>[NS])(?P<right>[NS])-(?P<relation>[^\s()]+)
    | \(\s*EDU\s+_!(?P<text>[^\s()]*?)!_\s*\)
    | \)""",
    re.VERBOSE,
)


def read_stagedp(source: Source) -> Document:
    return read_nested(source, _TOKEN, "StageDP", _unescaped)


def _unescaped(text: str) -> str:
    return text.replace("_", " ").replace("-LRB-", "(").replace("-RRB-", ")")


STAGEDP = Format("stagedp", "trees", whole(read_stagedp))
