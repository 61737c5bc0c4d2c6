"""How well matter that recurs is told from prose, in real essays with prompts planted in them.

    python benchmarks/recurring.py planted ESSAYS.jsonl
    python benchmarks/recurring.py untouched PATH...
    python benchmarks/recurring.py scaling ESSAYS.jsonl

The essays are records with a field `prompt`, which has a topic.
"""

import argparse
import random
import resource
import time
from dataclasses import replace
from pathlib import Path

import rhetorica
from rhetorica.analysis.recurring.screening import Screened
from rhetorica.tree.text import raw_document

PROMPT = "Although some people welcome new rules at school, others resent them. Do you agree?"
TITLE = "The advantages and drawbacks of new rules at school"
PLEDGE = "I confirm that this essay is my own work and that I had no help with it."


def mistyped(text, chance):
    words = text.split()
    word = words[at := chance.randrange(len(words) - 1)]
    letter = chance.randrange(len(word))
    slips = word[:letter] + word[letter + 1 :], word.upper(), word.strip(",.?"), ""
    words[at] = chance.choice(slips)
    return chance.choice(["", "Prompt: ", "Topic: "]) + " ".join(filter(None, words))


def on_topic(essay):
    return f"Write about {essay.metadata['prompt'].lower()}. Give reasons for your view."


PLANTINGS = {
    "A course and a prompt above each": lambda e, r: f"ENG 101\n\n{PROMPT}\n\n{e.text}",
    "Run into the first paragraph": lambda e, r: f"{PROMPT} {e.text}",
    "Run in, with no stop": lambda e, r: f"{TITLE} {e.text.lstrip()}",
    "Run in, each with a slip": lambda e, r: f"{mistyped(PROMPT, r)} {e.text}",
    "Pasted by a fifth": lambda e, r: f"{PROMPT}\n\n{e.text}" if r.random() < 0.2 else e.text,
    "A prompt for each topic, run in": lambda e, r: f"{on_topic(e)} {e.text}",
    "A pledge below each": lambda e, r: f"{e.text}\n\n{PLEDGE}",
}


def planted(path):
    essays = list(rhetorica.read_many(path))
    print("| Planted | Essays with their own words exactly | Some matter stays | Prose lost |")
    print("|---|---|---|---|")
    for name, plant in PLANTINGS.items():
        chance = random.Random(0)
        # With no fields, nothing says which essays belong together.
        found = Screened(raw_document(plant(essay, chance), essay.id) for essay in essays)
        pairs = [(a.text.split(), b.text.split()) for a, b in zip(essays, found, strict=True)]
        exact, longer = sum(a == b for a, b in pairs), sum(len(b) > len(a) for a, b in pairs)
        print(f"| {name} | {exact:,} | {longer} | {len(pairs) - exact - longer} |")


def untouched(*paths):
    for path in paths:
        found = Screened(rhetorica.read_many(path))
        count = sum(1 for _ in found)
        print(f"{path}: {count:,} texts, {len(found.recurring)} things left out")
        for text, documents in found.recurring:
            print(f"  {len(documents)}  {text}")


def scaling(path):
    essays, chance = list(rhetorica.read_many(path)), random.Random(0)

    def another(number):
        essay = essays[number % len(essays)]
        words = essay.text.split(" ")
        text = f"ENG 101\n\n{on_topic(essay)} {' '.join(chance.sample(words, len(words)))}"
        return replace(raw_document(text, str(number)), metadata=essay.metadata)

    for count in 1_000, 10_000:
        started = time.process_time()
        sum(1 for _ in map(another, range(count)))
        making, started = time.process_time() - started, time.process_time()
        sum(1 for _ in Screened(map(another, range(count))))
        seconds = time.process_time() - started - making
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1000
        print(f"{count:,} essays: {seconds:.1f} s of CPU, a peak of {peak:.0f} MB")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("task", choices=["planted", "untouched", "scaling"])
    parser.add_argument("paths", nargs="+", type=Path)
    arguments = parser.parse_args()
    globals()[arguments.task](*arguments.paths)
