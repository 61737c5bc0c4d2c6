"""The XML of RSTTool and rstWeb: rs3, and rs4, which adds signals and secondary edges."""

from dataclasses import replace

from rhetorica.formats.format import CONSTITUENTS, EDUS, ENHANCED_TREE, PLAIN_TREE, Format, whole
from rhetorica.formats.rs3.reader import read_rs3, refuse_rs2
from rhetorica.formats.rs3.writer import write_rs3, write_rs4

RS3 = Format(
    "rs3",
    "trees",
    whole(read_rs3),
    write_rs3,
    holds=PLAIN_TREE,
    needs=(EDUS, CONSTITUENTS),
    spaced=True,
    declares_relations=True,
)
RS4 = replace(RS3, name="rs4", write=write_rs4, holds=ENHANCED_TREE)
REFUSED_RS2 = Format("rs2", "trees", whole(refuse_rs2))
