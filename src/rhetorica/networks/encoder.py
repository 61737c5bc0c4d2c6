"""A pretrained encoder, frozen, adapted or tuned whole, reading through overlapping windows."""

import hashlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from functools import partial
from pathlib import Path
from typing import TypeVar

import torch
import transformers
from torch import Tensor, nn
from torch.nn import functional
from torch.utils.checkpoint import checkpoint

from rhetorica.encoding.subwords import Indexes, RememberingTokenizer, SubwordTokenizer
from rhetorica.encoding.windows import cut_windows
from rhetorica.errors import ModelError
from rhetorica.models.encoders import TOKENIZER, fingerprint, unloadable
from rhetorica.models.settings import EncoderSettings
from rhetorica.networks.frozen import StateCache, mixed_layers
from rhetorica.networks.hardware import cast_weights
from rhetorica.networks.trained import Trained

# Past this many subwords, training recomputes activations instead of keeping them all.
_LONGEST_KEPT_IN_MEMORY = 3000
_SUBWORDS_PER_BATCH = 2048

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


class WindowedEncoder(Trained):
    """With `cached`, a text is tokenised once, and read by a frozen encoder once for all runs."""

    def __init__(
        self, folder: Path, settings: EncoderSettings, dtype: torch.dtype, cached: bool = False
    ) -> None:
        super().__init__()
        self.folder, self.settings, self._dtype = folder, settings, dtype
        kind = RememberingTokenizer if cached else SubwordTokenizer
        self.tokenizer = kind.from_file(folder / TOKENIZER)
        self.transformer = load_frozen(folder)
        if (widest := widest_window(self.transformer)) and settings.window > widest:
            raise ModelError(
                f"this encoder reads {widest} subwords at once. Set `window` no higher."
            )
        self.size: int = self.transformer.config.hidden_size
        self.fingerprint = embedding_fingerprint(self.transformer)
        self._cache: StateCache | None = None
        self._appended_layers: tuple[int, ...] = ()
        if settings.tuning == "full":
            # The weights stay in float32, since small updates would vanish in bfloat16.
            self.transformer.requires_grad_(True)
        else:
            cast_weights(self.transformer, dtype)
        if settings.tuning == "adapters":
            rank, scale = settings.adapter_rank, settings.adapter_scale
            _replace_each(self.transformer, nn.Linear, lambda one: AdaptedLinear(one, rank, scale))
        if settings.tuning == "frozen" and cached:
            self.keep_states()

    def append_mean_of(self, layers: tuple[int, ...]) -> None:
        """From now on, each subword's vector is followed by its mean in these layers."""
        if max(layers) > (count := self.transformer.config.num_hidden_layers):
            raise ModelError(
                f"this encoder has no layer {max(layers)}. Give `layers` from 1 to {count}."
            )
        self._appended_layers = layers
        if self._cache:
            self.keep_states()

    def keep_states(self) -> None:
        """Read each text once from now on. The weights must not change after this."""
        weights, settings = weights_fingerprint(self.transformer), self.settings
        reader = weights, settings.window, settings.overlap, *self._appended_layers
        self._cache = StateCache(repr(reader))

    def merge_adapters(self) -> None:
        _replace_each(self.transformer, AdaptedLinear, AdaptedLinear.merged)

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
        windows, rows = cut_windows(ids, self.settings, self.tokenizer)
        batches = torch.as_tensor(rows, device=device).split(
            max(1, _SUBWORDS_PER_BATCH // rows.shape[1])
        )
        outputs = (vectors for batch in batches for vectors in read(batch))
        for window, vectors in zip(windows, outputs, strict=True):
            states[window.kept_in_text] = vectors[window.kept_in_row]
        return states

    def _read(self, ids: Tensor) -> Tensor:
        frozen, appended = self.settings.tuning == "frozen", self._appended_layers
        casts = self.settings.tuning == "full" and self._dtype == torch.bfloat16
        with torch.autocast(ids.device.type, torch.bfloat16) if casts else nullcontext():
            output = self.transformer(input_ids=ids, output_hidden_states=frozen or bool(appended))
        states: Tensor = mixed_layers(output.hidden_states) if frozen else output.last_hidden_state
        if not appended:
            return states
        mean = torch.stack([output.hidden_states[layer].float() for layer in appended]).mean(0)
        return torch.cat([states.float(), mean], dim=-1)


def _replace_each(root: nn.Module, kind: type[_Part], new: Callable[[_Part], nn.Module]) -> None:
    for module in list(root.modules()):
        for name, child in module.named_children():
            if isinstance(child, kind):
                setattr(module, name, new(child))


def load_frozen(folder: Path) -> transformers.PreTrainedModel:
    try:
        with quiet_transformers():
            transformer, report = transformers.AutoModel.from_pretrained(
                folder,
                dtype=torch.float32,
                attn_implementation="eager",
                use_safetensors=True,
                trust_remote_code=False,
                local_files_only=True,
                output_loading_info=True,
            )
    except Exception as error:  # Each architecture fails in its own way.
        raise unloadable(folder, error) from error
    config = transformer.config
    if getattr(config, "is_encoder_decoder", False):
        raise ModelError(f"{folder} is an encoder-decoder. Use one of the BERT or RoBERTa kind.")
    if missing := sorted(key for key in report["missing_keys"] if not key.startswith("pooler.")):
        raise ModelError(f"the encoder in {folder} lacks the weights {missing[0]}. Fetch it again.")
    if hasattr(transformer, "pooler"):
        transformer.pooler = None
    loaded: transformers.PreTrainedModel = transformer.requires_grad_(False)
    return loaded


def embedding_fingerprint(transformer: transformers.PreTrainedModel) -> str:
    return fingerprint(transformer.get_input_embeddings().state_dict()["weight"].numpy())


def weights_fingerprint(transformer: transformers.PreTrainedModel) -> str:
    """Differs wherever the weights or the architecture do, whatever the model is called."""
    config = transformer.config.to_diff_dict()
    config.pop("transformers_version", None)
    digest = hashlib.sha256(repr(sorted(config.items())).encode())
    for weights in transformer.parameters():
        digest.update(weights.detach().cpu().flatten().view(torch.uint8).numpy().data)
    return digest.hexdigest()


def widest_window(transformer: transformers.PreTrainedModel) -> int | None:
    """The most subwords that it reads at once, if it has a limit."""
    limit: int | None = getattr(transformer.config, "max_position_embeddings", None)
    positions = getattr(getattr(transformer, "embeddings", None), "position_embeddings", None)
    # RoBERTa counts positions from just after its padding index.
    padding: int | None = getattr(positions, "padding_idx", None)
    return limit if limit is None or padding is None else limit - padding - 1


@contextmanager
def quiet_transformers() -> Iterator[None]:
    """Its report on the unused language-model head would read as a fault."""
    logging = transformers.utils.logging
    verbosity, had_bars = logging.get_verbosity(), logging.is_progress_bar_enabled()
    logging.set_verbosity_error()
    logging.disable_progress_bar()
    try:
        yield
    finally:
        logging.set_verbosity(verbosity)
        if had_bars:
            logging.enable_progress_bar()
