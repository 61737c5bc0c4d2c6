"""What the parser saves an annotator, and how soon an edit shows.

    python benchmarks/annotating.py actions GUM_FOLDER [--model NAME]
    python benchmarks/annotating.py times GUM_FOLDER [--model NAME]

`actions` replays the gold trees of dev. `times` needs playwright, and chromium on the path.
"""

import argparse
import shutil
import subprocess
import sys
import tempfile
import time
import warnings
from collections import Counter
from pathlib import Path
from statistics import median

import rhetorica
from rhetorica.corpora.corpus import unmasked
from rhetorica.editing.draft import Draft
from rhetorica.parsers.assistant import Assistant
from rhetorica.tree.binary import splits_of
from rhetorica.tree.document import unanalysed
from rhetorica.tree.pins import Pin, relations_for

# The keys of each edit, from a node that is left to check or from the last EDU but one.
AT_A_NODE = {"Confirm": ["Enter"], "Swap roles": ["x"], "Another relation": ["2"], "Ungroup": ["u"]}
AT_AN_EDU = {"Split an EDU": ["s", "Enter"], "Merge two EDUs": ["m"]}
ROUNDS = 5
# From a key to each frame in which the tree has changed.
STOPWATCH = """() => {
  let pressed;
  window.shown = [];
  window.watcher?.disconnect();
  addEventListener("keydown", ({ timeStamp }) => { pressed = timeStamp; }, { once: true });
  const note = () => window.shown.push((performance.now() - pressed) / 1000);
  window.watcher = new MutationObserver(() => requestAnimationFrame(() => setTimeout(note)));
  window.watcher.observe(document.getElementById("outline"), { childList: true });
}"""
AFTER_A_FRAME = "new Promise((done) => requestAnimationFrame(() => setTimeout(done, 20, shown)))"


def replay(gold: rhetorica.Document, assistant: Assistant) -> Counter:
    """From the top down, the annotator mends the first thing that is wrong, until none is."""
    wanted, actions = splits_of(gold.tree), Counter()
    document = assistant.filled(Draft.of(bare := unanalysed(gold)), bare)
    first = {split[:3]: split for split in splits_of(document.tree)}
    actions["bare", "attachments"] = actions["bare", "labels"] = len(wanted)
    actions["fixed", "attachments"] = sum(split[:3] not in first for split in wanted)
    actions["fixed", "labels"] = sum(first.get(split[:3]) != split for split in wanted)
    while True:
        found = {split[:3]: split for split in splits_of(document.tree)}
        if not (wrong := next((s for s in wanted if found.get(s[:3]) != s), None)):
            return actions
        pin = Pin((wrong.first, wrong.middle + 1, wrong.last + 1))
        if is_attached := wrong[:3] in found:
            pin = Pin(pin.gaps, wrong.nuclearity, relations_for(wrong.nuclearity, wrong.relation))
        actions["helped", "labels" if is_attached else "attachments"] += 1
        document = assistant.filled(Draft.of(document).pinned(pin), document)


def count_actions(gold: list[rhetorica.Document], model: str | None) -> None:
    assistant = Assistant(rhetorica.load(model))
    actions = sum((replay(document, assistant) for document in gold), Counter())
    print("| Start | Attachments | Labels | Share of the first row |\n|---|---|---|---|")
    for way in "bare", "fixed", "helped":
        counts = actions[way, "attachments"], actions[way, "labels"]
        share = sum(counts) / (2 * actions["bare", "labels"])
        print(f"| {way} | {counts[0]:,} | {counts[1]:,} | {share:.1%} |")


def time_edits(gold: list[rhetorica.Document], model: str | None) -> None:
    from playwright.sync_api import sync_playwright

    edus = [edu.text for document in gold for edu in document.edus]
    offline = ["--disable-quic", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"]
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        for size in 300, 2000:
            Path(folder, f"{size}.edus").write_text("\n".join(edus[:size]), "utf-8")
        command = [
            sys.executable,
            "-m",
            "rhetorica",
            "annotate",
            folder,
            "--port=0",
            "--no-browser",
        ]
        command += [f"--model={model}"] if model else []
        with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
            try:
                url = next(word for line in server.stderr for word in line.split() if "://" in word)
                browser = playwright.chromium.launch(
                    executable_path=shutil.which("chromium"), args=offline
                )
                print("| Edit | Shown: median | Slowest | Filled in: median |")
                for size in 300, 2000:
                    time_one(browser.new_page(), url, size)
            finally:
                server.terminate()


def time_one(page, url: str, size: int) -> None:
    def press(*keys: str) -> None:
        for key in keys:
            page.keyboard.press(key)
            page.wait_for_selector("dialog[open], body[aria-busy=false]", timeout=0)

    started = time.perf_counter()
    page.goto(f"{url}#{size}")
    page.wait_for_selector(".row", timeout=0)
    print(f"{size:,} EDUs open in {time.perf_counter() - started:.1f} s")
    for name, (*keys, last) in (AT_A_NODE | AT_AN_EDU).items():
        seconds = []
        for number in range(ROUNDS):
            if name in AT_A_NODE:
                press(*"n" * (1 + number))
            else:
                page.locator(".row:has(.words)", has_text=" the ").nth(10 + 5 * number).click()
            page.wait_for_selector(".option", timeout=0)
            press(*keys)
            page.evaluate(STOPWATCH)
            press(last)
            seconds.append(page.evaluate(AFTER_A_FRAME))
            press("Escape", "Control+z")
        first, last = ([times[end] for times in seconds if times] for end in (0, -1))
        print(
            f"| {name} | {median(first):.2f} | {max(first):.2f} | {median(last):.2f} |", flush=True
        )


def main() -> None:
    options = argparse.ArgumentParser(usage=__doc__)
    options.add_argument("measure", choices=("actions", "times"))
    options.add_argument("corpus")
    options.add_argument("--model")
    given = options.parse_args()
    warnings.simplefilter("ignore", rhetorica.RhetoricaWarning)
    gold = list(unmasked(rhetorica.read_many(given.corpus, split="dev")))
    (count_actions if given.measure == "actions" else time_edits)(gold, given.model)


if __name__ == "__main__":
    main()
