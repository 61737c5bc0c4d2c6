"""Commands and their flags, spelt so that a user can paste them into a shell."""

import os
import re
import shlex
from collections.abc import Iterable, Mapping

from rhetorica.errors import Value

_FLAGS = {"format": "--from", "output": "-o", "relation_class": "--class"}
_NEEDS_NO_QUOTES = re.compile(r"[\w./:=+@-]+" if os.name == "posix" else r"[\w./:=+\\-]+")
_LIVE_IN_DOUBLE_QUOTES = re.compile(r'["$`!]')


def as_flag(name: str, value: Value) -> str:
    flag = _FLAGS.get(name, f"--{name.replace('_', '-')}")
    return f"{flag} {quoted(value)}" if isinstance(value, str) else flag


def command_line(name: str, inputs: Iterable[object], options: Mapping[str, object]) -> str:
    """`options` have their names in Python. Those that are not set are left out."""
    words = ["rhetorica", name, *(quoted(str(each)) for each in inputs)]
    for option, given in options.items():
        values = given if isinstance(given, list | tuple) else [given]
        set_values = (v for v in values if v is not None and v is not False)
        words += (as_flag(option, v if v is True else str(v)) for v in set_values)
    return " ".join(words)


def quoted(word: str) -> str:
    if _NEEDS_NO_QUOTES.fullmatch(word):
        return word
    # Double quotes are the ones that every system's shell takes.
    return shlex.quote(word) if _LIVE_IN_DOUBLE_QUOTES.search(word) else f'"{word}"'
