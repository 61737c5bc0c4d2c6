"""Secondary edges, as dashed arrows that run in lanes along the side of a drawing."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from rhetorica.tree.node import EduRange
from rhetorica.views.canvas import LABEL, Block, Canvas, Plate, Point
from rhetorica.views.palette import colour_of
from rhetorica.views.relations import Relation, handle

_ROOM_BELOW, _ROOM_BESIDE, _REACH, _GAP = 260, 180, 18, 5


class _Way(NamedTuple):
    start: float
    end: float
    lane: int
    plate: Plate
    edge: Relation


class EdgeLanes:
    """Each edge comes with where its ends lie: across if the lanes run `below`, or else down.

    `size` is the room that they take beyond the drawing's side, and `length` how far along it.
    """

    def __init__(self, edges: Sequence[tuple[Relation, float, float]], below: bool) -> None:
        self._below, self._ways = below, list[_Way]()
        reached: list[float] = []
        for edge, start, end in sorted(edges, key=lambda placed: min(placed[1:])):
            room = _ROOM_BELOW if below else _ROOM_BESIDE
            plate = Plate.of(f"{edge.label} {edge.ends}", edge.mark, room)
            if plate.label.lines[1:]:
                lines = *Block.of(edge.label, LABEL, room).lines, edge.ends
                plate = plate._replace(label=Block(lines, LABEL))
            # Edges may meet at a node, and a node may be joined to its own first part.
            start += 4 if end >= start else -4
            end -= 4 if end > start else -4
            half = max(abs(end - start), plate.width if below else plate.height) / 2
            low = max(0, (start + end) / 2 - half)
            high = low + 2 * half
            lane = next((n for n, taken in enumerate(reached) if taken < low), len(reached))
            reached[lane : lane + 1] = [high + _GAP]
            self._ways.append(_Way(start, end, lane, plate, edge))
        depths = (way.plate.height if below else way.plate.width for way in self._ways)
        self._step = max(depths, default=0) + 2 * _GAP
        self.size = _REACH + len(reached) * self._step if reached else 0
        self.length = max(reached, default=0) - _GAP

    @classmethod
    def beside(cls, edges: Sequence[Relation], heights: Mapping[EduRange, float]) -> "EdgeLanes":
        """For a drawing in rows, with the height at which each node stands."""
        ends = [(e, heights.get(e.source, 0), heights.get(e.target, 0)) for e in edges]
        return cls(ends, below=False)

    def draw(self, canvas: Canvas, side: float) -> None:
        def at(along: float, out: float) -> Point:
            return (along, side + out) if self._below else (side + out, along)

        # From the outside in, and labels on white, since an outer edge may cross an inner's label.
        for start, end, lane, plate, edge in sorted(self._ways, key=lambda way: -way.lane):
            out, colour = _REACH + lane * self._step, colour_of(edge.link.relation)
            corners, middle = (at(start, out), at(end, out), at(end, 9)), (start + end) / 2
            if self._below:
                left, top = max(0, middle - plate.width / 2), side + out + 2
            else:
                left, top = side + out + _GAP, max(0, middle - plate.height / 2)
            with canvas.group(handle(stands_for=edge)):
                canvas.path(colour, 1.5, "M", at(start, 3), "L", *corners, dashed=True)
                canvas.arrowhead(colour, at(end, 3), (0, -1) if self._below else (-1, 0))
                canvas.box(left, top, plate.width, plate.height, "#ffffff")
                canvas.plate(plate, left + plate.width / 2, top)
