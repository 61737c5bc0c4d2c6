import pytest
from files.extraction.prose.builders import OTHER, SENTENCE, epub

from rhetorica.files.extraction.prose import limits

TEXT = f"<p>{SENTENCE}</p><p>{OTHER}</p>"
NAV = '<item id="nav" href="nav.xhtml" properties="nav" media-type="application/xhtml+xml"/>'
NCX = '<item id="ncx" href="toc.ncx" media-type="application/x-dtbncx+xml"/>'


def encryption(name):
    return f'<encryption><enc:CipherData><enc:CipherReference URI="{name}"/></enc:CipherData>'


def test_chapters_are_read_in_the_order_of_the_spine(read):
    chapters = {
        "z one": f'<hgroup><h2>I</h2><p epub:type="title">Oak</p></hgroup><p>{SENTENCE}</p>',
        "answers": "<p>The answer is four.</p>",
        "b": f"<h2>II</h2><p>{OTHER}</p>",
    }
    book = epub(chapters, nonlinear=["answers"])
    found = read("a.epub", book)
    assert found.paragraphs == ["I", "Oak", SENTENCE, "II", OTHER]
    assert found.headings == [("I", 2), ("Oak", 3), ("II", 2)]
    assert found.left_out == "parts outside the reading order"
    assert "The answer is four." in read("a.epub", book, whole=True).paragraphs


@pytest.mark.parametrize(
    ("name", "body", "guide", "named"),
    [
        ("a", '<section epub:type="titlepage"><h1>Oak</h1></section>', "", "front matter"),
        ("a", '<div role="doc-colophon">Set in Caslon.</div>', "", "licences and copyright lines"),
        ("a", "<p>Oak</p>", '<reference type="title-page" href="text/a.xhtml"/>', "front matter"),
        ("a", '<p class="caption">The oak in May.</p>', "", "captions"),
        ("a", '<div class="transnote">Typos were mended.</div>', "", "transcribers' notes"),
        ("a", '<h4><a href="b.xhtml">One</a></h4>' * 5, "", "tables of contents and indexes"),
        ("02_copyright", "<p>Printed in Leeds.</p>", "", "licences and copyright lines"),
        ("a", '<ol><li><a href="b.xhtml">One</a></li></ol>', "", "tables of contents and indexes"),
    ],
)
def test_the_pages_around_the_work_are_left_out(read, name, body, guide, named):
    found = read("a.epub", epub({name: body, "b": TEXT}, guide=guide))
    assert (found.paragraphs, found.left_out) == ([SENTENCE, OTHER], named)


def test_a_title_page_that_runs_into_the_work_stays(read):
    guide = '<reference type="title-page" href="text/a.xhtml"/>'
    assert len(read("a.epub", epub({"a": TEXT * 9, "b": TEXT * 20}, guide=guide)).paragraphs) == 58


@pytest.mark.parametrize(
    ("mark", "note"),
    [
        ('<a epub:type="noteref" href="b.xhtml#n">1</a>', '<p epub:type="endnote">In May.</p>'),
        ('<a id="m" href="b.xhtml#n">1</a>', '<p id="n">In May. <a href="a.xhtml#m">Back</a></p>'),
        ('<sup><a href="b.xhtml#n">1</a></sup>', '<div><p><a id="n"/>1. In</p><p>May.</p></div>'),
    ],
)
def test_notes_and_their_marks_are_left_out(read, mark, note):
    found = read("a.epub", epub({"a": f"<p>{SENTENCE}{mark}</p>", "b": f"<p>{OTHER}</p>{note}"}))
    assert found.paragraphs == [SENTENCE, OTHER]
    assert found.left_out == "footnotes and endnotes, note marks"


@pytest.mark.parametrize(
    ("mark", "manifest", "files"),
    [
        ('<span epub:type="pagebreak" title="{0}"/>', "", {}),
        ('<span role="doc-pagebreak">{0}</span>', "", {}),
        (
            '<a id="x{0}"/>',
            NAV,
            {
                "book/nav.xhtml": '<nav epub:type="page-list"><a href="text/a.xhtml#x7">7</a>'
                '<a href="text/a.xhtml#x8">8</a></nav>'
            },
        ),
        (
            '<a id="x{0}"/>',
            NCX,
            {
                "book/toc.ncx": '<!DOCTYPE ncx PUBLIC "-" "ncx.dtd"><ncx><pageList>'
                + "".join(
                    f"<pageTarget><navLabel><text>[Pg {page}]</text></navLabel>"
                    f'<content src="text/a.xhtml#x{page}"/></pageTarget>'
                    for page in (7, 8)
                )
            },
        ),
    ],
    ids=["type", "role", "nav", "ncx"],
)
def test_the_printed_pages_are_kept(read, mark, manifest, files):
    first = f"<p>{mark.format(7)}The beams were rot{mark.format(8)}ten.</p>"
    document = read("a.epub", epub({"a": first, "b": TEXT}, files, manifest)).document
    assert document.text.startswith("The beams were rotten.\n")
    assert document.pages == ((0, "7"), (document.text.index("ten."), "8"))


def test_the_table_of_contents_tells_headings_that_are_set_as_paragraphs(read):
    nav = (
        '<nav epub:type="toc"><ol><li><a href="text/a.xhtml">1. The oak</a>'
        '<ol><li><a href="text/a.xhtml#s">Its roots</a></li></ol></li></ol></nav>'
    )
    chapter = f'<p>1</p><p>The Oak</p>{TEXT}<p id="s">Its roots</p>{TEXT}'
    found = read("a.epub", epub({"a": chapter}, {"book/nav.xhtml": nav}, NAV))
    assert found.headings[-2:] == [("The Oak", 1), ("Its roots", 2)]


def test_a_style_sheet_raises_text(read):
    files = {"book/a.css": "/* a */\n.x, span.up {\n  font-size: 70%;\n  vertical-align: super\n}"}
    sheet = '<item id="s" href="a.css" media-type="text/css"/>'
    book = epub({"a": '<p>It bore 10<span class="up">4</span>\u2060—or so.</p>'}, files, sheet)
    assert read("a.epub", book).paragraphs == ["It bore 10⁴—or so."]


def test_obfuscated_fonts_and_a_stale_licence_are_not_drm(read):
    files = {"META-INF/encryption.xml": encryption("book/a.otf"), "META-INF/rights.xml": "<r/>"}
    assert read("a.epub", epub({"a": TEXT}, files)).paragraphs == [SENTENCE, OTHER]


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({"META-INF/encryption.xml": encryption("book/text/a.xhtml")}, "encrypted by DRM"),
        ({"rights.xml": "<kdrm/>", "book/text/a.xhtml": b"\x9c\xe1\x07"}, "by Kobo's DRM"),
        ({"book/text/a.xhtml": b"\x9c\xe1\x07"}, "a.xhtml is not in the encoding"),
        ({"book/text/a.xhtml": None}, "book/text/a.xhtml is missing"),
        ({"META-INF/container.xml": None}, "container.xml is missing"),
    ],
)
def test_a_book_that_cannot_be_read_is_refused_with_the_cause(refusal, files, cause):
    assert cause in refusal("a.epub", epub({"a": TEXT}, files))


@pytest.mark.parametrize(
    "name", ["EPUB_FILES", "EPUB_ELEMENTS", "EPUB_END_TAGS", "EPUB_CHARACTERS"]
)
def test_a_limit_holds_for_the_whole_book(read, refusal, monkeypatch, name):
    most = {"EPUB_FILES": 10, "EPUB_CHARACTERS": 1000}.get(name, 100)
    monkeypatch.setattr(limits, name, limits.Limit(most, "things"))
    assert len(read("a.epub", epub({"a": TEXT})).paragraphs) == 2
    assert "past the limit" in refusal("a.epub", epub({f"c{n}": TEXT for n in range(30)}))
