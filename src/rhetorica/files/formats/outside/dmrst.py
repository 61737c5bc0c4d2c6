"""DMRST's string of binary splits (Liu et al. 2021), which has no text."""

import re

from rhetorica.errors import Remedy, warn
from rhetorica.files.format import CONSTITUENTS, EDUS, RELATIONS, Format, whole
from rhetorica.files.formats.outside.trees import from_parts, over_edus, scan
from rhetorica.files.formats.plain import read_edus
from rhetorica.files.source import Source
from rhetorica.tree.binary import FOREST_RELATION, binarize
from rhetorica.tree.document import Document, single_tree
from rhetorica.tree.node import SPAN
from rhetorica.tree.relations import built_in_map, classes_for, relations_of

_CLASSES = {
    name.lower().replace("-", ""): name
    for name in (
        *("Attribution", "Background", "Cause", "Comparison", "Condition", "Contrast"),
        *("Elaboration", "Enablement", "Evaluation", "Explanation", "Joint", "Manner-Means"),
        *("Same-Unit", "Summary", "Temporal", "TextualOrganization"),
        *("Topic-Change", "Topic-Comment"),
    )
}
_ONE_EDU = "NONE"
_SIDE = r"([1-9]\d{0,8}):(Nucleus|Satellite)=([^\s:()]+):([1-9]\d{0,8})"
_SPLIT = re.compile(rf"\({_SIDE},{_SIDE}\)")


def read_dmrst(source: Source) -> Document:
    # DMRST hands the string over inside a list, and it is often printed so.
    text = source.text().strip().strip("[]").strip("'\"")
    if not text:
        raise source.error("there is no tree in it. Check that it is the file you meant.")
    splits = () if text == _ONE_EDU else scan(source, text, _SPLIT, "DMRST")
    sides = (side for split in splits for side in (split.groups()[:4], split.groups()[4:]))
    parts = [(int(first), int(last), role, name) for first, role, name, last in sides]
    edus = read_edus(beside) if (beside := source.beside(".edus")) else None
    return over_edus(source, from_parts(source, parts), edus, ".edus", "DMRST")


def write_dmrst(document: Document) -> str:
    names = _class_names(document) | {SPAN: SPAN}
    splits = (
        ",".join(
            f"{side.first + 1}:{side.role.title()}={names[str(side.relation)]}:{side.last + 1}"
            for side in node.children
        )
        for node in binarize(single_tree(document, "dmrst")).walk()
        if node.children
    )
    return (" ".join(f"({split})" for split in splits) or _ONE_EDU) + "\n"


def _class_names(document: Document) -> dict[str, str]:
    own = relations_of(document)
    is_gum = classes_for(own) is built_in_map("gum-classes")
    rename = built_in_map("gum-to-rstdt" if is_gum else "rstdt-classes")
    names = {name: _CLASSES.get(rename(name).lower().replace("-", "")) for name in own}
    for name in sorted(name for name, found in names.items() if not found):
        warn(
            f"{name!r} is in none of DMRST's 18 classes.",
            Remedy("Map it to one with {relations}.", relations=None),
        )
    fallback = {FOREST_RELATION: FOREST_RELATION} | {n: re.sub(r"[\s:(),]", "_", n) for n in own}
    return fallback | {name: found for name, found in names.items() if found}


DMRST = Format(
    "dmrst",
    "trees",
    whole(read_dmrst),
    write_dmrst,
    holds=(EDUS, RELATIONS, CONSTITUENTS),
    needs=(EDUS, CONSTITUENTS),
)
