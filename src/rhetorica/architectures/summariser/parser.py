"""The summariser as a parser: CKY over the mean attention of its first layer."""

from rhetorica.attention.settings import WHOLE_LAYER, Head
from rhetorica.decoding.rules import Rules
from rhetorica.errors import require_extra
from rhetorica.parsers.base import Parser
from rhetorica.parsers.saved import SavedModel


def load(model: SavedModel) -> Parser:
    require_extra("induce", "parsing with a summariser")
    from rhetorica.architectures.summariser.attention import SummariserSource
    from rhetorica.attention.parser import AttentionParser

    heads, rules = [Head(1, WHOLE_LAYER)], Rules(scoring="xiao")
    return AttentionParser(SummariserSource(model), heads, "cky", rules, model.load_segmenter)
