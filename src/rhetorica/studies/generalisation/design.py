"""What each kind of experiment gives to the code that runs them all."""

from collections.abc import Callable, Mapping
from typing import NamedTuple

from rhetorica.analysis.report import Section
from rhetorica.studies.generalisation.results import Result
from rhetorica.studies.generalisation.trials import Trial

Results = Mapping[tuple[str, str], Result]
"""By system and test set. A system that could not be run is absent."""


class Design(NamedTuple):
    """`unlabelled` names the results whose gold relations are not of the model's scheme."""

    trials: list[Trial]
    sections: Callable[[Results], list[Section]]
    unlabelled: frozenset[tuple[str, str]] = frozenset()
