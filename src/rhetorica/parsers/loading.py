"""From a model's name or folder to a parser."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, get_args

from rhetorica.errors import InputError
from rhetorica.models.settings import Precision
from rhetorica.parsers.base import Parser, check_parsable
from rhetorica.parsers.branching import SHAPES, BranchingParser
from rhetorica.paths import StrPath, given_path
from rhetorica.tree.document import Document, RelationType, relation_types_of

if TYPE_CHECKING:
    from rhetorica.parsers.saved import SavedModel

_BASELINES = ("two-stage", "summariser")


@dataclass(frozen=True)
class ParserChoice:
    """The arguments of `load`, as a value that can be sent to another process."""

    model: StrPath | None = None
    encoder: StrPath | None = None
    device: str | None = None
    precision: Precision | None = None
    threads: int | None = None

    def __post_init__(self) -> None:
        if self.precision not in (None, *get_args(Precision)):
            raise InputError(f"unknown precision {self.precision!r}. Use int8 or float32.")
        if self.threads is not None and self.threads < 1:
            raise InputError("the number of threads must be at least 1.")

    @property
    def reads_words(self) -> bool:
        return self.model not in SHAPES

    def check(self, document: Document) -> None:
        check_parsable(document)

    def load(self, report: Callable[[str], None] = lambda step: None) -> Parser:
        """`report` is told of each step of preparing a model that has not been used before."""
        if self.model in SHAPES:
            return BranchingParser(str(self.model), lambda: replace(self, model=None).load(report))
        folder, architecture = self._find()

        def load_segmenter() -> Parser:
            return self._segmenter(architecture).load(report)

        if architecture not in _BASELINES:
            model = self._saved_model()
            return model.load(self.device, self.precision, self.threads, report, load_segmenter)
        from rhetorica.parsers import baselines

        if architecture == "two-stage":
            return baselines.load_two_stage(folder, load_segmenter)
        return baselines.load_summariser(
            folder, self.encoder, self.device, self.threads, load_segmenter
        )

    def identity(self) -> str:
        """Text that differs wherever the results could."""
        from rhetorica.models.folder import digest_of

        if self.model in SHAPES:
            return repr((self.model, replace(self, model=None).identity()))
        folder, architecture = self._find()
        if architecture in ("splitter", "top-down"):
            model = self._saved_model()
            return repr((model.key(), model.calibration, self.device or "cpu", self.precision))
        return repr((digest_of(folder), self._segmenter(architecture).identity()))

    def _segmenter(self, architecture: str) -> "ParserChoice":
        """The default model. `encoder` is for it only where the other model has none."""
        encoder = self.encoder if architecture == "two-stage" else None
        return replace(self, model=None, encoder=encoder)

    def _find(self) -> tuple[Path, str]:
        from rhetorica.models.folder import DEFAULT_MODEL, architecture_of, find_model

        folder = find_model(DEFAULT_MODEL if self.model is None else self.model, tuple(SHAPES))
        return folder, architecture_of(folder)

    def model_folder(self) -> Path | None:
        """The full path of the model, if it is a folder of the user's and not a name."""
        from rhetorica.models.folder import shipped_models

        if self.model is None or self.model in (*SHAPES, *shipped_models()):
            return None
        return given_path(self.model).resolve()

    def relation_types(self) -> tuple[RelationType, ...]:
        """Those that a trained model knows, without loading it."""
        from rhetorica.models.folder import labels_of

        return () if self.model in SHAPES else relation_types_of(labels_of(self._find()[0]))

    def files(self) -> list[Path]:
        """Those of the user's own model and encoder. They need not exist."""
        if self.encoder is None and self.model in (None, *SHAPES):
            return []
        from rhetorica.models.encoders import FILES
        from rhetorica.models.folder import MODEL_FILES

        parts = (self.model, MODEL_FILES), (self.encoder, FILES)
        return [given_path(folder) / name for folder, names in parts if folder for name in names]

    def _saved_model(self) -> "SavedModel":
        # Imported late, so that `import rhetorica` needs no NumPy.
        from rhetorica.parsers.saved import SavedModel

        return SavedModel(self.model, self.encoder)


def load(
    model: StrPath | None = None,
    *,
    encoder: StrPath | None = None,
    device: str | None = None,
    precision: Precision | None = None,
    threads: int | None = None,
) -> Parser:
    """The default model, a model or baseline by name, or the model in a folder.

    On first use the model's encoder is downloaded, unless `encoder` names a folder with a copy,
    and the model is prepared and cached. `device` is "cpu" (the default), "cuda", "mps" or "auto".
    On a CPU, `precision` is "int8" (the default) or "float32", and `threads` limits the cores used.
    """
    return ParserChoice(model, encoder, device, precision, threads).load()
