"""A pretrained encoder as the transformers library loads it."""

import hashlib
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import torch
import transformers

from rhetorica.errors import ModelError
from rhetorica.models.neural.encoders.files import (
    EncoderFiles,
    check_layers,
    fingerprint,
    unloadable,
)


def load_frozen(
    files: EncoderFiles, layers: int | None = None, *, fused: bool = False
) -> transformers.PreTrainedModel:
    """With `layers`, those above are left out. Attention is `fused` if the architecture allows."""
    folder = files.folder
    source: dict[str, Any] = {"pretrained_model_name_or_path": folder, "use_safetensors": True}
    if files.held:
        weights = {name: torch.tensor(value).float() for name, value in files.held.items()}
        source = {"pretrained_model_name_or_path": None, "state_dict": weights}
    try:
        with quiet_transformers():
            config = transformers.AutoConfig.from_pretrained(
                folder, trust_remote_code=False, local_files_only=True
            )
            if layers:
                _keep_layers(config, layers)
            kind: Any = transformers.MODEL_MAPPING[type(config)]
            transformer, report = kind.from_pretrained(
                **source,
                config=config,
                dtype=torch.float32,
                attn_implementation=None if fused else "eager",
                local_files_only=True,
                output_loading_info=True,
            )
    except ModelError:
        raise
    except Exception as error:  # Each architecture fails in its own way.
        raise unloadable(folder, error) from error
    if getattr(config, "is_encoder_decoder", False):
        raise ModelError(f"{folder} is an encoder-decoder. Use one of the BERT or RoBERTa kind.")
    if missing := sorted(key for key in report["missing_keys"] if not key.startswith("pooler.")):
        raise ModelError(f"the encoder in {folder} lacks the weights {missing[0]}. Fetch it again.")
    if hasattr(transformer, "pooler"):
        transformer.pooler = None
    loaded: transformers.PreTrainedModel = transformer.requires_grad_(False)
    return loaded


def _keep_layers(config: Any, count: int) -> None:
    check_layers(count, config.num_hidden_layers)
    config.num_hidden_layers = count
    # ModernBERT says of each layer whether it attends locally.
    if getattr(config, "layer_types", None):
        config.layer_types = config.layer_types[:count]


def layers_from(transformer: transformers.PreTrainedModel, first: int) -> torch.nn.Module:
    """Its layers from this one up, counted from 1."""
    check_layers(first, count := transformer.config.num_hidden_layers, "first_tuned_layer")
    for module in transformer.modules():
        if isinstance(module, torch.nn.ModuleList) and len(module) == count:
            return module[first - 1 :]
    raise ModelError("this encoder's layers share their weights. Leave out `first_tuned_layer`.")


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
