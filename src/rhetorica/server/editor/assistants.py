"""The models that help in the editor, and the texts that they have read.

A text is helped by the model that it names. Only `helping` ever waits for one.
"""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, nullcontext, suppress
from functools import cache, partial
from threading import Lock, Semaphore
from typing import TypeVar
from weakref import WeakValueDictionary

from rhetorica._support.progress import SECONDS_BETWEEN_LOOKS, in_turn, tell_the_watcher
from rhetorica.errors import ModelError, Remedy
from rhetorica.models.loading import ParserChoice, preparing
from rhetorica.models.routing import ROUTED, DeferredParser, RoutingParser, model_for
from rhetorica.parsing.assistant import Assistant, inventory_of, reading_key
from rhetorica.parsing.parser import Parser
from rhetorica.server.editor.menus import BY_LANGUAGE
from rhetorica.tree.document import Document, RelationType
from rhetorica.tree.relations import relation_types_in

Key = TypeVar("Key")
Value = TypeVar("Value")

_OTHER_MODELS_KEPT = 2
# A reading holds 3 KB or more for each subword.
_TEXTS_KEPT = 3
# So many long texts are read at once, and as many short ones, which thus wait for no long one.
_READ_AT_ONCE, _CHARACTERS_OF_A_SHORT_TEXT = 2, 20_000
# Two sets of relations that share this much are one inventory, of which each may lack a few.
_SHARE_OF_THE_SAME_INVENTORY = 0.8


class UnofferedModelError(ModelError):
    pass


class _Desk:
    """One model at one text."""

    def __init__(self, parser: Parser) -> None:
        self.assistant, self.lock = Assistant(parser), Lock()


class Assistants:
    """The server's own `parser` is the first of the `models`. Threads may share this."""

    def __init__(self, parser: Parser, models: Mapping[str, ParserChoice]) -> None:
        self._parser, self._choices = parser, dict(models)
        first = next(iter(models), BY_LANGUAGE)
        self._first = _name_of(parser) if first == BY_LANGUAGE else first
        self._own = ROUTED if self._first == BY_LANGUAGE else (self._first,)
        if routed := self._choices.pop(BY_LANGUAGE, None):
            self._choices |= {name: routed.shipped(name) for name in ROUTED}
        self._relations_of = cache(lambda name: frozenset(self.inventory(name)))
        self._lock = Lock()
        self._others = WeakValueDictionary[str, DeferredParser]()
        self._desks = WeakValueDictionary[tuple[str, object], _Desk]()
        # Only these, the latest last, and the work that is under way keep those two in memory.
        self._kept_others: dict[str, DeferredParser] = {}
        self._kept_desks: dict[tuple[str, object], _Desk] = {}
        self._for_short, self._for_long = Semaphore(_READ_AT_ONCE), Semaphore(_READ_AT_ONCE)

    def offers(self, name: str | None) -> bool:
        return name in self._own or name in self._choices

    def named(self, document: Document, choice: str | None) -> str:
        """The model that an entry of the menu means for this text. With none, the server's own."""
        choice = choice if choice == BY_LANGUAGE or self.offers(choice) else None
        return model_for([document]) if (name := choice or self._first) == BY_LANGUAGE else name

    def name_for(self, document: Document, for_new_texts: str | None) -> str:
        """For a text that has no settings yet: the model that parsed it, if that is on offer."""
        parsed_by = document.model if self.offers(document.model) else None
        return self.named(document, parsed_by or for_new_texts)

    def inventory(self, name: str) -> tuple[RelationType, ...]:
        if name in self._own and not isinstance(self._parser, RoutingParser):
            return inventory_of(self._parser)
        # Some architectures know no relations.
        with suppress(KeyError, AttributeError):
            return self._choices[name].relation_types() or relation_types_in("gum")
        return relation_types_in("gum")

    def inventory_in(self, name: str) -> str:
        """The end of a name such as "multilingual (pcc)". A model's first inventory has none."""
        end = f" ({self._choices[name].inventory})" if name in self._choices else ""
        return end if name.endswith(end) else ""

    def suited(self, name: str, relations: Iterable[RelationType]) -> str:
        """The same model with the inventory that has these relations, if it has one."""
        model, wanted = name.removesuffix(self.inventory_in(name)), frozenset(relations)
        others = [n for n in self._choices if n != name and n == model + self.inventory_in(n)]
        for candidate in (name, *others) if others else ():
            own = self._relations_of(candidate)
            if len(own & wanted) >= _SHARE_OF_THE_SAME_INVENTORY * len(own | wanted):
                return candidate
        return name

    @contextmanager
    def helping(self, name: str, document: Document, wait: bool) -> Iterator[Assistant | None]:
        """An assistant that is the caller's alone within the block.

        With `wait`, the model is fetched and loaded and the text is read, all of which can be
        stopped. Otherwise there is none unless that has been done.
        """
        key = name, reading_key(document)
        with self._awaited(key, document) if wait else self._if_ready(key, document) as desk:
            yield desk.assistant if desk else None
        if desk:
            self._keep(key, desk)

    @contextmanager
    def _awaited(self, key: tuple[str, object], document: Document) -> Iterator[_Desk]:
        parser = self._loaded(key[0])
        with self._lock:
            desk = self._desks.setdefault(key, _Desk(parser))
        is_short = len(document.text) <= _CHARACTERS_OF_A_SHORT_TEXT
        places = self._for_short if is_short else self._for_long
        is_read = desk.assistant.has_read and document.edus
        with (
            nullcontext() if is_read else in_turn(places, "waiting for other texts"),
            in_turn(desk.lock, "reading the text"),
        ):
            desk.assistant.read(document)
            yield desk

    @contextmanager
    def _if_ready(self, key: tuple[str, object], document: Document) -> Iterator[_Desk | None]:
        desk = self._desks.get(key) if document.edus else None
        # Whoever is at the desk is soon done, unless the text is being read afresh.
        while desk and desk.assistant.has_read:
            if desk.lock.acquire(timeout=SECONDS_BETWEEN_LOOKS):
                try:
                    yield desk if desk.assistant.has_read else None
                finally:
                    desk.lock.release()
                return
        yield None

    def _loaded(self, name: str) -> Parser:
        if name in self._own:
            own = self._parser
            return own._named(name) if isinstance(own, RoutingParser) else own
        if name not in self._choices:
            raise UnofferedModelError(
                f"this text's model, {name}, is not on offer here.",
                Remedy("Choose another {model}.", model=None),
            )
        with self._lock:
            other = DeferredParser(name, partial(self._load_other, name))
            other = self._others.setdefault(name, other)
        return other._named(name)

    def _load_other(self, name: str) -> Parser:
        parser = self._choices[name].load(preparing(tell_the_watcher))
        with self._lock:
            self._keep_model(name)
        return parser

    def _keep(self, key: tuple[str, object], desk: _Desk) -> None:
        with self._lock:
            _put_last(self._kept_desks, key, desk, _TEXTS_KEPT)
            self._keep_model(key[0])

    def _keep_model(self, name: str) -> None:
        if other := self._others.get(name):
            _put_last(self._kept_others, name, other, _OTHER_MODELS_KEPT)
        # A reading holds its model.
        kept = {*self._own, *self._kept_others}
        self._kept_desks = {key: desk for key, desk in self._kept_desks.items() if key[0] in kept}


def _name_of(parser: Parser) -> str:
    if isinstance(parser, RoutingParser):
        return parser.name if isinstance(parser, DeferredParser) else BY_LANGUAGE
    return parser._maker.name if parser._maker else "the parser"


def _put_last(kept: dict[Key, Value], key: Key, value: Value, most: int) -> None:
    kept.pop(key, None)
    kept[key] = value
    for old in list(kept)[:-most]:
        del kept[old]
