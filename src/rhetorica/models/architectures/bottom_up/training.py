"""Training a bottom-up parser, with or without another model's hints."""

from pathlib import Path
from typing import Any

from torch import Tensor

from rhetorica._support.disk import write_atomically
from rhetorica.errors import InputError
from rhetorica.models.architectures.bottom_up.network import BottomUp
from rhetorica.models.architectures.bottom_up.parser import BottomUpParser
from rhetorica.models.architectures.bottom_up.settings import BottomUpConfig, BottomUpManifest
from rhetorica.models.architectures.bottom_up.stacking import STACKED, load_hints
from rhetorica.models.neural.encoders.windowed import WindowedEncoder
from rhetorica.models.neural.networks.hardware import Compute
from rhetorica.models.saved import SavedModel
from rhetorica.models.storage.folder import CHECKSUMS, MANIFEST, deciding_files, find_model
from rhetorica.models.training.network import NetworkPlan
from rhetorica.parsing.parser import Parser
from rhetorica.tree.document import Document


class BottomUpPlan(NetworkPlan):
    config: BottomUpConfig

    def manifest(self, **fields: Any) -> BottomUpManifest:
        stacking = self.config.stacking
        return BottomUpManifest(**fields, hints=stacking.hints if stacking else None)

    def network(
        self, manifest: BottomUpManifest, encoder: WindowedEncoder, folder: Path, compute: Compute
    ) -> BottomUp:
        if not (stacking := self.config.stacking):
            return BottomUp(manifest, encoder)
        source = find_model(stacking.model)
        helper = SavedModel(source, compute=compute)
        hints = load_hints(helper, stacking.hints).remembered()
        if self.config.storage.own_encoder and helper.borrows_encoder:
            raise InputError(
                f"{source} does not hold its encoder, so the new model would still need that. "
                "Train it with `own_encoder` too, or leave that out here."
            )
        # The stacked model is copied, since the new one cannot parse without it.
        while (source / MANIFEST).is_file():
            for path in filter(Path.is_file, [source / CHECKSUMS, *deciding_files(source)]):
                write_atomically(folder / STACKED / path.relative_to(source), path.read_bytes())
            source, folder = source / STACKED, folder / STACKED
        return BottomUp(manifest, encoder, hints)

    def loss(self, network: BottomUp, document: Document) -> Tensor:
        """Its features tell of sentences, so the document is not shown as raw text."""
        return network.loss(document)

    def parser(self, network: BottomUp, manifest: BottomUpManifest) -> Parser:
        return BottomUpParser(network)
