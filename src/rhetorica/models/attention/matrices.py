"""Sliding windows, frequency normalisation and EDU aggregation (Huber & Carenini 2022)."""

from collections.abc import Callable, Collection
from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from rhetorica.errors import InputError
from rhetorica.models.attention.encoder import AttentionEncoder
from rhetorica.models.attention.settings import Head
from rhetorica.models.neural.encoders.subwords import Indexes
from rhetorica.tree.document import Document
from rhetorica.tree.layout import without_paragraphs

Matrix = NDArray[np.float32]
Advance = Callable[[int, int], None]
"""Told how many of a document's windows are done, and how many it has."""


class Passage(NamedTuple):
    """A text's subword ids, and each EDU's first and last subword."""

    ids: Indexes
    first: Indexes
    last: Indexes


def passage_of(encoder: AttentionEncoder, document: Document) -> Passage:
    # No paragraph marks: the method reads words alone.
    subwords = encoder.tokenizer.encode(without_paragraphs(document))
    places = subwords.locate(document.edus)
    return Passage(subwords.ids, places.first, places.last)


def window_starts(length: int, width: int, stride: int) -> Indexes:
    """The last window ends with the text, wherever the stride would have put it."""
    last = max(0, length - width)
    return np.append(np.arange(0, last, stride), last)


def text_width(encoder: AttentionEncoder) -> int:
    width = encoder.window - 2 * encoder.settings.wrapped
    if encoder.settings.stride > width:
        raise InputError(
            f"a stride of {encoder.settings.stride:,} would skip text, since a window holds "
            f"{width:,} subwords of it. Set the stride no higher."
        )
    return width


def edu_matrices(
    encoder: AttentionEncoder,
    passage: Passage,
    heads: Collection[Head],
    advance: Advance = lambda done, total: None,
) -> dict[Head, Matrix]:
    """For each head, the mean attention from one EDU's subwords to another's.

    A pair of subwords counts with its mean over the windows that hold both, or as 0 if none does.
    Both steps are linear, so each window is added straight to the sums over EDUs.
    """
    width = min(text_width(encoder), len(passage.ids))
    starts = window_starts(len(passage.ids), width, encoder.settings.stride)
    shape = len(passage.first), len(passage.first)
    sums = {head: torch.zeros(shape, device=encoder.device) for head in heads}
    for done, start in enumerate(starts.tolist(), 1):
        _add_window(encoder, passage, starts, np.arange(start, start + width), sums)
        advance(done, len(starts))
    return {head: total.cpu().numpy() for head, total in sums.items()}


@torch.inference_mode()
def _add_window(
    encoder: AttentionEncoder,
    passage: Passage,
    starts: Indexes,
    positions: Indexes,
    sums: dict[Head, Tensor],
) -> None:
    def tensor(array: object) -> Tensor:
        return torch.as_tensor(array, dtype=torch.float32, device=encoder.device)

    # The windows that hold two subwords began before both, and have ended before neither.
    begun = tensor(np.searchsorted(starts, positions, "right"))
    ended = tensor(np.searchsorted(starts + len(positions), positions, "right"))
    shares = 1 / (begun[:, None].minimum(begun) - ended[:, None].maximum(ended))

    edus = slice(
        np.searchsorted(passage.last, positions[0]),
        np.searchsorted(passage.first, positions[-1], "right"),
    )
    first, last = passage.first[edus, None], passage.last[edus, None]
    means = tensor(((first <= positions) & (positions <= last)) / (last - first + 1))

    ids, wrapped = passage.ids[positions], encoder.settings.wrapped
    text = slice(1, -1) if wrapped else slice(None)

    def fold(layer: int, weights: Tensor) -> None:
        # A head at a time, which keeps the product in the processor's cache.
        for head, total in sums.items():
            if head.layer == layer:
                counted = weights[head.number - 1, text, text] * shares
                total[edus, edus] += means @ counted @ means.T

    encoder.read(encoder.tokenizer.wrap(ids) if wrapped else ids, max(sums).layer, fold)
