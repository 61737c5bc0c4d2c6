"""Opening the trained baselines of Huber & Carenini (2022)."""

from collections.abc import Callable
from pathlib import Path

from rhetorica.decoding.rules import Rules
from rhetorica.errors import require_extra
from rhetorica.models.attention_settings import WHOLE_LAYER, Head
from rhetorica.models.two_stage import read_two_stage
from rhetorica.parsers.base import Parser
from rhetorica.parsers.two_stage import TwoStageParser
from rhetorica.paths import StrPath, given_path

SUMMARISER_RULES = Rules(scoring="xiao")


def load_two_stage(folder: Path, load_segmenter: Callable[[], Parser]) -> Parser:
    return TwoStageParser(read_two_stage(folder), load_segmenter)


def load_summariser(
    folder: Path,
    encoder: StrPath | None,
    device: str | None,
    threads: int | None,
    load_segmenter: Callable[[], Parser],
) -> Parser:
    """CKY over the mean attention of the first layer."""
    require_extra("induce", "parsing with a summariser")
    from rhetorica.attention.sources import SummariserSource
    from rhetorica.networks.hardware import use_threads
    from rhetorica.parsers.attention import AttentionParser

    use_threads(threads)
    source = SummariserSource(folder, device, given_path(encoder) if encoder else None)
    return AttentionParser(source, [Head(1, WHOLE_LAYER)], "cky", SUMMARISER_RULES, load_segmenter)
