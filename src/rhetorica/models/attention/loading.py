"""From a name or folder to a transformer that shows its attention, and its tokenizer."""

import os
from pathlib import Path
from typing import Any
from unittest import mock

import torch
import transformers
from tokenizers import Tokenizer, processors
from transformers import PreTrainedModel

from rhetorica.errors import ModelError, first_line
from rhetorica.models.attention.settings import AttentionSettings
from rhetorica.models.neural.encoders.files import is_local
from rhetorica.models.neural.encoders.hub import refusal
from rhetorica.models.neural.encoders.subwords import SubwordTokenizer
from rhetorica.models.neural.encoders.transformer import quiet_transformers
from rhetorica.models.neural.engines.storing import load_tuned_encoder
from rhetorica.models.storage.folder import find_model, is_saved_model

SUITABLE = "Use a transformer of text, such as BERT, RoBERTa, ModernBERT, BART or GPT-2."
# The fused kernels never hold the matrices.
_WITH_MATRICES = "eager"


def load_transformer(settings: AttentionSettings) -> tuple[PreTrainedModel, SubwordTokenizer]:
    name = settings.encoder
    if is_saved_model(name):
        tuned = load_tuned_encoder(find_model(name))
        tuned.transformer.set_attn_implementation(_WITH_MATRICES)
        return tuned.transformer, tuned.tokenizer
    if is_local(name) and not Path(name, "config.json").is_file():
        raise ModelError(f"the encoder folder {name} has no config.json. Check the path.")
    options = {"revision": settings.revision, "trust_remote_code": False}
    # Unless told not to, transformers asks a service on the hub to convert old weights.
    with quiet_transformers(), mock.patch.dict(os.environ, DISABLE_SAFETENSORS_CONVERSION="1"):
        try:
            config = transformers.AutoConfig.from_pretrained(name, **options)
        except Exception as error:  # The hub's client lets its transport's own errors through.
            raise ModelError(
                refusal(name, error)
                or f"the encoder {name} cannot be had ({first_line(error)}). Check the name and "
                "the network, or give a folder with its files."
            ) from error
        try:
            # The tokenizer first: it rules out most unsuitable models before a long download.
            tokenizer = _tokenizer(name, options)
            model = _weights(config, settings, options)
        except ModelError:
            raise
        except Exception as error:  # Each architecture fails in its own way.
            raise ModelError(
                refusal(name, error)
                or f"{name} cannot be loaded as a text encoder ({first_line(error)}). {SUITABLE}"
            ) from error
    encoder: PreTrainedModel = model.get_encoder() if config.is_encoder_decoder else model
    return encoder, tokenizer


def _tokenizer(name: str, options: dict[str, Any]) -> SubwordTokenizer:
    loaded: Any = transformers.AutoTokenizer.from_pretrained(name, **options)
    # For a folder with no vocabulary, transformers makes a tokenizer of special marks alone.
    if len(loaded) <= len(loaded.all_special_ids):
        raise ModelError(f"{name} has no vocabulary. Add its tokenizer's files.")
    tokenizer = Tokenizer.from_str(loaded.backend_tokenizer.to_str())
    if len(tokenizer.encode("").ids) < 2 and loaded.eos_token:
        # A language model's first token draws idle attention, which must not be a word's.
        marks = [loaded.bos_token or loaded.eos_token, loaded.eos_token]
        tokenizer.post_processor = processors.TemplateProcessing(
            single=[marks[0], "$A", marks[1]],
            special_tokens=[(mark, tokenizer.token_to_id(mark)) for mark in dict.fromkeys(marks)],
        )
    return SubwordTokenizer(tokenizer, name)


def _weights(config: Any, settings: AttentionSettings, options: dict[str, Any]) -> Any:
    eager: dict[str, Any] = {"attn_implementation": _WITH_MATRICES, "dtype": torch.float32}
    with torch.random.fork_rng(devices=[]):
        torch.manual_seed(settings.random_seed or 0)
        if settings.random_seed is not None:
            return transformers.AutoModel.from_config(config, trust_remote_code=False, **eager)
        model, report = transformers.AutoModel.from_pretrained(
            settings.encoder, output_loading_info=True, **eager, **options
        )
    unused = ("pooler.", "decoder.")
    if missing := sorted(key for key in report["missing_keys"] if not key.startswith(unused)):
        raise ModelError(f"{settings.encoder} lacks the weights {missing[0]}. Fetch it again.")
    return model
