"""A sheet that is one transcript, with a turn in each row."""

from collections.abc import Sequence

from rhetorica.errors import InputError, TooLargeError
from rhetorica.files.extraction.prose import limits
from rhetorica.files.extraction.prose.document import document_of
from rhetorica.files.extraction.prose.extracted import Paragraph, Prose
from rhetorica.files.extraction.prose.talk.names import is_dialogue
from rhetorica.files.extraction.prose.talk.tables import PLACE_TITLE, SPEAKER_TITLE, WORDS_TITLE
from rhetorica.files.extraction.sheets.rows import Grid, column_name, records_below
from rhetorica.files.source import Stream
from rhetorica.tree.document import Document


def _is_transcript(grid: Grid) -> bool:
    """Any further column, such as an id or a group, says that each row is a text of its own."""
    if not (columns := _columns(grid)):
        return False
    titles = [column_name(cell) for cell in grid.top[0].cells]
    names, texts = ([row.cell(titles.index(c)).strip() for row in grid.top[1:]] for c in columns)
    is_timed = any(title.casefold().startswith(("start", "begin")) for title in titles)
    return any(names) and (is_timed or is_dialogue(names, texts))


def transcript_among(grids: Sequence[Grid]) -> Grid | None:
    """In a workbook, it must be the only sheet with rows."""
    filled = [grid for grid in grids if grid.top]
    return None if filled[1:] and filled[0].name else next(filter(_is_transcript, filled), None)


def read_transcript(grid: Grid, stream: Stream) -> Document:
    columns, paragraphs, speaker = _columns(grid), list[Paragraph](), None
    assert columns
    characters = limits.Tally(limits.TEXT)
    try:
        for record in records_below(grid, grid.top[0]):
            if isinstance(record, InputError):
                raise record
            name, text = (record[1][column] for column in columns)
            speaker = column_name(name) or speaker
            paragraphs.append(Paragraph(text, speaker=speaker))
            characters.add(len(text))
            limits.TRANSCRIPT_LINES.check(len(paragraphs))
        return document_of(Prose(paragraphs, is_transcript=True), stream)
    except TooLargeError as error:
        raise error.at(stream.name) from None


def _columns(grid: Grid) -> tuple[str, str] | None:
    """The titles of the speakers and of the words."""
    titles = [column_name(cell) for cell in grid.top[0].cells] if grid.top else []
    others = [title for title in titles if not PLACE_TITLE.fullmatch(title)]
    speakers, words = (
        list(filter(kind.fullmatch, others)) for kind in (SPEAKER_TITLE, WORDS_TITLE)
    )
    return (speakers[0], words[0]) if len(others) == 2 and speakers and words else None
