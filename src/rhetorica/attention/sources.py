"""Everything whose attention can be decoded: encoders, and trained summarisers."""

from collections.abc import Collection
from itertools import islice, product
from pathlib import Path
from typing import Protocol

import numpy as np
import torch

from rhetorica.attention.cache import cached_matrices
from rhetorica.attention.encoder import AttentionEncoder
from rhetorica.attention.matrices import Advance, Matrix, edu_matrices, passage_of, text_width
from rhetorica.errors import ModelError
from rhetorica.models.attention_settings import AttentionSettings, Head
from rhetorica.models.encoders import check_fingerprint, encoder_of
from rhetorica.models.folder import architecture_of, find_model, is_saved_model, read_manifest_as
from rhetorica.models.summariser import SummariserManifest
from rhetorica.networks.hardware import choose_device
from rhetorica.networks.summariser import EduEncoder, Summariser
from rhetorica.tree.document import Document


class AttentionSource(Protocol):
    """It has `layers` layers of `heads` heads."""

    layers: int
    heads: int

    def matrices(self, document: Document, heads: Collection[Head]) -> dict[Head, Matrix]: ...


def every_head(source: AttentionSource) -> list[Head]:
    pairs = product(range(1, source.layers + 1), range(1, source.heads + 1))
    return [Head(*pair) for pair in pairs]


class EncoderSource:
    def __init__(self, encoder: AttentionEncoder, cache: bool, advance: Advance) -> None:
        text_width(encoder)  # Refuses a stride that is too long, before any document is blamed.
        self.layers, self.heads = encoder.layers, encoder.heads
        self._encoder, self._cache, self._advance = encoder, cache, advance

    def matrices(self, document: Document, heads: Collection[Head]) -> dict[Head, Matrix]:
        compute = cached_matrices if self._cache else edu_matrices
        matrices = compute(self._encoder, passage_of(self._encoder, document), heads, self._advance)
        if not all(np.isfinite(matrix).all() for matrix in matrices.values()):
            raise ModelError(
                f"{self._encoder.settings.encoder} gives attention that is not a number. "
                "Its weights are damaged; fetch it again."
            )
        return matrices


class SummariserSource:
    """`encoder` is a folder with a copy of the frozen encoder."""

    def __init__(self, folder: Path, device: str | None, encoder: Path | None = None) -> None:
        manifest = read_manifest_as(folder, SummariserManifest)
        self.layers, self.heads = manifest.network.layers, manifest.network.heads
        chosen_device = choose_device(device or "cpu")
        encoder = encoder_of(folder, manifest, encoder).folder
        # Building modules draws random numbers, which must not disturb the caller's.
        with torch.random.fork_rng(devices=[]):
            self._encoder = EduEncoder(encoder, chosen_device, torch.float32)
            self._network = Summariser(self._encoder.size, manifest.network)
        check_fingerprint(self._encoder.fingerprint, encoder, manifest)
        self._network.load_weights(folder)
        self._network.to(chosen_device).eval()

    @torch.inference_mode()
    def matrices(self, document: Document, heads: Collection[Head]) -> dict[Head, Matrix]:
        layers = islice(self._network.by_layer(self._encoder(document)), max(heads).layer)
        attention = [weights.cpu().numpy() for _, weights in layers]
        return {head: attention[head.layer - 1][head.number - 1] for head in heads}


def load_source(
    settings: AttentionSettings,
    device: str | None = None,
    cache: bool = True,
    advance: Advance = lambda done, total: None,
) -> AttentionSource:
    if is_saved_model(name := settings.encoder):
        architecture = architecture_of(folder := find_model(name, ()))
        if settings.random_seed is not None:
            raise ModelError(f"{name} is a trained model. For random weights, name its encoder.")
        if architecture == "summariser":
            if settings != AttentionSettings(name):
                raise ModelError(f"{name} is a summariser. Leave out stride, window and revision.")
            return SummariserSource(folder, device)
        if architecture == "two-stage":
            raise ModelError(f"{name} is a Two-Stage parser, which has no attention. Use parse.")
    return EncoderSource(AttentionEncoder(settings, device), cache, advance)
