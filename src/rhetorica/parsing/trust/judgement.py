"""Which of a model's calibrations holds for a text, and what to tell its user if none does."""

from dataclasses import dataclass

from rhetorica.parsing.languages import language_name, language_of
from rhetorica.parsing.trust.calibration import Calibration, Fit
from rhetorica.parsing.trust.cautions import not_prose_in
from rhetorica.parsing.trust.familiarity import Wording, caution_for
from rhetorica.tree.languages import UNDETERMINED


@dataclass(frozen=True)
class Trust:
    """`inventory` is the one in use, or None for the model's first, which is called `first`."""

    calibration: Calibration
    inventory: str | None = None
    first: str = ""

    def judge(
        self, text: str, paragraphs: int, language: str | None = None
    ) -> tuple[Fit, str | None]:
        """The fit for the text's language, or else the inventory's first, and any caution."""
        wording, language = Wording(text, paragraphs), language or language_of(text)
        own = [fit for fit in self._fits if fit.inventory == self.inventory] or self._fits
        spoken = {fit.language: fit for fit in own}
        if language not in (None, UNDETERMINED, *spoken) and None not in spoken:
            return own[0], self._caution_for_language(str(language))
        fit = spoken.get(language) or max(own, key=lambda fit: wording.familiarity(fit.profile))
        return fit, caution_for(wording, fit.profile, _name_of_language(fit))

    @property
    def languages(self) -> set[str | None]:
        return {fit.language for fit in self._fits}

    @property
    def _fits(self) -> list[Fit]:
        return [self.calibration, *self.calibration.others]

    def _caution_for_language(self, language: str) -> str:
        name = language_name(language)
        if other := next((fit for fit in self._fits if fit.language == language), None):
            inventory = other.inventory or self.first
            return f"is in {name}, which the model learnt only with the inventory {inventory}"
        if len(self.languages) > 1:
            loss = self.calibration.loss_in_new_language
            outlook = f" (expect up to {loss:.0%} fewer right nodes)" if loss else ""
            return f"is in {name}, which the model was not trained on{outlook}"
        own = _name_of_language(self._fits[0])
        return f"{not_prose_in(own)} but in {name}"


def _name_of_language(fit: Fit) -> str:
    return language_name(fit.language) if fit.language else "the model's language"
