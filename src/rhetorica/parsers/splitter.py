"""The default parser: segments and splits top-down with one network."""

from dataclasses import replace
from pathlib import Path

import torch
from torch import Tensor

from rhetorica.decoding.top_down import decode_top_down
from rhetorica.encoding.subwords import Subwords
from rhetorica.errors import InputError, ModelError
from rhetorica.models.encoders import EncoderFiles
from rhetorica.models.folder import WEIGHTS, Manifest, damaged, read_weights
from rhetorica.networks.encoder import WindowedEncoder
from rhetorica.networks.hardware import choose_device
from rhetorica.networks.splitter import Splitter
from rhetorica.parsers.base import Parser
from rhetorica.tree.document import Document, Edu, RelationType

# English stays well below this at the limit on characters; other scripts and random bytes may not.
MAX_SUBWORDS = 2_000_000


class SplitterParser(Parser):
    def __init__(self, network: Splitter) -> None:
        self._network = network
        types = {(name, nuclearity == "NN") for nuclearity, name in network.labels}
        self._relation_types = tuple(RelationType(*entry) for entry in sorted(types))

    @classmethod
    def from_folder(
        cls, folder: Path, manifest: Manifest, encoder_files: EncoderFiles, device: str | None
    ) -> "SplitterParser":
        chosen_device = choose_device(device)
        weights = read_weights(folder)
        # Building modules draws random numbers, which must not disturb the caller's.
        with torch.random.fork_rng(devices=[]):
            # float32 everywhere, so that trees do not depend on which number types a CPU has.
            encoder = WindowedEncoder(encoder_files.folder, manifest.encoder, torch.float32)
            network = Splitter(encoder, manifest.network, manifest.labels)
        if encoder.fingerprint != manifest.encoder_fingerprint:
            raise ModelError(
                f"{encoder_files.folder} is not the encoder that this model was trained on. "
                f"Use a copy of {manifest.encoder.name}."
            )
        try:
            network.import_weights(weights)
        except RuntimeError as error:
            raise damaged(folder / WEIGHTS, error) from error
        return cls(network.to(chosen_device).eval())

    @torch.inference_mode()
    def _parse_batch(self, documents: list[Document]) -> list[Document]:
        encoded = [self._tokenize(document) for document in documents]
        all_states = self._network.encoder([subwords.ids for subwords in encoded])
        parsed = []
        for document, subwords, states in zip(documents, encoded, all_states, strict=True):
            edus = document.edus or self._find_edus(document, subwords, states)
            scorers = self._network.scorers(states, subwords, edus)
            tree = decode_top_down(len(edus), *scorers, self._network.labels)
            parsed.append(
                replace(document, edus=edus, tree=tree, relation_types=self._relation_types)
            )
        return parsed

    @torch.inference_mode()
    def _segment(self, document: Document) -> Document:
        subwords = self._tokenize(document)
        (states,) = self._network.encoder([subwords.ids])
        return replace(document, edus=self._find_edus(document, subwords, states))

    def _tokenize(self, document: Document) -> Subwords:
        subwords = self._network.encoder.tokenizer.encode(document)
        if len(subwords.ids) > MAX_SUBWORDS:
            raise InputError(
                f"{document.id} makes {len(subwords.ids):,} subwords, and the limit for one "
                f"document is {MAX_SUBWORDS:,}. Split it, for instance by chapter."
            )
        return subwords

    def _find_edus(self, document: Document, subwords: Subwords, states: Tensor) -> tuple[Edu, ...]:
        scores = self._network.boundary_scores(states, subwords)
        return subwords.edus(document.text, (scores > 0).cpu().numpy())
