"""What the parser saves an annotator, and how soon an edit shows.

    python benchmarks/annotating.py actions GUM_FOLDER [--model NAME]
    python benchmarks/annotating.py times GUM_FOLDER [--model NAME] [--beside CHECKOUT]

`actions` replays the gold trees of dev. `times` needs the extra dev, and chromium on the path.
`--beside` times another checkout too, edit by edit in turn, and says how many times as fast this
one is. `git archive COMMIT | tar -x -C CHECKOUT` makes one.
"""

import argparse
import os
import subprocess
import sys
import tempfile
import threading
import time
import warnings
from collections import Counter
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from statistics import median

import rhetorica
from rhetorica.editing.draft import Draft
from rhetorica.files.corpora.corpus import unmasked
from rhetorica.parsing.assistant import Assistant
from rhetorica.tree.binary import splits_of
from rhetorica.tree.document import unanalysed
from rhetorica.tree.pins import Pin, relations_for

# The keys of each edit, from a node that is left to check or from the last EDU but one.
AT_A_NODE = {"Confirm": ["Enter"], "Swap roles": ["x"], "Another relation": ["2"], "Ungroup": ["u"]}
AT_AN_EDU = {"Split an EDU": ["s", "Enter"], "Merge two EDUs": ["m"]}
SIZES = 300, 2000
ROUNDS = 9
LEFT_TO_CHECK = 40
SETTLED = "dialog[open], body[aria-busy=false]:not(.parsing)"
# From a key to each frame in which the tree has changed, and to when the next key would be taken.
STOPWATCH = """() => {
  let pressed;
  window.times = { shown: [] };
  for (const watcher of window.watchers ?? []) watcher.disconnect();
  const start = ({ timeStamp }) => { pressed = timeStamp; };
  addEventListener("keydown", start, { once: true, capture: true });
  const seconds = () => (performance.now() - pressed) / 1000;
  const note = () => times.shown.push(seconds());
  window.watchers = [
    new MutationObserver(() => requestAnimationFrame(() => setTimeout(note))),
    new MutationObserver(() => { times.ready = seconds(); }),
  ];
  watchers[0].observe(document.getElementById("outline"), { childList: true, subtree: true });
  watchers[1].observe(document.body, { attributeFilter: ["aria-busy"] });
}"""
AFTER_A_FRAME = "new Promise((done) => requestAnimationFrame(() => setTimeout(done, 20, times)))"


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


@contextmanager
def served(checkout: Path, edus: list[str], model: str | None) -> Iterator[str]:
    """The address of a checkout's editor, which has a text of each size."""
    with tempfile.TemporaryDirectory() as folder:
        for size in SIZES:
            Path(folder, f"{size}.edus").write_text("\n".join(edus[:size]), "utf-8")
        command = [sys.executable, "-m", "rhetorica", "annotate", folder, "--port=0"]
        command += ["--no-browser", *([f"--model={model}"] if model else [])]
        variables = os.environ | {"PYTHONPATH": str(checkout / "src")}
        with subprocess.Popen(command, stderr=subprocess.PIPE, text=True, env=variables) as server:
            try:
                words = (word for line in server.stderr for word in line.split())
                url = next((word for word in words if "://127.0.0.1" in word), None)
                # A full pipe would stop the server.
                threading.Thread(target=server.stderr.read, daemon=True).start()
                yield url or sys.exit(f"The editor of {checkout} did not start.")
            finally:
                server.terminate()


class Tab:
    def __init__(self, browser, url: str, size: int) -> None:
        self.page, started = browser.new_page(), time.perf_counter()
        self.page.set_default_timeout(0)
        self.page.goto(f"{url}#{size}")
        self.page.wait_for_selector(".row .relation:not(.undecided)")
        self.seconds_to_open = time.perf_counter() - started
        self.page.wait_for_selector(SETTLED)

    def press(self, *keys: str) -> None:
        for key in keys:
            self.page.keyboard.press(key)
            self.page.wait_for_selector(SETTLED)

    def pin_nearly_all(self) -> None:
        """As late in an annotation. The nodes that are left lie all over the text."""
        self.press("Home", "Shift+Enter")
        nodes = self.page.locator(".row:has(.relation)")
        step = nodes.count() // LEFT_TO_CHECK
        for number in range(LEFT_TO_CHECK):
            nodes.nth(number * step).dispatch_event("click")
            self.press("Delete")

    def timed(self, name: str, number: int) -> dict:
        """The edit is undone afterwards."""
        *keys, last = (AT_A_NODE | AT_AN_EDU)[name]
        if name in AT_A_NODE:
            self.press(*"n" * (1 + number))
        else:
            self.page.locator(".row:has(.words)", has_text=" the ").nth(10 + 5 * number).click()
        self.page.wait_for_selector(".option")
        self.press(*keys)
        self.page.evaluate(STOPWATCH)
        self.press(last)
        times = self.page.evaluate(AFTER_A_FRAME)
        self.press("Escape", *(["Control+z"] if times["shown"] else []))
        self.page.wait_for_selector(".option")
        return times


def time_edits(gold: list[rhetorica.Document], model: str | None, beside: Path | None) -> None:
    sys.path.append(str(Path(__file__).parents[1] / "tests"))
    from browsers import launch
    from playwright.sync_api import sync_playwright

    edus = [edu.text for document in gold for edu in document.edus]
    checkouts = [Path(__file__).resolve().parents[1], *([beside.resolve()] if beside else [])]
    with ExitStack() as stack:
        urls = [stack.enter_context(served(checkout, edus, model)) for checkout in checkouts]
        browser = launch(stack.enter_context(sync_playwright()), "chromium")
        print("Seconds" + (": this checkout / the other (times as fast)" if beside else ""))
        for size in SIZES:
            tabs = [Tab(browser, url, size) for url in urls]
            print(f"\n{size:,} EDUs open in {side_by_side([t.seconds_to_open for t in tabs])}")
            print_times(tabs, [*AT_A_NODE, *AT_AN_EDU])
            if size == max(SIZES):
                print(f"\n{size:,} EDUs, with all but {LEFT_TO_CHECK} nodes pinned")
                for tab in tabs:
                    tab.pin_nearly_all()
                print_times(tabs, [*AT_A_NODE])
            for tab in tabs:
                tab.page.close()


def print_times(tabs: list[Tab], names: list[str]) -> None:
    columns = {
        "Shown: median": lambda rounds: median(times["shown"][0] for times in rounds),
        "Slowest": lambda rounds: max(times["shown"][0] for times in rounds),
        "Filled in: median": lambda rounds: median(times["shown"][-1] for times in rounds),
        "Saved: median": lambda rounds: median(times["ready"] for times in rounds),
    }
    print(f"\n| Edit | {' | '.join(columns)} |\n{'|---' * (1 + len(columns))}|")
    for name in names:
        rounds = [[tab.timed(name, number) for tab in tabs] for number in range(ROUNDS)]
        # An edit may change nothing, or ask a question first.
        of_tabs = list(zip(*(r for r in rounds if all(times["shown"] for times in r)), strict=True))
        cells = (side_by_side(list(map(summary, of_tabs))) for summary in columns.values())
        print(f"| {name} | {' | '.join(cells)} |", flush=True)


def side_by_side(seconds: list[float]) -> str:
    ratio = f" ({seconds[1] / seconds[0]:.1f})" if seconds[1:] else ""
    return " / ".join(f"{each:.2f}" for each in seconds) + ratio


def main() -> None:
    options = argparse.ArgumentParser(usage=__doc__)
    options.add_argument("measure", choices=("actions", "times"))
    options.add_argument("corpus")
    options.add_argument("--model")
    options.add_argument("--beside", type=Path)
    given = options.parse_args()
    # Otherwise the installed package would be timed in its name.
    if given.beside and not (given.beside / "src" / "rhetorica").is_dir():
        options.error(f"{given.beside} has no src/rhetorica. Give the top folder of a checkout.")
    warnings.simplefilter("ignore", rhetorica.RhetoricaWarning)
    gold = list(unmasked(rhetorica.read_many(given.corpus, split="dev")))
    if given.measure == "actions":
        count_actions(gold, given.model)
    else:
        time_edits(gold, given.model, given.beside)


if __name__ == "__main__":
    main()
