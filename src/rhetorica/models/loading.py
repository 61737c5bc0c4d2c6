"""From a model's name or folder to a parser.

`load` makes a `ParserChoice` of its arguments. That opens the folder as a `SavedModel`, whose
architecture builds the parser around an engine from `running`.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, get_args

from rhetorica._support.paths import StrPath, given_path, is_file
from rhetorica._support.progress import OnProgress, Pause, Progress, unwatched
from rhetorica._support.workers import check_threads
from rhetorica.errors import InputError, Remedy, UnfetchedError, UsageError
from rhetorica.models.registry import read_manifest
from rhetorica.models.routing import ROUTED, DeferredParser, RoutingParser, model_for
from rhetorica.models.storage.folder import (
    DEFAULT_MODEL,
    MULTILINGUAL_MODEL,
    OFFLINE_MODEL,
    find_model,
    model_files,
    refuse_if_ambiguous,
    shipped_folder,
    shipped_models,
)
from rhetorica.models.storage.settings import Precision
from rhetorica.parsing.branching import SHAPES, BranchingParser
from rhetorica.parsing.parser import Parser
from rhetorica.parsing.sources import check_parsable
from rhetorica.tree.document import Document, RelationType, relation_types_of
from rhetorica.tree.relations import TYPED_INVENTORIES

if TYPE_CHECKING:
    from rhetorica.models.saved import SavedModel


@dataclass(frozen=True)
class ParserChoice:
    """The arguments of `load`, as a value that can be sent to another process."""

    model: StrPath | None = None
    encoder: StrPath | None = None
    device: str | None = None
    precision: Precision | None = None
    threads: int | None = None
    inventory: str | None = None

    def __post_init__(self) -> None:
        if isinstance(self.model, Parser):
            raise TypeError("give a model's name or folder here. A parser has parse_many.")
        if self.precision not in (None, *get_args(Precision)):
            raise InputError(f"unknown precision {self.precision!r}. Use int8 or float32.")
        check_threads(self.threads)
        if self.inventory and self.model in SHAPES:
            raise UsageError(f"{self.model} has no inventories to choose from. Leave it out.")

    @property
    def reads_words(self) -> bool:
        return self.model not in SHAPES

    @property
    def is_routed(self) -> bool:
        """Whether each text's language chooses its model."""
        return self.model is None and not self._needs_multilingual(self.inventory)

    def check(self, document: Document) -> None:
        """Refuse a document that the parser would, as far as that is quick to tell."""
        check_parsable(document)

    def for_texts(self, documents: Iterable[Document]) -> "ParserChoice":
        """With one model for all of them. A model that the user named stays."""
        return self.shipped(model_for(documents)) if self.is_routed else self

    def shipped(self, name: str) -> "ParserChoice":
        """By its folder, since a folder of the user's may have the same name."""
        return replace(self, model=shipped_folder(name))

    def load(self, report: Callable[[str], None] = lambda step: None) -> Parser:
        """`report` is told of each step of preparing a model that has not been used before.

        With no model named, that comes later, when a text first needs one.
        """
        if self.model in SHAPES:
            refuse_if_ambiguous(str(self.model))
            segmenter = replace(self, model=None).load(report)
            return BranchingParser(str(self.model), lambda: segmenter)
        if self.is_routed:
            self._check_ahead()
            return RoutingParser(lambda name: self.shipped(name).load(report))
        saved = self._usable_model()
        # The default model is every other's helper, and has none itself.
        is_default = saved.folder == shipped_folder(DEFAULT_MODEL)
        helper = None if is_default else partial(self._helper(saved).load, report)
        try:
            return replace(saved, report=report, helper=helper).parser()
        except UnfetchedError as error:
            raise _with_offline_model(error, saved) from error.__cause__

    def open(self) -> "SavedModel":
        """The model's folder. Where texts are routed, that for English."""
        # Imported late, so that commands which need no model start quickly.
        from rhetorica.models.saved import SavedModel

        if self.model is None:
            folder = shipped_folder(DEFAULT_MODEL if self.is_routed else MULTILINGUAL_MODEL)
        else:
            folder = find_model(self.model, tuple(SHAPES))
        copy = given_path(self.encoder) if self.encoder else None
        how = self.device, self.precision, self.threads
        return SavedModel(folder, copy, *how, inventory=self.inventory)

    def deferred(self, report: Callable[[str], None]) -> Parser:
        """Like `load`, but even a model that is named waits until a text needs it."""
        if self.is_routed or self.model in SHAPES:
            return self.load(report)
        name = self._usable_model().name
        self._check_ahead()
        return DeferredParser(name, lambda: self.load(report))

    def _usable_model(self) -> "SavedModel":
        saved = self.open()
        if self.encoder and saved.has_encoder and not saved.borrows_encoder:
            raise UsageError(
                f"{saved.name} holds its own encoder, and can use no other.",
                Remedy("Leave out {encoder}.", encoder=None),
            )
        saved.check_that_it_parses()
        return saved

    def _check_ahead(self) -> None:
        """What can be refused before a model is loaded."""
        if self.inventory:
            self.open()
        if self.device not in (None, "cpu", "auto"):
            from rhetorica.models.running import compute_for

            compute_for(self.open(), f"the device {self.device!r}")
        if self.encoder:
            from rhetorica.models.neural.encoders.files import encoder_in

            encoder_in(given_path(self.encoder))

    def with_inventory_if_own(self, name: StrPath | None) -> "ParserChoice":
        """For a command whose inventory may also be one that the model does not have."""
        if name is None or self.model in SHAPES:
            return self
        first, *others = (output.name for output in self.open().manifest.outputs)
        is_first = name == first and name not in TYPED_INVENTORIES and not is_file(Path(name))
        is_own = is_first or name in others or self._needs_multilingual(name)
        return replace(self, inventory=str(name)) if is_own else self

    def with_each_inventory(self) -> dict[str, "ParserChoice"]:
        """This, and its model with each other inventory, by the names that their parses bear."""
        if self.is_routed or self.model in SHAPES:
            return {}
        saved = self.open()
        found = {saved.name: self}
        for output in saved.manifest.outputs:
            other = replace(self, model=self.model or saved.folder, inventory=output.name)
            found.setdefault(replace(saved, inventory=output.name).name, other)
        return found

    def identity(self) -> str:
        """Text that differs wherever the results could."""
        if self.model in SHAPES:
            return repr((self.model, replace(self, model=None).identity()))
        if self.is_routed:
            return repr([self.shipped(name)._own_identity() for name in ROUTED])
        model = self.open()
        is_whole = model.architecture.can("segment") and model.signal_heads
        return repr((self._own_identity(), None if is_whole else self._helper(model).identity()))

    def _own_identity(self) -> str:
        # Imported late, so that commands start without NumPy.
        from rhetorica.models.neural.engines.caching import key_of

        model = self.open()
        keys = [key_of(m.folder, m.manifest, m.encoder) for m in (model, model.signal_heads) if m]
        how = self.device or "cpu", self.precision
        return repr((*keys, model.trust, *how, model.name, model.output.name))

    def _helper(self, model: "SavedModel") -> "ParserChoice":
        """For the EDUs or signals that a model cannot find. It gets `encoder` if that has none."""
        encoder = None if model.has_encoder else self.encoder
        return replace(self, model=None, encoder=encoder, inventory=None)

    def _needs_multilingual(self, inventory: StrPath | None) -> bool:
        """With no model named, an inventory that only `multilingual` has chooses that model."""
        if self.model is not None or inventory is None:
            return False
        default, multilingual = (read_manifest(shipped_folder(name)).outputs for name in ROUTED)
        return inventory in {each.name for each in multilingual} - {each.name for each in default}

    def model_folder(self) -> Path | None:
        """The full path of the model, if it is a folder and not a name."""
        if self.model is None or self.model in (*SHAPES, *shipped_models()):
            return None
        return given_path(self.model).resolve()

    def relation_types(self) -> tuple[RelationType, ...]:
        """Those that a trained model knows, without loading it."""
        return () if self.model in SHAPES else relation_types_of(self.open().output.labels)

    def files(self) -> list[Path]:
        """Those of the user's own model and encoder. They need not exist."""
        if self.encoder is None and self.model in (None, *SHAPES):
            return []
        from rhetorica.models.neural.encoders.files import FILES

        copy = [given_path(self.encoder) / name for name in FILES] if self.encoder else []
        return copy + (model_files(given_path(self.model)) if self.model else [])


def _with_offline_model(error: UnfetchedError, model: "SavedModel") -> UnfetchedError:
    if model.trust and not model.trust.languages <= {"en", None}:
        return error
    remedy = error.remedy or Remedy("")
    advice = f"{remedy.advice} For English, {{model}} needs no download.".lstrip()
    return UnfetchedError(error.problem, Remedy(advice, **remedy.options, model=OFFLINE_MODEL))


def preparing(on_progress: OnProgress) -> Callable[[str], None]:
    """Passes on the steps of a model's first use as news."""

    def report(step: str) -> None:
        # A download draws its own bar, which under another would take a line for every step.
        on_progress(Pause("preparing the model"))
        on_progress(Progress(f"preparing the model, once: {step}", lasting=True))

    return report


def load(
    model: StrPath | None = None,
    *,
    inventory: str | None = None,
    encoder: StrPath | None = None,
    device: str | None = None,
    precision: Precision | None = None,
    threads: int | None = None,
    on_progress: OnProgress | None = None,
) -> Parser:
    """Load a parser.

    With no `model`, each text gets the one for its language: "gum-en" for English, and otherwise
    "multilingual". Each is then loaded when a text first needs it. On its first use, a model's
    encoder is downloaded, and the model is prepared and cached.

    Args:
        model: "gum-en", for English; the larger and slower "en-large"; the fast
            "en-small", which needs no download; "multilingual", for languages other than English;
            the folder of a trained model; or one of the baselines "right-branching",
            "left-branching" and "right-branching-nested".
        inventory: For a model that has several sets of relations, the name of the one to use. By
            default it is the model's first.
        encoder: A folder with a copy of the model's encoder, to use in place of the download.
        device: "cpu", which is the default; "cuda" or "mps"; or "auto" for any GPU.
        precision: On a CPU, "int8", which is the default, or the exact and slower "float32".
        threads: How many cores to use. By default, all of them up to 16.
        on_progress: Called with a `Progress` at each step of a model's download and preparation.

    Returns:
        A `Parser`, which threads may share.

    Raises:
        ModelError: If the model or its encoder cannot be found, is damaged, or needs a later
            release of Rhetorica.
        InputError: If the inventory, device, precision or number of threads cannot be used.
        RhetoricaError: If the model needs an extra that is not installed.
    """
    choice = ParserChoice(model, encoder, device, precision, threads, inventory)
    return choice.load(preparing(on_progress or unwatched))
