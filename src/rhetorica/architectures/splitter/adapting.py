"""Starting from a trained model, to adapt it to a few trees with the same relations or others."""

from dataclasses import dataclass
from pathlib import Path

import torch
from msgspec.structs import replace

from rhetorica.architectures.splitter.settings import (
    SECOND_HEADS,
    SplitterConfig,
    SplitterManifest,
    SplitterSettings,
)
from rhetorica.errors import InputError, ModelError, some_of
from rhetorica.models.folder import find_model
from rhetorica.models.registry import read_manifest
from rhetorica.models.settings import EncoderSettings
from rhetorica.models.weights import read_weights
from rhetorica.networks.trained import Trained
from rhetorica.tree.binary import Label
from rhetorica.tree.relations import broad_class

_SIZES = "edu_size", "split_size", "label_size"


@dataclass(frozen=True)
class Start:
    folder: Path
    manifest: SplitterManifest
    adds_second_heads: bool

    @classmethod
    def of(cls, config: SplitterConfig) -> "Start | None":
        if not (name := config.start_from):
            return None
        folder = find_model(name)
        if not isinstance(manifest := read_manifest(folder), SplitterManifest):
            raise ModelError(
                f"`start_from` needs a splitter, and {name} is of another architecture."
            )
        return cls(folder, manifest, bool(config.second_heads))

    def shaped(self, config: SplitterConfig) -> SplitterConfig:
        """The configuration with this model's encoder and widths."""
        sizes = {name: getattr(self.manifest.network, name) for name in _SIZES}
        own = {name: getattr(config.network, name) for name in _SIZES}
        if config.encoder not in (EncoderSettings(), self.manifest.encoder) or any(
            size not in (getattr(SplitterSettings(), name), sizes[name])
            for name, size in own.items()
        ):
            raise InputError(
                "with `start_from`, the encoder and the network's sizes are that model's. "
                "Leave them out."
            )
        network = replace(config.network, **sizes)
        second = config.second_heads or self.manifest.second_heads
        return replace(config, encoder=self.manifest.encoder, network=network, second_heads=second)

    def labels_for(self, seen: tuple[Label, ...]) -> tuple[Label, ...]:
        """A few trees in the model's own scheme must not cost it the relations that they lack."""
        own = self.manifest.labels
        if self.adds_second_heads:
            if new := [" ".join(label) for label in seen if label not in own]:
                raise InputError(
                    f"second heads have the labels of {self.folder.name}, which lacks "
                    f"{some_of(new)}. First adapt it to these trees, without `[second_heads]`."
                )
            return own
        if {relation for _, relation in seen} <= {relation for _, relation in own}:
            return tuple(sorted({*own, *seen}))
        return seen

    def load_into(self, network: Trained, labels: tuple[Label, ...]) -> None:
        stored, trained = read_weights(self.folder), network.trained_parameters()
        weights = {name: torch.tensor(v).float() for name, v in stored.items() if name in trained}
        if self.adds_second_heads:
            weights = {name: v for name, v in weights.items() if not name.startswith(SECOND_HEADS)}
        else:
            kin = [self._kin(label) for label in labels]
            for name in [name for name in weights if "label_head.output." in name]:
                weights[name] = torch.stack([weights[name][rows].mean(0) for rows in kin])
        network.load_state_dict(weights, strict=False)

    def _kin(self, label: Label) -> list[int]:
        """The model's labels that a new one starts from: the nearest in name, of its nuclearity."""
        nuclearity, name = label[0], label[1].lower()
        everything = dict(enumerate(relation.lower() for _, relation in self.manifest.labels))
        alike = {n: r for n, r in everything.items() if self.manifest.labels[n][0] == nuclearity}
        return (
            [n for n, relation in alike.items() if relation == name]
            or [n for n, relation in alike.items() if relation.endswith(f"-{name}")]
            or [n for n, relation in alike.items() if broad_class(relation) == broad_class(name)]
            or list(alike or everything)
        )
