"""Linear layers in int8, with the two rescalings that keep RoBERTa's outliers from ruining them.

A few channels, and a few tokens, have values many times the rest, and would take up the whole
range. So each channel is divided by a factor that its weights are multiplied by (SmoothQuant,
Xiao et al. 2023), and where asked each token by its own peak, which the output is multiplied by.
"""

import numpy as np
from numpy.typing import NDArray

from rhetorica.models.neural.encoders.arrays import Affine, Array
from rhetorica.models.neural.runtime.graph import Graph, Value

_TINY = np.float32(1e-6)


def channel_peaks(graph: Graph, inputs: Value) -> Value:
    return graph("ReduceMax", graph("Abs", inputs), axes=[0, 1], keepdims=0)


def int8_linear(
    graph: Graph, inputs: Value, layer: Affine, peaks: Array, *, by_token: bool
) -> Value:
    """`peaks` is what `channel_peaks` gave for this layer on a sample of text."""
    factors = _smoothing_factors(layer.weight, peaks)
    weight, steps = quantize_weights(layer.weight * factors)
    smoothed = graph("Mul", inputs, 1 / factors)
    if not by_token:
        no_zero_point = ""
        return graph("DynamicQuantizeMatMul", smoothed, weight.T, steps, no_zero_point, layer.bias)
    token_peaks = graph("ReduceMax", graph("Abs", smoothed), axes=[-1])
    token_peaks = graph("Max", token_peaks, _TINY)
    scaled = graph("Mul", smoothed, graph("Reciprocal", token_peaks))
    product = graph("DynamicQuantizeMatMul", scaled, weight.T, steps)
    return graph("Add", graph("Mul", product, token_peaks), layer.bias)


def quantize_weights(weight: Array) -> tuple[NDArray[np.int8], Array]:
    """Whole numbers, and the step for each row.

    x86 without VNNI adds the products of two neighbouring weights in 16 bits, where a sum past
    255 * 128 saturates. So the pairs are kept in range, and not just the single weights.
    """
    pairs = np.pad(weight, ((0, 0), (0, weight.shape[1] % 2)))
    sums = np.abs(pairs[:, 0::2] + pairs[:, 1::2])
    steps = np.maximum(np.maximum(sums.max(axis=1), np.abs(weight).max(axis=1)), _TINY) / 127
    return np.rint(weight / steps[:, None]).astype(np.int8), steps


def _smoothing_factors(weight: Array, peaks: Array) -> Array:
    # A channel that the sample left quiet may not be quiet in other texts.
    peaks = np.maximum(peaks, np.median(peaks) / 2 + _TINY)
    sizes = np.sqrt(np.square(weight).mean(axis=0)) + _TINY
    factors: Array = np.sqrt(peaks / sizes)
    return factors
