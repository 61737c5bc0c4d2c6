"""Opening the trained baselines of Huber & Carenini (2022)."""

from collections.abc import Callable
from pathlib import Path

from rhetorica.decoding.rules import Rules
from rhetorica.errors import require_extra
from rhetorica.files import StrPath
from rhetorica.models.attention_settings import WHOLE_LAYER, Head
from rhetorica.models.encoders import encoder_in
from rhetorica.models.two_stage import read_two_stage
from rhetorica.parsers.base import Parser
from rhetorica.parsers.two_stage import TwoStageParser

SUMMARISER_RULES = Rules(scoring="xiao")


def load_two_stage(folder: Path, load_segmenter: Callable[[], Parser]) -> Parser:
    return TwoStageParser(read_two_stage(folder), load_segmenter)


def load_summariser(
    folder: Path, encoder: StrPath | None, device: str | None, load_segmenter: Callable[[], Parser]
) -> Parser:
    """CKY over the mean attention of the first layer."""
    require_extra("induce", "parsing with a summariser")
    from rhetorica.attention.sources import SummariserSource
    from rhetorica.parsers.attention import AttentionParser

    copy = encoder_in(Path(encoder).expanduser()).folder if encoder else None
    source = SummariserSource(folder, device, copy)
    return AttentionParser(source, [Head(1, WHOLE_LAYER)], "cky", SUMMARISER_RULES, load_segmenter)
