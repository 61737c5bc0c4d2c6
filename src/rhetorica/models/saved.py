"""A model's folder, with how it is to run. An architecture makes its parser from this."""

import hashlib
from collections.abc import Callable, Collection
from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from rhetorica._support.disk import cache_folder
from rhetorica._support.paths import given_path
from rhetorica._support.version import __version__
from rhetorica.errors import InputError, ModelError, UsageError, listed, require_extra
from rhetorica.models.neural.encoders.files import FILES, Report, encoder_in, encoder_of, is_local
from rhetorica.models.neural.encoders.hub import is_cached
from rhetorica.models.neural.runtime import cache
from rhetorica.models.neural.runtime.libraries import explaining_dll_failures
from rhetorica.models.neural.runtime.threads import default_threads
from rhetorica.models.registry import Architecture, architecture_named, read_manifest
from rhetorica.models.storage.calibration import read_calibration
from rhetorica.models.storage.folder import (
    MANIFEST,
    SIGNALS,
    deciding_checksums,
    digest_of,
    head_graphs,
    name_of,
    read_checksums,
    weights_digest,
)
from rhetorica.models.storage.manifest import EncoderManifest, Output
from rhetorica.models.storage.settings import Precision
from rhetorica.models.storage.weights import read_weights
from rhetorica.parsing.makers import Maker
from rhetorica.parsing.parser import NO_SIGNALS, Parser, no_segmenter
from rhetorica.parsing.trust.calibration import Calibration
from rhetorica.parsing.trust.judgement import Trust

if TYPE_CHECKING:
    from rhetorica.models.neural.engines.base import Engine
    from rhetorica.models.neural.engines.on_onnx import OnnxHeads
    from rhetorica.models.neural.networks.hardware import Compute
    from rhetorica.models.neural.signals import SignalFinder

# Raise it when a prepared model's files or their arithmetic change, so that they are made again.
_PREPARED_VERSION = 5
_DEFAULT_PRECISION: Precision = "int8"


@dataclass(frozen=True)
class SavedModel:
    """`encoder` is a folder with a copy of the encoder. With `compute`, it runs on torch so.

    `inventory` names the relations that it is to give, if not its first.
    """

    folder: Path
    encoder: Path | None = None
    device: str | None = None
    precision: Precision | None = None
    threads: int | None = None
    report: Report = lambda step: None
    load_segmenter: Callable[[], Parser] = no_segmenter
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
    def calibration(self) -> Calibration | None:
        return read_calibration(self.folder)

    @property
    def trust(self) -> Trust | None:
        if not (calibration := self.calibration):
            return None
        first = self.manifest.output(None).name
        return Trust(calibration, self.inventory if self.output.number else None, first)

    @property
    def has_encoder(self) -> bool:
        return isinstance(self.manifest, EncoderManifest)

    @property
    def borrows_encoder(self) -> bool:
        return self.has_encoder and not self.manifest.own_encoder

    def key(self) -> str:
        """Changes with the model, with the user's copy of its encoder, and with Rhetorica."""
        facts: list[object] = [__version__, _PREPARED_VERSION, digest_of(self.folder)]
        facts.append(read_checksums(self.folder))
        if copy := self._encoder_folder():
            paths = ((copy / file).resolve() for file in FILES)
            facts += [(path, path.stat().st_size, path.stat().st_mtime_ns) for path in paths]
        return hashlib.sha256(repr(facts).encode()).hexdigest()[:16]

    def works_offline(self) -> bool:
        """Of a model whose encoder is its own or the hub's."""
        if not self.borrows_encoder or self._prepared_folder().is_dir():
            return True
        encoder = self.manifest.encoder
        return all(is_cached(encoder.name, file, encoder.revision) for file in FILES)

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
        parser._maker = Maker.of(self.name, deciding_checksums(self.folder), self.output.name)
        return parser

    @property
    def signal_heads(self) -> "SavedModel | None":
        folder = self.folder / SIGNALS
        return SavedModel(folder, report=self.report) if (folder / MANIFEST).is_file() else None

    def signal_finder(self) -> "SignalFinder":
        if not (heads := self.signal_heads):
            raise ModelError(NO_SIGNALS)
        fits = heads.architecture.can("find signals")
        if not fits or heads.manifest.parser != weights_digest(self.folder):
            raise ModelError(
                f"{heads.folder} was not trained as the signal heads of {self.folder}. Train "
                "them again, with that folder as their `parser`."
            )
        finder: SignalFinder = heads.architecture.part("finder")(heads)
        return finder

    @explaining_dll_failures()
    def heads(self) -> "OnnxHeads":
        """Those of a model that has no encoder, and only inputs of bounded size."""
        from rhetorica.models.neural.engines.on_onnx import OnnxHeads

        if not cache.is_intact(prepared := self._prepared_folder()):
            from rhetorica.models.neural.engines.preparing import prepare_heads

            write = partial(prepare_heads, self.folder, read_weights(self.folder))
            cache.fill(prepared, write, self.report)
        return OnnxHeads(prepared, [path.stem for path in head_graphs(self.folder)])

    @explaining_dll_failures()
    def engine(self, chunked: Collection[str] = ()) -> "Engine":
        """ONNX Runtime where it can run the model, and otherwise torch.

        `chunked` are the heads that the parser calls on inputs of bounded size.
        """
        if self.compute or not self.architecture.can("run without torch"):
            return self.torch_engine()
        if self.device not in (None, "cpu") and (self.device != "auto" or _has_gpu()):
            return self.torch_engine(f"the device {self.device!r}")
        if not (prepared := self._prepared()):
            return self.torch_engine("a model whose encoder is not a plain BERT or RoBERTa")
        from rhetorica.models.neural.engines.on_onnx import OnnxEngine

        threads = self.threads or default_threads()
        return OnnxEngine(prepared, self.manifest.encoder, threads, chunked)

    def torch_engine(self, reason: str | None = None) -> "Engine":
        network = self.network(reason)
        from rhetorica.models.neural.engines.on_torch import TorchEngine

        return TorchEngine(network)

    def on_torch(self, reason: str | None = None) -> "Compute":
        """How to compute. `reason` says what needs torch, if it is not the architecture."""
        reason = reason or f"a {self.architecture.name} model"
        require_extra("train", reason, ("torch", "transformers"))
        if self.precision == "int8":
            raise InputError(f"{reason} runs in float32 only. Leave out the precision.")
        from rhetorica.models.neural.networks.hardware import Compute, choose_device, use_threads

        use_threads(self.threads)
        return self.compute or Compute(choose_device(self.device or "cpu"))

    @explaining_dll_failures()
    def network(self, reason: str | None = None, **arguments: object) -> Any:
        """The architecture's torch network. Any `arguments` go to its constructor."""
        compute = self.on_torch(reason)
        from rhetorica.models.neural.engines.storing import load_encoder
        from rhetorica.models.neural.networks.hardware import own_randomness

        with own_randomness():
            encoder = load_encoder(self.folder, self.manifest, compute, self.encoder)
            network = self.architecture.part("network")(self.manifest, encoder, **arguments)
        network.load_weights(self.folder)
        return network.to(compute.device).eval()

    def _encoder_folder(self) -> Path | None:
        """That of an encoder which comes neither from the hub nor from the model itself."""
        if not self.borrows_encoder:
            return None
        name = self.manifest.encoder.name
        folder = self.encoder or (given_path(name) if is_local(name) else None)
        return folder and encoder_in(folder).folder

    def _prepared_folder(self) -> Path:
        return cache_folder() / "models" / f"{self.key()}-{self.precision or _DEFAULT_PRECISION}"

    def _prepared(self) -> Path | None:
        """The folder that ONNX Runtime can run, or None if the encoder is not of a kind for it."""
        precision, prepared = self.precision or _DEFAULT_PRECISION, self._prepared_folder()
        if cache.is_intact(prepared):
            return prepared
        from rhetorica.models.neural.encoders.arrays import read_config
        from rhetorica.models.neural.engines.preparing import prepare

        # This checks the files. The key would differ if one had changed since it was prepared.
        weights = read_weights(self.folder)
        files = encoder_of(self.folder, self.manifest, self.encoder, self.report, weights)
        if not read_config(files.folder).is_exportable:
            return None
        write = partial(prepare, self.folder, self.manifest, weights, files, precision, self.report)
        cache.fill(prepared, write, self.report)
        return prepared


def _has_gpu() -> bool:
    try:
        from rhetorica.models.neural.networks.hardware import choose_device
    except ImportError:
        return False
    return choose_device().type != "cpu"
