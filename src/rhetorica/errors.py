"""The exceptions and warnings that users see. Each is one line: the cause, then the remedy."""

import warnings
from collections.abc import Callable, Iterable, Iterator, Sequence
from importlib.util import find_spec
from typing import TypeVar, get_args

_EXTRAS = {
    "train": ("torch", "transformers", "sklearn"),
    "induce": ("torch", "transformers", "numba"),
    "studies": ("torch", "transformers", "sklearn", "numba", "scipy", "matplotlib"),
    "parquet": ("pyarrow",),
    "serve": ("fastapi", "uvicorn"),
    "ray": ("ray", "pandas", "pyarrow"),
}


class RhetoricaError(Exception):
    """Something that the user can put right."""


class InputError(RhetoricaError, ValueError):
    """A text, tree, corpus or configuration cannot be used as it is."""


class UsageError(InputError):
    """The arguments do not fit together. It stops a run, where a bad file would not."""


class ModelError(RhetoricaError):
    """A model or its encoder cannot be found or loaded."""


class UnfetchedError(ModelError):
    """The download of an encoder failed."""


class RhetoricaWarning(UserWarning):
    """The work went on, but something was left out or read in a way worth knowing."""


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


def warn(message: str) -> None:
    warnings.warn(message, RhetoricaWarning, stacklevel=2)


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
