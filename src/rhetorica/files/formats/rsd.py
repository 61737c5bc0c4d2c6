"""Discourse dependencies in ten columns, as GUM and rst2dep write them."""

import re
from collections import defaultdict
from dataclasses import replace

from rhetorica.errors import warn
from rhetorica.files import stamp
from rhetorica.files.format import EDUS, ENHANCED_TREE, FORESTS, ORIGIN, Format, whole
from rhetorica.files.lines import (
    LINE_END,
    TokenNumbers,
    anchors_of,
    format_ranges,
    one_line,
    signal_tokens,
)
from rhetorica.files.source import Source
from rhetorica.tree.dependencies import Arc, Scheme, arcs_of, arcs_problem, head_places
from rhetorica.tree.document import (
    Document,
    Offsets,
    SecondaryEdge,
    Signal,
    tree_required,
    with_arcs,
)
from rhetorica.tree.node import EduRange

_NUMBER = re.compile(r"[0-9]{1,9}")
_EDGE = re.compile(r"(\d{1,9}):(.+?):(\d{1,9}):(\d{1,9}):(.*)")
# Before GUM V11.1.0 a signal has no status, and one without tokens has nothing in their place.
_SIGNAL = re.compile(r"([^-]*)-(.*?)-(_?|\d{1,9}(?:[-,]\d{1,9})*)(?:-(?![\d,]+$)([^-]*))?")
# These types have one subtype, named like the type, and the column shows their words instead.
_MARKER_TYPES = ("dm", "orphan")

_STAMP = re.compile(rf"\b{stamp.NAME}=([^|]*)")

_Row = tuple[int, list[str]]


def read_rsd(source: Source) -> Document:
    rows = [
        (number, [cell.strip() for cell in line.rstrip().split("\t")])
        for number, line in enumerate(LINE_END.split(source.text()), 1)
        if line.strip() and not line.startswith("#")
    ]
    if not rows:
        raise source.error("there are no EDUs in it. Check that it is the file you meant.")
    arcs = tuple(_read_arc(source, index, *row) for index, row in enumerate(rows))
    if problem := arcs_problem(arcs):
        raise source.error(f"{problem[1]}. Correct its row.", rows[problem[0]][0])
    document = with_arcs(Document.from_edus((c[1] for _, c in rows), id=source.stem), arcs)
    features = [cells[5] for _, cells in rows if cells[5] not in ("", "_")]
    stamped = _STAMP.search(rows[0][1][5])
    unread = ["the features in column 6"] if features != ([stamped[0]] if stamped else []) else []
    if any(cell not in ("", "_") for _, cells in rows for cell in cells[8:]):
        if document.tree:
            document = _EnhancementReader(source, document).read(rows)
        else:
            unread.append("signals and secondary edges")
    return stamp.with_stamp(replace(document, unread=tuple(unread)), stamped and stamped[1], source)


def _read_arc(source: Source, index: int, line: int, cells: list[str]) -> Arc:
    if not 8 <= len(cells) <= 10:
        raise source.error(f"expected ten columns with tabs between, but found {len(cells)}.", line)
    number, text, order, _, _, _, head, label = cells[:8]
    if number != str(index + 1):
        raise source.error(f"expected EDU {index + 1}, not {number!r}. Number them from 1.", line)
    if not text:
        raise source.error(f"EDU {number} has no text. Fill or remove it.", line)
    if not _NUMBER.fullmatch(head) or not (_NUMBER.fullmatch(order) or order in ("", "_")):
        raise source.error("the order (column 3) and head (column 7) must be whole numbers.", line)
    if int(head) == 0:
        return Arc()
    relation = label[:-2] if label.endswith(("_r", "_m")) else label
    return Arc(int(head) - 1, relation, label.endswith("_m"), int(order.strip("_") or 0))


class _EnhancementReader:
    """Columns 9 and 10, which name a node by its head EDU and its height."""

    def __init__(self, source: Source, document: Document) -> None:
        self._source = source
        self._document = document
        self._tokens = signal_tokens(document.text, [edu.text for edu in document.edus])
        self._headed: dict[int, list[EduRange]] = defaultdict(list)
        places = head_places(tree_required(document, "rsd"))
        for extent, (head, _) in sorted(places.items(), key=lambda item: item[1]):
            self._headed[head].append(extent)

    def read(self, rows: list[_Row]) -> Document:
        edges, signals = [], []
        for edu, (line, cells) in enumerate(rows):
            edge_cell, signal_cell = [*cells[8:], "_", "_"][:2]
            signals += self._signals(signal_cell, line, self._headed[edu][-1], None)
            for entry in edge_cell.split("|") if edge_cell not in ("", "_") else ():
                match = _EDGE.fullmatch(entry)
                if not match or int(match[1]) - 1 not in self._headed:
                    raise self._source.error(
                        f"{entry!r} is not a secondary edge to an EDU of this file. "
                        "Write head:relation:height:height:signals.",
                        line,
                    )
                source = self._node(edu, int(match[3]))
                target = self._node(int(match[1]) - 1, int(match[4]))
                edges.append(SecondaryEdge(source, target, match[2]))
                signals += self._signals(match[5], line, source, target)
        return replace(self._document, secondary_edges=tuple(edges), signals=tuple(signals))

    def _node(self, head: int, height: int) -> EduRange:
        # Some tools also count span groups with one child, which are no nodes here.
        return self._headed[head][: height + 1][-1]

    def _signals(
        self, cell: str, line: int, node: EduRange, target: EduRange | None
    ) -> list[Signal]:
        signals = []
        for entry in cell.split(";") if cell not in ("", "_") else ():
            match = _SIGNAL.fullmatch(entry)
            if not match:
                raise self._source.error(
                    f"{entry!r} is not a signal. Write type-subtype-tokens-status.", line
                )
            kind, subtype, numbers, status = match.groups("")
            subtype = kind if kind in _MARKER_TYPES else subtype
            anchors = self._anchors(numbers, line)
            signals.append(Signal(node, kind, subtype, anchors, status.strip("_") or None, target))
        return signals

    def _anchors(self, numbers: str, line: int) -> tuple[Offsets, ...]:
        tokens: list[list[Offsets]] = []
        for stretch in numbers.split(",") if numbers.strip("_") else ():
            first, last = int(stretch.split("-")[0]), int(stretch.split("-")[-1])
            if not 1 <= first <= last <= len(self._tokens):
                raise self._source.error(
                    f"a signal names the tokens {stretch}, but the text has tokens 1 to "
                    f"{len(self._tokens)}. Correct or remove the signal.",
                    line,
                )
            tokens += self._tokens[first - 1 : last]
        return anchors_of(tokens, self._source.place(line))


def write_rsd(document: Document, scheme: Scheme = "li") -> str:
    arcs = document.dependencies or arcs_of(tree_required(document, "rsd"), scheme)
    _warn_of_losses(document)
    edges, signals = _enhancement_cells(document)
    lines = []
    for index, (edu, arc) in enumerate(zip(document.edus, arcs, strict=True)):
        head, label = 0, "ROOT"
        if arc.head is not None:
            head = arc.head + 1
            label = one_line(str(arc.relation)) + ("_m" if arc.multinuclear else "_r")
        lines.append(
            f"{index + 1}\t{one_line(edu.text)}\t{arc.order}\t_\t_\t_\t{head}\t{label}\t"
            f"{'|'.join(edges[index]) or '_'}\t{';'.join(signals[index]) or '_'}\n"
        )
    return "".join(lines)


def _add_stamp(text: str, line: str) -> str:
    """Among the first EDU's features, since the format has no comments."""
    *before, _, after = text.split("\t", 6)
    return "\t".join([*before, f"{stamp.NAME}={line}", after])


def _warn_of_losses(document: Document) -> None:
    if not document.tree:
        return
    if document.tree.is_forest:
        warn("a forest was written to rsd with a ROOT row for each of its trees.")
    if any(
        node.is_multinuclear and node.children[0].relation != node.children[1].relation
        for node in document.tree.walk()
    ):
        warn(
            f"{document.id}: rsd cannot hold a first nucleus's relation where the second's differs."
        )


def _enhancement_cells(document: Document) -> tuple[dict[int, list[str]], dict[int, list[str]]]:
    edges: dict[int, list[str]] = defaultdict(list)
    signals: dict[int, list[str]] = defaultdict(list)
    if not document.tree or not (document.signals or document.secondary_edges):
        return edges, signals
    places = head_places(document.tree)
    all_places = set(places.values())
    numbers = TokenNumbers(document)
    edge_signals = defaultdict(list)
    for signal in document.signals:
        entry = _signal_entry(document, signal, numbers)
        if signal.secondary_target:
            edge_signals[signal.source, signal.secondary_target].append(entry)
            continue
        head, height = places[signal.source]
        if (head, height + 1) in all_places:
            warn("rsd cannot hold signals on a node that has no arc of its own; rs4 and json can.")
        else:
            signals[head].append(entry)
    for edge in document.secondary_edges:
        (source, source_height), (target, target_height) = places[edge.source], places[edge.target]
        cues = ";".join(edge_signals[edge.source, edge.target]) or "_"
        edges[source].append(f"{target + 1}:{edge.relation}:{source_height}:{target_height}:{cues}")
    return edges, signals


def _signal_entry(document: Document, signal: Signal, numbers: TokenNumbers) -> str:
    subtype = signal.subtype
    if signal.type in _MARKER_TYPES:
        subtype = " ".join(document.text[start:end] for start, end in signal.anchors).lower()
    tokens = format_ranges(numbers.covering(signal.anchors)) or "_"
    entry = f"{signal.type}-{subtype}-{tokens}-{signal.status or '_'}"
    return one_line(entry).replace(";", ",").replace("|", ",")


RSD = Format(
    "rsd",
    "trees",
    whole(read_rsd),
    write_with_scheme=write_rsd,
    add_stamp=_add_stamp,
    holds=(*ENHANCED_TREE, *ORIGIN, FORESTS),
    telltales=(b"\tROOT",),
    needs=(EDUS,),
    spaced=True,
)
