"""What a model knows of its own reliability, and of the texts that it learnt from."""

import msgspec

# Without the text around them, a network is surer of two sentences than it is right.
USUAL_PAIR_TEMPERATURE = 1.25


class Logistic(msgspec.Struct, frozen=True):
    intercept: float
    weights: dict[str, float]


class Range(msgspec.Struct, frozen=True):
    """A measure of the training texts: its median, and its extreme if they were enough to tell."""

    usual: float
    extreme: float | None


class Profile(msgspec.Struct, frozen=True, omit_defaults=True):
    """What the training texts are like.

    If it `borrows_words`, a shipped model's words for its language are added when it is read.
    """

    common_words: tuple[str, ...]
    ranges: dict[str, Range]
    borrows_words: bool = False


class Fit(msgspec.Struct, frozen=True, kw_only=True, omit_defaults=True):
    """What holds for one language, in one of the model's inventories or, with None, its first.

    `pair_temperature` softens the scores of `Parser.relate`. `benchmarks/sentences.py` finds it.
    """

    language: str | None = None
    inventory: str | None = None
    nodes: Logistic
    boundaries: Logistic
    profile: Profile
    pair_temperature: float = USUAL_PAIR_TEMPERATURE


class Calibration(Fit, frozen=True):
    """The fit for the first treebank, and the `others` of a model that learnt from several.

    `loss_in_new_language` is the share of Full that a language lost when it was held out. That
    takes a second model, so `train` does not measure it.
    """

    format_version: int
    others: tuple[Fit, ...] = ()
    loss_in_new_language: float | None = None
