"""Which model helps with a text in the editor."""

from collections.abc import Mapping

from rhetorica.corpora.likeness import digest_of
from rhetorica.models.folder import MULTILINGUAL_MODEL
from rhetorica.parsers.assistant import Assistant
from rhetorica.parsers.base import Parser
from rhetorica.parsers.loading import ParserChoice, preparing
from rhetorica.parsers.routing import RoutingParser, model_for
from rhetorica.progress import OnProgress, Progress, tell_the_watcher
from rhetorica.tree.document import Document


class Assistants:
    """The server's own `parser` is the first of the `models`. One other is kept in memory."""

    def __init__(self, parser: Parser, models: Mapping[str, ParserChoice]) -> None:
        self.first, self._is_routed = Assistant(parser), isinstance(parser, RoutingParser)
        self._choices = dict(list(models.items())[1:])
        self._other: dict[str, Assistant] = {}
        self._chosen_for: set[str] = set()

    def chosen(self, document: Document, name: str | None) -> Assistant:
        """The one that the user has just picked on the page, which the text will keep."""
        if name in self._choices:
            self._chosen_for.add(digest_of(document))
        return self._named(name, document)

    def for_text(self, document: Document, for_new_texts: str | None) -> Assistant:
        """A text keeps its model, unless the server was started with one by name."""
        if not document.model:
            return self.chosen(document, for_new_texts)
        # A model with no version dates from when any language got the English one by default.
        is_meant = document.model_version or model_for([document]) != MULTILINGUAL_MODEL
        if (self._is_routed and is_meant) or digest_of(document) in self._chosen_for:
            return self._named(document.model, document)
        return self.first

    def _named(self, name: str | None, document: Document) -> Assistant:
        if name not in self._choices or (self._is_routed and name == model_for([document])):
            return self.first
        assert name
        if name not in self._other:
            self._other.clear()
            tell_the_watcher(Progress(f"loading {name}"))
            self._other[name] = Assistant(self._choices[name].load(preparing(tell_the_watcher)))
        return self._other[name]


def to_the_page_too(on_progress: OnProgress) -> OnProgress:
    """For a parser that loads a model only when a request needs it."""

    def tell(progress: Progress) -> None:
        on_progress(progress)
        tell_the_watcher(progress)

    return tell
