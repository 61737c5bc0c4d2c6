"""RTF files. Each is turned into Word's elements, so that it reads as its .docx would."""

from rhetorica.errors import FormatError, Remedy
from rhetorica.files.extraction.prose import RTF, limits
from rhetorica.files.extraction.prose.extracted import Prose
from rhetorica.files.extraction.prose.office.docx import prose_of
from rhetorica.files.extraction.prose.office.rtf.translation import Translation
from rhetorica.files.foreign import refuse_by_extension
from rhetorica.files.source import Source


def extract(source: Source) -> Prose:
    content = source.content
    if (start := content.find(RTF, 0, 100)) < 0:
        refuse_by_extension(source.name)
        raise source.error(
            "it does not start as an RTF file does.",
            remedy=Remedy("If it is plain text, use {format}.", format="txt"),
            kind=FormatError,
        )
    limits.RTF_BYTES.check(len(content))
    count = content.count
    limits.RTF_MARKS.check(count(b"\\") - count(b"\\'") + count(b"{") + count(b"}"))
    translation = Translation(content)
    if not translation.read_from(start):
        raise source.error(
            "the file is damaged (it is cut short). Get it again, or open it in Word and save a "
            "new copy."
        )
    return prose_of(translation.body, [translation.styles], {})
