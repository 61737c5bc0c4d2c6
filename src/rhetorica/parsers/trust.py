"""Which of a model's calibrations holds for a text, and what to tell its user if none does."""

from dataclasses import dataclass
from functools import cached_property
from operator import itemgetter

from msgspec.structs import replace

from rhetorica.models.calibration import Calibration, Fit
from rhetorica.models.folder import MULTILINGUAL_MODEL
from rhetorica.parsers.familiarity import Wording, caution_for
from rhetorica.parsers.languages import language_name, language_of
from rhetorica.tree.spacing import is_in_unspaced_script

# With this part of the usual share of common words, a text is taken to be in their language.
_SURELY_FAMILIAR = 0.7
_FEWEST_WORDS_IDENTIFIED = 3


@dataclass(frozen=True)
class Trust:
    """`inventory` is the one in use, or None for the model's first, which is called `first`."""

    calibration: Calibration
    inventory: str | None = None
    first: str = ""

    def judge(self, text: str, paragraphs: int) -> tuple[Fit, str | None]:
        """The fit for the text's language, or else the inventory's first, and any caution."""
        wording = Wording(text, paragraphs)
        own = [fit for fit in self._fits if fit.inventory == self.inventory] or self._fits
        rated = ((each, wording.familiarity(each.profile)) for each in own)
        fit, familiarity = max(rated, key=itemgetter(1))
        spoken = {each.language: each for each in own}
        is_enough = len(wording.words) >= _FEWEST_WORDS_IDENTIFIED or is_in_unspaced_script(text)
        if familiarity < _SURELY_FAMILIAR and is_enough and None not in spoken:
            language = language_of(text, list(map(str, spoken)))
            if language and language not in spoken:
                return own[0], self._caution_for_language(language)
            fit = spoken.get(language, fit)
        return fit, caution_for(wording, fit.profile, _name_of_language(fit))

    @cached_property
    def _fits(self) -> list[Fit]:
        first = self.calibration
        # A calibration need not name its language.
        if not first.language and {"the", "and", "of"} <= set(first.profile.common_words):
            first = replace(first, language="en")
        return [first, *first.others]

    def _caution_for_language(self, language: str) -> str:
        name = language_name(language)
        if other := next((fit for fit in self._fits if fit.language == language), None):
            option = f"--inventory {other.inventory or self.first}"
            return f"is in {name}, which the model learnt only with other relations (try {option})"
        if len({fit.language for fit in self._fits}) > 1:
            loss = self.calibration.loss_in_new_language
            outlook = f" (expect up to {loss:.0%} fewer right nodes)" if loss else ""
            return f"is in {name}, which the model was not trained on{outlook}"
        own = _name_of_language(self._fits[0])
        return f"does not read as prose in {own} but in {name} (try --model {MULTILINGUAL_MODEL})"


def _name_of_language(fit: Fit) -> str:
    return language_name(fit.language) if fit.language else "the model's language"
