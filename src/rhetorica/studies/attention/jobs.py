"""The two kinds of job in an attention study: decoding heads, and running a parser."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import msgspec

from rhetorica.models.attention import cache
from rhetorica.models.attention.settings import Head
from rhetorica.models.attention.sources import AttentionSource, every_head
from rhetorica.parsing import decoding
from rhetorica.parsing.decoding.induction import combine, decode_each
from rhetorica.parsing.decoding.rules import Decoder, Rules, levels_of
from rhetorica.studies.attention.structures import (
    METRICS,
    Code,
    Metric,
    code_of_decoded,
    code_of_document,
    items_of,
)
from rhetorica.studies.runner import Job
from rhetorica.tree.document import Document

Selections = Mapping[Metric, Sequence[Sequence[Head]]]
"""For each metric, the heads of each ensemble to decode. One head is an ensemble too."""


class Tally(msgspec.Struct, omit_defaults=True):
    """Of a document's `total` gold items, how many each tree has; and perhaps the trees."""

    total: int
    correct: dict[Metric, list[int]]
    trees: dict[Metric, list[Code]] = {}
    heads_per_layer: int = 0


def _tally(gold: Document, trees: dict[Metric, list[Code]], keep_trees: bool) -> Tally:
    correct = {}
    for metric, codes in trees.items():
        wanted = items_of(code_of_document(gold, metric), metric)
        correct[metric] = [len(wanted & items_of(code, metric)) for code in codes]
    return Tally(len(gold.edus) - 1, correct, trees if keep_trees else {})


@dataclass(frozen=True)
class Decoding:
    """A model whose attention is decoded. It is loaded only if some result is missing."""

    identity: object
    load: Callable[[], AttentionSource]
    rules: Rules
    dependency_decoder: Decoder = "eisner"

    @cached_property
    def _source(self) -> AttentionSource:
        return self.load()

    def job(
        self,
        name: str,
        documents: Sequence[Document],
        selections: Selections | None = None,
        keep_trees: bool = False,
    ) -> Job[Tally]:
        """Without selections, every head is decoded by itself."""
        heads = {
            metric: [",".join(map(str, ensemble)) for ensemble in ensembles]
            for metric, ensembles in (selections or {}).items()
        }
        settings = {
            "attention": self.identity,
            "rules": self.rules,
            "dependency_decoder": self.dependency_decoder,
            "heads": heads or "each",
            "trees": keep_trees,
            "decoder_version": decoding.VERSION,
            "method_version": cache.VERSION,
        }
        return Job(
            name, settings, documents, lambda d: self._work(d, selections, keep_trees), Tally
        )

    def _work(self, document: Document, selections: Selections | None, keep_trees: bool) -> Tally:
        source, levels = self._source, levels_of(document, self.rules.constraint)
        singles = [[head] for head in every_head(source)]
        ensembles = {
            metric: [
                [one for head in heads for one in head.members(source.heads)] for heads in lists
            ]
            for metric, lists in (selections or dict.fromkeys(METRICS, singles)).items()
        }
        needed = {head for lists in ensembles.values() for heads in lists for head in heads}
        matrices = source.matrices(document, needed)
        trees: dict[Metric, list[Code]] = {}
        for metric, lists in ensembles.items():
            combined = [combine([matrices[head] for head in sorted(heads)]) for heads in lists]
            decoder = "cky" if metric == "span" else self.dependency_decoder
            decoded = decode_each(combined, decoder, self.rules, levels)
            trees[metric] = [code_of_decoded(tree, metric) for tree in decoded]
        tally = _tally(document, trees, keep_trees)
        tally.heads_per_layer = 0 if selections else source.heads
        return tally


def parsing_job(
    name: str,
    identity: object,
    parse: Callable[[Document], Document],
    documents: Sequence[Document],
) -> Job[Tally]:
    def work(document: Document) -> Tally:
        parsed = parse(document).binarized()
        return _tally(document, {m: [code_of_document(parsed, m)] for m in METRICS}, True)

    settings = {"parser": identity, "decoder_version": decoding.VERSION}
    return Job(name, settings, documents, work, Tally)
