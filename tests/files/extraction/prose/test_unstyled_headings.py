import pytest
from files.extraction.prose.builders import OTHER, SENTENCE, docx
from files.extraction.prose.test_docx import p, run, style, table

TEXT = p(f"{SENTENCE} {OTHER}")
BOLD = "<w:b/>"


def bold(text, size=22, properties=""):
    return p(run(text, f'{BOLD}<w:sz w:val="{size}"/>'), properties=properties)


def sections(*headings):
    return "".join((each if each.startswith("<") else bold(each)) + TEXT for each in headings)


def test_typed_numbers_give_the_levels(read):
    body = sections("1. Timber", "1.1 Oak", "1.1.1 Cost", "2. Stone", "Outlook")
    assert [level for _, level in read("a.docx", docx(body)).headings] == [1, 2, 3, 1, 1]


def test_size_and_centring_give_the_levels_below_a_title(read):
    centred = '<w:jc w:val="center"/>'
    large = p(run("Bridges", '<w:sz w:val="40"/>'))
    body = large + sections(
        bold("Timber", 22, centred), "Oak", "Why oak?", "Elm", bold("Stone", 22, centred)
    )
    assert read("a.docx", docx(body)).headings == [
        *[("Bridges", 1), ("Timber", 2)],
        *[("Oak", 3), ("Why oak?", 3), ("Elm", 3), ("Stone", 2)],
    ]


def test_a_typed_number_outranks_a_style_that_was_picked_for_its_look(read):
    listed = '<w:numPr><w:ilvl w:val="0"/><w:numId w:val="1"/></w:numPr>'
    body = sections(
        bold("Timber", 28, listed), "1.1 Oak", bold("Stone", 28, listed), p("2.1 Flint", "H")
    )
    found = read("a.docx", docx(body, style("H", "heading 1")))
    assert [level for _, level in found.headings] == [1, 2, 1, 2]


def test_a_title_may_be_a_question(read):
    assert read("a.docx", docx(sections("Why close it?"))).headings == [("Why close it?", 1)]


def test_bold_headings_stand_below_styled_ones(read):
    styles = style("H", "heading 1", '<w:rPr><w:sz w:val="32"/></w:rPr>')
    found = read("a.docx", docx(sections(p("Timber", "H"), "Oak", p("Stone", "H")), styles))
    assert found.headings == [("Timber", 1), ("Oak", 2), ("Stone", 1)]


def test_a_bold_line_above_a_line_break_is_a_heading_of_its_own(read):
    found = read("a.docx", docx(p(run("Timber", BOLD) + "<w:r><w:br/></w:r>" + run(SENTENCE))))
    assert (found.paragraphs, found.headings) == (["Timber", SENTENCE], [("Timber", 1)])


@pytest.mark.parametrize(
    "body",
    [
        sections("Do not cross the bridge."),
        sections("Everyone who crosses must do the following:"),
        sections("When did it close?", "Who was told?"),
        sections("Interviewer", "Mrs Vale", "Interviewer", "Tom", "Mrs Vale"),
        sections("Figure 2: The bridge"),
        TEXT + bold("The parish clerk"),
        TEXT + bold("Oak") + bold("Elm") + bold("Ash") + TEXT,
        p(run("Timber", BOLD) + run(" and stone")) + TEXT,
        bold("Timber") + bold(SENTENCE) + bold(OTHER),
        table([run("Answer", BOLD), SENTENCE], [run("Reason", BOLD), OTHER]),
    ],
    ids=range(10),
)
def test_what_is_bold_and_no_heading(read, body):
    assert read("a.docx", docx(body)).headings == []


@pytest.mark.parametrize("gap", ["</p><p>", "<br>"])
def test_a_heading_keeps_its_page(read, gap):
    mark = '<span role="doc-pagebreak" aria-label="{}"></span>'.format
    page = f"<p>{mark(7)}{SENTENCE}</p><p>{mark(8)}<b>The fence</b>{gap}{OTHER}</p>"
    found = read("a.html", page)
    assert found.headings == [("The fence", 1)]
    assert found.document.pages == ((0, "7"), (len(SENTENCE) + 2, "8"))
