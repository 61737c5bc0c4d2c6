import pytest

from rhetorica import InputError
from rhetorica.tree.text import find_paragraph_starts, has_words


def first_words(text, rule=None):
    return [text[start:].split()[0] for start in find_paragraph_starts(text, rule)]


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r", "\r\r\n"])
@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("One ends.\nStill one.\n\nTwo.", ["One", "Two."]),
        ("One.\n \t\n\n  Two.", ["One.", "Two."]),
        ("One ends.\nTwo is\nwrapped.\n", ["One", "Two"]),
        ("\n\nOne ends.\nTwo ends.\n\n\n", ["One", "Two"]),
        ('She said "no."\nHe left.[3]\nThen rain', ["She", "He", "Then"]),
        ("We met Dr.\nLee and J.\nSmith, etc.\nand left.", ["We"]),
        ("A title\n\nOne ends.\nTwo ends.\nThree", ["A", "One", "Two", "Three"]),
        ("Why?\n\nOne ends.\nTwo ends.\n\n(9 words)", ["Why?", "One", "Two", "(9"]),
        ("A title\n\nOne is\nwrapped here.\nAnd goes\non.", ["A", "One"]),
        ("A title\n\nOne ends.\nStill one.\n\nTwo.", ["A", "One", "Two."]),
        (
            f"First.\n\n{'One ends. ' * 12}\n{'Two ends. ' * 2}\n\nLast.",
            ["First.", "One", "Two", "Last."],
        ),
        ("we left .\nthey stayed .", ["we", "they"]),
    ],
)
def test_default_rule(text, expected, end):
    assert first_words(text.replace("\n", end)) == expected


@pytest.mark.parametrize(
    ("rule", "expected"), [("lines", ["a", "B.", "C"]), ("blank-lines", ["a"]), ("none", [])]
)
def test_named_rules(rule, expected):
    assert first_words("a\nB.\nC", rule) == expected


def test_unknown_rule():
    with pytest.raises(InputError, match="blank-lines, lines, none"):
        find_paragraph_starts("a", "pages")


def test_control_characters_alone_are_no_words():
    assert not has_words(" \n\x00\x1b[0m\u200b\xa0")
    assert has_words("\x00a")
