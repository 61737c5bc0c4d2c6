"""Compare the reader of web pages with trafilatura and readability-lxml.

    python benchmarks/web_pages.py pages PAGES_FOLDER [--readers NAME...] [--each]
    python benchmarks/web_pages.py checks DOCUMENTS_FOLDER... [--readers NAME...]
    python benchmarks/web_pages.py essays ESSAYS.jsonl [--readers NAME...]

`pages` needs a folder for each page, with source.html and expected.html, as Mozilla's Readability
has them. `checks` takes the HTML files of the folders that documents.py takes. `essays` saves
the "text" of each line as a page, and counts those that give the same words as a text file does.

The two libraries are not dependencies: `pip install trafilatura readability-lxml`. Each is given
the page's text and fetches nothing. What it returns is read by Rhetorica, as it would be if it were
built in, so that captions, tables and notes count against none of them.
"""

import argparse
import json
import re
import tempfile
import time
import warnings
from collections.abc import Callable
from html import escape
from pathlib import Path
from statistics import mean

from selectolax.lexbor import LexborHTMLParser

import rhetorica

MOST_OUTSIDE, LEAST_KEPT = 0.15, 0.75
BLOCKS = "p, div, li, td, th, br, h1, h2, h3, h4, h5, h6, pre, blockquote, figcaption, dt, dd"
Reader = Callable[[Path], str]


def by_rhetorica(path: Path) -> str:
    try:
        return rhetorica.read(path).text
    except rhetorica.InputError:
        return ""


def read_markup(markup: str, reader: Reader = by_rhetorica, name: str = "page.html") -> str:
    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder, name)).write_text(markup, "utf-8-sig")
        return reader(path)


def decoded(path: Path) -> str:
    return LexborHTMLParser(path.read_bytes(), encoding=True).raw_html.decode(errors="replace")


def by_trafilatura(path: Path) -> str:
    import trafilatura

    found = trafilatura.extract(decoded(path), output_format="html", include_comments=False)
    return read_markup(found or "")


def by_readability(path: Path) -> str:
    import readability

    return read_markup(readability.Document(decoded(path)).summary())


READERS = {"rhetorica": by_rhetorica, "trafilatura": by_trafilatura, "readability": by_readability}


def triples(text: str) -> list[tuple[str, ...]]:
    words = re.findall(r"\w+", text.lower())
    return list(zip(words, words[1:], words[2:], strict=False))


def share(part: list[tuple[str, ...]], whole: list[tuple[str, ...]]) -> float:
    return len({*part} & {*whole}) / len({*part}) if part else 1.0


def article_of(path: Path) -> tuple[str, list[str]]:
    """All its text, and its prose: the paragraphs outside figures."""
    page = LexborHTMLParser(path.read_text("utf-8"))
    for block in page.css(BLOCKS):
        block.insert_before(" ")
        block.insert_after(" ")
    text = page.body.text()
    page.strip_tags(["figure", "pre"])
    return text, [paragraph.text() for paragraph in page.css("p")] or [text]


def scores(folder: Path, read: str) -> tuple[float, float]:
    """The share of what was read that is outside the article, and of its prose that was read."""
    found = triples(read)
    text, prose = article_of(folder / "expected.html")
    wanted = [triple for paragraph in prose for triple in triples(paragraph)]
    return 1 - share(found, triples(text)), share(wanted, found)


def run_pages(folders: list[Path], reader: Reader, each: bool) -> str:
    pages = sorted(path.parent for folder in folders for path in folder.glob("*/source.html"))
    texts = [reader(page / "source.html") for page in pages]
    results = list(map(scores, pages, texts))
    for page, (outside, kept) in zip(pages, results, strict=True):
        if each:
            print(f"  {page.name}: {outside:.0%} from outside, {kept:.0%} kept")
    # A page that gives no text has none from outside, but is not clean.
    outside = [outside for (outside, _), text in zip(results, texts, strict=True) if text]
    kept = [kept for _, kept in results]
    clean, whole = sum(s <= MOST_OUTSIDE for s in outside), sum(s >= LEAST_KEPT for s in kept)
    return (
        f"of {len(pages)} pages, {clean} are clean, {whole} keep the prose and "
        f"{texts.count('')} give no text; "
        f"on average {mean(outside):.1%} is from outside and {mean(kept):.1%} is kept"
    )


def run_checks(folders: list[Path], reader: Reader, each: bool) -> str:
    results = {"must_have": [], "must_not_have": []}
    for folder in folders:
        checks = json.loads((folder / "checks.json").read_text("utf-8"))
        for path in sorted(folder.glob("*.html")):
            text = " ".join(reader(path).split())
            for kind, passed in results.items():
                for phrase in checks[path.name][kind]:
                    passed.append((" ".join(phrase.split()) in text) == (kind == "must_have"))
                    if each and not passed[-1]:
                        print(f"  {path.name}, {kind}: {phrase}")
    return ", ".join(f"{kind} {sum(passed)} of {len(passed)}" for kind, passed in results.items())


def run_essays(files: list[Path], reader: Reader, each: bool) -> str:
    lines = [line for path in files for line in path.read_text("utf-8").split("\n") if line]
    same = 0
    for number, line in enumerate(lines, 1):
        text = json.loads(line)["text"]
        body = "".join(f"<p>{escape(paragraph)}</p>" for paragraph in text.split("\n\n"))
        found = read_markup(f"<!doctype html><html><body>{body}</body></html>", reader)
        plain = read_markup(text, name="essay.txt")
        same += (is_same := re.sub(r"\W", "", found) == re.sub(r"\W", "", plain))
        if each and not is_same:
            print(f"  essay {number} differs")
    return f"{same:,} of {len(lines):,} essays keep every word"


def main() -> None:
    measures = {"pages": run_pages, "checks": run_checks, "essays": run_essays}
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("measure", choices=measures)
    parser.add_argument("inputs", type=Path, nargs="+")
    parser.add_argument("--readers", nargs="+", choices=READERS, default=list(READERS))
    parser.add_argument("--each", action="store_true")
    given = parser.parse_args()
    warnings.simplefilter("ignore", rhetorica.RhetoricaWarning)
    for name in given.readers:
        started = time.process_time()
        result = measures[given.measure](given.inputs, READERS[name], given.each)
        print(f"{name}: {result} ({time.process_time() - started:.1f} s of CPU)", flush=True)


if __name__ == "__main__":
    main()
