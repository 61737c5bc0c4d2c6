"""The weights of a BERT-like encoder as arrays, with a model's adapters merged in."""

from pathlib import Path
from typing import Any, NamedTuple

import ml_dtypes  # noqa: F401  # Teaches NumPy bfloat16.
import msgspec
import numpy as np
import safetensors
from numpy.typing import NDArray

from rhetorica.models.encoders import CONFIG, ENCODER_WEIGHTS, unloadable
from rhetorica.models.folder import Weights

Array = NDArray[np.float32]

_COUNT_POSITIONS_FROM_PADDING = ("roberta", "xlm-roberta", "camembert")
_KINDS = ("bert", *_COUNT_POSITIONS_FROM_PADDING)
_ADAPTERS = "encoder.transformer."
# Checkpoints that were converted from TensorFlow keep its names for a layer norm's weights.
_OLD_NAMES = {"gamma": "weight", "beta": "bias"}


class EncoderConfig(msgspec.Struct, frozen=True):
    """The defaults are those of transformers' BertConfig."""

    model_type: str = ""
    num_hidden_layers: int = 12
    num_attention_heads: int = 12
    layer_norm_eps: float = 1e-12
    pad_token_id: int | None = None
    hidden_act: Any = "gelu"
    position_embedding_type: str | None = "absolute"
    is_decoder: bool = False

    @property
    def is_exportable(self) -> bool:
        return (
            self.model_type in _KINDS
            and (self.hidden_act, self.position_embedding_type) == ("gelu", "absolute")
            and not self.is_decoder
        )

    @property
    def first_position(self) -> int:
        if self.model_type not in _COUNT_POSITIONS_FROM_PADDING:
            return 0
        return (1 if self.pad_token_id is None else self.pad_token_id) + 1


class Affine(NamedTuple):
    weight: Array
    bias: Array


def read_config(folder: Path) -> EncoderConfig:
    try:
        return msgspec.json.decode((folder / CONFIG).read_bytes(), type=EncoderConfig)
    except (OSError, msgspec.DecodeError) as error:
        raise unloadable(folder, error) from error


class Pretrained:
    def __init__(self, folder: Path, adapters: Weights, adapter_scale: float) -> None:
        self.config = read_config(folder)
        self._folder = folder
        self._adapters = adapters
        self._adapter_scale = adapter_scale
        try:
            self._file = safetensors.safe_open(folder / ENCODER_WEIGHTS, "numpy")
        except (OSError, safetensors.SafetensorError) as error:
            raise unloadable(folder, error) from error
        self._keys = {_plain_name(key): key for key in self._file.keys()}  # noqa: SIM118

    def embeddings(self, kind: str) -> Array:
        return self._tensor(f"embeddings.{kind}_embeddings.weight")

    def norm(self, name: str) -> Affine:
        return Affine(self._tensor(f"{name}.weight"), self._tensor(f"{name}.bias"))

    def linear(self, name: str) -> Affine:
        up, down = (self._adapters[f"{_ADAPTERS}{name}.{part}"] for part in ("up", "down"))
        # In float64 these sums are all but exact, so no BLAS or thread count can change them.
        update = (up.astype(np.float64) @ down.astype(np.float64)).astype(np.float32)
        weight = self._tensor(f"{name}.weight") + np.float32(self._adapter_scale) * update
        return Affine(weight, self._tensor(f"{name}.bias"))

    def _tensor(self, name: str) -> Array:
        if name not in self._keys:
            raise unloadable(self._folder, ValueError(f"it lacks the weights {name}"))
        return np.asarray(self._file.get_tensor(self._keys[name]), dtype=np.float32)


def _plain_name(key: str) -> str:
    *path, last = key.removeprefix("bert.").removeprefix("roberta.").split(".")
    return ".".join([*path, _OLD_NAMES.get(last, last)])
