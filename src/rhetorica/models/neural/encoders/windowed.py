"""A pretrained encoder, frozen, adapted or tuned whole, reading through overlapping windows."""

from collections.abc import Iterable
from contextlib import nullcontext
from functools import partial

import numpy as np
import torch
from torch import Tensor, nn
from torch.utils.checkpoint import checkpoint

from rhetorica._support.progress import tell_of_reading
from rhetorica.errors import InputError, ModelError
from rhetorica.models.neural.encoders.additions import AdaptedLinear, ShapedEmbedding, replace_each
from rhetorica.models.neural.encoders.files import TOKENIZER, EncoderFiles, check_layers
from rhetorica.models.neural.encoders.states import StateCache
from rhetorica.models.neural.encoders.subwords import Indexes, SubwordTokenizer
from rhetorica.models.neural.encoders.transformer import (
    embedding_fingerprint,
    layers_from,
    load_frozen,
    weights_fingerprint,
    widest_window,
)
from rhetorica.models.neural.encoders.windows import cut_windows
from rhetorica.models.neural.networks.hardware import cast_weights
from rhetorica.models.neural.networks.trained import Trained
from rhetorica.models.storage.settings import EncoderSettings, mixed_layers

# Past this many subwords, training recomputes activations instead of keeping them all.
_LONGEST_KEPT_IN_MEMORY = 3000
_SUBWORDS_PER_BATCH = 2048


class WindowedEncoder(Trained):
    """With `cached`, a frozen encoder reads a text once for all runs."""

    def __init__(
        self,
        files: EncoderFiles,
        settings: EncoderSettings,
        dtype: torch.dtype,
        cached: bool = False,
    ) -> None:
        super().__init__()
        self.folder, self.settings, self._dtype = files.folder, settings, dtype
        self.tokenizer = SubwordTokenizer.from_file(files.folder / TOKENIZER, settings)
        # On a CPU, fused attention is the faster kind in float32, but not in bfloat16.
        fused = dtype == torch.float32
        self.transformer = load_frozen(files, settings.layers, fused=fused)
        if (widest := widest_window(self.transformer)) and settings.window > widest:
            raise ModelError(
                f"this encoder reads {widest} subwords at once. Set `window` no higher."
            )
        self.size: int = self.transformer.config.hidden_size
        self.fingerprint = embedding_fingerprint(self.transformer)
        self._cache: StateCache | None = None
        self._appended_layers: tuple[int, ...] = ()
        self._masked_share, self._mask_id = 0.0, 0
        first = settings.first_tuned_layer
        tuned = layers_from(self.transformer, first) if first else self.transformer
        if settings.tuning == "full":
            # The weights stay in float32, since small updates would vanish in bfloat16.
            tuned.requires_grad_(True)
        else:
            cast_weights(self.transformer, dtype)
        if settings.tuning == "adapters":
            rank, scale = settings.adapter_rank, settings.adapter_scale
            replace_each(tuned, nn.Linear, lambda one: AdaptedLinear(one, rank, scale))
        if settings.word_shapes:
            words = self.transformer.get_input_embeddings()
            self.transformer.set_input_embeddings(ShapedEmbedding(words))
        if settings.tuning == "frozen" and cached:
            self.keep_states()

    def append_mean_of(self, layers: tuple[int, ...]) -> None:
        """From now on, each subword's vector is followed by its mean in these layers."""
        check_layers(max(layers), self.transformer.config.num_hidden_layers)
        self._appended_layers = layers
        if self._cache:
            self.keep_states()

    def mask_while_learning(self, share: float) -> None:
        """Hide this share of the subwords, so that the training texts cannot be learnt by heart."""
        if self.settings.tuning == "frozen":
            raise InputError("`masked_share` needs an encoder that learns. Leave it out.")
        self._masked_share, self._mask_id = share, self.tokenizer.mask_id()

    def keep_states(self) -> None:
        """Read each text once from now on. The weights must not change after this."""
        weights, settings = weights_fingerprint(self.transformer), self.settings
        reader = weights, settings.window, settings.overlap, *self._appended_layers
        self._cache = StateCache(repr(reader))

    def merge_adapters(self) -> None:
        replace_each(self.transformer, AdaptedLinear, AdaptedLinear.merged)

    def train(self, mode: bool = True) -> "WindowedEncoder":
        # Dropout inside the encoder is slow on a CPU, and the heads have their own.
        super().train(False)
        return self

    def forward(self, ids: Indexes) -> Tensor:
        """A float32 vector for each subword of a text."""
        if self._cache:
            return self._cache.states(ids, self._encode).to(self.transformer.device)
        return self._encode(ids)

    def _encode(self, ids: Indexes) -> Tensor:
        device = self.transformer.device
        width = 2 * self.size if self._appended_layers else self.size
        states = torch.empty(len(ids), width, device=device)
        read = self._read
        learning = torch.is_grad_enabled() and self.settings.tuning != "frozen"
        if learning and len(ids) > _LONGEST_KEPT_IN_MEMORY:
            read = partial(checkpoint, self._read, use_reentrant=False)
        if learning and self._masked_share:
            hidden = torch.rand(len(ids)).numpy() < self._masked_share
            ids = np.where(hidden & (ids != self.tokenizer.closing_id), self._mask_id, ids)
        windows, rows = cut_windows(ids, self.settings, self.tokenizer)
        batches = torch.as_tensor(rows, device=device).split(
            max(1, _SUBWORDS_PER_BATCH // rows.shape[1])
        )
        outputs = (vectors for batch in batches for vectors in read(batch))
        for window, vectors in zip(windows, outputs, strict=True):
            states[window.kept_in_text] = vectors[window.kept_in_row]
            tell_of_reading(window.keep_end / len(ids))
        return states

    def _read(self, ids: Tensor) -> Tensor:
        frozen, appended = self.settings.tuning == "frozen", self._appended_layers
        casts = self.settings.tuning == "full" and self._dtype == torch.bfloat16
        with torch.autocast(ids.device.type, torch.bfloat16) if casts else nullcontext():
            output = self.transformer(input_ids=ids, output_hidden_states=frozen or bool(appended))
        states: Tensor = output.last_hidden_state
        if frozen:
            mixed = mixed_layers(len(output.hidden_states) - 1)
            # Rounded as the cache would round it.
            states = _mean(output.hidden_states, mixed).half().float()
        if not appended:
            return states
        return torch.cat([states.float(), _mean(output.hidden_states, appended)], dim=-1)


def _mean(states: tuple[Tensor, ...], layers: Iterable[int]) -> Tensor:
    return torch.stack([states[layer].float() for layer in layers]).mean(0)
