"""The public interface as data. Run this file to print it, when a release is to be pinned."""

import dataclasses
import inspect
import json
from enum import EnumType
from typing import get_args, get_type_hints

import typer

import rhetorica
from rhetorica.cli import app
from rhetorica.files.registry import FORMATS
from rhetorica.server.app import make_app
from rhetorica.server.limits import Limits
from rhetorica.tree.relations import MAP_NAMES
from rhetorica.views.output import OUTPUT_FORMATS


def parameters(function):
    """In order, each as its name, its kind and its default."""
    return [
        [p.name, p.kind.name.lower(), "required" if p.default is p.empty else repr(p.default)]
        for p in inspect.signature(function).parameters.values()
    ]


def python_names():
    """Each callable's parameters, and None for any other name."""
    names = {}
    for name in rhetorica.__all__:
        value = getattr(rhetorica, name)
        is_record = dataclasses.is_dataclass(value)
        names[name] = parameters(value) if is_record or inspect.isfunction(value) else None
        for member in vars(value) if inspect.isclass(value) else ():
            if not member.startswith("_"):
                found = getattr(value, member)
                names[f"{name}.{member}"] = parameters(found) if callable(found) else None
    return names


def commands():
    found, pending = {}, [("rhetorica", typer.main.get_command(app.make_app()))]
    for name, command in pending:
        pending += [(f"{name} {n}", c) for n, c in getattr(command, "commands", {}).items()]
        hints = get_type_hints(command.callback) if command.callback else {}
        found[name] = {
            flag: _described(parameter, hints[parameter.name])
            for place, parameter in enumerate(command.params, 1)
            for flag in (parameter.opts if parameter.opts[0][0] == "-" else [f"argument {place}"])
        }
    return found


def _described(parameter, hint):
    return {
        "required": parameter.required,
        "values": 0 if hint is bool else parameter.nargs,
        "repeats": parameter.multiple,
        "default": parameter.default,
        "choices": _choices(hint),
    }


def _choices(hint):
    if isinstance(hint, str | EnumType):
        return [hint] if isinstance(hint, str) else [member.value for member in hint]
    return [choice for part in get_args(hint) for choice in _choices(part)]


def routes():
    schema = make_app(None, Limits()).openapi()
    found = {
        f"{method} {path}": sorted(p["name"] for p in operation.get("parameters", ()))
        for path, operations in schema["paths"].items()
        for method, operation in operations.items()
    }
    return found | {
        "the body of /api/parse": [*schema["components"]["schemas"]["Text"]["properties"]]
    }


def interface():
    return {
        "python": python_names(),
        "commands": commands(),
        "routes": routes(),
        "names": {"from": [*FORMATS], "to": [*OUTPUT_FORMATS], "relations": [*MAP_NAMES]},
    }


if __name__ == "__main__":
    sections = (
        f'"{name}": {{\n'
        + ",\n".join(f" {json.dumps(key)}: {json.dumps(value)}" for key, value in section.items())
        + "\n}"
        for name, section in interface().items()
    )
    print("{\n" + ",\n".join(sections) + "\n}")  # noqa: T201
