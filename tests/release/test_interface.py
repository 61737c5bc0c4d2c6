"""What the user docs show, and so what programs rely on, is still there."""

import inspect
import tomllib
from operator import attrgetter
from pathlib import Path

import typer

import rhetorica
from rhetorica.analysis.report import Report
from rhetorica.analysis.scoring.counts import Counts
from rhetorica.api.runs.output_formats import OUTPUT_FORMATS
from rhetorica.cli.app import make_app as make_commands
from rhetorica.files.registry import FORMATS
from rhetorica.models.catalogue import ShippedModel
from rhetorica.server.app import make_app
from rhetorica.server.limits import Limits
from rhetorica.tree.relations import MAP_NAMES

DOCUMENTED = tomllib.loads(Path(__file__).with_name("documented.toml").read_text("utf-8"))
# Those that no signature gives.
RESULTS = {
    "analyse()": Report,
    "run_study()": Report,
    "Score.counts()": Counts,
    "an entry of list_models()": ShippedModel,
}


def missing(section, now):
    """`now` gives all that one of the section's keys has today."""
    lost = {key: set(words.split()) - set(now(key)) for key, words in DOCUMENTED[section].items()}
    return {key: words for key, words in lost.items() if words}


def public(name):
    return attrgetter(name)(rhetorica)


def test_names_and_arguments():
    assert {name.split(".")[0] for name in DOCUMENTED["python"]} == set(rhetorica.__all__)
    for name, shown in DOCUMENTED["python"].items():
        value = public(name)
        if shown:
            by_place, _, by_name = (part.split() for part in shown.partition("*"))
            now = inspect.signature(value).parameters
            places = [n for n, p in now.items() if n != "self" and p.kind != p.KEYWORD_ONLY]
            assert places[: len(by_place)] == by_place, name
            assert set(by_name) - set(now) == set(), name


def test_attributes():
    def attributes(name):
        if name.endswith("()") and name not in RESULTS:
            kind = inspect.signature(public(name[:-2])).return_annotation
        else:
            kind = RESULTS.get(name) or public(name)
        return [*dir(kind), *(n for base in kind.__mro__ for n in inspect.get_annotations(base))]

    assert missing("attributes", attributes) == {}


def test_commands_and_flags():
    app = typer.main.get_command(make_commands())

    def flags(name):
        command = app
        for word in name.split():
            command = command.commands[word]
        return [flag for each in command.params for flag in (*each.opts, *each.secondary_opts)]

    assert missing("commands", flags) == {}


def test_routes_and_their_parameters():
    schema = make_app(rhetorica.load(), Limits()).openapi()

    def parameters(route):
        method, path = route.split()
        operation = schema["paths"][path][method.lower()]
        model = {"/api/parse": "Text", "/api/relate": "Pairs"}.get(path)
        body = schema["components"]["schemas"][model]["properties"] if model else ()
        return [*body, *(each["name"] for each in operation.get("parameters", ()))]

    assert missing("routes", parameters) == {}


def test_formats_and_maps():
    taken = {"from": FORMATS, "to": OUTPUT_FORMATS, "relations": MAP_NAMES}
    assert missing("values", taken.get) == {}


def test_every_public_name_and_method_has_a_docstring():
    values = [public(name) for name in DOCUMENTED["python"] if name != "__version__"]
    # A dataclass without one gets its signature.
    assert [v for v in values if (v.__doc__ or "(").startswith(("(", f"{v.__name__}("))] == []
