"""The XML of RSTTool and rstWeb: rs3, and rs4, which adds signals and secondary edges."""
