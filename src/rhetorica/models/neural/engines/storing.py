"""From a torch network to the files of a model, and back."""

import io
import shutil
import warnings
from pathlib import Path

import torch
from torch import Tensor, nn

from rhetorica.errors import ModelError
from rhetorica.models.neural.encoders.files import (
    CONFIG,
    TOKENIZER,
    EncoderFiles,
    check_fingerprint,
    encoder_of,
)
from rhetorica.models.neural.encoders.transformer import load_frozen, quiet_transformers
from rhetorica.models.neural.encoders.windowed import WindowedEncoder
from rhetorica.models.neural.engines.on_torch import Head, Network, WithHeads
from rhetorica.models.neural.networks.hardware import Compute, own_randomness
from rhetorica.models.neural.runtime.graph import INPUT, OPSET
from rhetorica.models.registry import read_manifest
from rhetorica.models.storage.folder import HEADS, OWN_ENCODER
from rhetorica.models.storage.manifest import NetworkManifest
from rhetorica.models.storage.weights import ENCODER_PREFIX, Weights


class _Traced(nn.Module):
    """One head, with the network's layers but not its encoder, so weights keep their names."""

    def __init__(self, network: WithHeads, head: Head) -> None:
        super().__init__()
        self._head = head
        for name, child in network.named_children():
            if name != "encoder":
                self.add_module(name, child)
        for name, weights in network.named_parameters(recurse=False):
            self.register_parameter(name, weights)

    def forward(self, *inputs: Tensor) -> Tensor | tuple[Tensor, ...]:
        return self._head.function(*inputs)


def exported_heads(network: WithHeads) -> dict[str, bytes]:
    """Each head's ONNX graph, by its place in the folder. It names its weights, and holds none."""
    heads = network.eval().heads().items()
    return {f"{HEADS}/{name}.onnx": _exported(network, head) for name, head in heads}


def _exported(network: WithHeads, head: Head) -> bytes:
    names, graph = [f"{INPUT}{place}" for place in range(len(head.example))], io.BytesIO()
    with warnings.catch_warnings(record=True, action="always") as remarks:
        # The newer exporter takes twenty times as long, and only lately lets an LSTM's length vary.
        torch.onnx.export(
            _Traced(network, head).eval(),
            head.example,
            graph,  # type: ignore[arg-type]
            dynamo=False,
            opset_version=OPSET,
            input_names=names,
            dynamic_axes={name: [0] for name in names},
            export_params=False,
            do_constant_folding=False,
            keep_initializers_as_inputs=True,
        )
    for remark in remarks or ():
        # torch's own layers warn of their checks of sizes, which do no harm.
        is_ours = not Path(remark.filename).is_relative_to(Path(torch.__file__).parent)
        if is_ours and remark.category.__name__ == "TracerWarning":
            raise RuntimeError(f"a head's graph would be wrong for other inputs: {remark}")
    return graph.getvalue()


def own_encoder(files: EncoderFiles, network: Network) -> tuple[dict[str, bytes], Weights]:
    """What a model adds to hold its encoder: two files, and the weights that are not trained."""
    # Loaded anew, since training may have rounded the frozen weights to bfloat16.
    transformer = load_frozen(files, network.encoder.settings.layers)
    stored = {
        f"{OWN_ENCODER}/{CONFIG}": transformer.config.to_json_string().encode(),
        f"{OWN_ENCODER}/{TOKENIZER}": (files.folder / TOKENIZER).read_bytes(),
    }
    weights = {ENCODER_PREFIX + n: w.half().numpy() for n, w in transformer.named_parameters()}
    trained = network.trained_parameters()
    return stored, {n: w for n, w in weights.items() if n not in trained}


def load_encoder(
    model: Path, manifest: NetworkManifest, compute: Compute, copy: Path | None = None
) -> WindowedEncoder:
    """The encoder that a model's training started from. `copy` is a folder that has it."""
    files = encoder_of(model, manifest, copy)
    encoder = WindowedEncoder(files, manifest.encoder, compute.dtype, compute.cached)
    check_fingerprint(encoder.fingerprint, files.folder, manifest)
    return encoder


def load_tuned_encoder(model: Path) -> WindowedEncoder:
    """The model's encoder as its training left it."""
    if not isinstance(manifest := read_manifest(model), NetworkManifest):
        raise ModelError(
            f"{model} is a {manifest.architecture} model, which has no attention. Use parse."
        )
    with own_randomness():
        encoder = load_encoder(model, manifest, Compute())
    encoder.load_weights(model, prefix="encoder.")
    return encoder


def export_encoder(model: Path, target: Path) -> None:
    """Write the model's tuned encoder as a plain one, for another model to start from."""
    encoder = load_tuned_encoder(model)
    encoder.merge_adapters()
    with quiet_transformers():
        encoder.transformer.save_pretrained(target)
    shutil.copyfile(encoder.folder / TOKENIZER, target / TOKENIZER)
