"""Everything whose attention can be decoded: encoders, and trained summarisers."""

from collections.abc import Collection
from itertools import product
from typing import Protocol

import numpy as np

from rhetorica.errors import ModelError
from rhetorica.models.attention.cache import cached_matrices
from rhetorica.models.attention.encoder import AttentionEncoder
from rhetorica.models.attention.matrices import (
    Advance,
    Matrix,
    edu_matrices,
    passage_of,
    text_width,
)
from rhetorica.models.attention.settings import AttentionSettings, Head
from rhetorica.models.saved import SavedModel
from rhetorica.models.storage.folder import find_model, is_saved_model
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
        if self._encoder.is_causal:
            # Otherwise every arc would have to point the same way.
            return {head: (matrix + matrix.T) / 2 for head, matrix in matrices.items()}
        return matrices


def load_source(
    settings: AttentionSettings,
    device: str | None = None,
    cache: bool = True,
    advance: Advance = lambda done, total: None,
) -> AttentionSource:
    if is_saved_model(name := settings.encoder):
        model = SavedModel(find_model(name), device=device)
        if settings.random_seed is not None:
            raise ModelError(f"{name} is a trained model. For random weights, name its encoder.")
        if model.architecture.can("attend over EDUs"):
            if settings != AttentionSettings(name):
                raise ModelError(
                    f"{name} is a {model.architecture.name}. Leave out stride, window and revision."
                )
            source: AttentionSource = model.architecture.part("attention")(model)
            return source
    return EncoderSource(AttentionEncoder(settings, device), cache, advance)
