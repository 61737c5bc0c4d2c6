"""A trained summariser's attention, as matrices over EDUs."""

from collections.abc import Collection
from itertools import islice

import torch

from rhetorica.models.architectures.summariser.network import EduEncoder, Summariser
from rhetorica.models.architectures.summariser.settings import SummariserManifest
from rhetorica.models.attention.matrices import Matrix
from rhetorica.models.attention.settings import Head
from rhetorica.models.neural.encoders.files import check_fingerprint, encoder_of
from rhetorica.models.neural.networks.hardware import choose_device, own_randomness, use_threads
from rhetorica.models.saved import SavedModel
from rhetorica.tree.document import Document


class SummariserSource:
    def __init__(self, model: SavedModel) -> None:
        manifest: SummariserManifest = model.manifest
        self.layers, self.heads = manifest.network.layers, manifest.network.heads
        use_threads(model.threads)
        device = choose_device(model.device or "cpu")
        files = encoder_of(model.folder, manifest, model.encoder)
        with own_randomness():
            self._encoder = EduEncoder(files, device, torch.float32)
            self._network = Summariser(self._encoder.size, manifest.network)
        check_fingerprint(self._encoder.fingerprint, files.folder, manifest)
        self._network.load_weights(model.folder)
        self._network.to(device).eval()

    @torch.inference_mode()
    def matrices(self, document: Document, heads: Collection[Head]) -> dict[Head, Matrix]:
        layers = islice(self._network.by_layer(self._encoder(document)), max(heads).layer)
        attention = [weights.cpu().numpy() for _, weights in layers]
        return {head: attention[head.layer - 1][head.number - 1] for head in heads}
