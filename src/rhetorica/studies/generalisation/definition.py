"""The TOML files of each kind of experiment."""

from collections.abc import Collection, Iterable
from pathlib import Path
from typing import Annotated, Any, ClassVar, Literal, Self, get_args

import msgspec
from msgspec.structs import replace

from rhetorica._support.paths import given_path
from rhetorica.errors import InputError
from rhetorica.models.registry import Ability, architecture_for, architectures
from rhetorica.models.storage.configs import Config, NetworkConfig
from rhetorica.models.storage.settings import Positive, Settings
from rhetorica.models.training.config import folder_or_name, of_kind
from rhetorica.studies.corpora import NamedCorpus, corpora_beside
from rhetorica.tree.relations import MAP_NAMES

Method = Literal["CONCAT", "FLAIR-LABEL", "SR-LABEL", "SR-GRAPH", "SR-FT"]
Names = Annotated[tuple[str, ...], msgspec.Meta(min_length=1)]

# The paper shows every document as its corpus has it.
_DATA = {"corpus": "", "tokenized_share": 0, "unparagraphed_share": 0}


class Selection(Settings, frozen=True):
    """Some documents of a corpus. With `size_of`, a mix of them with as many EDUs as that set."""

    corpus: str | None = None
    splits: tuple[str, ...] = ()
    genres: tuple[str, ...] = ()
    except_genres: tuple[str, ...] = ()
    relations: str | None = None
    size_of: str | None = None


class OutsideRun(Settings, frozen=True):
    seed: int = 1
    keep: Literal["best", "last"] = "best"


class Outside(Settings, frozen=True):
    """A parser of the user's: its `command`, its finished `predictions`, or neither if run by hand.

    The command runs in `folder`, which is that of the study's file unless another is given.
    """

    command: tuple[str, ...] = ()
    predictions: str | None = None
    format: Literal["rs3", "dis", "rsd", "json"] = "rs3"
    relations: str | None = None
    version: str = ""
    folder: str = "."
    training: OutsideRun = OutsideRun()

    def __post_init__(self) -> None:
        if self.command and self.predictions:
            raise ValueError("an outside parser has a `command` or `predictions`, and not both")


ParserConfig = Config | Outside


class Experiment(Settings, frozen=True, kw_only=True):
    """Each of `parsers` is a training configuration, less its corpus and its seed."""

    corpora: Annotated[dict[str, NamedCorpus], msgspec.Meta(min_length=1)]
    parsers: Annotated[dict[str, dict[str, Any]], msgspec.Meta(min_length=1)]
    sets: dict[str, Selection] = msgspec.field(default_factory=dict)
    title: str = "Generalisation"
    description: str = ""
    seeds: Annotated[int, msgspec.Meta(gt=0, le=100)] = 1
    # Where genres or corpora are kept apart, a trained model's unknown data would spoil that.
    takes_trained_models: ClassVar[bool] = False

    def __post_init__(self) -> None:
        _check_known("corpus", (s.corpus for s in self.sets.values()), self.corpora)
        whole = [name for name, selection in self.sets.items() if not selection.size_of]
        _check_known("set of a fixed size", (s.size_of for s in self.sets.values()), whole)
        for name in self.parsers:
            self.config(name)

    def config(self, parser: str | None) -> ParserConfig:
        """That of the parser of this name, or else of the first."""
        name = parser or next(iter(self.parsers))
        _check_known("parser", [name], self.parsers)
        fields = self.parsers[name]
        kinds: dict[str, type[ParserConfig]] = {
            each.name: each.config for each in architectures() if each.can("learn from trees")
        }
        kinds["outside"] = Outside
        kind = kinds.get(str(fields.get("architecture", next(iter(kinds)))), Outside)
        if kind is not Outside and isinstance(own := fields.get("data", {}), dict):
            defaults = _DATA if issubclass(kind, NetworkConfig) else {"corpus": ""}
            fields = fields | {"data": defaults | own}
        try:
            config = of_kind(fields, "architecture", kinds)
        except (InputError, msgspec.ValidationError) as error:
            raise ValueError(f"in `parsers.{name}`: {error}") from None
        has_corpus = isinstance(config, Config) and config.data.corpus
        if has_corpus or "stacking" in fields or "seed" in fields.get("training", {}):
            raise ValueError(f"`parsers.{name}` may not set its corpus, seed or stacking")
        if "start_from" in fields and not self.takes_trained_models:
            raise ValueError(f"`parsers.{name}` may set `start_from` only in a learning curve")
        return config

    def is_finished(self, parser: str | None) -> bool:
        """Whether it is only a folder of predictions, which no training set can change."""
        return isinstance(config := self.config(parser), Outside) and bool(config.predictions)

    def check_can(self, parser: str | None, ability: Ability, purpose: str) -> None:
        if isinstance(config := self.config(parser), Outside):
            if ability not in ("parse", "segment"):
                raise ValueError(f"{purpose} must {ability}, which an outside parser cannot")
        elif not (architecture := architecture_for(config)).can(ability):
            able = [each.name for each in architectures() if each.can(ability)]
            raise ValueError(
                f"{purpose} must {ability}, which the architecture {architecture.name} cannot. "
                f"These can: {', '.join(able)}"
            )

    def check_is_trained(self) -> None:
        self.check_builds_trees(None)
        if self.is_finished(None):
            raise ValueError(
                "this kind of study trains its parser on several sets, so finished `predictions` "
                "cannot stand for it. Give a `command`, or neither and run its jobs yourself"
            )

    def check_builds_trees(self, parser: str | None) -> None:
        self.check_can(parser, "parse", "a study's parser")

    def check_selects_for_itself(self) -> None:
        self.check_is_trained()
        if self.sets or len(self.corpora) > 1 or len(self.parsers) > 1:
            raise ValueError("this kind of study takes one corpus, one parser and no `sets`")

    def beside(self, path: Path) -> Self:
        parsers = {}
        for name, fields in self.parsers.items():
            config, parsers[name] = self.config(name), dict(fields)
            if isinstance(config, Outside):
                parsers[name] |= {
                    "folder": str(given_path(config.folder, path.parent).resolve()),
                    "predictions": config.predictions
                    and str(given_path(config.predictions, path.parent)),
                    "relations": map_beside(path, config.relations),
                }
            elif isinstance(config, NetworkConfig):
                encoder = {"name": folder_or_name(path, config.encoder.name)}
                parsers[name]["encoder"] = fields.get("encoder", {}) | encoder
            if start := fields.get("start_from"):
                parsers[name]["start_from"] = folder_or_name(path, start)
        sets = {
            n: replace(s, relations=map_beside(path, s.relations)) for n, s in self.sets.items()
        }
        return replace(self, corpora=corpora_beside(path, self.corpora), parsers=parsers, sets=sets)


class System(Settings, frozen=True, kw_only=True):
    """The first of its `tests` is its home, against which the others show a loss or a gain."""

    name: str
    tests: Names
    train: str | None = None
    dev: str | None = None
    parser: str | None = None
    task: Literal["parsing", "segmentation"] = "parsing"
    seeds: Annotated[int, msgspec.Meta(gt=0, le=100)] | None = None


class Transfer(Experiment, frozen=True, kw_only=True):
    systems: Annotated[tuple[System, ...], msgspec.Meta(min_length=1)]

    def __post_init__(self) -> None:
        super().__post_init__()
        if len({system.name for system in self.systems}) < len(self.systems):
            raise ValueError("two systems have one name; give each its own")
        for system in self.systems:
            _check_known("set", [system.train, system.dev, *system.tests], self.sets)
            self.check_builds_trees(system.parser)
            if not system.train and not self.is_finished(system.parser):
                raise ValueError(f"the system {system.name} needs a set to `train` on")
            if system.task == "segmentation":
                self.check_can(system.parser, "segment", system.name)


class HeldOutGenres(Experiment, frozen=True, kw_only=True):
    """Each of `genres` is held out alone, and all of `together` at once."""

    genres: tuple[str, ...] | None = None
    together: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        super().__post_init__()
        self.check_selects_for_itself()
        held_out = (*(self.genres or ()), *self.together)
        if len(set(held_out)) < len(held_out) or (self.genres == () and not self.together):
            raise ValueError("`genres` and `together` must name some genres, and each only once")


class GenreCohorts(Experiment, frozen=True, kw_only=True):
    """A cohort lists its genres, or gives each one's number of documents.

    The seeds take the `draws` of each cohort in turn.
    """

    edus: Positive
    draws: Positive = 1
    cohorts: Annotated[
        dict[str, Names | Annotated[dict[str, Positive], msgspec.Meta(min_length=1)]],
        msgspec.Meta(min_length=1),
    ]

    def __post_init__(self) -> None:
        super().__post_init__()
        self.check_selects_for_itself()
        if self.draws > self.seeds:
            raise ValueError("each draw needs a seed, so `seeds` must be at least `draws`")


class JointTraining(Experiment, frozen=True, kw_only=True):
    """It has the sets `source`, `source-dev` and `target`.

    `target` is cut into `folds`, or else there are `target-dev` and `target-test` too.
    """

    folds: Annotated[int, msgspec.Meta(ge=3)] | None = None
    methods: tuple[Method, ...] = get_args(Method)
    source_to_target: str | None = None

    def __post_init__(self) -> None:
        super().__post_init__()
        held_out = () if self.folds else ("target-dev", "target-test")
        _check_known("set", ["source", "source-dev", "target", *held_out], self.sets)
        needs = [("FLAIR-LABEL", "tagger"), ("SR-FT", "pretraining")]
        _check_known("parser", (name for m, name in needs if m in self.methods), self.parsers)
        self.check_is_trained()
        if {"FLAIR-LABEL", "SR-LABEL", "SR-GRAPH"} & set(self.methods):
            self.check_can(None, "take hints", "for these `methods`, the first parser")
        if "FLAIR-LABEL" in self.methods:
            self.check_can("tagger", "tag EDUs", "`parsers.tagger`")
        if "SR-FT" in self.methods:
            self.check_builds_trees("pretraining")
            first, source = self.config(None), self.config("pretraining")
            if not (isinstance(first, NetworkConfig) and isinstance(source, NetworkConfig)):
                raise ValueError("SR-FT needs parsers with an encoder. Leave it out of `methods`")
            if source.encoder.tuning == "frozen":
                raise ValueError("`parsers.pretraining` is frozen, so SR-FT would gain nothing")

    def beside(self, path: Path) -> Self:
        moved = map_beside(path, self.source_to_target)
        return replace(super().beside(path), source_to_target=moved)


class LearningCurve(Experiment, frozen=True, kw_only=True):
    """Each parser is trained on each of `sizes` documents, from outside each fold."""

    sizes: Annotated[tuple[Positive, ...], msgspec.Meta(min_length=1)]
    folds: Annotated[int, msgspec.Meta(ge=2)] = 5
    takes_trained_models: ClassVar[bool] = True

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.sets or len(self.corpora) > 1:
            raise ValueError("this kind of study takes one corpus and no `sets`")
        for name in self.parsers:
            self.check_builds_trees(name)


def map_beside(path: Path, name: str | None) -> str | None:
    return name if not name or name in MAP_NAMES else str(given_path(name, path.parent))


def _check_known(what: str, names: Iterable[str | None], known: Collection[str]) -> None:
    if unknown := [name for name in names if name is not None and name not in known]:
        raise ValueError(f"there is no {what} {unknown[0]!r}, only: {', '.join(known) or 'none'}")
