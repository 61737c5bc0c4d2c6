import json
import pickle
import subprocess
import sys

import pytest
from files.extraction.prose.builders import OTHER, SENTENCE, at, docx, epub, odt, pdf, rtf, tei

import rhetorica
from rhetorica.files.extraction.prose import FORMATS
from rhetorica.tree import text

FILES = {
    "docx": docx("".join(f"<w:p><w:r><w:t>{s}</w:t></w:r></w:p>" for s in (SENTENCE, OTHER))),
    "odt": odt(f"<text:h>{SENTENCE}</text:h><text:p>{OTHER}</text:p>"),
    "rtf": rtf(rf"{SENTENCE}\par {OTHER}"),
    "tei": tei(f"<head>{SENTENCE}</head><p>{OTHER}</p>").encode(),
    "epub": epub({"a": f"<h1>{SENTENCE}</h1>{OTHER}"}),
    "md": f"# {SENTENCE}\n\n{OTHER}".encode(),
    "html": f"<h1>{SENTENCE}</h1>{OTHER}".encode(),
    "pdf": pdf(at(72, 100, SENTENCE) + at(72, 130, OTHER)),
}


@pytest.mark.parametrize("name", FILES)
def test_convert_shows_the_prose_of_a_file_or_of_standard_input(run, save, name):
    expected = f"{SENTENCE}\n\n{OTHER}\n"
    assert run("convert", save(f"a.{name}", FILES[name]), "--to", "txt").out == expected
    assert run("convert", "-", "--from", name, "--to", "txt", stdin=FILES[name]).out == expected


@pytest.mark.parametrize("name", FILES)
def test_the_rule_none_gives_no_paragraphs_or_headings(read, name):
    document = read(f"a.{name}", FILES[name], paragraphs="none").document
    assert (document.paragraph_starts, document.headings) == ((), ())


@pytest.mark.parametrize("name", FILES)
def test_too_long_a_text_is_refused(refusal, monkeypatch, name):
    monkeypatch.setattr(text, "MAX_CHARACTERS", 100)
    assert "the limit for one document is 100" in refusal(f"a.{name}", FILES[name])


def test_a_list_of_references_is_left_out_and_what_follows_is_kept(read):
    entries = (
        "Lee, A. (2020). Bridges. Leeds: Arch.\n\nThe parish map\n\nRoy, B. (n.d.). Oak, 2(1)."
    )
    found = read("a.md", f"{SENTENCE}\n\nWorks Cited\n\n{entries}\n\nAppendix\n\n{OTHER}")
    assert (found.paragraphs, found.left_out) == ([SENTENCE, "Appendix", OTHER], "reference lists")


def test_prose_under_the_heading_references_is_kept(read):
    prose = "In 2020 the council asked every applicant for the names of two earlier employers."
    assert read("a.md", f"# References\n\n{prose}").paragraphs == ["References", prose]


def test_the_formats_reach_worker_processes_in_their_order_of_preference():
    names = [format.name for format in pickle.loads(pickle.dumps(FORMATS))]
    assert names == [*FILES, "vtt", "srt", "cha", "teicorpus"]


def test_listing_the_formats_imports_no_reader():
    program = "import sys, rhetorica.files.extraction.prose; print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", program], text=True).split()
    assert not {"pypdfium2", "selectolax", "markdown_it"} & set(modules)
    own = {name.partition(".prose.")[2] for name in modules if ".prose." in name}
    assert own == {"html", "html.own_pages"}


@pytest.mark.filterwarnings("ignore::rhetorica.RhetoricaWarning")
def test_real_documents_keep_their_sentences_and_lose_their_furniture(treebanks):
    folder = treebanks / "documents"
    if not folder.is_dir():
        pytest.skip("there is no folder of real documents")
    for name, checks in json.loads((folder / "checks.json").read_text("utf-8")).items():
        if checks["must_have"]:
            prose = " ".join(rhetorica.read(folder / name).text.split())
            assert [s for s in checks["must_have"] if " ".join(s.split()) not in prose] == []
            assert [s for s in checks["must_not_have"] if s in prose] == []


def test_the_hyphen_at_which_no_line_ends_is_a_hyphen(read):
    files = {
        "a.docx": docx(
            "<w:p><w:r><w:t>X\u2011ray, e</w:t><w:noBreakHyphen/><w:t>mail</w:t></w:r></w:p>"
        ),
        "a.odt": odt("<text:p>X\u2011ray, e\u2011mail</text:p>"),
        "a.rtf": rtf(r"X\u8209?ray, e\_mail"),
        "a.html": "<p>X&#8209;ray, e\u2011mail</p>",
    }
    assert {read(*file).document.text for file in files.items()} == {"X-ray, e-mail\n"}
    # Stored work is found by this, and a plain text keeps the hyphen that was typed.
    assert text.bare("X\u2011ray") == text.bare("X-ray")
