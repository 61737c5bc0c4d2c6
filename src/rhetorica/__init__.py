"""Discourse parsing in Rhetorical Structure Theory.

The names in `__all__` are the public interface. Everything in the subpackages may change.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from rhetorica._support.version import __version__

if TYPE_CHECKING:
    from rhetorica._support.progress import Progress
    from rhetorica.analysis.graph import to_networkx
    from rhetorica.analysis.salience import central_unit, salience, summarize
    from rhetorica.analysis.scoring.result import Score
    from rhetorica.api.agreeing import agree
    from rhetorica.api.checking import check
    from rhetorica.api.comparing import compare
    from rhetorica.api.conversion import convert, relabel
    from rhetorica.api.measuring import measure
    from rhetorica.api.parsing import add_signals, parse_files
    from rhetorica.api.querying import query
    from rhetorica.api.scoring import analyse, score
    from rhetorica.api.statistics import stats
    from rhetorica.errors import (
        EncodingError,
        FieldError,
        FormatError,
        InputError,
        ModelError,
        PersonsWorkError,
        RhetoricaError,
        RhetoricaWarning,
        TooLargeError,
        UnfetchedError,
    )
    from rhetorica.files.corpora.download import get_data
    from rhetorica.files.corpora.reading import read, read_many
    from rhetorica.models.attention.induction import load_attention
    from rhetorica.models.catalogue import list_models
    from rhetorica.models.loading import load
    from rhetorica.models.training.adaptation import adapt
    from rhetorica.models.training.run import train
    from rhetorica.parsing.parser import Parser
    from rhetorica.parsing.reading import Reading
    from rhetorica.studies.run import run_study
    from rhetorica.tree.constraints import Constraint
    from rhetorica.tree.dependencies import Arc
    from rhetorica.tree.document import Document, Edu, SecondaryEdge, Signal
    from rhetorica.tree.node import Node
    from rhetorica.views.drawing import draw
    from rhetorica.views.output import write
    from rhetorica.views.page import view

__all__ = [
    "Arc",
    "Constraint",
    "Document",
    "Edu",
    "EncodingError",
    "FieldError",
    "FormatError",
    "InputError",
    "ModelError",
    "Node",
    "Parser",
    "PersonsWorkError",
    "Progress",
    "Reading",
    "RhetoricaError",
    "RhetoricaWarning",
    "Score",
    "SecondaryEdge",
    "Signal",
    "TooLargeError",
    "UnfetchedError",
    "__version__",
    "adapt",
    "add_signals",
    "agree",
    "analyse",
    "central_unit",
    "check",
    "compare",
    "convert",
    "draw",
    "get_data",
    "list_models",
    "load",
    "load_attention",
    "measure",
    "parse_files",
    "query",
    "read",
    "read_many",
    "relabel",
    "run_study",
    "salience",
    "score",
    "stats",
    "summarize",
    "to_networkx",
    "train",
    "view",
    "write",
]

# Each is imported at its first use, since all of them would slow the start of every command.
_NAMES_IN = {
    "analysis.graph": "to_networkx",
    "analysis.salience": "central_unit salience summarize",
    "models.attention.induction": "load_attention",
    "api.agreeing": "agree",
    "api.checking": "check",
    "api.comparing": "compare",
    "api.conversion": "convert relabel",
    "api.measuring": "measure",
    "api.parsing": "add_signals parse_files",
    "api.querying": "query",
    "api.scoring": "analyse score",
    "api.statistics": "stats",
    "files.corpora.download": "get_data",
    "files.corpora.reading": "read read_many",
    "errors": "EncodingError FieldError FormatError InputError ModelError PersonsWorkError "
    "RhetoricaError RhetoricaWarning TooLargeError UnfetchedError",
    "views.output": "write",
    "parsing.parser": "Parser",
    "models.catalogue": "list_models",
    "models.loading": "load",
    "parsing.reading": "Reading",
    "_support.progress": "Progress",
    "analysis.scoring.result": "Score",
    "studies.run": "run_study",
    "models.training.adaptation": "adapt",
    "models.training.run": "train",
    "tree.constraints": "Constraint",
    "tree.dependencies": "Arc",
    "tree.document": "Document Edu SecondaryEdge Signal",
    "tree.node": "Node",
    "views.drawing": "draw",
    "views.page": "view",
}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        for module, names in _NAMES_IN.items():
            if name in names.split():
                globals()[name] = getattr(import_module(f"rhetorica.{module}"), name)
                return globals()[name]
        raise AttributeError(f"module 'rhetorica' has no attribute {name!r}")

    def __dir__() -> list[str]:
        return sorted({*globals(), *__all__})
