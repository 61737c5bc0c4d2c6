import pytest
from files.extraction.prose.builders import OTHER, SENTENCE

from rhetorica.files.registry import FORMATS

TEXT = f"<p>{SENTENCE}</p><p>{OTHER}</p>"
LINKS = "".join(f'<li><a href="/{name}">Our {name}</a></li>' for name in "abcdef")
RELEASED_PAGE = """<!doctype html>
<html>
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; \
style-src 'unsafe-inline'; script-src 'sha256-AAAA'; img-src data:">
<meta name="viewport" content="width=device-width, initial-scale=1">
<link rel="icon" href="data:,">
"""
RELEASED_REPORT = """<!doctype html><html lang="en"><meta charset="utf-8">
<title>A study</title><style>
body { font: 15px/1.5 system-ui, sans-serif; max-width: 75rem; margin: 2rem auto }</style>
"""


def test_blocks_are_paragraphs_and_inline_markup_is_not(read):
    page = (
        "<title>Tab</title><h2>Tim<i>ber</i></h2>Loose &amp; bare<p>It was\n<b>cl</b>osed<br>by "
        "<code>x</code>.<ol><li>One<ul><li><q>Two</q></ul></ol><p>桥已\n关闭。"
    )
    found = read("a.htm", page)
    expected = ["Timber", "Loose & bare", "It was closed by x.", "One", "“Two”", "桥已关闭。"]
    assert (found.paragraphs, found.headings, found.left_out) == (expected, [("Timber", 2)], "")


@pytest.mark.parametrize(
    ("markup", "named"),
    [
        ("<nav>Home</nav>", "navigation"),
        (f"<ul>{LINKS}</ul>", "navigation"),
        (
            '<p>Languages: <a href="a">de</a> | <a href="b">en</a> | <a href="c">fr</a>',
            "navigation",
        ),
        ('<div class="cookie-notice">We use cookies.</div>', "the page around the main text"),
        ("<footer>Write to us</footer>", "the page around the main text"),
        ('<div title="header">Draft 1</div>', "running heads and feet"),
        ('<sup><a href="#n">[1]</a></sup>', "note marks"),
        ('<section class="footnotes">A note</section>', "footnotes and endnotes"),
        ("<table><tr><td>2020<td>40</table>", "data tables"),
        ("<figure><figcaption>A bridge</figcaption></figure>", "captions"),
        ("<pre>x = f(y)</pre>", "code"),
        ("<script>let a = '<p>b';</script>", "scripts"),
        ("<del>Never</del>", "deleted text"),
        ('<p style="display: none">Secret</p>', "hidden text"),
        ("<p>© 2020 The council</p>", "licences and copyright lines"),
        ('<iframe src="other.html"></iframe>', "embedded or linked documents"),
    ],
)
def test_what_is_left_out_is_named(read, markup, named):
    found = read("a.html", TEXT + markup)
    assert (found.paragraphs, found.left_out) == ([SENTENCE, OTHER], named)


@pytest.mark.parametrize(
    "page",
    [
        f"<div>Welcome</div><h1>Bridges</h1><main>{TEXT}</main>Loose",
        f"<div>Welcome<ul>{LINKS}</ul></div><div><h1>Bridges</h1>{TEXT}</div><p>Made by us</p>",
        f'<article><h1>Bridges</h1>{TEXT}</article><div id="comments">{TEXT * 5}</div>',
    ],
)
def test_the_main_text_is_found_with_its_title(read, page):
    assert read("a.html", page).paragraphs == ["Bridges", SENTENCE, OTHER]


@pytest.mark.parametrize(
    "page",
    [
        f'<form><div class="content-sidebar">{TEXT}</div></form>',
        f'<div style="display:none">{TEXT}</div>',
        f"<table><tr><td><ul>{LINKS}</ul><td>{TEXT}</table>",
        f"<pre>{SENTENCE[:22]}\n{SENTENCE[23:]}\n\n{OTHER}</pre>",
        f"<article><p>{SENTENCE}</p></article><article><p>{OTHER}</p></article>",
        f'<p>{SENTENCE}</p><section id="social-media"><p>{OTHER}</p></section>',
        f'<?xml version="1.0"?><html><head><title/><script src="a"/></head><body>{TEXT}</body>',
        "<span>" * 5000 + TEXT,
    ],
    ids=["wrapped", "hidden", "table", "pre", "articles", "section", "xhtml", "deep"],
)
def test_prose_is_kept_wherever_it_stands(read, page):
    assert read("a.xhtml", page).paragraphs == [SENTENCE, OTHER]


@pytest.mark.parametrize(
    ("start", "encoding"),
    [
        ("", "utf-8"),
        ("", "utf-8-sig"),
        ('<meta charset="utf-8">', "utf-16"),
        ('<meta charset="utf-16">', "utf-8"),
        ('<meta http-equiv="Content-Type" content="text/html; charset=ISO-8859-1">', "cp1252"),
        ('<!-- <meta charset="koi8-r"> --><meta charset=macintosh>', "mac-roman"),
        ('<?xml version="1.0" encoding="windows-1252"?>', "cp1252"),
    ],
)
def test_a_page_is_read_in_the_encoding_that_it_declares(read, start, encoding):
    assert read("a.html", f"{start}<p>The café’s".encode(encoding)).paragraphs == ["The café’s"]


def test_a_named_encoding_stands_in_for_a_wrong_or_missing_declaration(read, refusal):
    undeclared, misdeclared = "<p>café".encode("cp1252"), "<meta charset=latin1><p>café".encode()
    assert "0xe9 is not valid utf-8" in refusal("a.html", undeclared)
    assert "unknown encoding 'runes'" in refusal("a.html", "<meta charset=runes><p>a")
    assert read("a.html", undeclared, encoding="cp1252").paragraphs == ["café"]
    assert read("a.html", misdeclared, encoding="utf-8").paragraphs == ["café"]


@pytest.mark.parametrize(
    "start", ['<meta name="generator" content="Rhetorica">', RELEASED_PAGE, RELEASED_REPORT]
)
def test_our_own_pages_are_known_and_refused(save, refusal, start):
    assert FORMATS["html"].is_own(save("a.html", start + TEXT))
    assert "Give the file that it was made from" in refusal("a.html", start + TEXT)


def test_a_page_that_speaks_of_rhetorica_is_not_our_own(save, tmp_path):
    assert not FORMATS["html"].is_own(save("a.html", f"<title>Rhetorica</title>{TEXT}"))
    assert not FORMATS["html"].is_own(tmp_path / "missing.html")


@pytest.mark.parametrize(
    ("label", "content", "expected"),
    [
        ("gb2312", "桥上的镕㐀".encode("gb18030") + b"\x80", "桥上的镕㐀€"),
        ("latin1", b"caf\xe9\x9d \x93so\x94", "café “so”"),
        ("shift_jis", "①橋の髙さ".encode("cp932"), "①橋の髙さ"),
        ("euc-jp", b"\xad\xa1\xfc\xe2" + "橋".encode("euc-jp"), "①髙橋"),
        ("euc-kr", "똠 다리".encode("cp949"), "똠 다리"),
        ("big5", "橋€".encode("cp950"), "橋€"),
        ("iso-2022-jp", "橋ｱ".encode("iso2022_jp_ext"), "橋ｱ"),
    ],
)
def test_an_encoding_has_all_that_the_standard_gives_it(read, label, content, expected):
    page = f"<meta charset={label}><p>".encode() + content
    assert read("a.html", page).paragraphs == [expected]


@pytest.mark.parametrize("label", ["latin1", "gb2312"])
def test_a_page_saved_as_utf_8_under_its_old_declaration_is_not_garbled(refusal, label):
    assert "encoding='utf-8'" in refusal("a.html", f"<meta charset={label}><p>桥上".encode())


def test_an_export_of_google_docs_gives_the_authors_text_alone(read):
    page = (
        "<style>ol{margin:0}.c1{color:#000;vertical-align:super}.c2{text-decoration:line-through}"
        '</style><body class="c5 doc-content"><div><p>Draft two</p></div><p class="c3 title">Oak'
        f'</p><p><span>{SENTENCE}</span><sup><a href="#cmnt1" id="cmnt_ref1">[a]</a></sup></p>'
        "<p>It bears <span class=c2>just </span>10<span class=c1>4</span> kg."
        '<sup><a href="#ftnt1" id="ftnt_ref1">[1]</a></sup></p><hr>'
        '<div><p><a href="#ftnt_ref1" id="ftnt1">[1]</a> By the last survey.</p></div>'
        f'<div><p><a href="#cmnt_ref1" id="cmnt1">[a]</a>Say why.</p>{TEXT * 3}</div></body>'
    )
    found = read("a.html", page)
    assert found.paragraphs == ["Oak", SENTENCE, "It bears 10⁴ kg."]
    assert found.headings == [("Oak", 1)]
    assert ("comments", "[a]Say why.") in found.document.left_out


def test_the_page_marks_and_notes_of_a_transcribed_book(read):
    page = (
        '<p><span class="pagenum"><a id="Page_iv">[Pg iv]</a></span>The beams were rot'
        '<span class="pagenum">[Pg 5]</span>ten.<a name="m"></a><a href="#n">[1]</a></p>'
        '<p>So<span class="pagenum"> p. 6 </span>it fell.</p><p><img alt="N">obody saw it.</p>'
        '<p><a name="n"></a><a href="#m">[1]</a> They were of oak.</p>'
    )
    found = read("a.html", page)
    assert found.paragraphs == ["The beams were rotten.", "So it fell.", "Nobody saw it."]
    assert [label for _, label in found.document.pages] == ["iv", "5", "6"]


def test_a_link_to_a_numbered_paragraph_makes_no_note_of_it(read):
    page = f'<p>See <a href="#p2">[2]</a> below.</p><p id="p2"><a href="#p2">[2]</a> {SENTENCE}'
    assert read("a.html", page).paragraphs == ["See [2] below.", f"[2] {SENTENCE}"]


THIRD = "<math><mfrac><mn>1</mn><mn>3</mn></mfrac></math>"


@pytest.mark.parametrize(
    ("markup", "expected"),
    [
        ("10<sup>4</sup> m<sup>2</sup> of H<sub>2</sub>O", "10⁴ m² of H₂O"),
        ('10<span style="vertical-align: super">-3</span>', "10⁻³"),
        ('10<i style="top: -0.33em; vertical-align: baseline">4</i>', "10⁴"),
        ("the 21<sup>st</sup> in 2019<sup>12</sup>", "the 21st in 2019"),
        (THIRD, "1/3"),
        ("<math>\n<msup>\n<mn>10</mn>\n<mn>4</mn>\n</msup>\n</math>", "10⁴"),
        (f'<span><span>{THIRD}</span><span aria-hidden="true">31</span></span>', "1/3"),
    ],
)
def test_no_number_is_other_than_the_one_shown(read, markup, expected):
    assert read("a.html", f"<p>It was {markup} then.").paragraphs == [f"It was {expected} then."]


def test_a_bold_line_is_a_heading_below_those_that_are_marked(read):
    page = (
        f"<style>.c1{{font-weight:700}}</style><h1>Bridges</h1>{TEXT}"
        f"<p><span class=c1>Causes</span>{TEXT}<p><b>Costs</b>{TEXT}<p><b>{OTHER}</b>{TEXT}"
    )
    assert read("a.html", page).headings == [("Bridges", 1), ("Causes", 2), ("Costs", 2)]


@pytest.mark.parametrize(
    "row", ['<td>I.<td><a href="#c">The oak</a>', '<td>The oak<td><a href="#c">7</a>']
)
def test_a_table_of_contents_leaves_no_column_behind(read, row):
    page = f"<table><tr>{row}<tr>{row}</table>{TEXT}"
    assert read("a.html", page).paragraphs == [SENTENCE, OTHER]
