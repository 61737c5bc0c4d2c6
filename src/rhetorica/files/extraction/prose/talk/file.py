"""A file of captions or of CHAT, which the shared stage reads as it would any other transcript."""

from rhetorica.files.extraction.prose import limits
from rhetorica.files.extraction.prose.extracted import Paragraph, Prose
from rhetorica.files.source import Source

# Each may cut a line in two.
_MARKS = "<v", ">>", "&gt;&gt;", "[", "(", " -", " –", " —", "♪"


def extract(source: Source) -> Prose:
    limits.TRANSCRIPT_BYTES.check(len(source.content))
    text = source.text()
    limits.TRANSCRIPT_LINES.check(max(text.count("\n"), text.count("\r")))
    limits.TRANSCRIPT_MARKS.check(sum(map(text.count, _MARKS)) - text.count(" -->"))
    return Prose([Paragraph(text)], is_transcript=True)
