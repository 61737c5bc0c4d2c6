"""The keyword arguments of every function that reads paths. `ReadOptions` holds their values."""

from typing import Annotated, TypedDict

from rhetorica._support.paths import StrPath
from rhetorica.files.source import TextFields
from rhetorica.tree.text import ParagraphRule


class ReadArguments(TypedDict, total=False):
    split: Annotated[str | None, 'Read only this split of a corpus, such as "test".']
    format: Annotated[str | None, "The input's format, if the extensions do not tell."]
    encoding: Annotated[str | None, "The files' encoding, if not UTF-8."]
    paragraphs: Annotated[
        ParagraphRule | None,
        'What ends a paragraph in raw text: "blank-lines", "lines" or "none". By default\n'
        "a blank line does, or in a text with none, a line break after a finished sentence.",
    ]
    whole: Annotated[bool, "Keep what is not prose too, such as references and name blocks."]
    speaker: Annotated[str | None, "Read only this speaker's turns of a transcript."]
    text_field: Annotated[
        TextFields,
        'The column or field with the text, if not "text". Several give a document each.',
    ]
    id_field: Annotated[str | None, 'The column or field with the id, if not "id".']
    metadata: Annotated[
        StrPath | None, "A sheet with a row about each file. By default, one beside them is found."
    ]
    annotator: Annotated[str | None, "Whose trees to read, where several people annotated a text."]
