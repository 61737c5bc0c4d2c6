"""The exceptions and warnings that users see. Each is one line: the cause, then the remedy."""

import copy
import re
import warnings
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from contextvars import ContextVar
from importlib.util import find_spec
from typing import Self, TypeVar, get_args

_EXTRAS = {
    "train": ("torch", "transformers", "sklearn"),
    "induce": ("torch", "transformers", "numba"),
    "studies": ("torch", "transformers", "sklearn", "numba", "matplotlib"),
    "parquet": ("pyarrow",),
    "serve": ("fastapi", "uvicorn"),
    "ray": ("ray", "pandas", "pyarrow"),
}


_listener = ContextVar["Callable[[RhetoricaWarning], object] | None"]("listener", default=None)

Value = str | bool | None
Spelling = Callable[[str, Value], str]
"""How a front door writes an option, from its name in Python and its value."""


def as_argument(name: str, value: Value) -> str:
    return f"{name}=" if value is None else f"{name}={value!r}"


class Remedy:
    """What to do, in a way that a command, Python and a page can each put in their own terms.

    Attributes:
        advice: A sentence, with "{name}" in the place of each option.
        options: The value to give each, by its name in Python, or None where the user must choose.
    """

    def __init__(self, advice: str, /, **options: Value) -> None:
        self.advice, self.options = advice, options

    def worded(self, spell: Spelling) -> str:
        # Not `format`, since the advice may quote a user's braces.
        def option(slot: re.Match[str]) -> str:
            return spell(slot[1], self.options[slot[1]]) if slot[1] in self.options else slot[0]

        return re.sub(r"\{(\w+)\}", option, self.advice)


class _Message(Exception):  # noqa: N818
    """`problem` has the place and the cause, and any advice that names no option."""

    def __init__(self, problem: str, remedy: Remedy | None = None) -> None:
        super().__init__(problem)
        self.problem, self.remedy = problem, remedy

    def worded(self, spell: Spelling) -> str:
        return f"{self.problem} {self.remedy.worded(spell)}" if self.remedy else self.problem

    def restated(self, problem: str) -> Self:
        """Of the same type and with the same remedy, but with no traceback."""
        restated = copy.copy(self)
        restated.args, restated.problem = (problem,), problem
        return restated

    def at(self, place: object) -> Self:
        return self.restated(f"{place}: {self.problem}")

    def __str__(self) -> str:
        return self.worded(as_argument)


class RhetoricaError(_Message):
    """Something that the user can put right.

    Attributes:
        problem: The place and the cause.
        remedy: Where an argument would put it right, its `options` has that argument and a value
            for it, as in {"encoding": "cp1252"}. Otherwise it is None.
    """


class InputError(RhetoricaError, ValueError):
    """A text, tree, corpus or configuration cannot be used as it is."""


class UsageError(InputError):
    """The arguments do not fit together. It stops a run, where a bad file would not."""


class EncodingError(InputError):
    """A file's bytes are not text in the encoding that it was read with."""


class FormatError(InputError):
    """A file is of no format that can be read, or of another than its name says."""


class FieldError(InputError):
    """A sheet or a record lacks the field that was asked for."""


class TooLargeError(InputError):
    """An input is past a stated limit."""


class PersonsWorkError(InputError):
    """Going on would replace what a person has decided."""


class ModelError(RhetoricaError):
    """A model or its encoder cannot be found or loaded."""


class UnfetchedError(ModelError):
    """The download of an encoder failed."""


class RhetoricaWarning(_Message, UserWarning):
    """The work went on, but something was left out or read in a way worth knowing."""

    # The kinds of matter, if it tells only what one text has besides its prose.
    left_out: Sequence[str] = ()


OnError = Callable[[InputError], object]
_Result = TypeVar("_Result")


def without_errors(
    outcomes: Iterable[_Result | InputError], on_error: OnError | None
) -> Iterator[_Result]:
    """Each error goes to `on_error` in its turn or, if there is none, is raised."""
    for outcome in outcomes:
        if not isinstance(outcome, InputError):
            yield outcome
        elif on_error is None:
            raise outcome
        else:
            on_error(outcome)


def warn(message: str, remedy: Remedy | None = None) -> None:
    pass_on(RhetoricaWarning(message, remedy))


def pass_on(warning: RhetoricaWarning) -> None:
    (_listener.get() or _in_python)(warning)


def _in_python(warning: RhetoricaWarning) -> None:
    warnings.warn(warning, stacklevel=4)


@contextmanager
def warnings_to(listener: Callable[[RhetoricaWarning], object]) -> Iterator[None]:
    """Only this thread's, unlike `warnings.catch_warnings`."""
    token = _listener.set(listener)
    try:
        yield
    finally:
        _listener.reset(token)


def holding_back(
    is_held: Callable[[RhetoricaWarning], bool], hold: Callable[[RhetoricaWarning], object]
) -> AbstractContextManager[None]:
    """The other warnings go where they would have gone."""
    outer = _listener.get() or _in_python
    return warnings_to(lambda warning: (hold if is_held(warning) else outer)(warning))


def unwarned() -> AbstractContextManager[None]:
    """For a look ahead at what will be read again."""
    return warnings_to(lambda _: None)


def check_choice(what: str, value: object, literal: object) -> None:
    if value not in (choices := get_args(literal)):
        raise InputError(f"unknown {what} {value!r}. Use one of: {', '.join(choices)}.")


def require_extra(extra: str, purpose: str, modules: Sequence[str] = ()) -> None:
    """`modules` are those that are needed, if not all of the extra's."""
    if missing := [module for module in modules or _EXTRAS[extra] if not find_spec(module)]:
        raise RhetoricaError(
            f"{purpose} needs {listed(missing, 'and')}, which the plain install leaves out. "
            f"Install Rhetorica with its extra: in a clone, pip install '.[{extra}]'."
        )


def first_line(error: BaseException) -> str:
    """Another library's complaint, cut to fit inside one of our messages."""
    return next(iter(str(error).strip().splitlines()), type(error).__name__)


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def listed(names: Sequence[str], conjunction: str) -> str:
    return f" {conjunction} ".join(filter(None, [", ".join(names[:-1]), names[-1]]))


def some_of(names: Sequence[str]) -> str:
    return ", ".join(names[:3]) + (f" and {len(names) - 3:,} more" if len(names) > 3 else "")
