"""From a model's folder to its torch network, or to its encoder alone."""

import shutil
from dataclasses import dataclass, field
from pathlib import Path

import torch

from rhetorica.models.encoders import TOKENIZER, check_fingerprint, encoder_of
from rhetorica.models.folder import Manifest
from rhetorica.models.networks import (
    BottomUpManifest,
    NetworkManifest,
    TopDownManifest,
    read_network_manifest,
)
from rhetorica.networks.bottom_up import BottomUp, Hints
from rhetorica.networks.encoder import WindowedEncoder, quiet_transformers
from rhetorica.networks.splitter import Splitter
from rhetorica.networks.tagger import Tagger
from rhetorica.networks.top_down import TopDown

Network = Splitter | BottomUp | TopDown | Tagger


@dataclass(frozen=True)
class Compute:
    """How a network runs. With `cached`, a frozen encoder's output is kept on disk."""

    device: torch.device = field(default_factory=lambda: torch.device("cpu"))
    dtype: torch.dtype = torch.float32
    cached: bool = False


def new_network(
    manifest: NetworkManifest, encoder: WindowedEncoder, hints: Hints | None = None
) -> Network:
    if isinstance(manifest, Manifest):
        return Splitter(encoder, manifest.network, manifest.labels, manifest.second_heads or None)
    if isinstance(manifest, BottomUpManifest):
        return BottomUp(encoder, manifest.network, manifest.labels, hints)
    if isinstance(manifest, TopDownManifest):
        return TopDown(encoder, manifest.network, manifest.labels)
    return Tagger(encoder, manifest.network, manifest.labels)


def load_network(
    folder: Path, compute: Compute, encoder: Path | None = None, hints: Hints | None = None
) -> Network:
    """`encoder` is a folder with a copy of the pretrained encoder."""
    manifest = read_network_manifest(folder)
    # Building modules draws random numbers, which must not disturb the caller's.
    with torch.random.fork_rng(devices=[]):
        network = new_network(manifest, _pretrained(folder, manifest, compute, encoder), hints)
    network.load_weights(folder)
    return network.to(compute.device).eval()


def load_tuned_encoder(folder: Path) -> WindowedEncoder:
    """The model's encoder as its training left it."""
    with torch.random.fork_rng(devices=[]):
        encoder = _pretrained(folder, read_network_manifest(folder), Compute())
    encoder.load_weights(folder, prefix="encoder.")
    return encoder


def export_encoder(folder: Path, target: Path) -> None:
    """Write the model's tuned encoder as a plain one, for another model to start from."""
    encoder = load_tuned_encoder(folder)
    encoder.merge_adapters()
    with quiet_transformers():
        encoder.transformer.save_pretrained(target)
    shutil.copyfile(encoder.folder / TOKENIZER, target / TOKENIZER)


def _pretrained(
    model: Path, manifest: NetworkManifest, compute: Compute, copy: Path | None = None
) -> WindowedEncoder:
    folder = encoder_of(model, manifest, copy).folder
    encoder = WindowedEncoder(folder, manifest.encoder, compute.dtype, compute.cached)
    check_fingerprint(encoder.fingerprint, folder, manifest)
    return encoder
