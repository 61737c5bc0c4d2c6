"""What training adds to a pretrained encoder."""

from collections.abc import Callable
from typing import TypeVar

import torch
from torch import Tensor, nn
from torch.nn import functional

from rhetorica.models.neural.encoders.subwords import SHAPE_STEP, SHAPES

_Part = TypeVar("_Part", bound=nn.Module)


class AdaptedLinear(nn.Module):
    """A frozen linear layer plus a trained low-rank one (LoRA)."""

    def __init__(self, base: nn.Linear, rank: int, scale: float) -> None:
        super().__init__()
        self.base = base
        self.scale = scale
        bound = base.in_features**-0.5
        self.down = nn.Parameter(torch.empty(rank, base.in_features).uniform_(-bound, bound))
        self.up = nn.Parameter(torch.zeros(base.out_features, rank))

    def forward(self, inputs: Tensor) -> Tensor:
        low_rank = functional.linear(inputs, self.down.to(inputs.dtype))
        update = functional.linear(low_rank, (self.up * self.scale).to(inputs.dtype))
        return torch.add(self.base(inputs), update)

    def merged(self) -> nn.Linear:
        self.base.weight.data += self.scale * self.up.data @ self.down.data
        return self.base


class ShapedEmbedding(nn.Module):
    """Word embeddings plus those of the shapes that a tokenizer has marked in the ids."""

    def __init__(self, words: nn.Module) -> None:
        super().__init__()
        self.weight = words.get_parameter("weight")
        self.shapes = nn.Parameter(torch.zeros(SHAPES, self.weight.shape[1]))

    def forward(self, ids: Tensor) -> Tensor:
        words = functional.embedding(ids % SHAPE_STEP, self.weight)
        return words + functional.embedding(ids // SHAPE_STEP, self.shapes).to(words.dtype)


def replace_each(root: nn.Module, kind: type[_Part], new: Callable[[_Part], nn.Module]) -> None:
    for module in list(root.modules()):
        for name, child in module.named_children():
            if isinstance(child, kind):
                setattr(module, name, new(child))
