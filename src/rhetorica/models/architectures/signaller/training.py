"""Training signal heads on the vectors of a parser, which stays as it is."""

import random
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property
from pathlib import Path

import msgspec
import numpy as np
import torch
from torch import Tensor

from rhetorica._support.progress import OnProgress, Progress
from rhetorica.analysis.scoring.counts import Counts
from rhetorica.errors import InputError, ModelError, unwarned
from rhetorica.files.corpora.corpus import Corpus
from rhetorica.models.architectures.signaller.finder import Finder, numbered
from rhetorica.models.architectures.signaller.limits import Pairs, counts_by_kind, limits_for
from rhetorica.models.architectures.signaller.losses import Example, loss_of
from rhetorica.models.architectures.signaller.network import Signaller
from rhetorica.models.architectures.signaller.options import SPECIAL_LABELS, UNKNOWN
from rhetorica.models.architectures.signaller.settings import (
    Limits,
    SignallerConfig,
    SignallerManifest,
)
from rhetorica.models.architectures.signaller.words import form_of, words_of
from rhetorica.models.neural.encoders.states import StateCache
from rhetorica.models.neural.encoders.subwords import Subwords
from rhetorica.models.neural.engines.base import OwnArray
from rhetorica.models.neural.engines.caching import key_of
from rhetorica.models.neural.engines.storing import exported_heads
from rhetorica.models.neural.networks.hardware import borrowed_torch
from rhetorica.models.neural.runtime.threads import Threads
from rhetorica.models.neural.segmenting import SegmentingParser, tokenized
from rhetorica.models.saved import SavedModel
from rhetorica.models.storage.folder import (
    SIGNALS,
    WEIGHTS,
    find_model,
    weights_digest,
    write_model,
)
from rhetorica.models.storage.weights import packed
from rhetorica.models.training.data import as_raw_text, load_training_data
from rhetorica.models.training.history import History, UnscoredEpoch
from rhetorica.models.training.loop import Run, run_steps
from rhetorica.models.training.plan import CREDIT, Plan
from rhetorica.models.training.trees import ON_PURPOSE
from rhetorica.parsing.decoding.top_down import Scores
from rhetorica.parsing.task import Task
from rhetorica.parsing.trust.privacy import originals_of, shareable
from rhetorica.tree.document import Document
from rhetorica.tree.layout import space_tokenized, text_only
from rhetorica.tree.relations import relations_of
from rhetorica.tree.signals import kind_of
from rhetorica.tree.words import words_and_marks

_FORMS = 1000
# So that the heads learn what to make of a tree with relations that they do not know.
_UNLABELLED_SHARE = 0.1


class SignallerEpoch(UnscoredEpoch, frozen=True):
    """With F1 on the words of dev's signals, of the kinds that are given, from raw text."""

    words: float

    def __str__(self) -> str:
        return f"{super().__str__()}; dev signals' words from text {self.words:.1f}"


class SignallerPlan(Plan):
    config: SignallerConfig
    history_type = History[SignallerEpoch]

    def __init__(self, config: SignallerConfig, corpus: Corpus) -> None:
        self.config, self._model = config, SavedModel(find_model(config.parser), threads=1)
        if not self._model.architecture.can("carry signal heads"):
            raise ModelError(
                f"{config.parser} cannot carry signal heads. "
                "Name a model of the default architecture."
            )
        data = load_training_data(corpus, config.data, config.training.seed)
        found = (
            d.id for d in (*data.train, *data.dev) for s in d.signals if s.confidence is not None
        )
        if config.data.only_decided and (name := next(found, None)):
            raise InputError(
                f"a model found signals of {name}, and would learn its own. {ON_PURPOSE}"
            )
        chance, share = random.Random(config.training.seed), config.data.tokenized_share
        # Each text is read in one form only, since reading takes longer than learning.
        self._train = [
            _as_read(space_tokenized(d) if chance.random() < share else d) for d in data.train
        ]
        self._dev = list(map(_as_read, data.dev))
        self._kinds = tuple(
            sorted({kind_of(s) for d in data.train for s in d.signals if s.anchors})
        )
        if not self._kinds:
            raise InputError(f"{corpus.name} has no signals to learn. Give rs4 files with some.")
        self.data, self.fingerprint = data, data.fingerprint(_enhancements)
        self.total_steps = config.training.epochs * len(self._train)
        self._states = StateCache(f"the parser {key_of(self._model.folder, self._model.manifest)}")

    def prepare(self, device: torch.device, tell: OnProgress) -> None:
        texts = [*self._train, *self._dev, *map(text_only, self._dev)]
        with Threads(torch.get_num_threads()) as threads:
            for done, _ in threads.map(lambda text: len(self._read(text)), enumerate(texts, 1)):
                told = f"the parser has read {done:,} of {len(texts):,} texts"
                tell(Progress(told, done / len(texts)))

    def steps(
        self, folder: Path, history: History[SignallerEpoch], device: torch.device
    ) -> Iterator[History[SignallerEpoch]]:
        manifest, schedule = self._manifest(), self.config.training
        torch.manual_seed(schedule.seed)
        network = Signaller(manifest)
        graphs = exported_heads(network)
        network.to(device)
        forms, relations = numbered(manifest.forms, 1), numbered(manifest.relations, SPECIAL_LABELS)
        on_dev: list[Pairs] = []

        def loss(document: Document, chance: random.Random) -> Tensor:
            subwords, states = self._read(document)
            words = words_of(document, subwords, self._parser._engine.tokenizer, forms)
            example = Example(document, words, states.to(device))
            hidden = (
                dict.fromkeys(relations, UNKNOWN) if chance.random() < _UNLABELLED_SHARE else None
            )
            return loss_of(network, example, manifest.kinds, hidden or relations)

        def evaluate(number: int, mean_loss: float) -> SignallerEpoch:
            with unwarned():
                on_dev[:] = self._predictions(network, manifest)
            kinds = limits_for(on_dev[1], schedule.least_precision).kinds
            counts = (own for kind, own in counts_by_kind(on_dev[1]).items() if kind in kinds)
            return SignallerEpoch(number, mean_loss, sum(counts, Counts()).f1)

        def save_model(epoch: SignallerEpoch) -> None:
            given, parsed = (limits_for(pairs, schedule.least_precision) for pairs in on_dev)
            limited = msgspec.structs.replace(manifest, given_trees=given, parsed_trees=parsed)
            files = {WEIGHTS: packed(network.export_weights(), bits=8), **graphs}
            write_model(folder, limited, files, self._card(limited, on_dev))

        history.keeps_last = True
        parts = schedule, self._train, network, loss, evaluate, save_model, folder
        return run_steps(Run(*parts, score_every=schedule.epochs), history)

    @cached_property
    def _parser(self) -> SegmentingParser:
        # A parser that runs on torch would leave it with one thread.
        with borrowed_torch(torch.get_num_threads()):
            parser = self._model.parser()
        assert isinstance(parser, SegmentingParser)
        return parser

    def _read(self, document: Document) -> tuple[Subwords, Tensor]:
        engine = self._parser._engine
        subwords = tokenized(document, engine.tokenizer)

        def encode(ids: OwnArray) -> Tensor:
            return torch.as_tensor(next(engine.read([(None, ids)]))[1])

        return subwords, self._states.states(subwords.ids, encode)

    def _manifest(self) -> SignallerManifest:
        documents, unlimited = self._train, Limits(self._kinds, 0.0)
        words = [[form_of(d.text[a:b]) for a, b in words_and_marks(d.text)] for d in documents]
        allowed = shareable(originals_of([document.text for document in documents]), words)
        forms = Counter(form for own in words for form in own if form in allowed)
        relations = {edge.relation for d in documents for edge in d.secondary_edges}
        relations = relations.union(*map(relations_of, documents))
        return SignallerManifest(
            architecture="signaller",
            parser=weights_digest(self._model.folder),
            state_size=self._read(documents[0])[1].shape[1],
            network=self.config.network,
            given_trees=unlimited,
            parsed_trees=unlimited,
            kinds=self._kinds,
            relations=tuple(sorted({relation.lower() for relation in relations})),
            forms=tuple(form for form, _ in forms.most_common(_FORMS)),
        )

    def _predictions(self, network: Signaller, manifest: SignallerManifest) -> tuple[Pairs, Pairs]:
        """For dev's own trees, and for those that the parser makes of its raw text."""

        @torch.inference_mode()
        def run(head: str, *inputs: Scores) -> list[Scores]:
            wide = (
                each.astype(np.float32) if each.dtype == np.float16 else each for each in inputs
            )
            outputs = heads[head].function(*map(network.tensor, wide))
            return [o.cpu().numpy() for o in ((outputs,) if torch.is_tensor(outputs) else outputs)]

        def found(tree: Document, as_read: Document, is_given: bool) -> Document:
            subwords, states = self._read(as_read)
            narrowed, tokenizer = finder.narrow(states.numpy()), self._parser._engine.tokenizer
            return finder.find(tree, subwords, tokenizer, narrowed, is_given)

        heads, finder = network.heads(), Finder(manifest, run)
        parsed = Task().results(self._parser, map(text_only, self._dev))
        return (
            [(gold, found(gold, gold, True)) for gold in self._dev],
            [(g, found(p, text_only(g), False)) for g, p in zip(self._dev, parsed, strict=True)],
        )

    def _card(self, manifest: SignallerManifest, on_dev: list[Pairs]) -> str:
        def cell(kind: str, counts: dict[str, Counts], limits: Limits) -> str:
            own = counts.get(kind, Counts())
            scores = f"{own.precision:.0f} / {own.recall:.0f}" if own.predicted else "none found"
            return scores if kind in limits.kinds else f"{scores}, left out"

        sides = list(
            zip(
                map(counts_by_kind, on_dev),
                (manifest.given_trees, manifest.parsed_trees),
                strict=True,
            )
        )
        rows = (
            f"| `{kind}` | {' | '.join(cell(kind, *side) for side in sides)} |\n"
            for kind in manifest.kinds
        )
        name, least = self._model.folder.name, 100 * self.config.training.least_precision
        return f"""\
# Signal heads for {name}

They serve `--signals` and `rhetorica signals`, as the folder `{SIGNALS}` in that model's folder.

## Data

{len(self._train)} training documents with {sum(len(d.signals) for d in self._train):,} signals.
{CREDIT}

## Kinds of signal

This is the precision and recall of each kind's words, on {len(self._dev)} dev documents.
A kind is left out if its precision is under {least:g}, or if it was hardly ever found.

| Kind | For a given tree | From raw text |
|---|---|---|
{"".join(rows)}"""


def _enhancements(document: Document) -> object:
    signals = [(s.source, s.secondary_target, kind_of(s), s.anchors) for s in document.signals]
    return signals, [(edge.source, edge.target, edge.relation) for edge in document.secondary_edges]


def _as_read(document: Document) -> Document:
    bare = as_raw_text(document)
    return replace(bare, signals=document.signals, secondary_edges=document.secondary_edges)
