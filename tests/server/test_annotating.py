"""Correcting the texts of a folder, in a browser."""

import errno
import json
import os
import re
import socket
import subprocess
import sys
from contextlib import ExitStack, contextmanager
from dataclasses import replace

import pytest
from samples import HOSTILE_TEXT, contents, document, tree, written
from servers import App, ask, outcome, serving

import rhetorica
from rhetorica import Document, InputError, SecondaryEdge
from rhetorica.files.corpora.folder import ReadOptions
from rhetorica.files.corpora.inventories import load_definitions, load_inventory
from rhetorica.models.loading import ParserChoice
from rhetorica.server.editor.menus import Menus, models_near
from rhetorica.server.folder.store import FolderStore
from rhetorica.tree.pins import decided_share

EDUS = ["Although it rained,", "we went out", "and we swam", "because it was cheap."]
TRIP = document("(N (S:concession 1 N (N:list 2 N:list 3)) S:cause 4)", EDUS, id="trip")


@pytest.fixture(scope="module")
def parser(fitted):
    return rhetorica.load(fitted)


@pytest.fixture
def folder(save, tmp_path):
    save("texts/bare.edus", "\n".join(EDUS))
    save("texts/L1/trip.rs3", written(TRIP, "rs3"))
    return tmp_path / "texts"


@pytest.fixture
def start(folder, parser):
    with ExitStack() as servers:

        def start_server(annotator="ann", **menus):
            store = FolderStore(folder, annotator, ReadOptions())
            return servers.enter_context(serving(parser, Menus(**menus), store))

        yield start_server


def saved(folder, key, annotator="ann"):
    return rhetorica.read(folder / "annotations" / annotator / f"{key}.json")


@pytest.mark.firefox_too
def test_a_tree_is_built_blind_by_keyboard_alone(start, folder, tab):
    before = contents(folder)
    app = App(tab, start(blind=True), "bare")
    assert (app.edus(), tab.locator(".relation").count()) == (EDUS, 0)
    app.press("ArrowDown", "Shift+ArrowDown", "l")
    app.choose_relation("list")
    app.press("Home", "a", "ArrowDown", "Enter")
    app.choose_relation("concession")
    app.press("End", "a", "ArrowUp", "Escape")
    app.press("End", "a", "Home", "Enter")
    app.choose_relation("Grund")
    whole = saved(folder, "bare").tree
    assert [node.nuclearity for node in whole.walk() if node.children] == ["NS", "SN", "NN"]
    assert whole.children[1].relation == "Grund"
    assert tab.locator(".option").count() == 0
    assert "✓ Done" in tab.text_content("#texts [aria-current=true]")
    app.press(*["Control+z"] * 6)
    assert saved(folder, "bare").decided == {}
    app.press(*["Control+y"] * 6)
    assert saved(folder, "bare").tree == whole
    assert before.items() <= contents(folder).items()


@pytest.mark.firefox_too
def test_a_tree_is_corrected_by_mouse_alone(start, folder, tab):
    app = App(tab, start())
    tab.get_by_text("L1/trip").click()
    app.shows("L1/trip")
    assert tab.locator("#outline .pinned").count() == 3
    app.select("4")
    app.click("Mark a signal…")
    app.click("because")
    app.click("Add the signal")
    app.click("Swap roles")
    app.click("Secondary edge to…")
    app.select("1")
    tab.locator("#relations > div", has_text="concession").click()
    app.settle()
    app.select("2")
    app.click("Split the EDU…")
    app.click("out")
    assert app.edus()[1:3] == ["we went", "out"]
    app.select("2")
    app.click("Merge with the next")
    doc = saved(folder, "L1/trip")
    assert doc.tree == tree("(S:cause (S:concession 1 N (N:list 2 N:list 3)) N 4)")
    assert [doc.text[a:b] for signal in doc.signals for a, b in signal.anchors] == ["because"]
    assert doc.secondary_edges == (SecondaryEdge((3, 3), (0, 0), "concession"),)
    assert tab.locator("#outline mark").all_text_contents() == ["because"]


@pytest.mark.firefox_too
def test_dragging_attaches_and_the_export_keeps_signals(start, folder, tab):
    app = App(tab, start(), "L1/trip")
    app.row("4").drag_to(app.row("3"))
    app.settle()
    if tab.locator("dialog").count():
        app.choose_relation("cause")
    assert "overruled" in tab.inner_text("#notice")
    app.select("4")
    app.press("i", "Enter")
    exported = rhetorica.read(app.download("with signals").path(), format="rs4")
    assert exported.tree == saved(folder, "L1/trip").tree
    ((signal),) = exported.signals
    assert (signal.source, [exported.text[a:b] for a, b in signal.anchors]) == ((3, 3), ["and"])


def test_next_goes_to_the_least_certain_node_and_a_suggestion_pins_it(shipped, folder, tab):
    unmarked = ["The hall was full.", "We went home.", "Nobody minded.", "It was a Tuesday."]
    (folder / "bare.edus").write_text("\n".join(unmarked), "utf-8")
    with serving(shipped, None, FolderStore(folder, "ann", ReadOptions())) as port:
        app = App(tab, port, "bare")
        parsed = shipped.parse(Document.from_edus(unmarked))
        least = min((n for n in parsed.tree.walk() if n.children), key=lambda n: n.confidence)
        app.press("n")
        assert tab.inner_text("#panel h2") == f"EDUs {least.first + 1}–{least.last + 1}"
        second = tab.locator(".option bdi").nth(1).inner_text()
        assert not (folder / "annotations/ann").exists()
        app.press("2")
    assert saved(folder, "bare").decided == {(least.first, least.last): "relation"}
    assert tab.locator("#outline .pinned").all_text_contents() == [second]


def test_quick_keys_and_clicks_do_what_slow_ones_would(start, folder, tab):
    app = App(tab, start(), "bare")
    app.select("2")
    tab.evaluate(
        """() => { for (const key of "mrmeans") document.activeElement.dispatchEvent(
            new KeyboardEvent("keydown", { key, bubbles: true })); }"""
    )
    assert (tab.input_value("dialog input"), len(app.edus())) == ("means", 3)
    app.press("Escape")
    app.select("1")
    tab.evaluate(
        """async () => {
          const press = new KeyboardEvent("keydown", { key: "m", bubbles: true });
          document.activeElement.dispatchEvent(press);
          await Promise.resolve();
          [...document.querySelectorAll("#texts a")].at(-1).click();
        }"""
    )
    app.shows("L1/trip")
    assert len(saved(folder, "bare").edus) == 2


def test_a_text_never_gets_the_edus_that_were_edited_in_its_copy(start):
    port, raw = start(), written(Document("a", " ".join(EDUS)), "json")
    first = outcome(port, "Change", stored=raw, suggest=True)["result"]["stored"]
    outcome(port, "Change", stored=first, suggest=True, edit={"edit": "SplitEdu", "offset": 3})
    assert outcome(port, "Change", stored=raw, suggest=True)["result"]["stored"] == first


def test_blind_annotation_hides_a_sources_tree(start):
    assert (
        json.loads(outcome(start(blind=True), "Load", key="L1/trip")["result"]["stored"])["nodes"]
        == []
    )


def test_suggestions_can_be_turned_off(start, tab):
    app = App(tab, start(), "bare")
    assert tab.locator("#outline .relation").count() > 0
    app.click("Settings")
    tab.get_by_label("Let the parser").uncheck()
    app.click("Apply")
    app.click("Change")
    assert tab.locator(".relation, .option").count() == 0


@contextmanager
def annotate(folder, model, port):
    command = [sys.executable, "-m", "rhetorica", "annotate", folder, "--annotator", "ann"]
    command += ["--model", model, "--port", str(port)]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
        try:
            line = next(line for line in server.stderr if "Annotate at http://127.0.0.1:" in line)
            yield re.search(r"\?token=(\w+)", line)[1]
        finally:
            server.kill()


@pytest.mark.slow
def test_every_edit_and_pin_outlasts_a_killed_server(folder, fitted, save, tab):
    save("texts/long.edus", "\n".join(EDUS[n % 4] for n in range(150)))
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    with annotate(folder, fitted, port) as token:
        app = App(tab, port, "long", token)
        app.press(*["n", "Enter", "n", "2", "n", "x"] * 4)
        app.press("End", "s", "Enter", "Home", "ArrowDown", "g")
        rows, pins = app.rows(), tab.locator("#outline .pin").count()
    assert (len(app.edus()), pins >= 8) == (151, True)
    app.press("n", "Enter")
    assert "does not answer" in tab.inner_text("#unsaved")
    # The page asks before it is left with an edit that waits.
    app.press("Control+z")
    with annotate(folder, fitted, port) as token:
        app = App(tab, port, "long", token)
        assert app.rows() == rows
        tab.goto("about:blank")


def test_two_tabs_on_one_text_lose_nothing(start, folder, tab, browser):
    port, other_tab = start(), browser.new_page()
    app, other = App(tab, port, "L1/trip"), App(other_tab, port, "L1/trip")
    app.press("x")
    swapped = saved(folder, "L1/trip").tree
    other.press("r")
    other.choose_relation("mine")
    assert "changed by another tab" in other_tab.inner_text("#unsaved")
    assert saved(folder, "L1/trip").tree == swapped
    other.click("Show that version")
    assert other.rows() == app.rows()
    other.press("Control+z")
    assert saved(folder, "L1/trip").tree.children[1].relation == "mine"
    other_tab.close()


def test_a_file_that_another_program_changed_is_kept(start, folder, tab):
    app = App(tab, start(), "L1/trip")
    app.press("x")
    (folder / "annotations/ann/L1/trip.json").write_text("edited by hand")
    app.press("x")
    app.click("Keep mine")
    assert saved(folder, "L1/trip").tree == TRIP.tree
    (kept,) = folder.glob("annotations/ann/.replaced/*")
    assert (kept.read_text(), kept.name in tab.inner_text("#notice")) == ("edited by hand", True)


def test_on_a_full_disk_the_edit_waits_on_the_page(start, folder, tab, monkeypatch):
    def full(descriptor):
        raise OSError(errno.ENOSPC, "No space left on device")

    app = App(tab, start(), "L1/trip")
    app.press("x")
    with monkeypatch.context() as disk:
        disk.setattr(os, "fsync", full)
        app.press("x")
        assert "No space left" in tab.inner_text("#unsaved")
        assert saved(folder, "L1/trip").tree != TRIP.tree
        tab.get_by_text("bare", exact=True).click()
        assert "would be lost" in tab.inner_text("dialog")
        app.click("Cancel")
    app.click("Try again")
    assert (saved(folder, "L1/trip").tree, tab.inner_text("#saved")) == (TRIP.tree, "Saved")


def test_adjudicating(start, folder, tab):
    other = replace(TRIP, tree=tree("(N (S:contrast 1 N (N:list 2 N:list 3)) S:reason 4)"))
    for name, doc in ("ann", TRIP), ("bo", other):
        rhetorica.write(doc, folder / f"annotations/{name}/bare.json")
    (folder / "bare.edus").write_text(TRIP.text.replace(" because", "\nbecause"))
    app = App(tab, start("final"), "bare")
    app.click("Adjudicate")
    app.click("Compare")
    assert tab.inner_text("#panel h2") == "Disagreement 1 of 2 · 0 settled"
    app.press("2", "1")
    assert tab.inner_text("#panel h2") == "Disagreement 2 of 2 · 2 settled"
    final = saved(folder, "bare", "final")
    assert final.tree == tree("(N (S:contrast 1 N (N:list 2 N:list 3)) S:cause 4)")
    assert decided_share(final) == 1


def test_an_own_inventory_with_its_definitions(start, save, tab):
    sheet = save("own.csv", "relation;type;definition\nGrund;rst;Says why.\nListe;multinuc;\n")
    menus = {"inventory": load_inventory(sheet), "definitions": load_definitions(sheet)}
    app = App(tab, start(**menus), "bare")
    app.press("r")
    assert tab.locator("#relations bdi").all_text_contents() == ["Grund", "Liste"]
    assert tab.inner_text("#meaning").strip() == "Says why."
    with pytest.raises(InputError, match="the type of 'Grund' must be rst"):
        load_inventory(save("bad.csv", "relation,type\nGrund,mono\n"))


def test_the_menu_has_shipped_and_trained_models(start, folder, model_copy, tab):
    model_copy.rename(folder / "mine")
    models = models_near(ParserChoice("right-branching"), [folder])
    assert {"right-branching", "gum-en", "./mine"} <= models.keys()
    app = App(tab, start(models=models), "bare")
    assert tab.locator("#texts li").count() == 2
    app.click("Settings")
    tab.get_by_label("The model").select_option("./mine")
    app.click("Apply")
    app.click("Change")
    tab.wait_for_selector(".option")


def test_users_text_stays_text(start, save, tab):
    name = "<img src=x onerror=alert(1)>"
    save("texts/trap.json", written(document("(N 1 S:<b> 2)", [HOSTILE_TEXT, name]), "json"))
    app = App(tab, start(), "trap")
    app.press("End", "i")
    assert (app.edus(), tab.locator("img, b").count()) == ([HOSTILE_TEXT, name], 0)


def test_the_other_commands_read_the_folder(start, folder):
    port = start()
    stored = outcome(port, "Load", key="L1/trip")["result"]["stored"]
    outcome(port, "Save", key="L1/trip", stored=stored, version="")
    (row,) = rhetorica.measure(folder / "annotations/ann")
    assert (row["document"], row["folder"]) == ("L1/trip", "L1")
    assert [doc.id for doc in rhetorica.read_many(folder)].count("trip") == 1


def test_nothing_is_written_outside_the_annotators_folder(start, folder, tmp_path):
    port, before = start(), contents(tmp_path)
    stored = written(TRIP, "json")
    strays = (written(Document("stray", f"text {number}"), "json") for number in range(6))
    for key in "../../bare", "../../../out", str(tmp_path / "out"):
        assert "result" in outcome(port, "Save", key=key, stored=next(strays), version="")
    named = [[name, next(strays)] for name in ("../../x", "/x", "bare")]
    assert outcome(port, "Add", documents=named)["result"] == ["_./_./x", "_/x", "bare 2"]
    (tmp_path / "elsewhere").mkdir()
    (folder / "annotations/ann/L1").symlink_to(tmp_path / "elsewhere")
    assert (
        "behind a link"
        in outcome(port, "Save", key="L1/trip", stored=stored, version="")["problem"]
    )
    assert all("texts/annotations/ann/" in str(name) for name in contents(tmp_path).keys() - before)
    with pytest.raises(InputError, match="cannot name a folder"):
        FolderStore(folder, "../bo", ReadOptions())


def test_other_sites_cannot_reach_the_folder(start):
    port = start()
    for header in {"Origin": "http://other.example"}, {"Host": "other.example"}:
        assert ask(port, "/editor", {"ask": "List"}, header).status == 403
