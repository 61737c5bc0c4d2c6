"""A colour for each family of relation classes.

These are Paul Tol's muted colours, which colour-blind readers can tell apart. No such set has one
for each class, so kindred classes share one, and a relation is always named as well.
"""

import zlib

from rhetorica.tree.relations import broad_class, is_same_unit

INK, FAINT, MARK, SIGNAL = "#1b1b1b", "#666666", "#ffe9a8", "#b3400a"

_STRUCTURAL = "#8a8a8a"
_FAMILIES = {
    "#882255": ("adversative", "contrast", "comparison"),
    "#cc6677": ("causal", "cause"),
    "#aa4499": ("contingency", "condition"),
    "#117733": ("explanation", "evaluation"),
    "#44aa99": ("purpose", "enablement", "mode", "manner-means"),
    "#332288": ("elaboration", "restatement", "summary"),
    "#88ccee": ("context", "background", "temporal"),
    "#999933": ("attribution",),
    "#ddcc77": ("organization", "textual-organization", "topic", "topic-comment", "topic-change"),
    _STRUCTURAL: ("joint", "same-unit"),
}
_BY_CLASS = {name: colour for colour, names in _FAMILIES.items() for name in names}
_HUES = [colour for colour in _FAMILIES if colour != _STRUCTURAL]


def colour_of(relation: str) -> str:
    """A relation of another scheme gets the same colour in every picture."""
    name = "same-unit" if is_same_unit(relation) else broad_class(relation)
    return _BY_CLASS.get(name) or _HUES[zlib.crc32(name.encode(errors="replace")) % len(_HUES)]
