"""The pictures of an attention study. Viridis reads in grey, and to colour-blind eyes."""

import textwrap
from collections.abc import Callable, Mapping, Sequence
from itertools import groupby

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import Normalize
from matplotlib.figure import Figure
from matplotlib.image import AxesImage
from matplotlib.ticker import MaxNLocator
from numpy.typing import NDArray

from rhetorica.models.attention.settings import Head
from rhetorica.studies.attention.structures import METRICS, Metric

_Values = NDArray[np.float64]
_Member = tuple[Head, str]
_PANELS_IN_A_ROW = 4
_PERCENT = Normalize(0, 100)


def head_maps(grids: Mapping[str, Mapping[Metric, _Values]]) -> Figure:
    """For each metric, a layer-by-head panel for each model, all on one scale."""
    columns = min(len(grids), _PANELS_IN_A_ROW)
    rows = -(-len(grids) // columns)
    figure = Figure(figsize=(2.5 * columns + 1, 5.2 * rows), layout="constrained")
    for part, metric in zip(figure.subfigures(2, squeeze=False).flat, METRICS, strict=True):
        values = np.concatenate([grid[metric].ravel() for grid in grids.values()])
        scale = Normalize(values.min(), values.max())
        panels = list(part.subplots(rows, columns, squeeze=False).flat)
        for axes, (name, grid) in zip(panels, grids.items(), strict=False):
            image = _head_map(axes, name, grid[metric], scale)
        for axes in panels[len(grids) :]:
            axes.set_axis_off()
        part.colorbar(image, ax=panels, label=METRICS[metric], aspect=20 * rows)
    return figure


def _head_map(axes: Axes, name: str, grid: _Values, scale: Normalize) -> AxesImage:
    layers, heads = grid.shape
    extent = 0.5, heads + 0.5, 0.5, layers + 0.5
    image = axes.imshow(grid, norm=scale, origin="lower", extent=extent, aspect="auto")
    layer, head = divmod(int(grid.argmax()), heads)
    axes.plot(head + 1, layer + 1, "*", color="white", markeredgecolor="black", markersize=9)
    axes.set(title=textwrap.fill(name, 28), xlabel="head", ylabel="layer")
    for axis in axes.xaxis, axes.yaxis:
        axis.set_major_locator(MaxNLocator(6, integer=True, min_n_ticks=1))
    return image


def stride_curves(scores: Mapping[Metric, Mapping[int, _Values]]) -> Figure:
    figure = Figure(figsize=(8, 3), layout="constrained")
    for axes, (metric, by_stride) in zip(figure.subplots(1, 2), scores.items(), strict=True):
        strides = list(by_stride)
        axes.plot(strides, [s.max() for s in by_stride.values()], "o-", label="best head")
        axes.plot(strides, [s.mean() for s in by_stride.values()], "s--", label="mean of heads")
        axes.set(xscale="log", xlabel="stride, in subwords", ylabel=METRICS[metric])
        axes.set_xticks(strides, list(map(str, strides)))
        axes.minorticks_off()
        axes.margins(y=0.2)
        axes.legend(loc="center left")
    return figure


def overlap_maps(
    names: Sequence[str], shares: Mapping[Metric, Sequence[Sequence[float | None]]]
) -> Figure:
    side = 0.38 * len(names) + 0.6
    labels = [textwrap.fill(name, 32) for name in names]
    figure = Figure(figsize=(2 * side + 3.2, side + 1.7), layout="constrained")
    panels = figure.subplots(1, 2, sharey=True)
    for axes, (metric, rows) in zip(panels, shares.items(), strict=True):
        matrix = np.array(rows, dtype=float)
        image = axes.imshow(matrix, norm=_PERCENT, aspect="auto")
        axes.set_title(METRICS[metric])
        axes.set_xticks(range(len(names)), labels, rotation=45, ha="right", rotation_mode="anchor")
        axes.set_yticks(range(len(names)), labels)
        for (row, column), value in np.ndenumerate(matrix):
            if not np.isnan(value):
                ink = "black" if value > 55 else "white"
                axes.text(column, row, f"{value:.0f}", ha="center", va="center", color=ink, size=8)
    figure.colorbar(image, ax=panels, label="% shared")
    return figure


def redundancy(
    overlap: Mapping[tuple[_Member, _Member], float], samples: Mapping[str, Sequence[float]]
) -> Figure:
    figure = Figure(figsize=(13, 4.8), layout="constrained")
    by_head, by_model, boxes = figure.subplots(1, 3, width_ratios=(5, 5, 3))
    members = sorted({one for one, _ in overlap})
    _nested_map(by_head, "Head-aligned", members, overlap, lambda member: str(member[0]))
    members.sort(key=lambda member: member[1])
    image = _nested_map(by_model, "Model-aligned", members, overlap, lambda member: member[1])
    figure.colorbar(image, ax=by_model, label="% shared")
    # The whiskers reach the minimum and maximum, as in the paper.
    boxes.boxplot(list(samples.values()), tick_labels=list(samples), whis=(0, 100))
    boxes.set(title="Pairs", ylabel="% shared", ylim=(0, 100))
    return figure


def _nested_map(
    axes: Axes,
    title: str,
    members: Sequence[_Member],
    overlap: Mapping[tuple[_Member, _Member], float],
    group_of: Callable[[_Member], str],
) -> AxesImage:
    """Groups are named along the bottom and ruled off, and their members down the side."""
    image = axes.imshow([[overlap[a, b] for b in members] for a in members], norm=_PERCENT)
    sizes = {name: len(list(group)) for name, group in groupby(members, group_of)}
    ends = np.cumsum(list(sizes.values())) - 0.5
    for end in ends[:-1]:
        axes.axhline(end, color="white", linewidth=1)
        axes.axvline(end, color="white", linewidth=1)
    middles = ends - np.array(list(sizes.values())) / 2
    axes.set_xticks(middles, list(sizes), rotation=45, ha="right", rotation_mode="anchor")
    rows = [f"{name} {head}" for head, name in members]
    axes.set_yticks(range(len(members)), rows, size=min(8, 220 / len(members)))
    axes.set_title(title)
    return image
