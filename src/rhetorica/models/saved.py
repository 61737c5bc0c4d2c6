"""A model's folder, opened for use. Its architecture makes a parser from this."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from rhetorica.errors import ModelError, UsageError, listed
from rhetorica.models.neural.runtime.libraries import explaining_dll_failures
from rhetorica.models.registry import Architecture, architecture_named, read_manifest
from rhetorica.models.storage.calibration import read_calibration
from rhetorica.models.storage.folder import MANIFEST, SIGNALS, deciding_checksums, name_of
from rhetorica.models.storage.manifest import EncoderManifest, Output
from rhetorica.models.storage.settings import Precision
from rhetorica.parsing.makers import Maker
from rhetorica.parsing.parser import Helper, Parser
from rhetorica.parsing.trust.judgement import Trust

if TYPE_CHECKING:
    from rhetorica.models.neural.networks.hardware import Compute


@dataclass(frozen=True)
class SavedModel:
    """It tells what the folder holds, and loads no weights. The functions in `running` do that.

    `encoder` is a folder with a copy of the encoder, and `inventory` names the relations to give,
    if not the model's first. With `compute`, it runs on torch in that way, as in training.
    """

    folder: Path
    encoder: Path | None = None
    device: str | None = None
    precision: Precision | None = None
    threads: int | None = None
    report: Callable[[str], None] = lambda step: None
    helper: Helper | None = None
    compute: "Compute | None" = None
    inventory: str | None = None

    def __post_init__(self) -> None:
        if self.inventory is None:
            return
        if self.inventory not in (names := [output.name for output in self.manifest.outputs]):
            raise UsageError(
                f"{name_of(self.folder)} has no inventory {self.inventory!r}. Use "
                f"{listed(names, 'or')}, or a model that was trained on those relations."
            )

    @cached_property
    def manifest(self) -> Any:
        """It is of the architecture's own kind."""
        return read_manifest(self.folder)

    @property
    def name(self) -> str:
        return name_of(self.folder) + f" ({self.inventory})" * bool(self.output.number)

    @property
    def output(self) -> Output:
        output: Output = self.manifest.output(self.inventory)
        return output

    @property
    def architecture(self) -> Architecture:
        return architecture_named(self.manifest.architecture)

    @property
    def trust(self) -> Trust | None:
        if not (calibration := read_calibration(self.folder)):
            return None
        first = self.manifest.output(None).name
        return Trust(calibration, self.inventory if self.output.number else None, first)

    @property
    def has_encoder(self) -> bool:
        return isinstance(self.manifest, EncoderManifest)

    @property
    def borrows_encoder(self) -> bool:
        return self.has_encoder and not self.manifest.own_encoder

    @property
    def maker(self) -> Maker:
        return Maker.of(self.name, deciding_checksums(self.folder), self.output.name)

    @property
    def signal_heads(self) -> "SavedModel | None":
        folder = self.folder / SIGNALS
        return SavedModel(folder, report=self.report) if (folder / MANIFEST).is_file() else None

    def check_that_it_parses(self) -> None:
        if self.architecture.can("find signals"):
            raise ModelError(
                f"{self.folder} holds signal heads, which build no trees. Put them in their "
                f"parser's folder, as the folder {SIGNALS}, and name that parser."
            )
        if not self.architecture.can("parse"):
            raise ModelError(
                f"a {self.architecture.name} builds no trees. It gives hints to a stacked parser."
            )

    @explaining_dll_failures()
    def parser(self) -> Parser:
        self.check_that_it_parses()
        parser: Parser = self.architecture.part("parser")(self)
        return parser
