"""Attention matrices kept on disk, a file for each head, by model, text and settings."""

import hashlib
from collections.abc import Collection

from rhetorica._support.disk import cache_folder
from rhetorica.models.attention.encoder import AttentionEncoder
from rhetorica.models.attention.matrices import Advance, Matrix, Passage, edu_matrices
from rhetorica.models.attention.settings import Head
from rhetorica.models.neural.networks.array_cache import keep_array, kept_array

# Raise this with any change to the values of the matrices.
VERSION = 1


def cached_matrices(
    encoder: AttentionEncoder,
    passage: Passage,
    heads: Collection[Head],
    advance: Advance = lambda done, total: None,
) -> dict[Head, Matrix]:
    folder = cache_folder() / "attention" / _key(encoder, passage)
    paths = {head: folder / f"{head}.npz" for head in heads}
    found = {head: kept for head in heads if (kept := kept_array(paths[head])) is not None}
    if missing := [head for head in heads if head not in found]:
        found |= edu_matrices(encoder, passage, missing, advance)
    for head in missing:
        keep_array(paths[head], found[head])
    return {head: found[head] for head in heads}


def _key(encoder: AttentionEncoder, passage: Passage) -> str:
    settings = encoder.settings
    facts = VERSION, encoder.fingerprint, encoder.window, settings.stride, settings.wrapped
    text = [array.tolist() for array in passage]
    return hashlib.sha256(repr((facts, text)).encode()).hexdigest()[:32]
