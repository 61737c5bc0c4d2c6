"""What an architecture asks for in order to run a saved model: an engine, or its torch network.

ONNX Runtime and torch are each imported only once it is known to be the one that is needed.
"""

from collections.abc import Collection
from typing import TYPE_CHECKING, Any

from rhetorica.errors import InputError, ModelError, require_extra
from rhetorica.models.neural.engines.base import Engine
from rhetorica.models.neural.engines.caching import (
    DEFAULT_PRECISION,
    prepared_heads,
    prepared_model,
)
from rhetorica.models.neural.runtime.libraries import explaining_dll_failures
from rhetorica.models.neural.runtime.threads import default_threads
from rhetorica.models.neural.signals import SignalFinder
from rhetorica.models.saved import SavedModel
from rhetorica.models.storage.folder import head_graphs, weights_digest

if TYPE_CHECKING:
    from rhetorica.models.neural.engines.on_onnx import OnnxHeads
    from rhetorica.models.neural.networks.hardware import Compute


@explaining_dll_failures()
def engine_for(model: SavedModel, chunked: Collection[str] = ()) -> Engine:
    """ONNX Runtime where it can run the model, and otherwise torch.

    `chunked` are the heads that the parser calls on inputs of bounded size.
    """
    if model.compute or not model.architecture.can("run without torch"):
        return _torch_engine(model)
    if model.device not in (None, "cpu") and (model.device != "auto" or _has_gpu()):
        return _torch_engine(model, f"the device {model.device!r}")
    precision = model.precision or DEFAULT_PRECISION
    prepared = prepared_model(model.folder, model.manifest, model.encoder, precision, model.report)
    if not prepared:
        return _torch_engine(model, "a model whose encoder is not a plain BERT or RoBERTa")
    from rhetorica.models.neural.engines.on_onnx import OnnxEngine

    return OnnxEngine(prepared, model.manifest.encoder, model.threads or default_threads(), chunked)


@explaining_dll_failures()
def heads_of(model: SavedModel) -> "OnnxHeads":
    """Those of a model that has no encoder, and only inputs of bounded size."""
    from rhetorica.models.neural.engines.on_onnx import OnnxHeads

    prepared = prepared_heads(model.folder, model.manifest, model.report)
    return OnnxHeads(prepared, [path.stem for path in head_graphs(model.folder)])


@explaining_dll_failures()
def network_of(model: SavedModel, reason: str | None = None, **arguments: object) -> Any:
    """The architecture's torch network. Any `arguments` go to its constructor."""
    compute = compute_for(model, reason)
    from rhetorica.models.neural.engines.storing import load_encoder
    from rhetorica.models.neural.networks.hardware import own_randomness

    with own_randomness():
        encoder = load_encoder(model.folder, model.manifest, compute, model.encoder)
        network = model.architecture.part("network")(model.manifest, encoder, **arguments)
    network.load_weights(model.folder)
    return network.to(compute.device).eval()


def compute_for(model: SavedModel, reason: str | None = None) -> "Compute":
    """How torch is to run it. `reason` says what needs torch, if it is not the architecture."""
    reason = reason or f"a {model.architecture.name} model"
    require_extra("train", reason, ("torch", "transformers"))
    if model.precision == "int8":
        raise InputError(f"{reason} runs in float32 only. Leave out the precision.")
    from rhetorica.models.neural.networks.hardware import Compute, choose_device, use_threads

    use_threads(model.threads)
    return model.compute or Compute(choose_device(model.device or "cpu"))


def signal_finder(heads: SavedModel) -> SignalFinder:
    """From a model's `signal_heads`, which lie in its folder."""
    parser = heads.folder.parent
    if not heads.architecture.can("find signals") or heads.manifest.parser != weights_digest(
        parser
    ):
        raise ModelError(
            f"{heads.folder} was not trained as the signal heads of {parser}. Train "
            "them again, with that folder as their `parser`."
        )
    finder: SignalFinder = heads.architecture.part("finder")(heads)
    return finder


def _torch_engine(model: SavedModel, reason: str | None = None) -> Engine:
    network = network_of(model, reason)
    from rhetorica.models.neural.engines.on_torch import TorchEngine

    return TorchEngine(network)


def _has_gpu() -> bool:
    try:
        from rhetorica.models.neural.networks.hardware import choose_device
    except ImportError:
        return False
    return choose_device().type != "cpu"
