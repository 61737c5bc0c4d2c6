"""Pages with scripts whose glyphs are not drawn in the order of their letters.

PDFium reorders such text by rules that differ between its versions, and drops what has no width.
So these pages are read from their own drawing instructions. `words` lists the steps.
"""
