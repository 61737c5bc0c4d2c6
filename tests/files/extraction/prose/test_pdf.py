from concurrent.futures import ThreadPoolExecutor
from itertools import zip_longest

import pytest
from files.extraction.prose.builders import OTHER, SCAN, SENTENCE, at, column, pdf, wrapped

import rhetorica

THIRD = "Children now walk two miles along the main road, and their parents have written twice."
ESSAY = [f"{SENTENCE} {OTHER} {THIRD}", f"{THIRD} {SENTENCE}", f"{OTHER} {THIRD} {SENTENCE}"]
BODY = column(wrapped(ESSAY, blank=True))


@pytest.mark.parametrize(
    "page",
    [
        BODY,
        column(wrapped(ESSAY, indent=5), leading=24),
        column(wrapped(ESSAY, indent=3)),
        f"0 1 -1 0 750 0 cm {BODY}",
        "".join(
            reversed([column(wrapped([text]), y=100 + 90 * i) for i, text in enumerate(ESSAY)])
        ),
    ],
    ids=["spaced", "double-spaced", "indented", "turned", "drawn-backwards"],
)
def test_paragraphs_are_found(read, page):
    found = read("a.pdf", pdf(page))
    assert (found.paragraphs, found.headings, found.left_out) == (ESSAY, [], "")


def test_paragraphs_cross_columns_and_pages_past_the_running_heads(read):
    lines = wrapped(ESSAY * 2, width=36, indent=2)
    pages = [
        column(lines[start + 6 : start + 12], x=320)
        + column(lines[start : start + 6])
        + at(72, 50, "The Bridge Review", 8)
        + at(300, 750, str(number))
        for number, start in enumerate(range(0, len(lines), 12), 1)
    ]
    found = read("a.pdf", pdf(*pages))
    assert (found.paragraphs, found.left_out) == (ESSAY * 2, "running heads and feet, page numbers")


def test_columns_that_are_drawn_row_by_row(read):
    left, right = (wrapped([text], width=36) for text in ESSAY[::2])
    rows = (
        at(72, 100 + 12 * index, one) + at(320, 100 + 12 * index, other)
        for index, (one, other) in enumerate(zip_longest(left, right, fillvalue=""))
    )
    assert " ".join(read("a.pdf", pdf("".join(rows))).paragraphs) == " ".join(ESSAY[::2])


def test_only_the_hyphens_of_line_breaking_are_removed(read):
    lines = [
        "A well-built bridge stood there, until the coun-",
        "cil closed it. It had been a famously well-",
        "built one, praised in both the pre-war and post-",
        "War guides, and by all of the early nineteenth-",
        "and twentieth-century travellers.",
    ]
    assert read("a.pdf", pdf(column(lines))).paragraphs == [
        "A well-built bridge stood there, until the council closed it. It had been a famously "
        "well-built one, praised in both the pre-war and post-War guides, and by all of the early "
        "nineteenth- and twentieth-century travellers."
    ]


def test_headings_and_list_items(read):
    items = ["1. The first item runs on for so long that it has to hang", "   below.", "2. Second"]
    page = (
        at(72, 60, "Bridges", 18)
        + at(72, 82, "Timber", font="Courier-Bold")
        + BODY
        + column([*items, "• third", "• fourth"], y=300)
    )
    found = read("a.pdf", pdf(page))
    assert found.headings == [("Bridges", 1), ("Timber", 2)]
    assert found.paragraphs[5:] == [f"{items[0]} below.", "2. Second", "• third", "• fourth"]


def test_a_paragraph_goes_on_past_a_footnote_and_a_caption(read):
    lines = wrapped(ESSAY[:1])
    first = column(lines[:2], y=600) + at(72 + 6 * len(lines[1]), 608, "1", 6)
    note = at(72, 700, "1 The fence is still there.", 8)
    second = at(72, 200, "Figure 1: The bridge in winter.") + column(lines[2:], y=250)
    found = read("a.pdf", pdf(first + note, second))
    assert found.paragraphs == ESSAY[:1]
    assert found.left_out == "footnotes and endnotes, note marks, captions"


def test_small_print_that_nothing_points_to_is_kept(read):
    found = read("a.pdf", pdf(BODY + at(90, 700, "12 people came to the meeting.", 8)))
    assert found.paragraphs == [*ESSAY, "12 people came to the meeting."]


@pytest.mark.parametrize(
    ("extra", "named"),
    [
        ("".join(at(x, y, "12.5") for y in (400, 412, 424) for x in (72, 200, 300)), "data tables"),
        (
            column([f"Part {n} ........ {n}" for n in "123"], y=400),
            "tables of contents and indexes",
        ),
        ("".join(at(30, 100 + 12 * n, str(n + 1), 6) for n in range(9)), "line numbers"),
        (at(200, 400, "x = y + z", font="CMMI10"), "formulas"),
        (f"q .7 .7 -.7 .7 300 0 cm {at(100, 600, 'DRAFT', 40)} Q", "sideways text"),
        (f"3 Tr {at(72, 400, 'Secret words')}", "hidden text"),
    ],
    ids=lambda value: value if "ET" not in value else "",
)
def test_what_is_left_out_is_named(read, extra, named):
    found = read("a.pdf", pdf(BODY + extra))
    assert (found.paragraphs, found.left_out) == (ESSAY, named)


def test_contents_without_page_numbers_are_known_by_their_heading(read):
    entries = [f"Part {n} {'.' * 20}" for n in "abc"]
    assert read("a.pdf", pdf(column(["Contents", *entries]), BODY)).paragraphs == ESSAY
    assert read("a.pdf", pdf(column(entries, leading=40), BODY)).paragraphs == entries + ESSAY


def test_words_that_justifying_spreads_are_no_table(read):
    rows = ["Undergraduate student government", "representatives have repeatedly"] * 2
    page = ""
    for index, words in enumerate(map(str.split, rows)):
        x, gap = 72, (240 - 6 * len("".join(words))) / 2
        for word in words:
            page += at(x, 400 + 12 * index, word)
            x += 6 * len(word) + gap
    found = read("a.pdf", pdf(BODY + page))
    assert (" ".join(found.paragraphs), found.left_out) == (" ".join(ESSAY + rows), "")


def test_a_table_takes_the_rest_of_its_longest_cell_with_it(read):
    cells = [["Oak", "beams", "here"], ["cut in", "the year", "of the", "great flood", "or so"]]
    page = BODY + column(cells[0], y=400) + column(cells[1], x=200, y=400)
    found = read("a.pdf", pdf(page))
    assert (found.paragraphs, found.left_out) == (ESSAY, "data tables")


def test_a_hanging_indent_goes_on_after_a_first_line_that_ends_a_sentence(read):
    first, rest = "Timber. It is the oldest material of all bridges in the vale.", ESSAY[1]
    page = BODY + column([first], y=400) + column(wrapped([rest], width=56), x=96, y=412)
    assert read("a.pdf", pdf(page)).paragraphs == [*ESSAY, f"{first} {rest}"]


def test_smaller_code_in_a_sentence_does_not_end_its_paragraph(read):
    lines = wrapped(ESSAY[:1], width=70)
    code = "/records/bridges/timber/surveys/first/second/third.txt"
    page = column(lines[:1], font="Helvetica") + at(72, 112, code, 9)
    page += at(368, 112, "and", font="Helvetica") + column(lines[1:], y=124, font="Helvetica")
    assert read("a.pdf", pdf(page)).paragraphs == [" ".join([lines[0], code, "and", *lines[1:]])]


def test_code_is_told_by_its_face(read):
    page = column(wrapped(ESSAY[:1]), font="Helvetica") + column(["x = f(y)", "print(x)"], y=300)
    found = read("a.pdf", pdf(page))
    assert (found.paragraphs, found.left_out) == (ESSAY[:1], "code")


def test_scanned_pages_among_others_are_named(read):
    found = read("a.pdf", pdf(BODY, SCAN, SCAN + at(72, 780, "Scanned by the library"), ""))
    assert found.paragraphs == ESSAY
    assert found.left_out.startswith("pages 2-3, which are scans")


def test_a_scan_whose_text_was_recognised_is_read(read):
    assert read("a.pdf", pdf(f"{SCAN} 3 Tr {BODY}")).paragraphs == ESSAY


def spoilt(content):
    start = content.index(b"stream\n") + 30
    return content[:start] + bytes(20) + content[start + 20 :]


PASSWORD = (
    "/ID [<00> <00>] /Encrypt << /Filter /Standard /V 1 /R 2 /P -4 "
    f"/O <{'1' * 64}> /U <{'2' * 64}> >>"
)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (pdf(SCAN, SCAN), "text recognition (OCR)"),
        (pdf(BODY, SCAN, SCAN), "2 of its 3 pages are scans"),
        (pdf(BODY, trailer=PASSWORD), "encrypted"),
        (pdf(BODY, BODY)[:-300], "cut short"),
        (spoilt(pdf(BODY, BODY)), "cannot be unpacked"),
        (b"%PDF-1.4\n%%EOF", "pages cannot be found"),
        (b"", "damaged"),
        (pdf(""), "no prose"),
        (pdf(at(72, 100, r"\001\003\004 \005\006\016\017")), "which letters they draw"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_refusals(refusal, content, cause):
    assert cause in refusal("a.pdf", content)


def test_threads_may_read_at_once(save):
    path = save("a.pdf", pdf(BODY))
    with ThreadPoolExecutor(4) as pool:
        texts = {document.text for document in pool.map(rhetorica.read, [path] * 12)}
    assert texts == {"\n\n".join(ESSAY) + "\n"}
