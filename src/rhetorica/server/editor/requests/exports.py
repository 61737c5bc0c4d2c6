"""The open text in another format."""

from rhetorica.server.editor.editor import Editor, Request
from rhetorica.server.work import written
from rhetorica.views.drawing import Layout
from rhetorica.views.output import output_format


class Export(Request):
    stored: str
    to: str
    layout: Layout | None = None

    def answer(self, editor: Editor) -> str:
        return written(editor.read(self.stored), output_format(self.to), self.layout)
