"""Attention matrices kept on disk, a file for each head, by model, text and settings."""

import hashlib
from collections.abc import Collection
from pathlib import Path

import numpy as np

from rhetorica.attention.encoder import AttentionEncoder
from rhetorica.attention.matrices import Advance, Matrix, Passage, edu_matrices
from rhetorica.errors import RhetoricaError, warn
from rhetorica.files import atomic_file, cache_folder
from rhetorica.models.attention_settings import Head

# Raise this with any change to the values of the matrices.
_VERSION = 1


def cached_matrices(
    encoder: AttentionEncoder,
    passage: Passage,
    heads: Collection[Head],
    advance: Advance = lambda done, total: None,
) -> dict[Head, Matrix]:
    folder = cache_folder() / "attention" / _key(encoder, passage)
    paths = {head: folder / f"{head}.npz" for head in heads}
    found = {head: kept for head in heads if (kept := _read(paths[head])) is not None}
    if missing := [head for head in heads if head not in found]:
        found |= edu_matrices(encoder, passage, missing, advance)
    try:
        for head in missing:
            with atomic_file(paths[head]) as stream:
                # An archive, since that has a checksum.
                np.savez(stream, matrix=found[head])
    except RhetoricaError:
        warn(f"{folder.parent} cannot be written, so attention is not kept. Set RHETORICA_CACHE.")
    return {head: found[head] for head in heads}


def _key(encoder: AttentionEncoder, passage: Passage) -> str:
    settings = encoder.settings
    facts = _VERSION, encoder.fingerprint, encoder.window, settings.stride, settings.wrapped
    text = [array.tolist() for array in passage]
    return hashlib.sha256(repr((facts, text)).encode()).hexdigest()[:32]


def _read(path: Path) -> Matrix | None:
    if not path.exists():
        return None
    try:
        with np.load(path) as archive:
            matrix: Matrix = archive["matrix"]
    except Exception:  # zipfile and NumPy have an error for each kind of damage.
        warn(f"cached attention in {path.parent} is damaged, so it is being computed again.")
        return None
    return matrix
