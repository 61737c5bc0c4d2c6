"""Secondary edges, as dashed arrows that run in lanes along the side of a drawing."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from rhetorica.tree.node import EduRange
from rhetorica.views.canvas import LABEL, Block, Canvas, Point
from rhetorica.views.palette import colour_of
from rhetorica.views.signals import Edge

_LABEL_ROOM, _REACH, _GAP = 260, 18, 5


class _Way(NamedTuple):
    start: float
    end: float
    lane: int
    label: Block
    colour: str


class EdgeLanes:
    """Each edge comes with where its ends lie: across if the lanes run `below`, or else down.

    `size` is the room that they take beyond the drawing's side.
    """

    def __init__(self, edges: Sequence[tuple[Edge, float, float]], below: bool) -> None:
        self._below, self._ways = below, list[_Way]()
        reached: list[float] = []
        for entry, start, end in sorted(edges, key=lambda placed: min(placed[1:])):
            label = Block.of(f"{entry.label} {entry.ends}", LABEL, _LABEL_ROOM)
            # Edges may meet at a node, and a node may be joined to its own first part.
            start += 4 if end >= start else -4
            end -= 4 if end > start else -4
            half = max(abs(end - start), label.width if below else label.height) / 2
            low, high = (start + end) / 2 - half, (start + end) / 2 + half
            lane = next((n for n, taken in enumerate(reached) if taken < low), len(reached))
            reached[lane : lane + 1] = [high + _GAP]
            self._ways.append(_Way(start, end, lane, label, colour_of(entry.edge.relation)))
        depths = (way.label.height if below else way.label.width for way in self._ways)
        self._step = max(depths, default=0) + 2 * _GAP
        self.size = _REACH + len(reached) * self._step if reached else 0

    @classmethod
    def beside(cls, edges: Sequence[Edge], heights: Mapping[EduRange, float]) -> "EdgeLanes":
        """For a drawing in rows, with the height at which each node stands."""
        ends = [(e, heights.get(e.edge.source, 0), heights.get(e.edge.target, 0)) for e in edges]
        return cls(ends, below=False)

    def draw(self, canvas: Canvas, side: float) -> None:
        def at(along: float, out: float) -> Point:
            return (along, side + out) if self._below else (side + out, along)

        for start, end, lane, _, colour in self._ways:
            out = _REACH + lane * self._step
            corners = at(start, out), at(end, out), at(end, 9)
            canvas.path(colour, 1.5, "M", at(start, 3), "L", *corners, dashed=True)
            canvas.arrowhead(colour, at(end, 3), (0, -1) if self._below else (-1, 0))
        # Last and on white, since an outer edge may cross an inner one's label.
        for start, end, lane, label, _ in self._ways:
            out, middle = side + _REACH + lane * self._step, (start + end) / 2
            if self._below:
                left, top = max(0, middle - label.width / 2), out + 2
            else:
                left, top = out + _GAP, middle - label.height / 2
            canvas.box(left, top, label.width, label.height, "#ffffff")
            canvas.write(label, left, top)
