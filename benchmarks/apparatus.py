"""Measure how apparatus is told from prose.

    python benchmarks/apparatus.py formats ESSAYS.jsonl WORK_FOLDER [--model NAME]
    python benchmarks/apparatus.py losses CORPUS...

`formats` gives 90 essays made-up name blocks and reference lists, saves them in six formats with
pandoc and LibreOffice, and reads them back. With `--model`, it also compares them by file type,
with a sixth of the essays in each. `losses` saves each text of a corpus as plain text, unwrapped
and wrapped, and prints whatever is left out of it. Of a treebank, it takes train and dev.
"""

import argparse
import shutil
import subprocess
import tempfile
import textwrap
import warnings
from collections import Counter
from html import escape
from itertools import islice
from pathlib import Path

from documents import libreoffice, paragraphs_of, save_flat_odt

import rhetorica
from rhetorica.files.corpora.corpus import is_masked
from rhetorica.files.corpora.reading import open_corpus
from rhetorica.files.formats.plain import write_txt

ESSAYS = 90
FORMATS = ("txt", "docx", "md", "html", "rtf", "pdf")
WRITERS = ("Ann Lee", "Omar Haddad", "Mei-Ling Zhou", "Sofía del Río", "Piotr Nowak")
NAME_BLOCKS = (
    "{}\nProfessor Roy\nEnglish 101\n4 May 2021",
    "Name: {}\nCourse: Academic Writing\nDate: 05/04/2021\nWord count: 412",
    "{}\nENG 102",
    "{}\nDepartment of English, Arch University\nENG 110: Composition\nDr. Bo Roy\nMay 4, 2021",
)
LISTS = (
    "References\nHale, J., & Okoro, N. (2019). Why pupils who sleep less do worse at school than "
    "their teachers expect. Journal of Rest, 12(3), 45-67.\nMinistry of Schools. (n.d.). Starting "
    "later. https://example.org/later",
    "Works Cited\nHale, Jane. Sleep at School. Arch Press, 2019.\n“Why Pupils Yawn.” Town News, "
    "www.example.org/yawn.",
    "Bibliography\n[1] J. Hale and N. Okoro, “Sleep at school,” Rest, vol. 12, no. 3, pp. 45-67, "
    "2019.\n[2] Okoro N. Mornings. Leeds: Arch; 2021.",
)


def saved(essays: dict[str, list[str]], work: Path) -> None:
    flat = []
    for extension in FORMATS:
        (work / extension).mkdir(parents=True, exist_ok=True)
    for number, (name, body) in enumerate(essays.items()):
        above = NAME_BLOCKS[number % 4].format(WRITERS[number % 5])
        parts = [*above.split("\n"), *body, *LISTS[number % 3].split("\n")]
        (work / "txt" / f"{name}.txt").write_text("\n\n".join(parts), "utf-8")
        page = "".join(f"<p>{escape(part)}</p>" for part in parts)
        for extension, to in ("md", "gfm"), ("html", "html"):
            if not (path := work / extension / f"{name}.{extension}").exists():
                command = ["pandoc", "-f", "html", "-t", to, "-s", "-o", path]
                subprocess.run(command, input=page.encode(), check=True, capture_output=True)
        layout = "spaced" if number % 2 else "double-spaced"
        flat.append(save_flat_odt(work / "flat" / f"{name}.fodt", parts, layout))
    for extension in ("docx", "rtf", "pdf"):
        libreoffice(flat, extension, work / extension)


def run_formats(corpus: Path, work: Path, model: str | None) -> None:
    essays = {d.id: paragraphs_of(d) for d in islice(rhetorica.read_many(corpus), ESSAYS)}
    saved(essays, work)
    # A few have a name block of their own, so the plain text is not the measure of the others.
    words = {name: " ".join(body).split() for name, body in essays.items()}
    plain = {name: rhetorica.read(work / "txt" / f"{name}.txt").text.split() for name in essays}
    print(f"txt: {sum(plain[name] == words[name] for name in essays)} have the essay's own words")
    for extension in FORMATS[1:]:
        copies = rhetorica.read_many(work / extension, on_error=print)
        same = {copy.id for copy in copies if copy.text.split() == plain[copy.id]}
        others = sorted(essays.keys() - same)
        print(f"{extension}: {len(same)} of {len(essays)} have the words of txt", *others[:5])
    if model:
        shutil.rmtree(mixed := work / "mixed", ignore_errors=True)
        for number, name in enumerate(essays):
            (folder := mixed / FORMATS[number % 6]).mkdir(parents=True, exist_ok=True)
            shutil.copy(work / folder.name / f"{name}.{folder.name}", folder)
        print(rhetorica.compare(mixed, by="folder", model=model).to_table())


def run_losses(corpus: Path) -> None:
    opened, counts = open_corpus(corpus), Counter()
    splits = [split for split in opened.splits if split in ("train", "dev")] or [None]
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "text.txt")
        for document in (d for s in splits for d in opened.documents(s) if not is_masked(d)):
            wrapped = (
                textwrap.fill(each, 70, break_on_hyphens=False) for each in paragraphs_of(document)
            )
            lost = {}
            for text in write_txt(document), "\n\n".join(wrapped):
                path.write_text(text, "utf-8")
                lost |= dict.fromkeys(rhetorica.read(path).left_out)
            for kind, words in lost:
                print(f"{document.id}, {kind}: {words[:200]}")
            counts.update(["texts", *{kind for kind, _ in lost}])
    print(f"{corpus.name}: {', '.join(f'{count:,} {kind}' for kind, count in counts.items())}")


def main() -> None:
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("measure", choices=("formats", "losses"))
    parser.add_argument("paths", type=Path, nargs="+")
    parser.add_argument("--model")
    given = parser.parse_args()
    warnings.simplefilter("ignore", rhetorica.RhetoricaWarning)
    if given.measure == "losses":
        for corpus in given.paths:
            run_losses(corpus)
    elif len(given.paths) == 2:
        run_formats(*given.paths, given.model)
    else:
        parser.error("give the essays, and a folder to work in")


if __name__ == "__main__":
    main()
