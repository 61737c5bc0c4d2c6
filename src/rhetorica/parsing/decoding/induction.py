"""From attention matrices to trees, under either paper's rules."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import numpy as np

from rhetorica._support.workers import usable_cores
from rhetorica.parsing.decoding.chu_liu_edmonds import decode_chu_liu_edmonds
from rhetorica.parsing.decoding.cky import decode_cky
from rhetorica.parsing.decoding.eisner import decode_eisner
from rhetorica.parsing.decoding.kernels import NO_HEAD, Integers, Matrix, attention_received
from rhetorica.parsing.decoding.rules import Decoder, Levels, Rules
from rhetorica.tree.binary import Split, tree_of
from rhetorica.tree.dependencies import Arc
from rhetorica.tree.document import Document

UNLABELLED = "unlabelled"


def combine(matrices: Sequence[Matrix]) -> Matrix:
    """An ensemble: the mean of the heads, each scaled so that its rows sum to 1 on average.

    Heads differ in how much of their attention goes to the marks around a window.
    """
    if len(matrices) == 1:
        return matrices[0]
    mean = np.zeros_like(matrices[0])
    for matrix in matrices:
        if total := float(matrix.sum(dtype=np.float64)):
            mean += (matrix / total) * (len(matrix) / len(matrices))
    return mean


def decode(matrix: Matrix, decoder: Decoder, rules: Rules, levels: Levels) -> Integers:
    """The rows of `decode_cky`, or each EDU's head."""
    if rules.symmetric:
        matrix = (matrix + matrix.T) / 2
    if decoder == "cky":
        leaves = attention_received(matrix) if rules.scoring == "xiao" else np.zeros(len(matrix))
        return decode_cky(matrix, leaves, levels, rules.ties)
    weights = np.ascontiguousarray(matrix.T) if rules.scoring == "xiao" else matrix
    root: int | None = None
    match rules.root or ("first" if decoder == "eisner" else "attended"):
        case "first":
            root = 0
        case "attended":
            root = int(attention_received(matrix).argmax())
    return (decode_eisner if decoder == "eisner" else decode_chu_liu_edmonds)(weights, root, levels)


def decode_each(
    matrices: Sequence[Matrix], decoder: Decoder, rules: Rules, levels: Levels
) -> list[Integers]:
    """`decode` for each matrix, on every core."""
    threads = usable_cores()
    size = max(1, -(-len(matrices) // threads))

    def decode_share(start: int) -> list[Integers]:
        return [decode(matrix, decoder, rules, levels) for matrix in matrices[start : start + size]]

    with ThreadPoolExecutor(threads) as pool:
        shares = pool.map(decode_share, range(0, len(matrices), size))
        return [decoded for share in shares for decoded in share]


def with_decoded(document: Document, decoded: Integers, decoder: Decoder) -> Document:
    if decoder == "cky":
        splits = (
            Split(first, middle, last, "NS" if left_leads else "SN", UNLABELLED)
            for first, middle, last, left_leads in decoded.tolist()
        )
        return replace(document, tree=tree_of(splits))
    arcs = (Arc() if head == NO_HEAD else Arc(head, UNLABELLED) for head in decoded.tolist())
    return replace(document, dependencies=tuple(arcs))
