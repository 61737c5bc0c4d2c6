from rich.cells import cell_len
from samples import chain, document

from rhetorica.views.terminal import draw_tree


def test_the_outline():
    doc = document(
        "(S:cause (N:list 1 N:list 2) N 3 S:result 4)",
        ["It rained", "and the wind blew hard from the north all night,", "so we left", "early."],
    )
    assert draw_tree(doc, width=45).splitlines() == [
        "cause, result",
        "├─S list",
        "│  ├─N 1 It rained",
        "│  └─N 2 and the wind blew hard from the",
        "│        north all night,",
        "├─N 3 so we left",
        "└─S 4 early.",
    ]


def test_one_edu():
    assert draw_tree(document("1", ["Thanks"])) == "1 Thanks\n"


def test_text_and_relations_stay_text():
    doc = document("(N 1 S:\x1bc 2)", ["[bold]a\x1b[2J", "b\u202e\x07\nc"])
    assert draw_tree(doc).splitlines() == [
        "\\x1bc",
        "├─N 1 [bold]a\\x1b[2J",
        "└─S 2 b\\u202e\\x07 c",
    ]


def test_wide_characters_and_deep_trees_fit_the_width():
    for doc in document("(N 1 S:a 2)", ["雨" * 90, "b"]), chain(3000):
        assert max(map(cell_len, draw_tree(doc, width=60).splitlines())) <= 60
