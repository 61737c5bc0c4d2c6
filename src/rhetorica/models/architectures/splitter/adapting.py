"""Starting from a trained model, to adapt it to a few trees with the same relations or others."""

from dataclasses import dataclass
from pathlib import Path

import torch
from msgspec.structs import replace

from rhetorica.errors import InputError, ModelError, some_of
from rhetorica.models.architectures.splitter.settings import (
    SECOND_HEADS,
    SplitterConfig,
    SplitterManifest,
    SplitterSettings,
)
from rhetorica.models.neural.networks.trained import Trained
from rhetorica.models.registry import read_manifest
from rhetorica.models.storage.folder import find_model
from rhetorica.models.storage.manifest import Output
from rhetorica.models.storage.settings import EncoderSettings
from rhetorica.models.storage.weights import read_weights
from rhetorica.tree.binary import Label
from rhetorica.tree.relations import broad_class

_SIZES = "edu_size", "split_size", "label_size"

Labels = tuple[Label, ...]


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

    def inventories_for(
        self, first: Labels, others: dict[str, Labels]
    ) -> tuple[Labels, dict[str, Labels]]:
        """The new model's first inventory and its others, from the labels seen in each."""
        if not self.adds_second_heads:
            return self._widened(first), {name: self._widened(own) for name, own in others.items()}
        kept = {output.name: output.labels for output in self.manifest.outputs[1:]}
        pairs = [(first, self.manifest.labels), *((v, kept.get(n, ())) for n, v in others.items())]
        if new := [" ".join(label) for seen, own in pairs for label in seen if label not in own]:
            raise InputError(
                f"second heads have the labels of {self.folder.name}, which lacks "
                f"{some_of(new)}. First adapt it to these trees, without `[second_heads]`."
            )
        if untaught := [name for name in kept if name not in others]:
            raise InputError(
                f"second heads must learn every inventory of {self.folder.name}. "
                f"Add `treebanks` for {some_of(untaught)}."
            )
        return self.manifest.labels, kept

    def load_into(self, network: Trained, outputs: list[Output]) -> None:
        """Each of the network's `outputs` starts from the nearest one of this model."""
        stored, trained = read_weights(self.folder), network.trained_parameters()
        weights = {name: torch.tensor(v).float() for name, v in stored.items() if name in trained}
        if self.adds_second_heads:
            weights = {name: v for name, v in weights.items() if not name.startswith(SECOND_HEADS)}
        else:
            pairs = [(output, self._nearest(output.labels)) for output in outputs]
            kin = [_kin(label, source) for output, source in pairs for label in output.labels]
            for name, old in list(weights.items()):
                if "label_head.output." in name:
                    weights[name] = torch.stack([old[rows].mean(0) for rows in kin])
                elif name.startswith("boundary."):
                    weights[name] = old[[source.number for _, source in pairs]]
        network.load_state_dict(weights, strict=False)

    def _nearest(self, labels: Labels) -> Output:
        return self.manifest.nearest_output(relation for _, relation in labels)

    def _widened(self, seen: Labels) -> Labels:
        """A few trees in the model's own scheme must not cost it the relations that they lack."""
        own = self._nearest(seen).labels
        if {relation for _, relation in seen} <= {relation for _, relation in own}:
            return tuple(sorted({*own, *seen}))
        return seen


def _kin(label: Label, source: Output) -> list[int]:
    """The rows that a new label starts from: the nearest in name, of its nuclearity."""
    nuclearity, name = label[0], label[1].lower()
    rows = dict(enumerate(source.labels, source.first_row))
    alike = {n: relation.lower() for n, (own, relation) in rows.items() if own == nuclearity}
    return (
        [n for n, relation in alike.items() if relation == name]
        or [n for n, relation in alike.items() if relation.endswith(f"-{name}")]
        or [n for n, relation in alike.items() if broad_class(relation) == broad_class(name)]
        or list(alike or rows)
    )
