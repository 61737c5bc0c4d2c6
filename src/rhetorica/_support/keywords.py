"""Keyword arguments that several functions share, and that are declared once."""

import re
from collections.abc import Callable
from functools import wraps
from inspect import Parameter, Signature, signature
from typing import ParamSpec, TypeVar, get_args

_Parameters = ParamSpec("_Parameters")
_Result = TypeVar("_Result")


def spelt_out(function: Callable[_Parameters, _Result]) -> Callable[_Parameters, _Result]:
    """Treat `**group: Unpack[Group]` as if each of its keys were an argument that defaults to None.

    Each key's type is `Annotated`, with a Typer option or with a sentence. The sentences take the
    place of the docstring's line about `**group`.
    """
    declared = signature(function)
    parameters = dict(declared.parameters)
    name = next((name for name, p in parameters.items() if p.kind is p.VAR_KEYWORD), None)
    if name is None:
        return function
    (group,) = get_args(parameters.pop(name).annotation)
    lines = []
    for key, hint in group.__annotations__.items():
        kind, note = get_args(hint)
        if isinstance(note, str):
            hint = kind
            lines.append(f"{key}: {note}")
        parameters[key] = Parameter(key, Parameter.KEYWORD_ONLY, default=None, annotation=hint)

    @wraps(function)
    def checked(*args: _Parameters.args, **keywords: _Parameters.kwargs) -> _Result:
        for key in sorted(keywords.keys() - parameters.keys()):
            raise TypeError(f"{function.__name__}() got an unexpected keyword argument {key!r}")
        return function(*args, **keywords)

    def described(line: re.Match[str]) -> str:
        return "\n".join(line[1] + each.replace("\n", f"\n{line[1]}    ") for each in lines)

    checked.__doc__ = re.sub(rf"(?m)^( *)\*\*{name}: .*", described, function.__doc__ or "")
    checked.__annotations__ = {key: each.annotation for key, each in parameters.items()}
    shown = Signature(list(parameters.values()), return_annotation=declared.return_annotation)
    checked.__signature__ = shown  # type: ignore[attr-defined]
    return checked
