"""The summariser as a parser: CKY over the mean attention of its first layer."""

from rhetorica.errors import require_extra
from rhetorica.models.attention.settings import WHOLE_LAYER, Head
from rhetorica.models.saved import SavedModel
from rhetorica.parsing.decoding.rules import Rules
from rhetorica.parsing.parser import Parser


def load(model: SavedModel) -> Parser:
    require_extra("induce", "parsing with a summariser")
    from rhetorica.models.architectures.summariser.attention import SummariserSource
    from rhetorica.models.attention.parser import AttentionParser

    source, heads, rules = SummariserSource(model), [Head(1, WHOLE_LAYER)], Rules(scoring="xiao")
    return AttentionParser(source, heads, "cky", rules, model.maker, model.helper)
