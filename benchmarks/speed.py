"""Each model beside its last release, dipo, the bare encoder and the CPU's own rate, in one run.

python benchmarks/speed.py GUM_FOLDER

It needs the `train` extra. It installs dipo, the release, and Rhetorica without extras, under
build/, so it must run in a clone.
"""

import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
import venv
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from functools import partial
from importlib.metadata import version
from multiprocessing import get_context
from pathlib import Path
from unittest.mock import patch

import numpy as np

import rhetorica
from rhetorica.files.corpora.corpus import unmasked
from rhetorica.models.neural.encoders.files import TOKENIZER, find_encoder
from rhetorica.models.neural.encoders.subwords import SubwordTokenizer
from rhetorica.models.neural.encoders.windows import cut_windows
from rhetorica.models.neural.runtime.graph import Graph
from rhetorica.models.neural.runtime.session import Session
from rhetorica.models.neural.runtime.threads import default_threads
from rhetorica.models.registry import read_manifest
from rhetorica.models.storage.folder import DEFAULT_MODEL, find_model, shipped_models
from rhetorica.tree.text import raw_document

ROOT = Path(__file__).resolve().parents[1]
MANIFEST = read_manifest(find_model(DEFAULT_MODEL))
THREADS = default_threads()
RELEASE = "6ae054b"
DIPO = "dipo 0.2.1"
WARM_UP = "A first call, so that loading is over."
# roberta-base: a multiplication and an addition for each weight of its linear layers.
LAYERS = MANIFEST.encoder.layers or 12
OPERATIONS_PER_SUBWORD = 2 * LAYERS * 12 * 768**2


def seconds(work: Callable[[], object]) -> float:
    started = time.perf_counter()
    work()
    return time.perf_counter() - started


def encoder_folder() -> Path:
    return find_encoder(MANIFEST.encoder.name, MANIFEST.encoder.revision).folder


def released(model: str) -> str:
    return f"{model} of release {RELEASE}"


def time_models(plain: Path, release: Path, texts: list[str]) -> dict[str, float]:
    """The median of three rounds, in each of which every model has a turn after its release."""
    runs = {}
    for name in shipped_models():
        runs |= {released(name): (release, name, "int8"), name: (plain, name, "int8")}
    runs[f"{DEFAULT_MODEL}, float32"] = plain, DEFAULT_MODEL, "float32"
    times = {name: [] for name in runs}
    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder, "texts.json")).write_text(json.dumps(texts), "utf-8")
        for name, (programs, *settings) in [*runs.items()] * 3:
            output = run(programs / "python", ROOT / "benchmarks/timed_parse.py", path, *settings)
            times[name].append(float(output))
    return {name: statistics.median(taken) for name, taken in times.items()}


def time_bare_encoder(texts: list[str]) -> float:
    """Forward passes alone, over Rhetorica's windows, with no adapters or heads."""
    import torch
    import transformers

    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    torch.set_num_threads(THREADS)
    encoder = transformers.AutoModel.from_pretrained(
        encoder_folder(), dtype=torch.float32, num_hidden_layers=LAYERS
    )
    warm_up, *batches = map(torch.as_tensor, windows_of([WARM_UP, *texts]))
    with torch.inference_mode():
        encoder(warm_up)
        return sum(seconds(lambda batch=batch: encoder(batch)) for batch in batches)


def windows_of(texts: list[str]) -> list[np.ndarray]:
    tokenizer = SubwordTokenizer.from_file(encoder_folder() / TOKENIZER)
    encoded = (tokenizer.encode(raw_document(text, "text")) for text in texts)
    return [cut_windows(subwords.ids, MANIFEST.encoder, tokenizer)[1] for subwords in encoded]


def time_dipo(programs: Path, documents: list[rhetorica.Document]) -> float:
    relations = {(name, "multinuc" if kind == "NN" else "rst") for kind, name in MANIFEST.labels}
    task = {
        "documents": [(document.text, len(document.edus)) for document in documents],
        "relations": sorted(relations),
        "encoder": MANIFEST.encoder.name,
        "threads": THREADS,
    }
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "task.json")
        path.write_text(json.dumps(task), "utf-8")
        output = run(programs / "python", ROOT / "benchmarks" / "peer_dipo.py", path)
    return float(output.split()[-1])


def multiply_rate() -> float:
    """The best operations a second on all cores, for a window times the encoder's widest matrix."""
    random = np.random.default_rng(0)
    inputs = random.standard_normal((384, 768), dtype=np.float32)
    weight = random.integers(-63, 64, (768, 3072)).astype(np.int8)
    with tempfile.TemporaryDirectory() as folder, ThreadPoolExecutor(THREADS) as pool:
        graph = Graph(path := Path(folder, "multiply.onnx"))
        graph.save(graph("DynamicQuantizeMatMul", graph.input(np.float32), weight, np.float32(1)))
        session, calls = Session(path, keep_buffers=True), range(40 * THREADS)
        best = min(
            seconds(lambda: list(pool.map(lambda _: len(session(inputs)), calls))) for _ in range(5)
        )
    return len(calls) * 2 * len(inputs) * weight.size / best


def run(*command: object, stdin: str = "") -> str:
    done = subprocess.run(list(map(str, command)), input=stdin, capture_output=True, text=True)
    if done.returncode:
        sys.exit(done.stderr)
    return done.stdout


def install(name: str, *requirements: object, fresh: bool = False) -> Path:
    """The folder of programs of an environment with these requirements."""
    folder = ROOT / "build" / name
    venv.create(folder, with_pip=True, clear=fresh)
    programs = folder / ("Scripts" if os.name == "nt" else "bin")
    run(programs / "python", "-m", "pip", "install", *requirements)
    return programs


def alone(work: Callable[..., float], *arguments: object) -> float:
    """In a process of its own, so that no library's threads or memory are left over."""
    with ProcessPoolExecutor(1, get_context("spawn")) as process:
        return process.submit(work, *arguments).result()


def install_release() -> Path:
    with tempfile.TemporaryDirectory() as folder:
        run("git", "-C", ROOT, "archive", "-o", archive := Path(folder, "release.tar.gz"), RELEASE)
        return install("release", archive, fresh=True)


def report_start(plain: Path) -> None:
    """The first time is with an empty cache, but with any encoder already downloaded."""
    files = (path for path in plain.parent.rglob("*") if path.is_file() and not path.is_symlink())
    print(f"Plain install, with pip: {sum(path.stat().st_size for path in files) / 1e6:.0f} MB\n")
    print("| One sentence, from the shell | The first time | After that |\n|---|---|---|")
    for model in shipped_models():
        parse = partial(run, plain / "rhetorica", "parse", "-", "--model", model, stdin=WARM_UP)
        parse()
        with tempfile.TemporaryDirectory() as cache, patch.dict(os.environ, RHETORICA_CACHE=cache):
            first, *later = (seconds(parse) for _ in range(8))
        print(f"| {model} | {first:.1f} s | {statistics.median(later):.2f} s |")


def main() -> None:
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    documents = list(unmasked(rhetorica.read_many(sys.argv[1], split="test")))
    texts = [document.text for document in documents]
    tokens = sum(len(document.tokens) for document in documents)
    dipo = install("dipo", "dipo==0.2.1", f"torch=={version('torch').split('+')[0]}")
    plain, release = install("plain", ROOT, fresh=True), install_release()
    report_start(plain)

    times = time_models(plain, release, texts)
    times["The bare encoder in torch, float32"] = alone(time_bare_encoder, texts)
    times[DIPO] = time_dipo(dipo, documents)
    print(f"\n{len(texts)} documents, {tokens:,} tokens, {THREADS} cores\n")
    print("| | Tokens a second | Times its release | Times dipo |\n|---|---|---|---|")
    for name, taken in sorted(times.items(), key=lambda entry: entry[1]):
        gain = f"{times[released(name)] / taken:.2f}" if released(name) in times else ""
        print(f"| {name} | {tokens / taken:,.0f} | {gain} | {times[DIPO] / taken:.1f} |")
    operations = OPERATIONS_PER_SUBWORD * sum(rows.size for rows in windows_of(texts))
    rate = multiply_rate()
    share = operations / rate / times[DEFAULT_MODEL]
    print(f"\nint8: {rate / 1e9:.0f} billion operations a second; {DEFAULT_MODEL} has {share:.0%}")


if __name__ == "__main__":
    main()
