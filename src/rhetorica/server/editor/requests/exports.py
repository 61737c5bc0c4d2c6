"""The open text in another format."""

from rhetorica.server.editor.editor import Editor, Request
from rhetorica.views.drawing import Layout, draw
from rhetorica.views.output import header_of, output_format, render
from rhetorica.views.page import view


class Export(Request):
    stored: str
    to: str
    layout: Layout | None = None

    def answer(self, editor: Editor) -> object:
        document, to = editor.read(self.stored), output_format(self.to)
        if to in ("svg", "html"):
            return draw(document, self.layout) if to == "svg" else view(document, None, self.layout)
        return header_of(to) + render(document, to)
