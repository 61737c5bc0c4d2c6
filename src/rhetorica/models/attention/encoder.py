"""Any transformer of text, handing over each layer's attention as it is produced."""

from collections.abc import Callable
from contextlib import ExitStack, suppress
from functools import cached_property
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from rhetorica.errors import ModelError, first_line
from rhetorica.models.attention.loading import SUITABLE, load_transformer
from rhetorica.models.attention.settings import AttentionSettings
from rhetorica.models.neural.encoders.subwords import Indexes
from rhetorica.models.neural.encoders.transformer import (
    quiet_transformers,
    weights_fingerprint,
    widest_window,
)
from rhetorica.models.neural.networks.hardware import cast_weights, choose_device, dtype_named

# One layer's attention grows with the square of the window: 200 MB here, 3 GB at 8,192.
_WIDEST_UNASKED = 2048
_PROBE_LENGTH = 8


class _LastLayerSeenError(Exception):
    """Leaves a forward pass early, which transformers offers no other way to do."""


class AttentionEncoder:
    def __init__(self, settings: AttentionSettings, device: str | None = None) -> None:
        self.settings = settings
        self.device = choose_device(device or "cpu")
        self.transformer, self.tokenizer = load_transformer(settings)
        cast_weights(self.transformer, dtype_named(settings.precision, self.device))
        nn.Module.to(self.transformer, self.device)
        self.transformer.eval()
        self._sources, self.layers, self.heads, self.is_causal = self._probe()
        widest = widest_window(self.transformer)
        self.window = settings.window or min(widest or _WIDEST_UNASKED, _WIDEST_UNASKED)
        if widest and self.window > widest:
            raise ModelError(
                f"{settings.encoder} reads {widest:,} subwords at once. Set the window no higher."
            )

    @cached_property
    def fingerprint(self) -> str:
        return weights_fingerprint(self.transformer)

    def read(self, ids: Indexes, last_layer: int, take: Callable[[int, Tensor], None]) -> None:
        """Call `take` with each layer's number and its (head, attending, attended) weights."""
        layer = 0

        def hand_over(module: nn.Module, inputs: object, output: tuple[Any, ...]) -> object:
            nonlocal layer
            layer += 1
            place = self._sources[module]
            take(layer, output[place][0])
            if layer == last_layer:
                raise _LastLayerSeenError
            # Or else the model would keep every layer's weights until the end.
            return (*output[:place], torch.empty(0), *output[place + 1 :])

        with ExitStack() as hooks, suppress(_LastLayerSeenError):
            for module in self._sources:
                hooks.enter_context(module.register_forward_hook(hand_over, prepend=True))
            self._forward(ids)

    @torch.inference_mode()
    def _forward(self, ids: Indexes) -> Any:
        row = torch.as_tensor(ids, device=self.device)[None]
        return self.transformer(input_ids=row, output_attentions=True)

    def _probe(self) -> tuple[dict[nn.Module, int], int, int, bool]:
        """Each attention module with its weights' place in its output; layers; heads; causality.

        Architectures name these modules as they like, so a trial run finds them.
        """
        outputs: list[tuple[nn.Module, object]] = []
        unsuitable = f"{self.settings.encoder} is not suitable"
        with ExitStack() as hooks, quiet_transformers():
            for module in self.transformer.modules():
                hooks.enter_context(
                    module.register_forward_hook(lambda m, _, output: outputs.append((m, output)))
                )
            try:
                ids = self.tokenizer.wrap(np.full(_PROBE_LENGTH - 2, self.tokenizer.closing_id))
                layers = list(self._forward(ids).attentions or ())
            except Exception as error:  # Each architecture fails in its own way.
                raise ModelError(f"{unsuitable} ({first_line(error)}). {SUITABLE}") from error
        # A module finishes before those around it, so the first to return the weights made them.
        sources = [next(iter(_places_of(weights, outputs)), None) for weights in layers]
        shapes = {tuple(getattr(weights, "shape", ())) for weights in layers}
        if None in sources or [shape[2:] for shape in shapes] != [(_PROBE_LENGTH,) * 2]:
            raise ModelError(f"{unsuitable}: it gives no token-to-token attention. {SUITABLE}")
        is_causal = not any(weights.triu(1).any() for weights in layers)
        return dict(filter(None, sources)), len(layers), layers[0].shape[1], is_causal


def _places_of(
    value: object, outputs: list[tuple[nn.Module, object]]
) -> list[tuple[nn.Module, int]]:
    return [
        (module, place)
        for module, output in outputs
        if isinstance(output, tuple)
        for place, member in enumerate(output)
        if member is value
    ]
