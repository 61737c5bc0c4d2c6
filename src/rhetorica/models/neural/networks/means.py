"""The mean of any run of a sequence's vectors, in constant time."""

from typing import NamedTuple

from torch import Tensor
from torch.nn import functional


class RunMeans(NamedTuple):
    centre: Tensor
    sums: Tensor

    @classmethod
    def of(cls, vectors: Tensor) -> "RunMeans":
        # Centred sums stay small, so float32 is exact enough at the end of a book.
        centre = vectors.mean(0)
        return cls(centre, functional.pad((vectors - centre).cumsum(0), (0, 0, 1, 0)))

    def __call__(self, first: Tensor, last: Tensor) -> Tensor:
        sums = self.sums.index_select(0, last + 1) - self.sums.index_select(0, first)
        return self.centre + sums / (last - first + 1)[:, None]
