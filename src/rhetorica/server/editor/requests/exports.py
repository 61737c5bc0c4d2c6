"""The open text in another format."""

from rhetorica.api.runs.output_formats import output_format
from rhetorica.server.editor.editor import Editor, Request
from rhetorica.server.work import written
from rhetorica.views.drawing import Layout


class Export(Request):
    stored: str
    to: str
    layout: Layout | None = None

    def answer(self, editor: Editor) -> str:
        return written(editor.read(self.stored), output_format(self.to), self.layout)
