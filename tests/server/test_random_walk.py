"""A seeded annotator who edits, undoes, reloads, changes settings and restarts the server.

RHETORICA_TEST_WALKS=N takes N walks in each store, in place of one.
"""

import os
import random
from bisect import bisect_left
from contextlib import ExitStack

import pytest
from samples import read_text
from servers import App, serving
from stand_ins import ENGLISH, Models

from rhetorica.files.corpora.folder import ReadOptions
from rhetorica.server.folder.store import FolderStore
from rhetorica.tree.document import RelationType
from rhetorica.tree.pins import inner_nodes, pins_in

TEXT = f"{ENGLISH} We lit a fire, so it got warm. Then it ended, and we slept."
SHEET = RelationType("cause", False), RelationType("list", True)
SEEDS = range(int(os.environ.get("RHETORICA_TEST_WALKS", "1")))
# Each walk has all of these, in an order of its own.
STEPS = [*["edit"] * 8, "undo", "undo", "redo", "reload", "settings", "settings", "restart"]
KEYS = ["Enter", "Enter", "Shift+Enter", "Backspace", *"rxaaglusmie124"]
# These ask for the pin of the selected node itself to be replaced or given up.
REPLACING = {"Backspace", *"rxlu124"}

ROWS = """rows => rows.map((row) => [
  row.id,
  row.querySelector(".role")?.textContent ?? "R",
  (row.querySelector(".words") ?? row.querySelector(".relation")).textContent,
  Boolean(row.querySelector(".pin")),
  row.querySelectorAll(".edge").length,
])"""
IN_THE_BROWSER = """() => new Promise((done) => {
  const opening = indexedDB.open("rhetorica");
  opening.onsuccess = () => {
    const all = opening.result.transaction("texts").objectStore("texts").getAll();
    all.onsuccess = () => done(all.result[0].stored, opening.result.close());
  };
})"""


def name_of(first, last):
    return f"{first + 1}" if first == last else f"{first + 1}–{last + 1}"


def rows_of(doc):
    """As the page should show them."""
    pinned = pins_in(doc)
    return [
        [
            f"node-{name_of(node.first, node.last)}",
            node.role[0].upper(),
            ", ".join(dict.fromkeys(c.relation for c in node.children if c.relation != "span"))
            or doc.text_of(node),
            (node.first, node.last + 1) in pinned,
            sum(edge.source == (node.first, node.last) for edge in doc.secondary_edges),
        ]
        for node in doc.tree.walk()
        if not node.is_forest
    ]


def pins_by_words(doc):
    starts = [*(edu.start for edu in doc.edus), len(doc.text)]
    return {(starts[a], starts[b]): pin for (a, b), pin in pins_in(doc).items()}


def decisions(doc):
    """All that Undo must bring back. The rest is the parser's, which may fill in later."""
    signals = sorted(signal.anchors for signal in doc.signals)
    return doc.edus, pins_in(doc), signals, doc.secondary_edges, doc._settings, doc.language


class Walk:
    def __init__(self, tab, seed, models, folder, servers):
        self.tab, self.chance, self.models = tab, random.Random(seed), models
        self.folder, self.servers, self.port, self.sheet = folder, servers, 0, ()
        self.start_server()
        self.app = App(tab, self.port)
        tab.fill("#text", TEXT)
        self.app.click("Parse")
        self.now, self.past, self.future = self.stored(), [], []

    def start_server(self):
        store = self.folder and FolderStore(self.folder, "ann", ReadOptions())
        server = serving(*self.models.routed(inventory=self.sheet), store, port=self.port)
        self.port = self.servers.enter_context(server)

    def stored(self):
        if not self.folder:
            return read_text("json", self.tab.evaluate(IN_THE_BROWSER))
        (file,) = self.folder.glob("annotations/ann/*.json")
        return read_text("json", file.read_text("utf-8"))

    def take(self, step):
        before = self.now
        getattr(self, step)()
        self.now = self.stored()
        assert self.tab.eval_on_selector_all("#outline .row", ROWS) == rows_of(self.now)
        assert self.tab.inner_text("#saved") == "Saved"
        assert self.tab.locator("#unsaved:visible, #unhelped:visible").count() == 0
        if self.now._settings.suggest:
            assert self.now.model == self.now._settings.model
        if step not in ("undo", "redo") and self.has_gained_a_step_of_undo():
            self.past, self.future = [*self.past, before], []

    def has_gained_a_step_of_undo(self):
        count = "import('./static/state.js').then(({ state }) => state.open.past.length)"
        gained = self.tab.evaluate(count) - len(self.past)
        assert gained in (0, 1)
        return gained

    def select_any_row(self, extend=False):
        name = self.chance.choice(rows_of(self.now))[0].removeprefix("node-")
        self.app.row(name).dispatch_event("click", {"shiftKey": extend})

    def confirm(self):
        """So that there are pins to lose."""
        node = self.chance.choice(inner_nodes(self.now))
        self.app.select(name_of(node.first, node.last))
        self.app.press("Shift+Enter")

    def edit(self, keys=KEYS, meanwhile=None):
        key = self.chance.choice(keys)
        self.select_any_row()
        if key in "gl":
            self.select_any_row(extend=True)
        self.app.press(key)
        if self.tab.is_visible("#picking"):
            self.select_any_row()
            self.app.settle()
        if self.tab.locator("dialog").count():
            self.app.press(*["ArrowDown"] * self.chance.randrange(2))
            self.app.press("Enter" if self.tab.locator("dialog :focus").count() else "Escape")
        if self.tab.locator("dialog").count():
            self.app.press("Escape")
        if meanwhile:
            meanwhile()
        self.check_pins(key)

    def check_pins(self, key):
        after = pins_by_words(stored := self.stored())
        starts = [*(edu.start for edu in stored.edus), len(TEXT)]

        def moved(words):
            """An EDU that is merged into the one before it gives up its place."""
            return tuple(starts[bisect_left(starts, offset)] for offset in words)

        lost = [
            pin
            for old, pin in pins_by_words(self.now).items()
            if (words := moved(old)) not in after
            or (pin.roles and not after[words].roles)
            or not set(pin.relations) <= set(after[words].relations)
        ]
        # Ungrouping replaces the parent's pin too.
        allowed = (key in REPLACING) + (key == "u")
        notice = self.tab.inner_text("#notice") if self.tab.is_visible("#notice") else ""
        assert len(lost) <= allowed or "pin" in notice, (key, lost, notice)

    def undo(self):
        self.travel("Control+z", self.past, self.future)

    def redo(self):
        self.undo()
        self.now = self.stored()
        self.travel("Control+y", self.future, self.past)

    def travel(self, key, source, target):
        self.app.press(key)
        expected = source.pop() if source else self.now
        if expected is not self.now:
            target.append(self.now)
        assert decisions(self.stored()) == decisions(expected)

    def reload(self):
        self.app.reload()
        self.past, self.future, after = [], [], self.stored()
        assert decisions(after) == decisions(self.now)
        if self.sheet:
            assert set(after.relation_types) == set(self.sheet)
        else:
            assert after == self.now

    def settings(self):
        self.app.click("Settings")
        what = self.chance.choice(["The model", "The language", "The relations", "Let", "afresh"])
        if what == "Let":
            self.tab.get_by_label("Let the parser").click()
        elif what != "afresh" and (menu := self.tab.get_by_label(what)).is_enabled():
            menu.select_option(index=self.chance.randrange(menu.locator("option").count()))
        self.app.click("Parse afresh…" if what == "afresh" else "Apply")
        if self.tab.locator("dialog").count():
            self.app.press("Enter")
        old, new = (pins_by_words(doc) for doc in (self.now, self.stored()))
        assert {at: (p.roles, p.relations) for at, p in new.items()} == {
            at: (p.roles, p.relations) for at, p in old.items()
        }

    def restart(self):
        """The page makes an edit while the server is down."""

        def start_again():
            self.start_server()
            if self.tab.is_visible("#unsaved"):
                self.app.click("Try again")

        self.servers.close()
        self.sheet = self.chance.choice([(), (), SHEET])
        self.edit(["Enter", "Shift+Enter", "x", "g", "m"], start_again)


@pytest.mark.slow
@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("store", ["folder", "browser"])
def test_the_page_shows_what_is_stored_and_loses_no_pin(store, seed, tab, monkeypatch, tmp_path):
    with ExitStack() as servers:
        folder = tmp_path if store == "folder" else None
        walk = Walk(tab, f"{store} {seed}", Models(monkeypatch), folder, servers)
        for step in "confirm", *walk.chance.sample(STEPS, len(STEPS)):
            walk.take(step)
        tab.goto("about:blank")
