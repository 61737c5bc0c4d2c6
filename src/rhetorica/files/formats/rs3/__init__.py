"""The XML of RSTTool and rstWeb: rs3, and rs4, which adds signals and secondary edges."""

from dataclasses import replace

from rhetorica.files.format import (
    CONSTITUENTS,
    EDUS,
    ENHANCED_TREE,
    FORESTS,
    ORIGIN,
    PLAIN_TREE,
    Format,
    whole,
)
from rhetorica.files.formats.rs3.reader import read_rs3, refuse_rs2
from rhetorica.files.formats.rs3.writer import add_stamp, also_held, write_rs3, write_rs4

RS3 = Format(
    "rs3",
    "trees",
    whole(read_rs3),
    write_rs3,
    add_stamp=add_stamp,
    holds=(*PLAIN_TREE, *ORIGIN, FORESTS),
    also_holds=also_held,
    telltales=(b"<segment",),
    needs=(EDUS, CONSTITUENTS),
    spaced=True,
    declares_relations=True,
)
RS4 = replace(RS3, name="rs4", write=write_rs4, holds=(*ENHANCED_TREE, *ORIGIN, FORESTS))
REFUSED_RS2 = Format("rs2", "trees", whole(refuse_rs2))
