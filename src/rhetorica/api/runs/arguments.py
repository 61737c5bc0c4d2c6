"""The keyword arguments of every function that reads paths and may run a model."""

from collections.abc import Mapping
from typing import Annotated, Any, TypedDict

from rhetorica._support.paths import StrPath
from rhetorica.api.runs.call import Call, CallArguments
from rhetorica.models.loading import ParserChoice
from rhetorica.models.storage.settings import Precision


class _ModelArguments(TypedDict, total=False):
    model: Annotated[StrPath | None, "A model's name or folder, as for `load`."]
    encoder: Annotated[StrPath | None, "A folder with a copy of its encoder, to save the download."]
    device: Annotated[str | None, '"cpu" (the default), "cuda", "mps", or "auto" for any GPU.']
    precision: Annotated[Precision | None, 'On a CPU, "int8" (the default) or "float32".']
    threads: Annotated[int | None, "How many cores the model may use."]


class ParseArguments(_ModelArguments, CallArguments):
    pass


def call_and_model(arguments: Mapping[str, object]) -> tuple[Call, ParserChoice]:
    given: dict[str, Any] = dict(arguments)
    model = {name: given.pop(name, None) for name in _ModelArguments.__annotations__}
    return Call.of(**given), ParserChoice(**model)
