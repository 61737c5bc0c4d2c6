"""Measure the readers of Word, OpenDocument, PDF, HTML and Markdown files.

    python benchmarks/documents.py checks DOCUMENTS_FOLDER
    python benchmarks/documents.py texts GUM_FOLDER WORK_FOLDER [--parse LAYOUT...]
    python benchmarks/documents.py scaling GUM_FOLDER WORK_FOLDER

`checks` needs a checks.json in the folder, which gives each file's "must_have", "must_not_have"
and "paragraph_starts". The others need pandoc, and LibreOffice with its English hyphenation
patterns. They save GUM's dev texts in WORK_FOLDER, unless they are there already. `--parse` also
scores the plain texts and the PDFs of the named layouts. `scaling` needs Linux.
"""

import argparse
import json
import subprocess
import sys
import warnings
from collections import Counter
from difflib import SequenceMatcher
from html import escape
from itertools import accumulate, cycle, islice, pairwise
from pathlib import Path

import pypdfium2

import rhetorica
from rhetorica.files.corpora.corpus import is_masked
from rhetorica.files.extraction.prose.wording import LIST_MARKER
from rhetorica.tree.text import raw_document

PANDOC = {"docx": "docx", "odt": "odt", "html": "html", "md": "gfm"}
# For each PDF: the properties of its paragraphs, whether it hyphenates, and its columns.
LAYOUTS = {
    "spaced": ('fo:margin-bottom="8pt"', "false", 1),
    "double-spaced": ('fo:line-height="200%" fo:text-indent="0.5in"', "false", 1),
    "two-column": ('fo:text-align="justify" fo:text-indent="12pt"', "true", 2),
}
NAMESPACES = {
    **{name: name for name in ("office", "style", "text")},
    "fo": "xsl-fo-compatible",
}
FLAT_ODT = """<?xml version="1.0" encoding="UTF-8"?>
<office:document {namespaces} office:version="1.3"
 office:mimetype="application/vnd.oasis.opendocument.text">
<office:styles><style:style style:name="Body" style:family="paragraph">
<style:paragraph-properties {properties}/>
<style:text-properties fo:font-size="12pt" fo:language="en" fo:country="US"
 fo:hyphenate="{hyphenates}"/></style:style></office:styles>
<office:automatic-styles><style:page-layout style:name="Page">
<style:page-layout-properties fo:page-width="21cm" fo:page-height="29.7cm" fo:margin="2cm">
<style:columns fo:column-count="{columns}" fo:column-gap="0.8cm"/></style:page-layout-properties>
<style:header-style><style:header-footer-properties fo:margin-bottom="0.6cm"/></style:header-style>
</style:page-layout></office:automatic-styles>
<office:master-styles><style:master-page style:name="Standard" style:page-layout-name="Page">
<style:header><text:p>Collected texts <text:page-number text:select-page="current"/></text:p>
</style:header></style:master-page></office:master-styles>
<office:body><office:text>{paragraphs}</office:text></office:body></office:document>"""
TIMED_READ = """
import re, sys, time, warnings
import rhetorica, rhetorica.files.extraction.prose.pdf.file
warnings.simplefilter("ignore")
def peak():
    # getrusage would give the peak of the process that started this one.
    return int(re.search(r"VmHWM:\\s*(\\d+)", open("/proc/self/status").read())[1]) * 1024 / 1e6
before, started = peak(), time.process_time()
words = len(rhetorica.read(sys.argv[1]).text.split())
seconds = time.process_time() - started
print(f"{words:,} words, {seconds:.2f} s of CPU, {peak():.0f} MB at most, from {before:.0f}")
"""


def paragraphs_of(document: rhetorica.Document) -> list[str]:
    bounds = pairwise([*document.paragraph_starts, len(document.text)])
    return [" ".join(document.text[start:end].split()) for start, end in bounds]


def run_checks(folder: Path) -> None:
    passed, total = Counter(), Counter()
    for name, checks in json.loads((folder / "checks.json").read_text("utf-8")).items():
        try:
            paragraphs = paragraphs_of(rhetorica.read(folder / name))
        except rhetorica.InputError as error:
            print(f"refused: {error}")
            paragraphs = []
        text = "\n".join(paragraphs)
        unmarked = [p[m.end() :] for p in paragraphs if (m := LIST_MARKER.match(p))]
        for kind, phrases in checks.items():
            for phrase in (" ".join(phrase.split()) for phrase in phrases):
                if kind == "paragraph_starts":
                    holds = any(p.startswith(phrase) for p in paragraphs + unmarked)
                else:
                    holds = (phrase in text) == (kind == "must_have")
                total[kind] += 1
                passed[kind] += holds
                if not holds:
                    print(f"failed: {name}, {kind}: {phrase}")
    for kind in total:
        print(f"{kind}: {passed[kind]} of {total[kind]}")


def dev_texts(gum: Path) -> list[rhetorica.Document]:
    return [
        document for document in rhetorica.read_many(gum, split="dev") if not is_masked(document)
    ]


def libreoffice(files: list[Path], extension: str, folder: Path) -> None:
    if missing := [f for f in files if not (folder / f"{f.stem}.{extension}").exists()]:
        profile = f"-env:UserInstallation={(folder.parent / 'profile').resolve().as_uri()}"
        command = ["soffice", profile, "--headless", "--convert-to", extension, "--outdir", folder]
        subprocess.run([*command, *missing], check=True, capture_output=True)


def save_flat_odt(path: Path, paragraphs: list[str], layout: str) -> Path:
    properties, hyphenates, columns = LAYOUTS[layout]
    namespaces = (
        f'xmlns:{prefix}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
        for prefix, name in NAMESPACES.items()
    )
    body = (f'<text:p text:style-name="Body">{escape(text)}</text:p>' for text in paragraphs)
    path.parent.mkdir(parents=True, exist_ok=True)
    content = FLAT_ODT.format(
        namespaces=" ".join(namespaces),
        properties=properties,
        hyphenates=hyphenates,
        columns=columns,
        paragraphs="\n".join(body),
    )
    path.write_text(content, "utf-8")
    return path


def save_with_pandoc(path: Path, paragraphs: list[str]) -> None:
    if not path.exists():
        path.parent.mkdir(parents=True, exist_ok=True)
        page = "".join(f"<p>{escape(text)}</p>" for text in paragraphs)
        command = ["pandoc", "-f", "html", "-t", PANDOC[path.suffix[1:]], "-s", "-o", path]
        subprocess.run(command, input=page.encode(), check=True, capture_output=True)


def saved_copies(texts: dict[str, list[str]], work: Path) -> dict[Path, str]:
    """Each folder of copies, with their extension."""
    copies = {}
    for extension in PANDOC:
        copies[folder := work / f"pandoc-{extension}"] = extension
        for name, paragraphs in texts.items():
            save_with_pandoc(folder / f"{name}.{extension}", paragraphs)
    flat = {
        layout: [save_flat_odt(work / layout / f"{n}.fodt", ps, layout) for n, ps in texts.items()]
        for layout in LAYOUTS
    }
    for extension in ("docx", "odt", "html"):
        copies[folder := work / f"libreoffice-{extension}"] = extension
        libreoffice(flat["spaced"], extension, folder)
    for layout, files in flat.items():
        copies[work / layout] = "pdf"
        libreoffice(files, "pdf", work / layout)
    # A text file that is opened and exported has a typewriter face, and blank lines.
    copies[typed := work / "typed"] = "pdf"
    typed.mkdir(exist_ok=True)
    for name, paragraphs in texts.items():
        (typed / f"{name}.txt").write_text("\n\n".join(paragraphs), "utf-8-sig")
    libreoffice(files := sorted(typed.glob("*.txt")), "pdf", typed)
    for extension in ("docx", "odt", "html"):
        copies[folder := work / f"typed-{extension}"] = extension
        libreoffice(files, extension, folder)
    return copies


def compare(expected: list[str], found: list[str]) -> Counter:
    words = [" ".join(paragraphs).split() for paragraphs in (expected, found)]
    blocks = SequenceMatcher(None, *words, autojunk=False).get_matching_blocks()
    matched = {b + i: a + i for a, b, size in blocks for i in range(size)}
    starts, found_starts = (
        set(accumulate((len(p.split()) for p in paragraphs[:-1]), initial=0))
        for paragraphs in (expected, found)
    )
    right = len(starts & {matched.get(start) for start in found_starts})
    return Counter(
        identical=expected == found,
        words=len(words[0]),
        words_lost=len(words[0]) - len(matched),
        words_added=len(words[1]) - len(matched),
        starts=len(starts),
        starts_lost=len(starts) - right,
        starts_added=len(found_starts) - right,
    )


def full_score(gold: list[rhetorica.Document], texts: list[rhetorica.Document]) -> str:
    parser = rhetorica.load()
    parsed = [parser.parse(text) for text in texts]
    return f"{rhetorica.score(gold, parsed).full:.2f}"


def run_texts(gum: Path, work: Path, parse: list[str]) -> None:
    gold = dev_texts(gum)
    texts = {document.id: paragraphs_of(document) for document in gold}
    if parse:
        plain = [raw_document("\n\n".join(paragraphs), name) for name, paragraphs in texts.items()]
        print(f"plain text: Full {full_score(gold, plain)}")
    for folder, extension in saved_copies(texts, work).items():
        copies = [rhetorica.read(folder / f"{name}.{extension}") for name in texts]
        counts = Counter()
        for copy in copies:
            counts.update(compare(texts[copy.id], paragraphs_of(copy)))
        line = ", ".join(f"{count:,} {name.replace('_', ' ')}" for name, count in counts.items())
        print(f"{folder.name}, {len(copies)} texts: {line}", flush=True)
        if folder.name in parse:
            print(f"{folder.name}: Full {full_score(gold, copies)}", flush=True)


def run_scaling(gum: Path, work: Path) -> None:
    paragraphs = [text for document in dev_texts(gum) for text in paragraphs_of(document)]
    book = save_flat_odt(
        work / "long" / "book.fodt", list(islice(cycle(paragraphs), 5000)), "spaced"
    )
    libreoffice([book], "pdf", book.parent)
    for count in (30, 300):
        part = pypdfium2.PdfDocument.new()
        part.import_pages(pypdfium2.PdfDocument(book.with_suffix(".pdf")), list(range(count)))
        part.save(path := book.with_name(f"{count}.pdf"))
        print(f"{count} pages: ", end="", flush=True)
        subprocess.run([sys.executable, "-c", TIMED_READ, path], check=True)


def main() -> None:
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("measure", choices=("checks", "texts", "scaling"))
    parser.add_argument("folder", type=Path)
    parser.add_argument("work", type=Path, nargs="?")
    parser.add_argument("--parse", nargs="+", choices=(*LAYOUTS, "typed"), default=[])
    given = parser.parse_args()
    warnings.simplefilter("ignore", rhetorica.RhetoricaWarning)
    if given.measure == "checks":
        run_checks(given.folder)
    elif given.work is None:
        parser.error("give a folder to work in")
    elif given.measure == "texts":
        run_texts(given.folder, given.work, given.parse)
    else:
        run_scaling(given.folder, given.work)


if __name__ == "__main__":
    main()
