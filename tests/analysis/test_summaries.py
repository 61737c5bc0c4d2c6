"""Summaries of whole sentences, and outlines."""

from dataclasses import replace
from html import unescape

import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt
from samples import chain, document, documents, written

from rhetorica import RhetoricaWarning, outline, summarize
from rhetorica.files.lines import one_line
from rhetorica.tree.document import Heading
from rhetorica.tree.words import count_words

BRIDGE = document(
    "(S:heading 1 N (N:list (N (N 2 S:cause 3) S:evidence (N:list 4 N:list 5)) "
    "N:list (N 6 S:comment 7)))",
    [
        "The old bridge reopens soon",
        "",
        "The bridge will open in May,",
        "because its repairs are done.",
        "Engineers have tested the bridge.",
        "A cat was seen there once.",
        "The repairs were dear.",
        "Yes.",
    ],
)
TITLE, OPENING, TESTED, CAT, DEAR, YES = (sentence.text for sentence in BRIDGE.sentences)


def test_a_summary_has_the_sentences_that_say_most():
    assert summarize(BRIDGE, 16) == f"{TITLE}\n{OPENING}"
    assert summarize(BRIDGE, 26) == f"{TITLE}\n{OPENING} {TESTED} {DEAR}"
    assert summarize(BRIDGE) == f"{TITLE}\n{OPENING} {TESTED} {CAT} {DEAR} {YES}"
    assert summarize(BRIDGE, 2) == YES


def test_items_have_their_own_lines_and_chinese_gets_no_spaces():
    items = document("(N 1 S:list (N 2 S:list 3))", ["We start.", "", "1. Dig.", "", "2. Fill."])
    assert summarize(items) == "We start.\n1. Dig.\n2. Fill."
    assert (
        summarize(document("(N 1 S:list 2)", ["下雨了。", "我们没出门。"]))
        == "下雨了。我们没出门。"
    )


def test_a_span_gives_only_the_sentences_that_it_has_whole():
    assert summarize(BRIDGE, span=(2, 4)) == f"{TESTED} {CAT}"
    with pytest.warns(RhetoricaWarning, match="no whole sentence"):
        assert summarize(BRIDGE, span=(1, 1)) == ""


def test_the_user_is_told_if_nothing_fits():
    with pytest.warns(RhetoricaWarning, match="no sentence fits into 3 words. The shortest has 4"):
        assert summarize(BRIDGE, 3, (0, 5)) == ""
    with pytest.warns(RhetoricaWarning, match="The shortest has 5"):
        assert summarize(document("1", ["we will not come back"]), 4) == ""
    with pytest.warns(RhetoricaWarning, match="no main point fits into 3 words. The first has 11"):
        assert outline(BRIDGE, 3) == ""


@pytest.mark.filterwarnings("ignore:.*is empty")
@given(documents(), st.integers(1, 30), st.data())
def test_a_summary_fits_and_has_whole_sentences_in_order(doc, words, data):
    starts = data.draw(st.sets(st.sampled_from([edu.start for edu in doc.edus])))
    doc = replace(doc, sentence_starts=tuple(sorted({0, *starts})))
    summary = summarize(doc, words)
    assert count_words(summary) <= words
    rests = {summary}
    for sentence in doc.sentences:
        rests |= {rest.removeprefix(one_line(sentence.text)).lstrip() for rest in rests}
    assert "" in rests


def test_an_outline():
    assert outline(BRIDGE).splitlines() == [
        *(OPENING, "  heading:", f"    {TITLE}", "  evidence:", f"    {TESTED}", f"    {CAT}"),
        *(DEAR, "  comment:", f"    {YES}"),
    ]
    assert outline(BRIDGE, 15, markdown=True) == f"- {OPENING}\n- {DEAR}"
    assert outline(BRIDGE, 17).splitlines() == [OPENING, "  evidence:", f"    {TESTED}"]
    assert outline(BRIDGE, span=(5, 6), markdown=True) == f"- {DEAR}\n  - *comment*\n    - {YES}"
    assert outline(chain(3000), 10_000).count("cause:") == 4
    assert TITLE not in outline(replace(BRIDGE, headings=(Heading(0, 1),)))


@pytest.mark.parametrize(
    "text", ["2020. A *b* _c_ `d`", "# <img src=x> [a](b) &amp;", "- a \\ ~~b~~", "---", "> 1) a"]
)
def test_a_users_text_stays_text_in_markdown(text):
    page = MarkdownIt().render(outline(document("1", [text]), markdown=True))
    item = page.removeprefix("<ul>\n<li>").removesuffix("</li>\n</ul>\n")
    assert "<" not in item and unescape(item) == text


def test_the_command(run, save):
    path = save("a.json", written(BRIDGE, "json"))
    assert run("summarize", path, "--words", 16).out == f"{TITLE}\n{OPENING}\n"
    assert '"words":16,"edus":"1 2 3"' in run("summarize", path, "--words", 16, "--to", "jsonl").out
    assert run("summarize", path, "--outline").out == f"{outline(BRIDGE)}\n"
    assert run("summarize", path, "--outline", "-o", "a.md").status == 0
    assert path.with_suffix(".md").read_text() == f"{outline(BRIDGE, markdown=True)}\n"
    assert "Add --outline" in run("summarize", path, "-o", "b.md").err
    assert run("summarize", path, "--outline", "--ranks").status == 2
    assert run("summarize", path, "--outline", "--leaves", "edus").status == 2
