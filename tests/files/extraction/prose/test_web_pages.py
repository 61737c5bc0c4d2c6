"""Telling a page's text from what a site puts around it."""

import pytest
from files.extraction.prose.builders import OTHER, SENTENCE

TEXT = f"<p>{SENTENCE}</p><p>{OTHER}</p>"
REMARK = "I drive over it every day, and I have never once seen a crack in any of its beams."
BLURB = "Our readers get the news of the valley each morning, and they pay nothing for it."
MENU = "<nav>{}</nav>".format("".join(f'<a href="/{name}">Our {name}</a>' for name in "abcdef"))
TEASER = f'<div><h3><a href="/next">Another story of ours</a></h3><p>{BLURB}</p></div>'


def site(content):
    return f"<title>Bridges in winter | Post</title>{MENU}{content}"


@pytest.mark.parametrize(
    "discussion",
    [
        '<div class="comments-area"><h3>3 replies</h3>{}</div>',
        '<ol class="commentList">{}</ol>',
        '<section id="comments"><h1>Replies</h1>{}</section>',
    ],
)
def test_readers_comments_go_though_they_outweigh_the_text(read, discussion):
    replies = discussion.format(f"<article><p>{REMARK}</p></article>" * 3)
    page = f"<main><article><h1>Bridges</h1>{TEXT}</article>{replies}</main>"
    found = read("a.html", page)
    assert found.paragraphs == ["Bridges", SENTENCE, OTHER]
    assert ("comments", REMARK) in found.document.left_out
    assert read("a.html", page, whole=True).paragraphs.count(REMARK) == 3


@pytest.mark.parametrize(
    "after",
    [
        f'<div class="relatedposts"><h3>Related</h3><p>{BLURB}</p></div>',
        f"<div><h2>More news</h2>{TEASER * 6}</div>",
        f'<a href="/next"><div>{BLURB}</div></a>',
        f'<div class="author-box"><p>{BLURB}</p></div>',
        "<p>Filed on 3 May 2021</p><h3>Like this</h3>",
        f"<form><select>{f'<option>{BLURB}' * 9}</select></form>",
    ],
    ids=["related", "teasers", "card", "author", "labels", "options"],
)
def test_what_a_site_adds_to_an_article_goes(read, after):
    page = site(
        f"<div><h1>Bridges in winter</h1><p>5 min read</p><div>{TEXT * 3}</div>{after}</div>"
    )
    assert read("a.html", page).paragraphs == ["Bridges in winter", *[SENTENCE, OTHER] * 3]


def test_the_title_and_the_lead_are_found_outside_the_text(read):
    page = site(
        f"<div><h1>Post</h1></div><div><div><h2>Bridges in winter</h2><p>{REMARK}</p></div>"
        f"<div class=text>{TEXT * 3}</div></div><div class=offer><p>{BLURB}</p></div>"
    )
    assert read("a.html", page).paragraphs == ["Bridges in winter", REMARK, *[SENTENCE, OTHER] * 3]


@pytest.mark.parametrize(
    "rest",
    [
        f"<div class=part><p>{REMARK}</p></div>",
        f"<section><p>{REMARK}</p></section>",
        f"<p>{REMARK}</p>",
        REMARK,
    ],
    ids=["box", "section", "paragraph", "loose"],
)
def test_the_text_goes_on_after_a_box_of_the_site(read, rest):
    page = site(f"<div><div class=part><h1>Bridges</h1>{TEXT * 4}</div>{MENU * 3}{rest}</div>")
    assert read("a.html", page).paragraphs == ["Bridges", *[SENTENCE, OTHER] * 4, REMARK]


def test_a_box_of_links_amid_the_text_goes_with_its_heading(read):
    box = f"<div><h3>Read on</h3>{MENU}</div>"
    assert read("a.html", site(f"<div>{TEXT}{box}{TEXT}</div>")).paragraphs == [SENTENCE, OTHER] * 2


def test_a_sentence_that_is_all_a_link_stays(read):
    page = site(f'<div>{TEXT}<p><a class="popup" href="/gloss">{REMARK}</a></p>{TEXT}</div>')
    assert REMARK in read("a.html", page).paragraphs


def test_a_page_that_has_only_teasers_keeps_them(read):
    assert read("a.html", site(TEASER * 3)).paragraphs.count(BLURB) == 3


def test_an_essay_that_ends_with_links_keeps_its_short_lines(read):
    page = f"<div><p>On bridges</p>{TEXT * 3}<p>So it ends</p>{MENU}</div>"
    assert read("a.html", page).paragraphs == ["On bridges", *[SENTENCE, OTHER] * 3, "So it ends"]


def test_verse_on_a_site_is_not_taken_for_labels(read):
    lines = ["The river runs", "under the bridge"] * 8
    verse = "".join(f"<p>{line}</p>" for line in lines)
    assert read("a.html", site(f"<div>{verse}{TEXT}</div>")).paragraphs == [*lines, SENTENCE, OTHER]
