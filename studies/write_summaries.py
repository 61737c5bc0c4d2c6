"""Have BART summarise the openings of English texts, as a stand-in for CNN-DM.

python studies/write_summaries.py TEXTS... --count 2000 -o summaries.jsonl

A rerun keeps the summaries that the output already has.
"""

import argparse
import json
import random
from pathlib import Path

import torch
import transformers

import rhetorica

MODEL = "facebook/bart-large-cnn"
REVISION = "37f520fa929c961707657b28798b30c003dd100b"
CHARACTERS = range(1200, 2001)
# Greedy and short, since BART's own four beams and 142 subwords would take a CPU all day.
DECODING = {"num_beams": 1, "length_penalty": 1.0, "min_length": 40, "max_length": 64}
TEXTS_PER_BATCH = 50


def opening(document: rhetorica.Document) -> str:
    """As many whole paragraphs as fit."""
    # Every paragraph counts with the blank line after it, the last one too.
    ends = 0, *document.paragraph_starts, len(document.text) + len("\n\n")
    return document.text[: max(end for end in ends if end <= CHARACTERS[-1])].rstrip()


def sample(paths: list[Path], count: int) -> list[dict[str, str]]:
    """Shortest first, so that a batch needs little padding."""
    records = [{"id": d.id, "text": opening(d)} for p in paths for d in rhetorica.read_many(p)]
    usable = [record for record in records if len(record["text"]) in CHARACTERS]
    if len(usable) < count:
        raise SystemExit(
            f"Only {len(usable):,} texts open with {CHARACTERS[0]:,} to {CHARACTERS[-1]:,} "
            "characters of whole paragraphs. Give more texts, or a lower --count."
        )
    return sorted(random.Random(1).sample(usable, count), key=lambda record: len(record["text"]))


def count_done(output: Path, records: list[dict[str, str]]) -> int:
    output.touch()
    done = [json.loads(line)["text"] for line in output.read_bytes().splitlines()]
    if done != [record["text"] for record in records[: len(done)]]:
        raise SystemExit(
            f"{output} has summaries of another sample. Give the texts and the --count that it was "
            "begun with, or another output."
        )
    return len(done)


def main() -> None:
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("texts", type=Path, nargs="+")
    options.add_argument("--count", type=int, required=True)
    options.add_argument("-o", "--output", type=Path, required=True)
    arguments = options.parse_args()
    records = sample(arguments.texts, arguments.count)
    done = count_done(arguments.output, records)
    tokenizer = transformers.AutoTokenizer.from_pretrained(MODEL, revision=REVISION)
    model = transformers.AutoModelForSeq2SeqLM.from_pretrained(
        MODEL, revision=REVISION, dtype=torch.bfloat16
    )
    for start in range(done, len(records), TEXTS_PER_BATCH):
        batch = records[start : start + TEXTS_PER_BATCH]
        texts = tokenizer([record["text"] for record in batch], padding=True, return_tensors="pt")
        written = model.generate(**texts, **DECODING, early_stopping=False)
        summaries = tokenizer.batch_decode(written, skip_special_tokens=True)
        with arguments.output.open("a", encoding="utf-8") as output:
            for record, summary in zip(batch, summaries, strict=True):
                print(json.dumps(record | {"summary": summary.strip()}), file=output)
        print(f"{start + len(batch):,} of {len(records):,} texts", flush=True)


if __name__ == "__main__":
    main()
