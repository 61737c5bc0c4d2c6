"""One bad item among good ones, in `parse_many`."""

import pytest
from tiny import DOCUMENTS

import rhetorica
from rhetorica import InputError

GOOD = DOCUMENTS[0].text


@pytest.fixture(scope="module")
def parser(fitted):
    return rhetorica.load(fitted)


@pytest.mark.parametrize(("bad", "kind"), [(" ", InputError), (None, TypeError)])
def test_it_is_named(parser, bad, kind):
    results = parser.parse_many([GOOD, GOOD, bad, GOOD])
    assert [next(results).text, next(results).text] == [GOOD, GOOD]
    with pytest.raises(kind, match=r"^item 3: "):
        next(results)


def test_the_rest_can_go_on_and_keep_their_places(parser):
    seen = []
    sources = ["", GOOD, float("nan"), "\ud83d", GOOD, ""]
    for parsed in parser.parse_many(sources, on_error=lambda error: seen.append(str(error)[:6])):
        seen.append(parsed.text)
    assert seen == ["item 1", GOOD, "item 3", "item 4", GOOD, "item 6"]
