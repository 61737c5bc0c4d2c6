"""Errors and warnings, as the page and the API's clients get them."""

from collections.abc import Iterator
from contextlib import contextmanager

import msgspec

from rhetorica.errors import RhetoricaError, RhetoricaWarning, Value, warnings_to

Message = RhetoricaError | RhetoricaWarning

# The API's parameters, by their names in Python.
_PARAMETERS = {"format": "from"} | {
    name: name
    for name in ("to", "layout", "encoding", "paragraphs", "whole", "speaker", "binary", "signals")
}


@contextmanager
def caught_warnings() -> Iterator[list[RhetoricaWarning]]:
    """Each of this thread's once, in a list that is filled at the end."""
    caught: dict[str, RhetoricaWarning] = {}
    ours: list[RhetoricaWarning] = []
    with warnings_to(lambda warning: caught.setdefault(str(warning), warning)):
        yield ours
    ours += caught.values()


class Said(msgspec.Struct):
    """The page words the remedy itself, from the `type` and the `options`."""

    problem: str
    type: str
    options: dict[str, Value]


def for_the_page(message: Message) -> Said:
    problem = _without_options(message).encode(errors="replace").decode()
    return Said(problem, type(message).__name__, message.remedy.options if message.remedy else {})


def for_the_api(message: Message) -> dict[str, object]:
    parameters = {_PARAMETERS[name]: value for name, value in _usable_options(message).items()}
    return {"detail": in_api_terms(message), "type": type(message).__name__, "options": parameters}


def in_api_terms(message: Message) -> str:
    return message.worded(_as_parameter) if _usable_options(message) else _without_options(message)


def _without_options(message: Message) -> str:
    """Advice that names no option is the same for everyone."""
    return message.problem if message.remedy and message.remedy.options else str(message)


def _usable_options(message: Message) -> dict[str, Value]:
    """None, if the remedy needs something that no request can give."""
    options = message.remedy.options if message.remedy else {}
    return options if options.keys() <= _PARAMETERS.keys() else {}


def _as_parameter(name: str, value: Value) -> str:
    if value is None:
        return f"the parameter {_PARAMETERS[name]}"
    return f"{_PARAMETERS[name]}={str(value).lower() if isinstance(value, bool) else value}"
