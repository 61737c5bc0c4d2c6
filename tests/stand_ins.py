"""Models for the editor that need no network: each cuts and parses in a way of its own."""

import copy
import re
import threading
from dataclasses import replace

from edited import noisy_reading

import rhetorica
from rhetorica import Edu
from rhetorica._support.progress import tell_of_reading
from rhetorica.models.loading import ParserChoice
from rhetorica.models.routing import RoutingParser
from rhetorica.parsing.makers import Maker
from rhetorica.server.editor.menus import Menus, models_near

ENGLISH = "We stayed in the house, because it was raining. The wind rose, and the lights went out."
GERMAN = "Wir sind zu Hause geblieben, weil es regnete. Der Wind kam auf, und das Licht ging aus."
_BASELINE = rhetorica.load("right-branching")


class Models:
    """`en-small` cuts only after sentences, and the others after commas too.

    While `go_on` is clear, none gets to the end of a text that it has yet to read.
    """

    def __init__(self, monkeypatch):
        self.go_on, self.is_reading = threading.Event(), threading.Event()
        self.go_on.set()
        self._menu = models_near(ParserChoice(), [])
        monkeypatch.setattr(ParserChoice, "load", lambda own, report: self.named(own.open().name))

    def routed(self, **menus):
        """The parser and the menus of a server that was started with no model."""
        return RoutingParser(self.named), Menus(self._menu, **menus)

    def only(self, name, **menus):
        """Those of one that was started with this model."""
        others = dict(list(self._menu.items())[1:])
        return self.named(name), Menus({name: ParserChoice(name)} | others, **menus)

    def named(self, name):
        def read(doc):
            self.is_reading.set()
            while not self.go_on.wait(0.01):
                tell_of_reading(0.5)
            cuts = re.finditer(r"\S[^.]*\.?" if name == "en-small" else r"\S[^.,]*[.,]?", doc.text)
            edus = doc.edus or tuple(Edu(*cut.span(), cut[0], 0.9) for cut in cuts)
            return noisy_reading(parser._signed(replace(doc, edus=edus)))

        parser = copy.copy(_BASELINE)
        parser._maker, parser._read = Maker(name, "1"), read
        return parser

    def stall(self):
        self.is_reading.clear()
        self.go_on.clear()
