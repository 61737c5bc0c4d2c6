"""A network whose trained weights, and no others, are saved."""

from pathlib import Path

import torch
from torch import nn

from rhetorica.models.storage.folder import WEIGHTS
from rhetorica.models.storage.json_files import damaged
from rhetorica.models.storage.weights import Weights, read_weights, under


class Trained(nn.Module):
    def tensor(self, values: object) -> torch.Tensor:
        return torch.as_tensor(values, device=next(self.parameters()).device)

    def trained_parameters(self) -> dict[str, nn.Parameter]:
        """Those of a pretrained encoder have names that start with "encoder."."""
        return {name: value for name, value in self.named_parameters() if value.requires_grad}

    def export_weights(self) -> Weights:
        trained = self.trained_parameters()
        return {name: value.detach().cpu().half().numpy() for name, value in trained.items()}

    def load_weights(self, folder: Path, prefix: str = "") -> None:
        """With a `prefix`, only the weights of that part of the saved network."""
        stored, trained = under(prefix, read_weights(folder)), self.trained_parameters()
        # The frozen weights of an own encoder are stored too, and were loaded with it.
        frozen = {name.replace(".base.", ".") for name, _ in self.named_parameters()} - {*trained}
        weights = {name: torch.tensor(v) for name, v in stored.items() if name not in frozen}
        try:
            if strays := sorted(weights.keys() ^ trained.keys()):
                raise RuntimeError(f"the weights {strays[0]} are missing or unexpected")
            self.load_state_dict(weights, strict=False)
        except RuntimeError as error:
            raise damaged(folder / WEIGHTS, error) from error
