"""What inducing trees costs, with every head of BERT, on documents of GUM's test split.

python benchmarks/attention.py GUM_FOLDER
"""

import resource
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from statistics import median

import torch

import rhetorica
from rhetorica._support.memory import keep_freed_memory
from rhetorica.files.corpora.corpus import is_masked
from rhetorica.models.attention.encoder import AttentionEncoder
from rhetorica.models.attention.matrices import edu_matrices, passage_of, text_width, window_starts
from rhetorica.models.attention.settings import AttentionSettings
from rhetorica.models.attention.sources import every_head, load_source
from rhetorica.parsing.decoding.induction import decode_each
from rhetorica.parsing.decoding.rules import Rules, levels_of

sys.path.append(str(Path(__file__).parents[1] / "tests"))
import literal

BERT = AttentionSettings("google-bert/bert-base-uncased")
ROUNDS = 3


def documents_of(corpus):
    documents = rhetorica.read_many(corpus, split="test")
    return sorted((d for d in documents if not is_masked(d)), key=lambda d: len(d.edus))


def in_turn(*tasks):
    """The median seconds of each task, and its result. A first round warms up and compiles."""
    results, seconds = [task() for task in tasks], [[] for _ in tasks]
    for _ in range(ROUNDS):
        for task, times in zip(tasks, seconds, strict=True):
            started = time.perf_counter()
            task()
            times.append(time.perf_counter() - started)
    return list(map(median, seconds)), results


def extraction(document):
    encoder = AttentionEncoder(BERT)
    passage, width = passage_of(encoder, document), text_width(encoder)
    starts = window_starts(len(passage.ids), width, BERT.stride)
    rows = [
        torch.as_tensor(encoder.tokenizer.wrap(passage.ids[s : s + width]))[None] for s in starts
    ]
    # As a user would load it, with fused attention, which never makes the matrices.
    bare = type(encoder.transformer).from_pretrained(BERT.encoder)

    @torch.inference_mode()
    def forward():
        for row in rows:
            bare(input_ids=row)

    (ours, passes), (matrices, _) = in_turn(
        lambda: edu_matrices(encoder, passage, every_head(encoder)), forward
    )
    print(
        f"{len(matrices)} heads over {len(rows)} windows: {ours:.2f} s, against {passes:.2f} s for "
        f"the bare forward passes: {ours / passes:.2f} times"
    )
    return list(matrices.values())


def decoding(document, matrices):
    levels, lists = levels_of(document, "none"), [matrix.tolist() for matrix in matrices]
    plain = {
        "cky": lambda matrix: literal.cky(matrix, [0.0] * len(matrix)),
        "eisner": literal.eisner,
    }
    for name, decoder in plain.items():
        (ours, python), (found, expected) = in_turn(
            lambda name=name: decode_each(matrices, name, Rules(), levels),
            lambda decoder=decoder: list(map(decoder, lists)),
        )
        trees = [set(map(tuple, t.tolist())) if name == "cky" else t.tolist() for t in found]
        same = sum(one == other for one, other in zip(trees, expected, strict=True))
        print(
            f"{name}, {len(document.edus)} EDUs: {ours * 1000:.0f} ms, against {python:.2f} s in "
            f"plain Python: {python / ours:.0f} times as fast; {same} of {len(trees)} trees equal"
        )


def long_document(corpus):
    keep_freed_memory()
    edus, words = [], 0
    for edu in (edu for document in documents_of(corpus) for edu in document.edus):
        if words < 10_000:
            edus.append(edu.text)
            words += len(edu.text.split())
    document = rhetorica.Document.from_edus(edus)
    source = load_source(AttentionSettings(BERT.encoder, stride=255), cache=False)
    matrices = list(source.matrices(document, every_head(source)).values())
    for decoder in "cky", "eisner":
        trees = decode_each(matrices, decoder, Rules(), levels_of(document, "none"))
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (
        1 if sys.platform == "darwin" else 1024
    )
    return f"{words:,} words, {len(edus):,} EDUs, {len(trees)} heads: peak {peak / 1e9:.2f} GB"


def main():
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    keep_freed_memory()
    # First, and in a process of its own, since a child inherits its parent's peak.
    with ProcessPoolExecutor(1, get_context("spawn")) as process:
        print(process.submit(long_document, sys.argv[1]).result(), flush=True)
    documents = documents_of(sys.argv[1])
    typical = documents[len(documents) // 2]
    decoding(typical, extraction(typical))


if __name__ == "__main__":
    main()
