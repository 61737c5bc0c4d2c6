"""A long text is parsed a stretch at a time, with the same result as if it were held whole."""

import pytest
from tiny import DOCUMENTS

import rhetorica
from rhetorica import Document
from rhetorica.models.architectures.splitter import pooling
from rhetorica.tree.layout import text_only

BOOK = Document.from_edus([t for doc in DOCUMENTS * 20 for t in [*(e.text for e in doc.edus), ""]])
ODD = Document.from_edus(["\x00", "We left", BOOK.text[:900], *["\u200b"] * 9, "at last.", "\x00"])
DASHED = BOOK.text.replace(", ", " — ").replace(". ", ". … — ")


@pytest.fixture
def most_held(monkeypatch):
    """With small limits, the number of subwords whose vectors were held at each pass."""
    for limit, value in ("_SUBWORDS_HELD", 30), ("_EDUS_PER_CALL", 4), ("_PIECES_PER_CALL", 7):
        monkeypatch.setattr(pooling, limit, value)
    held, advance = [], pooling.Pooling._advance
    monkeypatch.setattr(
        pooling.Pooling,
        "_advance",
        lambda self: held.append(sum(map(len, self._held))) or advance(self),
    )
    return held


@pytest.mark.parametrize("source", [BOOK, text_only(BOOK), ODD, DASHED], ids=range(4))
@pytest.mark.parametrize("threads", [1, 3])
def test_streaming_changes_nothing(fitted, most_held, source, threads):
    parser = rhetorica.load(fitted, threads=threads)
    whole = parser.read(source).parse()
    most_held.clear()
    assert list(parser.parse_many([source, DOCUMENTS[0], source]))[::2] == [whole, whole]
    assert len(most_held) > 6


@pytest.mark.parametrize("work", ["parse", "segment"])
def test_only_a_stretch_is_held(fitted, most_held, work):
    parser = rhetorica.load(fitted)
    assert len(getattr(parser, work)(text_only(BOOK)).edus) > 100
    assert max(most_held) < 120 < len(parser._engine.tokenizer.encode(BOOK).ids) / 6
