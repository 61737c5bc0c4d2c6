"""The rows of a text that is longer than the screen: drawing them again, and dragging them."""

import pytest
from samples import written
from servers import App, serving

import rhetorica
from rhetorica import Document
from rhetorica.files.corpora.folder import ReadOptions
from rhetorica.server.editor.menus import Menus
from rhetorica.server.folder.store import FolderStore
from rhetorica.tree.binary import Split, tree_of

COUNT = 64
ROWS = """[...document.querySelectorAll("#outline .row")].map(
  (row) => [row.id, row.ariaLevel, row.style.cssText, row.textContent])"""
IS_IN_VIEW = """(name) => {
  const [row, box] = [`node-${name}`, "outline"].map(
    (id) => document.getElementById(id).getBoundingClientRect());
  return box.top <= row.top && row.bottom <= box.bottom;
}"""


@pytest.fixture
def app(save, tmp_path, tab):
    """On a balanced tree, with no parser to help."""
    text = Document.from_edus(f"Unit {number} ends." for number in range(1, COUNT + 1))
    splits = [
        Split(first, first + size // 2 - 1, first + size - 1, "NS", "cause")
        for size in (2, 4, 8, 16, 32, 64)
        for first in range(0, COUNT, size)
    ]
    save("texts/long.rs3", written(Document("long", text.text, text.edus, tree_of(splits)), "rs3"))
    store = FolderStore(tmp_path / "texts", "ann", ReadOptions())
    with serving(rhetorica.load("right-branching"), Menus(), store) as port:
        yield App(tab, port, "long")


def centre(app, name):
    box = app.row(name).bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


@pytest.mark.firefox_too
def test_an_edit_draws_only_the_rows_that_change_and_all_look_as_if_drawn_anew(app, tab):
    tab.evaluate("for (const row of document.querySelectorAll('.row')) row.isOld = true")
    app.select("1–2")
    app.press("x")
    new = tab.locator(".row").evaluate_all("(all) => all.filter((r) => !r.isOld).map((r) => r.id)")
    assert new == ["node-1", "node-2"]
    app.select("1–32")
    app.press("u")
    app.select("16")
    app.press("m", "End")
    tab.wait_for_function(IS_IN_VIEW, arg=str(COUNT - 1))
    edited = tab.evaluate(ROWS)
    tab.reload()
    app.row("1").wait_for()
    app.settle()
    assert len(app.edus()) == COUNT - 1
    assert tab.evaluate(ROWS) == edited


@pytest.mark.firefox_too
def test_a_dragged_row_scrolls_the_text_and_escape_lets_it_go(app, tab):
    before, (x, y) = app.rows(), centre(app, "2")
    box = tab.locator("#outline").bounding_box()
    tab.mouse.move(x, y)
    tab.mouse.down()
    tab.mouse.move(x, box["y"] + box["height"] - 2, steps=2)
    tab.wait_for_function("() => document.getElementById('outline').scrollTop > 100")
    tab.mouse.move(x, box["y"] + box["height"] / 2)
    tab.wait_for_selector(".row.target")
    tab.keyboard.press("Escape")
    tab.mouse.up()
    app.settle()
    assert (app.rows(), tab.locator(".target, .dragged, dialog").count()) == (before, 0)
    assert tab.locator(".cursor").get_attribute("id") == f"node-1–{COUNT}"


def test_a_finger_drags_a_row_once_it_has_held_it(app, tab):
    session = tab.context.new_cdp_session(tab)

    def touch(kind, *names):
        points = [dict(zip("xy", centre(app, name), strict=True)) for name in names]
        session.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})

    touch("touchStart", "3")
    tab.wait_for_selector(".dragged")
    touch("touchMove", "2")
    tab.wait_for_selector("#node-2.target")
    touch("touchEnd")
    app.row("2–3").wait_for()
    assert app.row("3").locator(".satellite").count() == 1
