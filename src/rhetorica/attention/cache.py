"""Attention matrices kept on disk, a file for each layer, by model, text and settings."""

import hashlib
from collections.abc import Collection
from pathlib import Path

import numpy as np

from rhetorica.attention.encoder import AttentionEncoder
from rhetorica.attention.matrices import Advance, Matrices, Passage, edu_matrices, passage_of
from rhetorica.errors import warn
from rhetorica.files import atomic_file, cache_folder
from rhetorica.tree.document import Document

# Raise this with any change to the values of the matrices.
_VERSION = 1


def cached_matrices(
    encoder: AttentionEncoder,
    document: Document,
    layers: Collection[int],
    advance: Advance = lambda done, total: None,
) -> dict[int, Matrices]:
    passage = passage_of(encoder, document)
    folder = cache_folder() / "attention" / _key(encoder, passage)
    paths = {layer: folder / f"layer-{layer}.npz" for layer in layers}
    found = {layer: kept for layer in layers if (kept := _read(paths[layer])) is not None}
    if missing := [layer for layer in layers if layer not in found]:
        found |= edu_matrices(encoder, passage, missing, advance)
    for layer in missing:
        with atomic_file(paths[layer]) as stream:
            # An archive, since that has a checksum.
            np.savez(stream, matrices=found[layer])
    return {layer: found[layer] for layer in layers}


def _key(encoder: AttentionEncoder, passage: Passage) -> str:
    settings = encoder.settings
    facts = _VERSION, encoder.fingerprint, encoder.window, settings.stride, settings.wrapped
    text = [array.tolist() for array in passage]
    return hashlib.sha256(repr((facts, text)).encode()).hexdigest()[:32]


def _read(path: Path) -> Matrices | None:
    if not path.exists():
        return None
    try:
        with np.load(path) as archive:
            matrices: Matrices = archive["matrices"]
    except Exception:  # zipfile and NumPy have an error for each kind of damage.
        warn(f"cached attention in {path.parent} is damaged, so it is being computed again.")
        return None
    return matrices
