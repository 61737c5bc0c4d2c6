import pytest
from files.extraction.prose.builders import OTHER, SENTENCE


def test_markup_is_removed(read):
    text = (
        "Bridges\n=======\n\n## Timber {#oak}\n\nIt was *closed*\nby [us](a.html) ![x](b.png).\n\n"
        "1. One\n   - [x] Two\n\n> [!NOTE]\n> Three &amp; `four`\n\n- [A report](r.pdf)\n"
    )
    found = read("a.markdown", text)
    expected = ["It was closed by us .", "One", "Two", "Three & four", "A report"]
    assert found.paragraphs == ["Bridges", "Timber", *expected]
    assert (found.headings, found.left_out) == ([("Bridges", 1), ("Timber", 2)], "")


@pytest.mark.parametrize(
    ("text", "named"),
    [
        ("---\ntitle: A\n\ntags: [b]\n---\n@", "front matter"),
        ('+++\ntitle = "A"\n+++\n@', "front matter"),
        ("@\n\n```\nprint(1)\n```", "code"),
        ("@\n\n    x = f(y)", "code"),
        ("@[^1]\n\n[^1]: A note.", "footnotes and endnotes, note marks"),
        ("@\n\n## Notes\n\n[^1]: A note.", "footnotes and endnotes"),
        ("@\n\n| a | b |\n|---|---|\n| 1 | 2 |", "data tables"),
        ("@ ~~Never.~~", "deleted text"),
        ("@\n\n<!-- Check this. -->", "comments"),
        ("@\n\n$$\nx^2\n$$", "formulas"),
        ("{% include top.html %}\n\n@", "template tags"),
        ("# Contents\n\n- [One](#one)\n- [Two](#two)\n\n@", "tables of contents and indexes"),
    ],
)
def test_what_is_left_out_is_named(read, text, named):
    found = read("a.md", text.replace("@", SENTENCE))
    assert (found.paragraphs, found.left_out) == ([SENTENCE], named)


@pytest.mark.parametrize(
    "text",
    [
        f"{SENTENCE}\n{OTHER}\n",
        f"\t{SENTENCE}\n\n\t{OTHER}\n",
        f"---\n\n{SENTENCE}\n\n---\n\n{OTHER}\n",
        f"\ufeff{SENTENCE}\0\r\n\r\n{OTHER}\r\n",
        f'{SENTENCE}\n\n<aside markdown="1">\n*{OTHER}*\n</aside>',
    ],
    ids=["lines", "indented", "rules", "windows", "html"],
)
def test_prose_is_kept_as_people_type_it(read, text):
    assert read("a.md", text).paragraphs == [SENTENCE, OTHER]


def test_angle_brackets_that_are_no_markup_are_text(read):
    text = "The letter <s> is silent <laughs> in <i>isle</i>.\n\n<pause>\nYes."
    expected = ["The letter <s> is silent <laughs> in isle.", "<pause> Yes."]
    assert read("a.md", text).paragraphs == expected


def test_lines_are_paragraphs_only_on_request(read):
    text = "One ends here.\nTwo does\nnot end so\nsoon."
    assert len(read("a.md", text).paragraphs) == 1
    assert read("a.md", text, paragraphs="lines").paragraphs == text.split("\n")


def test_another_encoding_must_be_named(read, refusal):
    assert "encoding=" in refusal("a.md", "café".encode("cp1252"))
    assert read("a.md", "café".encode("cp1252"), encoding="cp1252").paragraphs == ["café"]


def test_nesting_that_the_parser_would_drop_is_refused(read, refusal):
    assert read("a.md", "> " * 40 + OTHER).paragraphs == [OTHER]
    assert "limit of 49 levels" in refusal("a.md", f"{SENTENCE}\n\n{'> ' * 120}{OTHER}")


def test_a_no_break_space_may_follow_the_signs_of_a_heading(read):
    assert read("a.md", f"##\xa0Bridges\n\n{SENTENCE}").headings == [("Bridges", 2)]
