"""What other RST parsers write. docs/reference/formats.md describes each."""

from rhetorica.files.formats.outside import dmrst, dplp, hilda, rstfinder, stagedp

FORMATS = dmrst.DMRST, hilda.HILDA, stagedp.STAGEDP, rstfinder.RSTFINDER, dplp.BRACKETS, dplp.MERGE
