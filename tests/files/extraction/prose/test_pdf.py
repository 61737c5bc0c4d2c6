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


def test_accents_go_to_the_letters_that_they_stand_on(read):
    page = at(72, 100, "The Ecole cafe in Ulm") + at(96, 97.5, "´") + at(150, 100, "´")
    page += at(180, 97.5, "¨") + at(72, 112, "has a sign with ^ and ´ on it.")
    assert read("a.pdf", pdf(page)).paragraphs == [
        "The École café in Ülm has a sign with ^ and ´ on it."
    ]


def test_raised_and_lowered_figures_make_no_other_number(read):
    def shifted(rise, text):
        return f"/Courier 7 Tf {rise} Ts ({text}) Tj /Courier 10 Tf 0 Ts"

    page = (
        f"BT /Courier 10 Tf 72 700 Td (In 2019) Tj {shifted(4, 12)} ( 10) Tj {shifted(4, 4)} "
        f"( cells [in H) Tj {shifted(-2, 2)} (O] took ) Tj {shifted(4, 1)} [420] TJ "
        f"{shifted(-3, 3)} ( of it.) Tj ET"
    )
    found = read("a.pdf", pdf(page))
    assert found.paragraphs == ["In 2019 10⁴ cells [in H₂O] took ¹⁄₃ of it."]
    assert found.left_out == "note marks"


@pytest.mark.parametrize(
    "head",
    [
        at(72, 100, "2", 9) + at(104, 100, "B. Writer et al.", 9),
        at(72, 100, "Old Bridges") + at(420, 100, "214"),
        at(200, 100, "Old Bridges", 8),
        at(72, 46, "Old Bridges"),
    ],
    ids=["number-first", "number-last", "small", "in-the-margin"],
)
def test_a_running_head_that_occurs_once(read, head):
    lines = wrapped([" ".join(ESSAY)])
    found = read("a.pdf", pdf(column(lines[:5], y=600), head + column(lines[5:], y=130)))
    assert found.paragraphs == [" ".join(ESSAY)]
    assert "running heads and feet" in found.left_out


def test_a_numbered_question_at_the_top_of_a_page_is_no_running_head(read):
    second = at(72, 80, "2") + at(108, 80, "Why was it closed?") + column(wrapped([OTHER]), y=110)
    assert read("a.pdf", pdf(BODY, second)).paragraphs[3:] == ["2 Why was it closed?", OTHER]


def test_what_recurs_all_over_the_pages_is_no_running_head(read):
    page = "".join(
        at(72, y, "Step 1") + column(wrapped([OTHER]), y=y + 24) for y in (80, 300, 400, 500)
    )
    assert read("a.pdf", pdf(page, page, page)).paragraphs == ["Step 1", OTHER] * 12


def test_a_double_spaced_essay_with_a_title_page(read):
    title, essay = (
        "Why Bridges Close",
        [f"today {ESSAY[0]} It is sad , but", f"nobody knew. {ESSAY[1]}"],
    )
    top = at(250, 84, title, font="Courier-Bold")
    pages = (
        top + at(283, 108, "Sam Ng"),
        top + column(wrapped(essay, width=66, indent=6), y=108, leading=24),
    )
    numbered = (page + at(500, 46, f"Ng {number}") for number, page in enumerate(pages, 1))
    found = read("a.pdf", pdf(*numbered), whole=True)
    assert found.paragraphs == [title, "Sam Ng", "Ng 1", title, *essay, "Ng 2"]


def bookmarks(*entries):
    """Each is its title, its page's index and the entries under it."""
    if not entries:
        return ""
    (title, page, *under), *rest = entries
    links = {"First": bookmarks(*under), "Next": bookmarks(*rest)}
    linked = " ".join(f"/{name} {entry}" for name, entry in links.items() if entry)
    return f"<< /Title ({title}) /Dest [{3 + 2 * page} 0 R /Fit] {linked} >>"


def test_bookmarks_give_headings_and_their_levels(read):
    first = at(72, 60, "Bridges", 20) + at(72, 90, "1 Timber")
    first += column(wrapped([ESSAY[0]]), y=102) + at(72, 200, "Oak", 14)
    first += column(wrapped([OTHER]), y=220)
    second = at(72, 100, "Larch", 14) + column(wrapped([THIRD]), y=120)
    second += at(10, 200, "2 Stone") + column(wrapped([SENTENCE]), y=200)
    outline = bookmarks(("Timber", 0, ("Oak", 0), ("_anchor", 0)), ("2 Stone", 1))
    found = read("a.pdf", pdf(first, second, catalogue=f"/Outlines << /First {outline} >>"))
    assert found.headings == [
        ("Bridges", 1),
        ("1 Timber", 2),
        ("Oak", 3),
        ("Larch", 3),
        ("2 Stone", 2),
    ]


@pytest.mark.parametrize(
    ("numbering", "foot", "labels"),
    [
        ("", "", ["1", "2"]),
        ("0 << /S /r /St 4 >> 1 << /S /D /P (A-) >>", "", ["iv", "A-1"]),
        ("0 << /S /D /St 0 >>", "Page {} of 2", ["1", "2"]),
    ],
)
def test_a_paragraph_that_runs_over_a_page_keeps_both(read, numbering, foot, labels):
    lines = wrapped(ESSAY[:1])
    pages = column(lines[:2], y=600), column(lines[2:])
    footed = (page + at(280, 750, foot.format(number)) for number, page in enumerate(pages, 1))
    catalogue = f"/PageLabels << /Nums [{numbering}] >>" if numbering else ""
    document = read("a.pdf", pdf(*footed, catalogue=catalogue)).document
    assert document.pages == ((0, labels[0]), (ESSAY[0].index(lines[2]), labels[1]))


def test_what_is_left_out_can_be_seen_and_kept(read):
    note = at(72, 700, "* The fence is still there.", 8)
    found = read("a.pdf", pdf(BODY + note))
    assert found.document.left_out == (("footnotes and endnotes", "* The fence is still there."),)
    whole = read("a.pdf", pdf(BODY + note), whole=True)
    assert whole.paragraphs == [*ESSAY, "* The fence is still there."]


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
        (pdf("/P BMC " * 1001 + BODY), "1,000 tags inside one another"),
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
