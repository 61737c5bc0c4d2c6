"""A parser can be called, takes a file's path wherever it takes a text, and says which it is."""

import rhetorica

TEXT = "Although it rained, we went out. We got wet because we had no umbrella."


def test_calling_is_parsing(shipped):
    assert shipped(TEXT, binary=True) == shipped.parse(TEXT, binary=True)


def test_a_path_is_read(shipped, save):
    path, parsed = save("text.txt", TEXT), shipped(TEXT)
    assert shipped(path) == shipped.read(path).parse() == parsed
    assert list(shipped.parse_many([path])) == [parsed]
    assert shipped.segment(path).edus == parsed.edus
    tree = save("tree.json", parsed.to_json())
    assert shipped.add_signals(tree).signals == shipped.add_signals(parsed).signals != ()


def test_a_parser_names_its_model(shipped):
    assert repr(shipped) == "<Parser 'gum-en'>"
    assert repr(rhetorica.load()) == "<Parser by language: 'gum-en' or 'multilingual'>"
