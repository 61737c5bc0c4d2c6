"""From a model's name or folder to a parser."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, get_args

from rhetorica.errors import InputError, UnfetchedError, UsageError, warn
from rhetorica.models.settings import Precision
from rhetorica.parsers.base import Parser, check_parsable
from rhetorica.parsers.branching import SHAPES, BranchingParser
from rhetorica.paths import StrPath, given_path, is_file
from rhetorica.tree.document import Document, RelationType, relation_types_of
from rhetorica.tree.relations import TYPED_INVENTORIES
from rhetorica.workers import check_threads

if TYPE_CHECKING:
    from rhetorica.parsers.saved import SavedModel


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

    def check(self, document: Document) -> None:
        check_parsable(document)

    def load(self, report: Callable[[str], None] = lambda step: None) -> Parser:
        """`report` is told of each step of preparing a model that has not been used before."""
        if self.model in SHAPES:
            return BranchingParser(str(self.model), lambda: replace(self, model=None).load(report))
        model: SavedModel = replace(
            self._saved_model(),
            report=report,
            load_segmenter=lambda: self._segmenter(model).load(report),
        )
        if self.encoder and model.has_encoder and model.manifest.own_encoder:
            warn(f"{self.model} holds its own encoder, so {self.encoder} is not used.")
        try:
            return model.parser()
        except UnfetchedError as error:
            from rhetorica.models.folder import OFFLINE_MODEL

            offer = f"For English, --model {OFFLINE_MODEL} needs no download."
            raise UnfetchedError(f"{error} {offer}") from error.__cause__

    def with_inventory_if_own(self, name: StrPath | None) -> "ParserChoice":
        """For a command whose inventory may also be one that the model does not have."""
        if name is None or self.model in SHAPES:
            return self
        first, *others = (output.name for output in self._saved_model().manifest.outputs)
        is_first = name == first and name not in TYPED_INVENTORIES and not is_file(Path(name))
        return replace(self, inventory=str(name)) if is_first or name in others else self

    def identity(self) -> str:
        """Text that differs wherever the results could."""
        if self.model in SHAPES:
            return repr((self.model, replace(self, model=None).identity()))
        model = self._saved_model()
        helper = None if model.architecture.can("segment") else self._segmenter(model).identity()
        own = model.key(), model.calibration, model.signal_heads and model.signal_heads.key()
        return repr((*own, self.device or "cpu", self.precision, helper, model.output.name))

    def _segmenter(self, model: "SavedModel") -> "ParserChoice":
        """The default model. `encoder` is for it only where the other model has none."""
        encoder = None if model.has_encoder else self.encoder
        return replace(self, model=None, encoder=encoder, inventory=None)

    def model_folder(self) -> Path | None:
        """The full path of the model, if it is a folder of the user's and not a name."""
        from rhetorica.models.folder import shipped_models

        if self.model is None or self.model in (*SHAPES, *shipped_models()):
            return None
        return given_path(self.model).resolve()

    def relation_types(self) -> tuple[RelationType, ...]:
        """Those that a trained model knows, without loading it."""
        return () if self.model in SHAPES else relation_types_of(self._saved_model().output.labels)

    def files(self) -> list[Path]:
        """Those of the user's own model and encoder. They need not exist."""
        if self.encoder is None and self.model in (None, *SHAPES):
            return []
        from rhetorica.encoders.files import FILES
        from rhetorica.models.folder import model_files

        copy = [given_path(self.encoder) / name for name in FILES] if self.encoder else []
        return copy + (model_files(given_path(self.model)) if self.model else [])

    def _saved_model(self) -> "SavedModel":
        # Imported late, so that `import rhetorica` needs no NumPy.
        from rhetorica.models.folder import DEFAULT_MODEL, find_model
        from rhetorica.parsers.saved import SavedModel

        folder = find_model(DEFAULT_MODEL if self.model is None else self.model, tuple(SHAPES))
        copy = given_path(self.encoder) if self.encoder else None
        how = self.device, self.precision, self.threads
        return SavedModel(folder, copy, *how, inventory=self.inventory)


def load(
    model: StrPath | None = None,
    *,
    inventory: str | None = None,
    encoder: StrPath | None = None,
    device: str | None = None,
    precision: Precision | None = None,
    threads: int | None = None,
) -> Parser:
    """Load a parser.

    On first use, the model's encoder is downloaded, and the model is prepared and cached.

    Args:
        model: "gum-en", which is the default; the more accurate and slower "en-large"; the fast
            "en-small", which needs no download; "multilingual", for languages other than English;
            the folder of a trained model; or one of the baselines "right-branching",
            "left-branching" and "right-branching-nested".
        inventory: For a model that has several sets of relations, the name of the one to use. By
            default it is the model's first.
        encoder: A folder with a copy of the model's encoder, to use in place of the download.
        device: "cpu", which is the default; "cuda" or "mps"; or "auto" for any GPU.
        precision: On a CPU, "int8", which is the default, or the exact and slower "float32".
        threads: How many cores to use. By default, all of them up to 16.

    Returns:
        A `Parser`, which threads may share.

    Raises:
        ModelError: If the model or its encoder cannot be found, is damaged, or needs a later
            release of Rhetorica.
        InputError: If the inventory, device, precision or number of threads cannot be used.
        RhetoricaError: If the model needs an extra that is not installed.
    """
    return ParserChoice(model, encoder, device, precision, threads, inventory).load()
