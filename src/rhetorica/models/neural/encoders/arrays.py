"""The weights of a BERT-like encoder as arrays, with a model's adapters merged in."""

from pathlib import Path
from typing import Any, NamedTuple

import ml_dtypes  # noqa: F401  # Teaches NumPy bfloat16.
import msgspec
import numpy as np
import safetensors
from numpy.typing import NDArray

from rhetorica.models.neural.encoders.files import CONFIG, ENCODER_WEIGHTS, EncoderFiles, unloadable
from rhetorica.models.storage.settings import EncoderSettings
from rhetorica.models.storage.weights import Weights

Array = NDArray[np.float32]

_COUNT_POSITIONS_FROM_PADDING = ("roberta", "xlm-roberta", "camembert")
_KINDS = ("bert", *_COUNT_POSITIONS_FROM_PADDING)
# Checkpoints that were converted from TensorFlow keep its names for a layer norm's weights.
_OLD_NAMES = {"gamma": "weight", "beta": "bias"}


class BertConfig(msgspec.Struct, frozen=True):
    """The defaults are transformers' own."""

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


def read_config(folder: Path) -> BertConfig:
    try:
        return msgspec.json.decode((folder / CONFIG).read_bytes(), type=BertConfig)
    except (OSError, msgspec.DecodeError) as error:
        raise unloadable(folder, error) from error


class Pretrained:
    """`tuned` are the weights that training has given the encoder: its adapters, or all."""

    def __init__(self, files: EncoderFiles, settings: EncoderSettings, tuned: Weights) -> None:
        self.config, self.settings = read_config(files.folder), settings
        self.layers = settings.layers or self.config.num_hidden_layers
        self._folder, self._tuned = files.folder, tuned
        self._keys: dict[str, str] = {}
        if not files.held:
            try:
                self._file = safetensors.safe_open(files.folder / ENCODER_WEIGHTS, "numpy")
            except (OSError, safetensors.SafetensorError) as error:
                raise unloadable(files.folder, error) from error
            self._keys = {_plain_name(key): key for key in self._file.keys()}  # noqa: SIM118

    def embeddings(self, kind: str) -> Array:
        return self._tensor(f"embeddings.{kind}_embeddings.weight")

    def compact_word_embeddings(self) -> NDArray[np.float16]:
        tuned = self._tuned.get("embeddings.word_embeddings.weight")
        return self.embeddings("word").astype(np.float16) if tuned is None else tuned

    def shape_embeddings(self) -> Array:
        return self._tensor("embeddings.word_embeddings.shapes")

    def norm(self, name: str) -> Affine:
        return Affine(self._tensor(f"{name}.weight"), self._tensor(f"{name}.bias"))

    def linear(self, name: str) -> Affine:
        weight = self._tensor(f"{name}.weight")
        number = int(name.removeprefix("encoder.layer.").partition(".")[0]) + 1
        if self.settings.tuning == "adapters" and number >= (self.settings.first_tuned_layer or 1):
            up, down = (self._tuned[f"{name}.{part}"].astype(np.float64) for part in ("up", "down"))
            # In float64 these sums are all but exact, so no BLAS or thread count can change them.
            weight = weight + np.float32(self.settings.adapter_scale) * (up @ down).astype(
                np.float32
            )
        return Affine(weight, self._tensor(f"{name}.bias"))

    def _tensor(self, name: str) -> Array:
        if name in self._tuned:
            return self._tuned[name].astype(np.float32)
        if name not in self._keys:
            raise unloadable(self._folder, ValueError(f"it lacks the weights {name}"))
        return np.asarray(self._file.get_tensor(self._keys[name]), dtype=np.float32)


def _plain_name(key: str) -> str:
    *path, last = key.removeprefix("bert.").removeprefix("roberta.").split(".")
    return ".".join([*path, _OLD_NAMES.get(last, last)])
