"""The books here are made up."""

import pytest
from files.extraction.prose.builders import OTHER, SENTENCE, epub, tei

ENTRIES = [
    "Ash, 4.",
    "Beams, rotten, 12-14;",
    "Ferry. See Boats.",
    "Oak, 7 f.",
    "Toll, 9",
    "Yew, 30",
]
CREDIT = "Produced by Ann Lee and the Online Distributed\nProofreading Team"
END = "End of Project Gutenberg's Bridges"


@pytest.mark.parametrize(
    ("above", "below"),
    [(CREDIT, ""), ("Produced by Ann Lee", END), ("The Project Gutenberg Etext of Bridges", END)],
)
def test_a_book_from_project_gutenberg_is_known_without_its_header(read, above, below):
    text = f"{above}\n\n{SENTENCE}[A]\n\n_{OTHER}_\n\n{below}"
    assert read("a.txt", text.encode()).paragraphs == [SENTENCE, OTHER]


def test_an_index_is_known_by_its_heading_and_its_pages(read):
    items = "".join(f"<item>{entry}</item>" for entry in ENTRIES)
    files = {
        "a.xml": tei(f"<p>{SENTENCE}</p><div><head>INDEX</head>{items}</div><p>{OTHER}</p>"),
        "a.txt": "\n\n".join([SENTENCE, "Index.", *ENTRIES, OTHER]),
    }
    for name, content in files.items():
        assert read(name, content.encode()).paragraphs == [SENTENCE, OTHER]


def test_a_section_about_an_index_stays(read):
    parts = [SENTENCE, "Index", "It was first computed in March, 1990.", OTHER]
    assert read("a.txt", "\n\n".join(parts).encode()).paragraphs == parts


def test_a_poem_loses_the_numbers_of_its_lines(read):
    line = f'<span class="line-number">{OTHER}</span><span class="linenum">15</span>'
    found = read("a.epub", epub({"a": f'<p>{SENTENCE}<span class="lnum">10</span></p>{line}'}))
    assert (found.paragraphs, found.left_out) == ([SENTENCE, OTHER], "line numbers")


def test_the_source_in_a_tei_header_is_no_reference_list(read):
    text = tei(f"<p>{SENTENCE}</p>").replace("</fileDesc>", "<bibl>Bridges</bibl></fileDesc>")
    assert read("a.xml", text.encode()).left_out == "front matter"
