"""A document is read up to each limit, and refused past it. Most tests lower the limit."""

import json
import zlib
from base64 import a85encode
from dataclasses import replace
from hashlib import md5

import pytest
from files.extraction.prose.builders import (
    OTHER,
    SCAN,
    SENTENCE,
    at,
    docx,
    odt,
    pdf,
    pdf_of,
    rtf,
    stream,
    tei,
)
from places import ROOT

import rhetorica
from rhetorica.errors import TooLargeError
from rhetorica.files.extraction.prose import limits

WORD = f"<w:p><w:r><w:t>{SENTENCE}</w:t></w:r></w:p>"
OPEN = f"<text:p>{SENTENCE}</text:p>"
COLOURED = f"<p><font color={{}}>{SENTENCE}"
LINE, STROKE = at(72, 100, SENTENCE, font="Helvetica"), "1 1 m 2 2 l S\n"


def tables(depth):
    return docx(f"<w:tbl><w:tr><w:tc>{WORD}" * depth + "</w:tc></w:tr></w:tbl>" * depth)


# A limit, a low value for it, and a file that is within that at size 1 and past it at size 20.
CASES = [
    ("PROSE", 1000, "html", lambda n: f"<p>{SENTENCE}</p>" * n),
    ("TEXT", 1000, "docx", lambda n: docx(WORD * n)),
    ("TEXT", 1000, "odt", lambda n: odt(f"<text:p>{SENTENCE}{' ' * 100 * n}</text:p>")),
    ("TEXT", 1000, "html", lambda n: f"<p>{SENTENCE}</p><nav>{OTHER * n}</nav>"),
    ("TEXT", 1000, "md", lambda n: f"{SENTENCE}\n\n<!-- {OTHER * n} -->"),
    ("PLAIN_LINES", 10, "txt", lambda n: f"{SENTENCE}\n\n" * n),
    ("LINES", 10, "html", lambda n: f"{SENTENCE}<br>" * n),
    ("NESTED_TABLES", 10, "docx", tables),
    ("NESTED_TABLES", 10, "html", lambda n: f"<table><tr><td>{SENTENCE}" * n),
    ("MARKUP_BYTES", 1000, "html", lambda n: f"<p>{SENTENCE}<img src='{'a' * 100 * n}'>"),
    ("XML_BYTES", 5000, "docx", lambda n: docx(WORD + " " * 1000 * n)),
    ("XML_ELEMENTS", 100, "docx", lambda n: docx(WORD + "<w:r/>" * 10 * n)),
    ("XML_ELEMENTS", 100, "odt", lambda n: odt(OPEN + "<text:s/>" * 10 * n)),
    ("XML_ATTRIBUTES", 80, "docx", lambda n: docx(WORD + "<w:r a='1' b='2' c=\"3\"/>" * n)),
    ("XML_PARAGRAPHS", 10, "docx", lambda n: docx(WORD + "<w:p/>" * n)),
    ("XML_PARAGRAPHS", 10, "odt", lambda n: odt(OPEN + "<text:p/>" * n)),
    ("RTF_BYTES", 1000, "rtf", lambda n: rtf(SENTENCE + r"{\pict %s}" % ("0a" * 50 * n))),
    ("RTF_MARKS", 20, "rtf", lambda n: rtf(SENTENCE + r"{\b}" * n)),
    ("RTF_RUNS", 10, "rtf", lambda n: rtf(SENTENCE + "{ a}" * n)),
    ("RTF_DEPTH", 10, "rtf", lambda n: rtf("{" * n + SENTENCE + "}" * n)),
    ("XML_PARAGRAPHS", 10, "rtf", lambda n: rtf(SENTENCE + r"\par" * n)),
    ("TEI_BYTES", 1000, "tei", lambda n: tei(f"<p>{SENTENCE}</p>" * n)),
    ("TEI_ENTITIES", 10, "tei", lambda n: tei(f"<p>{SENTENCE} {'&eacute;' * n}</p>")),
    ("XML_ELEMENTS", 20, "tei", lambda n: tei(f"<p>{SENTENCE}{'<lb/>' * n}</p>")),
    ("HTML_ELEMENTS", 10, "html", lambda n: SENTENCE + "<hr>" * n),
    ("HTML_ELEMENTS", 50, "html", lambda n: "".join(map(COLOURED.format, range(n)))),
    ("HTML_END_TAGS", 10, "html", lambda n: SENTENCE + "</b>" * n),
    ("HTML_DEPTH", 10, "html", lambda n: "<div>" * n + SENTENCE),
    ("HTML_DEPTH", 10, "html", lambda n: f"<FONT size=2>{SENTENCE}<br><br>" * n),
    ("HTML_DEPTH", 10, "html", lambda n: "<span><div></span>" * n + SENTENCE),
    ("HTML_DEPTH", 10, "md", lambda n: "<div>" * n + SENTENCE),
    ("MARKDOWN_LINES", 10, "md", lambda n: SENTENCE + "\n" * n),
    ("MARKDOWN_MARKS", 20, "md", lambda n: SENTENCE + "[" * n),
    ("MARKDOWN_MARKS", 20, "md", lambda n: f"{SENTENCE}\n\n" + "- a\n" * n),
    ("PDF_PAGES", 10, "pdf", lambda n: pdf(LINE, *[""] * n)),
    ("PDF_CHARACTERS", 1000, "pdf", lambda n: pdf(*[LINE] * n)),
    ("PDF_BYTES", 5000, "pdf", lambda n: pdf(LINE, forms=[" " * 1000 * n])),
    ("PDF_DRAWING", 1000, "pdf", lambda n: pdf(*[LINE] * n)),
    ("PDF_SHAPES", 10, "pdf", lambda n: pdf(*[LINE + STROKE] * n)),
    ("PAGE_DRAWING", 5000, "pdf", lambda n: pdf(LINE + " " * 1000 * n)),
    ("PAGE_SHAPES", 10, "pdf", lambda n: pdf(LINE + STROKE * n)),
    ("PAGE_SHAPES", 10, "pdf", lambda n: pdf(LINE + "1 1 2 2 re\rf*\r" * n)),
    ("PAGE_SHAPES", 10, "pdf", lambda n: pdf(LINE + "BT[<61>]TJ ET " * n)),
    ("PAGE_SHAPES", 50, "pdf", lambda n: pdf("/Form0 Do " * n, forms=[LINE])),
    ("PAGE_TEXT", 1000, "pdf", lambda n: pdf(LINE * n)),
]


def lower(monkeypatch, name, most):
    monkeypatch.setattr(limits, name, limit := replace(getattr(limits, name), most=most))
    return limit


@pytest.mark.parametrize(("name", "most", "suffix", "build"), CASES)
def test_each_limit_is_named_with_its_remedy(read, save, monkeypatch, name, most, suffix, build):
    limit = lower(monkeypatch, name, most)
    assert SENTENCE in read(f"within.{suffix}", build(1)).document.text
    with pytest.raises(TooLargeError) as error:
        rhetorica.read(path := save(f"past.{suffix}", build(20)))
    assert str(error.value).startswith(f"{path}: it is past the limit of {most:,} {limit.unit}.")
    assert str(error.value).endswith(limit.advice)


@pytest.mark.parametrize(
    "sloppy",
    [
        "<p><font size=2>{}",
        "<div><span>{}</div>",
        "<b><p>{}</b></p>",
        "<li><a name=x>{}",
        "<p>{}<svg><path/><path/></svg><!-- <div> --><script>'<div>'</script>",
        "<tr><td><font>{}<td><font>",
    ],
)
def test_tags_that_a_browser_closes_do_not_count_as_open(read, monkeypatch, sloppy):
    lower(monkeypatch, "HTML_DEPTH", 10)
    start = "<table>" if sloppy.startswith("<tr") else ""
    assert read("a.html", start + sloppy.format(SENTENCE) * 30).paragraphs == [SENTENCE] * 30


def test_a_picture_written_into_markdown_is_not_text(read, monkeypatch):
    lower(monkeypatch, "TEXT", 1000)
    picture = f"![](data:image/png;base64,{'AAAA' * 1000})"
    assert read("a.md", f"{SENTENCE}\n\n{picture}\n\n{OTHER}").paragraphs == [SENTENCE, OTHER]


def test_characters_are_counted_and_not_their_bytes(read, monkeypatch):
    lower(monkeypatch, "PDF_CHARACTERS", len(SENTENCE))
    in_octal = "".join(f"\\{ord(character):03o}" for character in SENTENCE)
    assert read("a.pdf", pdf(LINE.replace(SENTENCE, in_octal))).paragraphs == [SENTENCE]


def test_forms_inside_forms_count_at_each_use(refusal):
    forms = [f"/Form{index + 1} Do " * 10 for index in range(9)]
    content = pdf(f"{LINE} /Form0 Do", forms=[*forms, STROKE])
    assert "limit of 1,000,000 shapes" in refusal("a.pdf", content)


def test_a_stamped_scan_is_found_inside_a_form(refusal):
    assert "scans or pictures" in refusal("a.pdf", pdf(f"{LINE} /Form0 Do", forms=[SCAN]))


def test_a_form_that_draws_itself(read, refusal):
    content = pdf(f"{LINE} /Form0 Do", forms=[f"{STROKE} /Form0 Do"])
    assert read("a.pdf", content).paragraphs == [SENTENCE]
    assert "past the limit" in refusal("a.pdf", pdf("/Form0 Do", forms=["/Form0 Do " * 2]))


def sharing(drawing, pages=1, parts=1, more=(), trailer=""):
    """Each page is the one stream, repeated. The pages' resources are in a node above them."""
    kids = " ".join(["4 0 R"] * pages)
    objects = [
        b"<</Type/Catalog/Pages 2 0 R>>",
        f"<</Type/Pages/Count {pages}/Kids[3 0 R]/Resources<</XObject<</X 6 0 R>>>>>>".encode(),
        f"<</Type/Pages/Parent 2 0 R/Count {pages}/Kids[{kids}]>>".encode(),
        f"<</Type/Page/Parent 3 0 R/Title(a\\)>>)/Contents[{'5 0 R ' * parts}]>>".encode(),
        drawing,
        *more,
    ]
    return pdf_of(objects, trailer)


def test_a_stream_counts_on_each_page_and_each_time(refusal):
    strokes = stream(STROKE * 2000)
    assert "limit of 2,000,000 shapes" in refusal("a.pdf", sharing(strokes, pages=2000))
    assert "limit of 1,000,000 shapes" in refusal("a.pdf", sharing(strokes, parts=600))
    form = stream(STROKE * 2000, b"/Subtype/Form/BBox[0 0 9 9]")
    content = sharing(stream("/X Do " * 600), more=[form])
    assert "limit of 1,000,000 shapes" in refusal("a.pdf", content)


def packed(filters, data):
    return b"<</Filter[%b]/Length %d>>\nstream\n%b\nendstream" % (filters, len(data), data)


@pytest.mark.parametrize(
    ("filters", "pack"),
    [
        (b"", bytes),
        (b"/ASCII85Decode/FlateDecode", lambda data: a85encode(zlib.compress(data)) + b"~>"),
        (b"/ASCIIHexDecode", lambda data: data.hex().encode() + b">"),
    ],
)
def test_a_stream_is_counted_however_it_is_packed(refusal, monkeypatch, filters, pack):
    lower(monkeypatch, "PAGE_SHAPES", 10)
    content = sharing(packed(filters, pack(STROKE.encode() * 20)))
    assert "limit of 10 shapes" in refusal("a.pdf", content)


def rc4(key, data):
    box, j = list(range(256)), 0
    for i in range(256):
        j = (j + box[i] + key[i % len(key)]) % 256
        box[i], box[j] = box[j], box[i]
    result, j = bytearray(), 0
    for count, byte in enumerate(data, 1):
        j = (j + box[i := count % 256]) % 256
        box[i], box[j] = box[j], box[i]
        result.append(byte ^ box[(box[i] + box[j]) % 256])
    return bytes(result)


def locked(drawing):
    """Encrypted with the empty password, as files are whose author forbids printing."""
    padding = bytes.fromhex("28bf4e5e4e758a4164004e56fffa01082e2e00b6d0683e802f0ca9fe6453697a")
    key = md5(padding + bytes(32) + b"\xfc\xff\xff\xff" + b"id").digest()[:5]
    data = rc4(md5(key + b"\5\0\0\0\0").digest()[:10], zlib.compress(drawing.encode()))
    lock = f"<</Filter/Standard/V 1/R 2/P -4/O<{'00' * 32}>/U<{rc4(key, padding).hex()}>>>"
    trailer = "/Encrypt 6 0 R /ID[(id)(id)]"
    return sharing(packed(b"/FlateDecode", data), more=[lock.encode()], trailer=trailer)


def test_a_pdf_that_opens_without_its_password_has_the_same_limits(read, refusal, monkeypatch):
    lower(monkeypatch, "PAGE_SHAPES", 10)
    lower(monkeypatch, "PDF_BYTES", 5000)
    assert read("a.pdf", locked(LINE)).paragraphs == [SENTENCE]
    assert "limit of 10 shapes" in refusal("a.pdf", locked(LINE + STROKE * 20))
    assert "limit of 5,000 bytes" in refusal("a.pdf", locked(LINE + " " * 6000))


def test_the_rest_of_a_folder_is_done(run, save):
    save("texts/a.html", SENTENCE)
    save("texts/deep.html", "<div>" * 100_000)
    save("texts/strokes.pdf", sharing(stream(STROKE * 2000), parts=600))
    save("texts/z.html", OTHER)
    outcome = run("convert", "texts", "--to", "jsonl")
    assert [json.loads(line)["id"] for line in outcome.out.splitlines()] == ["a", "z"]
    assert (outcome.status, outcome.err.count("past the limit")) == (1, 2)


def test_the_docs_give_every_limit():
    page = (ROOT / "docs/reference/documents.md").read_text("utf-8")
    for limit in vars(limits).values():
        if isinstance(limit, limits.Limit):
            size = f"{limit.most // 10**6} MB"
            assert f"{limit.most:,} " in page or ("bytes" in limit.unit and size in page)
