"""Reading a file that the user opens on the page."""

import io
from itertools import islice
from pathlib import PurePosixPath

from rhetorica.corpora.folder import ReadOptions
from rhetorica.errors import (
    EncodingError,
    InputError,
    TooLargeError,
    warn,
    without_errors,
)
from rhetorica.formats.json import write_jsonl
from rhetorica.server.editor import Editor, Request

MOST_IN_AN_UPLOAD = 1000


class Upload(Request):
    """A file's documents, which are not parsed until they are opened."""

    name: str
    content: bytes
    format: str | None = None
    encoding: str | None = None
    column: str | None = None

    def answer(self, editor: Editor) -> object:
        path = PurePosixPath(self.name.replace("\\", "/"))
        options = ReadOptions(self.format, self.encoding, text_field=self.column)
        file: io.BufferedReader = io.BufferedReader(io.BytesIO(self.content))
        outcomes = list(islice(options.read(path.name, path, file), MOST_IN_AN_UPLOAD + 1))
        if len(outcomes) > MOST_IN_AN_UPLOAD:
            raise TooLargeError(f"{path.name} has over {MOST_IN_AN_UPLOAD:,} texts. Open a sample.")
        errors = [outcome for outcome in outcomes if isinstance(outcome, InputError)]
        # A wrong encoding spoils only some rows, and must not pass for a few bad ones.
        for error in errors:
            if len(errors) == len(outcomes) or isinstance(error, EncodingError):
                raise error
        readable = without_errors(outcomes, lambda error: warn(error.problem, error.remedy))
        documents = list(map(editor.checked, readable))
        place = path.parent / path.stem
        return [
            {"name": str(place / d.id if documents[1:] else place), "stored": write_jsonl(d)}
            for d in documents
        ]
