"""A trained model on the engine that suits it: ONNX Runtime on a CPU, and otherwise torch."""

import hashlib
from collections.abc import Callable
from pathlib import Path

from rhetorica._version import __version__
from rhetorica.errors import InputError, require_extra
from rhetorica.files import cache_folder
from rhetorica.models import encoders
from rhetorica.models.calibration import read_calibration
from rhetorica.models.folder import (
    DEFAULT_MODEL,
    Manifest,
    check_weights,
    digest_of,
    find_model,
    read_checksums,
)
from rhetorica.models.networks import read_network_manifest
from rhetorica.models.settings import Precision
from rhetorica.parsers.base import Parser
from rhetorica.parsers.branching import SHAPES
from rhetorica.parsers.splitter import SplitterParser
from rhetorica.paths import StrPath, given_path
from rhetorica.runtime import cache, layout
from rhetorica.runtime.threads import default_threads


class SavedModel:
    def __init__(self, name: StrPath | None, encoder: StrPath | None) -> None:
        self._folder = find_model(DEFAULT_MODEL if name is None else name, tuple(SHAPES))
        self._manifest = read_network_manifest(self._folder)
        check_weights(self._folder)
        self.calibration = read_calibration(self._folder)
        if encoder is None and encoders.is_local(self._manifest.encoder.name):
            encoder = self._manifest.encoder.name
        self._own_encoder = encoders.encoder_in(given_path(encoder)).folder if encoder else None

    def key(self) -> str:
        """Changes with the model, with the user's copy of its encoder, and with Rhetorica."""
        facts: list[object] = [__version__, layout.VERSION, digest_of(self._folder)]
        if self._own_encoder:
            paths = ((self._own_encoder / file).resolve() for file in encoders.FILES)
            facts += [(path, path.stat().st_size, path.stat().st_mtime_ns) for path in paths]
            facts.append(read_checksums(self._folder))
        return hashlib.sha256(repr(facts).encode()).hexdigest()[:16]

    def load(
        self,
        device: str | None,
        precision: Precision | None,
        threads: int | None,
        report: Callable[[str], None],
        load_segmenter: Callable[[], Parser],
    ) -> Parser:
        manifest = self._manifest
        if device == "auto" and not _has_gpu():
            device = None
        if device not in (None, "cpu"):
            reason = f"the device {device!r}"
        elif not isinstance(manifest, Manifest):
            reason = f"a {manifest.architecture} model"
        elif manifest.encoder.tuning != "adapters":
            reason = "a model without adapters"
        elif prepared := self._prepare(manifest, precision or "int8", report):
            from rhetorica.runtime.engine import OnnxEngine

            engine = OnnxEngine(prepared, manifest, threads or default_threads())
            return SplitterParser(engine, self._manifest.labels, self.calibration)
        else:
            reason = f"the encoder {self._manifest.encoder.name}"
        require_extra("train", reason, ("torch", "transformers"))
        if precision == "int8":
            raise InputError(f"{reason} runs in float32 only. Leave out the precision.")
        from rhetorica.parsers.on_torch import load_on_torch

        return load_on_torch(
            self._folder, device or "cpu", threads, self._own_encoder, load_segmenter
        )

    def _prepare(
        self, manifest: Manifest, precision: Precision, report: Callable[[str], None]
    ) -> Path | None:
        """The folder that ONNX Runtime can run, or None if the encoder is not of a kind for it."""
        prepared = cache_folder() / "models" / f"{self.key()}-{precision}"
        if cache.is_intact(prepared):
            return prepared
        from rhetorica.runtime.export import export
        from rhetorica.runtime.pretrained import read_config

        encoder = encoders.encoder_of(self._folder, manifest, self._own_encoder, report).folder
        if not read_config(encoder).is_exportable:
            return None
        cache.fill(
            prepared,
            lambda target: export(self._folder, manifest, encoder, precision, target, report),
            report,
        )
        return prepared


def _has_gpu() -> bool:
    try:
        from rhetorica.networks.hardware import choose_device
    except ImportError:
        return False
    return choose_device().type != "cpu"
