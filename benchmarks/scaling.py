"""How time and memory grow with the size of the input. Each run has a process of its own.

python benchmarks/scaling.py parse GUM_FOLDER [MODEL]  10,000 against 100,000 words in one text
python benchmarks/scaling.py records GUM_FOLDER        1,000 against 10,000 sentences in JSON Lines
python benchmarks/scaling.py files GUM_FOLDER          the same, with a file for each
python benchmarks/scaling.py csv|xlsx GUM_FOLDER       10,000 against 100,000 rows, only converted
python benchmarks/scaling.py chain                     20,000 against 200,000 EDUs in a chain
"""

import csv
import json
import resource
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import islice, pairwise
from multiprocessing import get_context
from pathlib import Path

import rhetorica
import rhetorica.cli
from rhetorica.files.corpora.corpus import is_masked


def peak_megabytes() -> float:
    unit = 1 if sys.platform == "darwin" else 1024
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit / 1e6


def parse(words: int, corpus: str, model: str | None = None) -> tuple[float, float]:
    paragraphs = []
    for document in rhetorica.read_many(corpus, split="train"):
        for paragraph in [] if is_masked(document) else document.text.split("\n\n"):
            if words > 0:
                paragraphs.append(" ".join(paragraph.split()[:words]))
                words -= len(paragraph.split())
    parser = rhetorica.load(model)
    parser.parse("A first call, so that loading is over.")
    started = time.perf_counter()
    parser.parse("\n\n".join(paragraphs))
    return time.perf_counter() - started, peak_megabytes()


def sentences(corpus: str, count: int) -> list[str]:
    """The same thousand over and over, so that ten times the documents is ten times the work."""
    found = (
        document.text[start:end].strip()
        for document in rhetorica.read_many(corpus, split="train")
        if not is_masked(document)
        for start, end in pairwise(document.sentence_starts)
    )
    return list(islice(found, 0, 5000, 5)) * (count // 1000)


def documents(as_files: bool, count: int, corpus: str) -> tuple[float, float]:
    """The whole command, with loading the model."""
    with tempfile.TemporaryDirectory() as folder:
        source, output = (
            Path(folder, name + ("" if as_files else ".jsonl")) for name in ("texts", "trees")
        )
        if as_files:
            source.mkdir()
            for number, text in enumerate(sentences(corpus, count)):
                (source / f"{number}.txt").write_text(text, "utf-8")
        else:
            source.write_text("\n".join(json.dumps({"text": t}) for t in sentences(corpus, count)))
        started = time.perf_counter()
        with suppress(SystemExit):
            rhetorica.cli.main(["parse", str(source), "-o", str(output)])
        measured = time.perf_counter() - started, peak_megabytes()
        assert sum(1 for _ in rhetorica.read_many(output)) == count
        return measured


def write_sheet(path: Path, count: int, corpus: str) -> None:
    texts = enumerate(sentences(corpus, count))
    rows = [("id", "group", "text"), *((n, n % 7, f"{n}: {text}") for n, text in texts)]
    if path.suffix == ".csv":
        with path.open("w", encoding="utf-8", newline="") as file:
            csv.writer(file).writerows(rows)
        return
    import openpyxl

    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    book.save(path)


def sheet(extension: str, count: int, corpus: str) -> tuple[float, float]:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, f"texts.{extension}")
        # In another process, so that its memory does not count.
        with ProcessPoolExecutor(1, get_context("spawn")) as process:
            process.submit(write_sheet, path, count, corpus).result()
        started = time.process_time()
        assert rhetorica.convert(path, path.with_suffix(".jsonl")).documents == count
        return time.process_time() - started, peak_megabytes()


def chain(edus: int) -> tuple[float, float]:
    """Write, read and score a right-branching tree in each tree format."""
    units = rhetorica.Document.from_edus(f"unit {number}" for number in range(edus))
    document = replace(rhetorica.load("right-branching").parse(units), id="chain")
    started = time.perf_counter()
    with tempfile.TemporaryDirectory() as folder:
        for format in "rs3", "dis", "rsd", "json":
            path = Path(folder, f"chain.{format}")
            rhetorica.write(document, path)
            assert rhetorica.score([document], [rhetorica.read(path)]).full == 100
    return time.perf_counter() - started, peak_megabytes()


def main() -> None:
    tasks = {
        "parse": (parse, 10_000, "words"),
        "records": (partial(documents, False), 1000, "records"),
        "files": (partial(documents, True), 1000, "files"),
        "csv": (partial(sheet, "csv"), 10_000, "rows"),
        "xlsx": (partial(sheet, "xlsx"), 10_000, "rows"),
        "chain": (chain, 20_000, "EDUs"),
    }
    if len(sys.argv) < 2 or sys.argv[1] not in tasks:
        sys.exit(__doc__)
    task, smaller, unit = tasks[sys.argv[1]]
    results = []
    for size in smaller, 10 * smaller:
        with ProcessPoolExecutor(1, get_context("spawn")) as process:
            results.append(process.submit(task, size, *sys.argv[2:]).result())
        print(f"{size:,} {unit}: {results[-1][0]:.2f} s, peak {results[-1][1]:,.0f} MB", flush=True)
    time_ratio, memory_ratio = (large / small for small, large in zip(*results, strict=True))
    print(
        f"10 times the size: {time_ratio:.1f} times the time, {memory_ratio:.1f} times the memory"
    )


if __name__ == "__main__":
    main()
