"""A text in a sheet's cell, which someone typed or pasted there as into a file."""

from dataclasses import replace

from rhetorica.errors import InputError
from rhetorica.files.source import Stream
from rhetorica.tree.document import Document
from rhetorica.tree.text import raw_document


def cell_document(text: str, id: str, stream: Stream) -> Document:
    """A cell that has only apparatus is still its row's answer, and stays as it is."""
    # Every command imports the readers of sheets, and these take a while.
    from rhetorica.files.extraction.prose.document import document_of
    from rhetorica.files.extraction.prose.plain import prose_in

    try:
        return document_of(prose_in(text, stream.paragraphs), replace(stream, stem=id))
    except InputError:
        return raw_document(text, id, stream.paragraphs)
