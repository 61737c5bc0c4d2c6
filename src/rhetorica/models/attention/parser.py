"""Unlabelled trees from a transformer's attention (Huber & Carenini 2022)."""

from collections.abc import Sequence

from rhetorica.errors import InputError
from rhetorica.models.attention.settings import Head
from rhetorica.models.attention.sources import AttentionSource
from rhetorica.parsing.decoding.induction import combine, decode, with_decoded
from rhetorica.parsing.decoding.rules import Decoder, Rules, levels_of
from rhetorica.parsing.makers import Maker
from rhetorica.parsing.parser import Helper, ParserOfEdus
from rhetorica.tree.document import Document


def single_heads(heads: Sequence[Head], source: AttentionSource) -> list[Head]:
    """In order, and with each whole layer spelt out."""
    for head in heads:
        if head.layer > source.layers or head.number > source.heads:
            raise InputError(
                f"there is no head {head}: the model has {source.layers} layers of "
                f"{source.heads} heads. Count both from 1."
            )
    return sorted({one for head in heads for one in head.members(source.heads)})


class AttentionParser(ParserOfEdus):
    def __init__(
        self,
        source: AttentionSource,
        heads: Sequence[Head],
        decoder: Decoder,
        rules: Rules,
        maker: Maker,
        helper: Helper | None,
    ) -> None:
        super().__init__(maker, helper)
        self.heads = single_heads(heads, source)
        self._source, self._decoder, self._rules = source, decoder, rules

    def _analyse(self, document: Document) -> Document:
        levels = levels_of(document, self._rules.constraint)
        matrix = combine(list(self._source.matrices(document, self.heads).values()))
        decoded = decode(matrix, self._decoder, self._rules, levels)
        return with_decoded(document, decoded, self._decoder)
