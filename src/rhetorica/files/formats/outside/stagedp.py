"""The S-expressions of StageDP (Wang et al. 2017). Read only."""

import re

from rhetorica.files.format import Format, whole
from rhetorica.files.formats.outside.trees import Nested, scan
from rhetorica.files.source import Source
from rhetorica.tree.document import Document

_TOKEN = re.compile(
    r"""\(\s*(?P<nuclearity>NS|SN|NN)-(?P<relation>[^\s()]+)
    | \(\s*EDU\s+_!(?P<text>[^\s()]*?)!_\s*\)
    | \)""",
    re.VERBOSE,
)


def read_stagedp(source: Source) -> Document:
    tree = Nested(source)
    for token in scan(source, source.text(), _TOKEN, "StageDP"):
        if token["relation"]:
            tree.open(token["nuclearity"], token["relation"])
        elif (text := token["text"]) is not None:
            tree.add_edu(text.replace("_", " ").replace("-LRB-", "(").replace("-RRB-", ")"))
        else:
            tree.close()
    return tree.document("StageDP")


STAGEDP = Format("stagedp", "trees", whole(read_stagedp))
