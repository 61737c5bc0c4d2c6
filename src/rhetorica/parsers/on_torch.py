"""Trained networks as parsers, on torch."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

from rhetorica.errors import ModelError
from rhetorica.models.calibration import Calibration, read_calibration
from rhetorica.models.networks import (
    STACKED,
    BottomUpManifest,
    HintKind,
    dependency_labels,
    read_network_manifest,
)
from rhetorica.networks.bottom_up import BottomUp, Hints
from rhetorica.networks.engine import TorchEngine, TorchSegmenter
from rhetorica.networks.hardware import choose_device, use_threads
from rhetorica.networks.loading import Compute, Network, load_network
from rhetorica.networks.splitter import Splitter
from rhetorica.networks.tagger import Tagger
from rhetorica.networks.top_down import TopDown
from rhetorica.parsers.base import Parser, ParserOfEdus
from rhetorica.parsers.splitter import SegmentingParser, SplitterParser, tokenized
from rhetorica.parsers.stacking import GraphHints, LabelHints, predicted_labels
from rhetorica.tree.document import Document, relation_types_of


class BottomUpParser(ParserOfEdus):
    def __init__(self, network: BottomUp, load_segmenter: Callable[[], Parser]) -> None:
        super().__init__(load_segmenter)
        self._network = network
        self._relation_types = relation_types_of(network.labels)

    def _analyse(self, document: Document) -> Document:
        tree = self._network.tree(document, tokenized(document, self._network.encoder.tokenizer))
        return replace(document, tree=tree, relation_types=self._relation_types)


def no_segmenter() -> Parser:
    """For a parser that is only ever given EDUs."""
    raise AssertionError("a document without EDUs reached a parser that has no segmenter")


def parser_of(
    network: Network,
    load_segmenter: Callable[[], Parser] = no_segmenter,
    calibration: Calibration | None = None,
) -> Parser:
    if isinstance(network, Splitter):
        return SplitterParser(TorchEngine(network), network.labels, calibration)
    if isinstance(network, TopDown):
        return SegmentingParser(TorchSegmenter(network), network.tree, network.labels)
    if isinstance(network, BottomUp):
        return BottomUpParser(network, load_segmenter)
    raise ModelError("a tagger builds no trees. It can give `labels` to a stacked parser.")


def load_on_torch(
    folder: Path,
    device: str = "cpu",
    threads: int | None = None,
    encoder: Path | None = None,
    load_segmenter: Callable[[], Parser] = no_segmenter,
) -> Parser:
    """`encoder` is a folder with a copy of the model's encoder."""
    compute = Compute(choose_device(device))
    use_threads(threads)
    network = load_with_hints(folder, compute, encoder)
    return parser_of(network, load_segmenter, read_calibration(folder))


def load_with_hints(folder: Path, compute: Compute, encoder: Path | None = None) -> Network:
    manifest = read_network_manifest(folder)
    kind = manifest.hints if isinstance(manifest, BottomUpManifest) else None
    if not kind:
        return load_network(folder, compute, encoder)
    same_encoder = read_network_manifest(folder / STACKED).encoder.name == manifest.encoder.name
    hints = load_hints(folder / STACKED, kind, compute, encoder if same_encoder else None)
    return load_network(folder, compute, encoder, hints)


def load_hints(
    folder: Path, kind: HintKind, compute: Compute, encoder: Path | None = None
) -> Hints:
    source = load_with_hints(folder, compute, encoder)
    if kind == "graph":
        return GraphHints(parser_of(source))
    labels = dependency_labels(source.labels)
    if isinstance(source, Tagger):
        return LabelHints(labels, source.tags)
    return LabelHints(labels, partial(predicted_labels, parser_of(source)))
