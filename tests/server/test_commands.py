"""Each key and click does what it was meant for, once, and is one step of Undo."""

from contextlib import ExitStack
from dataclasses import replace

import pytest
from playwright.sync_api import expect
from samples import document, signalled, tree, written
from servers import App, serving

import rhetorica
from rhetorica.files.corpora.folder import ReadOptions
from rhetorica.server.editor.menus import Menus
from rhetorica.server.folder.store import FolderStore
from rhetorica.tree.document import RelationType, unanalysed
from rhetorica.tree.pins import pins_in

EDUS = ["We left", "because it then rained", "and it hailed", "last night", "at ten."]
TRIP = document("(N (N 1 S:cause 2) S:time (N:list 3 N:list 4 N:list 5))", EDUS, id="trip")
BARE = unanalysed(TRIP)
SHEET = tuple(
    RelationType(n, False) for n in ("non-volitional-cause", "reason", "volitional-cause")
)
# All in one task, so that no answer can come between two of them.
AT_ONCE = """(keys) => { for (const key of keys) document.activeElement.dispatchEvent(
    new KeyboardEvent("keydown", { bubbles: true, ...(key.code ? key : { key }) })); }"""


@pytest.fixture(scope="module")
def parser(fitted):
    return rhetorica.load(fitted)


@pytest.fixture
def editing(parser, save, tab, tmp_path):
    """Opens a document as the only text of a folder."""
    with ExitStack() as servers:

        def start(doc, **menus):
            save("trip.json", written(doc, "json"))
            store = FolderStore(tmp_path, "me", ReadOptions())
            return App(tab, servers.enter_context(serving(parser, Menus(**menus), store)), "trip")

        yield start


@pytest.fixture
def saved(tmp_path):
    return lambda: rhetorica.read(tmp_path / "annotations/me/trip.json")


def at_once(app, *keys):
    app.page.evaluate(AT_ONCE, keys)
    app.settle()


def test_an_exact_name_wins_and_a_new_one_is_asked_for(editing, saved, tab):
    app = editing(replace(TRIP, relation_types=SHEET))
    app.select("2")
    at_once(app, "r", *"volitional-cause", "Enter")
    assert saved().arcs()[1].relation == "volitional-cause"
    at_once(app, "r", *"raeson", "Enter")
    assert "“raeson” is not one of this text's relations" in tab.locator("dialog").last.inner_text()
    app.press("Enter")
    assert (tab.input_value("dialog input"), tab.locator("dialog").count()) == ("raeson", 1)
    app.press("Enter")
    app.click("Use “reason”")
    assert saved().arcs()[1].relation == "reason"
    assert "raeson" not in {kind.name for kind in saved().relation_types}


def test_only_the_projects_relations_can_be_chosen(editing, tab):
    app = editing(TRIP, inventory=SHEET)
    app.press("r")
    assert tab.locator("#relations bdi").all_text_contents() == [kind.name for kind in SHEET]
    app.press("Escape")
    at_once(app, "r", *"time", "Enter")
    assert "not one of the project's relations" in tab.locator("dialog").last.inner_text()
    assert tab.locator("dialog").last.get_by_role("button").all_text_contents() == ["Cancel"]


@pytest.mark.firefox_too
def test_a_double_click_removes_one_signal(editing, saved, tab):
    doc = signalled(TRIP, (1, "dm/dm", "because"), (1, "dm/dm", "then"), (2, "dm/dm", "and"))
    app = editing(doc)
    app.select("2")
    tab.get_by_label("Remove the signal").first.dblclick()
    app.settle()
    assert saved().signals == doc.signals[1:]
    # The second click of a slower one finds the next signal's button under the pointer.
    tab.get_by_label("Remove the signal").evaluate(
        "button => button.dispatchEvent(new MouseEvent('click', { detail: 2 }))"
    )
    app.settle()
    assert saved().signals == doc.signals[1:]


def test_quick_steps_after_a_merge_hit_no_other_row_and_leave_its_notice(editing, saved, tab):
    app = editing(TRIP)
    app.select("3")
    tab.evaluate(
        """() => { const merge = new KeyboardEvent("keydown", { key: "m", bubbles: true });
        document.body.dispatchEvent(merge);
        document.querySelector("#panel button.role").click(); }"""
    )
    app.settle()
    assert saved().tree == tree("(N (N 1 S:cause 2) S:time (N:list 3 N:list 4))")
    assert "Repeat it" in tab.inner_text("#notice")
    app.select("1")
    at_once(app, "m", "n")
    assert "overruled the pin on 1 (cause)" in tab.inner_text("#notice")


@pytest.mark.firefox_too
def test_keys_typed_ahead_reach_their_dialogs_and_each_command_is_one_undo(editing, saved, tab):
    app = editing(BARE, blind=True, inventory=(*SHEET, RelationType("list", True)))
    attach = "a", "ArrowDown", "Enter", *"reax", "Backspace", "Enter"
    at_once(app, *attach, "x", "i", "Enter", "End", "t", "ArrowUp", "Enter", "l", *"li", "Enter")
    assert saved().tree == tree("(R (N 1 S:reason 2) R 3 R (N:list 4 N:list 5))")
    assert [signal.anchors for signal in saved().signals] == [((0, 2),)]
    states = []
    for _ in range(4):
        app.press("Control+z")
        states.append((len(saved().signals), [pin.roles for pin in pins_in(saved()).values()]))
    assert states == [(1, ["NS"]), (0, ["NS"]), (0, ["SN"]), (0, [])]
    expect(tab.get_by_role("button", name="Undo")).to_be_disabled()


def test_a_likely_relation_on_a_confirmed_list_is_one_undo(editing, saved, tab):
    app = editing(TRIP)
    app.select("3–5")
    tab.wait_for_selector(".option")
    app.press(tab.locator(".option", has_text="first").first.locator("kbd").text_content())
    assert [(n.first, n.last) for n in saved().tree.children[1].children] == [(2, 2), (3, 4)]
    app.press("Control+z")
    assert pins_in(saved()) == pins_in(TRIP)
    expect(tab.get_by_role("button", name="Undo")).to_be_disabled()


def test_an_adjudicator_has_two_annotators_and_the_edit_buttons(editing, saved, tab, tmp_path):
    other = replace(TRIP, tree=tree("(N (N 1 S:why 2) S:time (N:list 3 N:list 4 N:list 5))"))
    for name, doc in ("ann", TRIP), ("bo", other):
        rhetorica.write(doc, tmp_path / f"annotations/{name}/trip.json")
    app = editing(BARE)
    app.press("j")
    tab.get_by_label("One annotator").select_option("bo")
    assert tab.get_by_label("The other").input_value() == "ann"
    tab.get_by_label("The other").focus()
    app.press("Enter")
    app.click("Take this")
    app.click("Swap roles")
    assert saved().tree.children[0].children[0].relation == "why"
    assert tab.locator("#panel h2").first.inner_text() == "Disagreement 1 of 1 · 1 settled"
    assert "Settled by your own edit" in tab.inner_text("#panel")
    app.press("Control+z", "Control+z")
    assert tab.locator("#panel h2").first.inner_text() == "Disagreement 1 of 1 · 0 settled"


@pytest.mark.slow
def test_a_side_with_other_relations_than_the_projects_settles(editing, saved, tab, tmp_path):
    other = replace(TRIP, tree=tree("(N (N 1 S:reason 2) S:time (N:list 3 N:list 4 N:list 5))"))
    with_edge = signalled(TRIP, ((2, 0, "contrast"), "dm/dm", "and"))
    for name, doc in ("ann", with_edge), ("bo", other):
        rhetorica.write(doc, tmp_path / f"annotations/{name}/trip.json")
    app = editing(BARE, inventory=SHEET)
    app.press("j", "Enter")
    assert tab.locator("#panel h2").first.inner_text() == "Disagreement 1 of 2 · 0 settled"
    assert "differs from what they agree on" not in tab.inner_text("#panel")
    app.press("1", "1")
    assert tab.locator("#panel h2").first.inner_text() == "Disagreement 2 of 2 · 2 settled"
    assert "ann ✓ taken, but for relations that are not on offer" in tab.inner_text("#panel")
    assert "“contrast”, so no such secondary edge is drawn" in tab.inner_text("#notice")
    assert "stays open" not in tab.inner_text("#notice")
    assert not saved().secondary_edges


# What a key types and where it lies, and then the command's key that it stands for.
LAYOUTS = {
    "AZERTY's comma": (",", "KeyM", ","),
    "AZERTY's m": ("m", "Semicolon", "M"),
    "AZERTY's 2": ("é", "Digit2", "2"),
    "Dvorak's full stop": (".", "KeyE", "."),
    "QWERTZ's z": ("z", "KeyY", "Z"),
    "Turkish F's ğ": ("ğ", "KeyE", "ğ"),
    "Turkish ı": ("ı", "KeyI", "ı"),
    "a dead accent": ("Dead", "KeyX", "Dead"),
    "Russian": ("ь", "KeyM", "M"),
    "a Hindi vowel sign": ("ि", "KeyF", "F"),
    "Persian's 3": ("۳", "Digit3", "3"),
}


def test_a_key_is_what_it_types_on_any_layout(editing, saved, tab):
    app = editing(TRIP)
    names = tab.evaluate(
        """async (all) => { const { keyOf } = await import("./static/layouts.js");
        return all.map(([key, code]) => keyOf({ key, code })); }""",
        list(LAYOUTS.values()),
    )
    assert names == [name for _, _, name in LAYOUTS.values()]
    app.select("3")
    held = {"key": "m", "code": "Semicolon", "repeat": True}
    at_once(app, {"key": ",", "code": "KeyM"}, {"key": "m", "code": "Semicolon"}, held)
    assert len(saved().edus) == 4
