"""Discourse parsing in Rhetorical Structure Theory.

The names in `__all__` are the public interface. Everything in the subpackages may change.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from rhetorica._version import __version__

if TYPE_CHECKING:
    from rhetorica.analysis.graph import to_networkx
    from rhetorica.analysis.salience import central_unit, salience, summarize
    from rhetorica.attention.induction import load_attention
    from rhetorica.batch.agreeing import agree
    from rhetorica.batch.checking import check
    from rhetorica.batch.comparing import compare
    from rhetorica.batch.conversion import convert, relabel
    from rhetorica.batch.measuring import measure
    from rhetorica.batch.parsing import add_signals, parse_files
    from rhetorica.batch.querying import query
    from rhetorica.batch.scoring import analyse, score
    from rhetorica.batch.statistics import stats
    from rhetorica.corpora.download import get_data
    from rhetorica.corpora.reading import read, read_many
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
    from rhetorica.output import write
    from rhetorica.parsers.base import Parser
    from rhetorica.parsers.catalogue import list_models
    from rhetorica.parsers.loading import load
    from rhetorica.parsers.reading import Reading
    from rhetorica.progress import Progress
    from rhetorica.scoring.result import Score
    from rhetorica.studies.run import run_study
    from rhetorica.training.adaptation import adapt
    from rhetorica.training.run import train
    from rhetorica.tree.constraints import Constraint
    from rhetorica.tree.dependencies import Arc
    from rhetorica.tree.document import Document, Edu, SecondaryEdge, Signal
    from rhetorica.tree.node import Node
    from rhetorica.views.drawing import draw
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
    "attention.induction": "load_attention",
    "batch.agreeing": "agree",
    "batch.checking": "check",
    "batch.comparing": "compare",
    "batch.conversion": "convert relabel",
    "batch.measuring": "measure",
    "batch.parsing": "add_signals parse_files",
    "batch.querying": "query",
    "batch.scoring": "analyse score",
    "batch.statistics": "stats",
    "corpora.download": "get_data",
    "corpora.reading": "read read_many",
    "errors": "EncodingError FieldError FormatError InputError ModelError PersonsWorkError "
    "RhetoricaError RhetoricaWarning TooLargeError UnfetchedError",
    "output": "write",
    "parsers.base": "Parser",
    "parsers.catalogue": "list_models",
    "parsers.loading": "load",
    "parsers.reading": "Reading",
    "progress": "Progress",
    "scoring.result": "Score",
    "studies.run": "run_study",
    "training.adaptation": "adapt",
    "training.run": "train",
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
