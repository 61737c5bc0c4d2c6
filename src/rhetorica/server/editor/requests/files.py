"""Files that the user opens on the page, or downloads from it."""

import io
from pathlib import PurePosixPath

from rhetorica.api.runs.output_formats import as_file, output_format
from rhetorica.files import zips
from rhetorica.files.corpora.choices import Choice
from rhetorica.files.corpora.folder import ReadOptions
from rhetorica.files.formats.json import write_jsonl
from rhetorica.server.editor.editor import Editor, Request
from rhetorica.server.folder.questions import OpenedFile, Question
from rhetorica.server.folder.uploaded_zip import texts_in_zip
from rhetorica.views.drawing import Layout

MOST_IN_AN_UPLOAD = 1000


class Upload(Request):
    """A file's documents as `Add` takes them, none of which is parsed yet, or else a `Question`."""

    name: str
    content: bytes
    choice: Choice = Choice()
    whole: bool = False

    def answer(self, editor: Editor) -> list[tuple[str, str]] | Question:
        path = PurePosixPath(self.name.replace("\\", "/"))
        options, place = ReadOptions(whole=self.whole), path.parent / path.stem
        if zips.has_zip_name(path.name):
            inside = texts_in_zip(path.name, self.content, options, self.choice, MOST_IN_AN_UPLOAD)
            if isinstance(inside, Question):
                return inside
            return [
                (str(place / own.as_posix()), write_jsonl(editor.checked(d))) for own, d in inside
            ]
        file = OpenedFile(path, self._open, options.as_chosen(self.choice))
        if isinstance(found := file.documents_or_question(MOST_IN_AN_UPLOAD), Question):
            return found
        return [
            (str(place / d.id if found[1:] else place), write_jsonl(d))
            for d in map(editor.checked, found)
        ]

    def _open(self) -> io.BufferedReader:
        return io.BufferedReader(io.BytesIO(self.content))


class Export(Request):
    stored: str
    to: str
    layout: Layout | None = None

    def answer(self, editor: Editor) -> str:
        return as_file(editor.read(self.stored), output_format(self.to), self.layout)
