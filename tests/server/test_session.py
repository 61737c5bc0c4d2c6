"""The page while a model or the server keeps it waiting, and the address of each text."""

import json

import pytest
from downloads import downloaded
from servers import App, serving
from stand_ins import ENGLISH, GERMAN, Models

import rhetorica
from rhetorica.files.corpora.folder import ReadOptions
from rhetorica.server.folder.store import FolderStore

HOLD_A_REFILL = """() => {
  const send = window.fetch;
  window.fetch = async (url, how) => {
    if ((await how.body.text()).includes('"Refill"'))
      await new Promise((done) => { window.letGo = done; });
    return send(url, how);
  };
}"""
NOTE_PARSES = """() => {
  const send = window.fetch;
  window.fetch = async (url, how) => {
    if (JSON.parse(await how.body.text()).parser === "wait") window.hasParsed = true;
    return send(url, how);
  };
}"""


@pytest.fixture
def models(monkeypatch):
    models = Models(monkeypatch)
    yield models
    models.go_on.set()


@pytest.fixture
def annotating(models, tmp_path):
    def start(port=0, **menus):
        store = FolderStore(tmp_path, "ann", ReadOptions())
        return serving(*models.routed(**menus), store, port=port)

    return start


@pytest.fixture
def begun_and_stalled(annotating, models, save, tab):
    """A text with one pin, which its model has yet to read."""
    save("storm.txt", GERMAN)
    with annotating() as port:
        App(tab, port, "storm").press("Enter")
        tab.goto("about:blank")
    models.stall()


def paste(app, text):
    app.click("+ New text")
    app.page.fill("#text", text)
    app.click("Parse")


def pins(tab):
    return tab.locator("#outline .pinned").count()


def pins_in(download):
    return len(json.loads(download.path().read_bytes()).get("decided", []))


def test_nothing_waits_for_a_long_parse_and_nothing_typed_is_lost(models, tab):
    with serving(*models.routed()) as port:
        app = App(tab, port)
        tab.fill("#text", ENGLISH)
        app.reload()
        app.click("Parse")
        english, app.patient = tab.inner_text("#title"), False
        models.stall()
        paste(app, GERMAN)
        assert models.is_reading.wait(20)
        german = tab.inner_text("#title")
        assert tab.inner_text("#raw") == GERMAN
        app.click("Settings")
        tab.get_by_text("Keys").click()
        tab.set_viewport_size({"width": 390, "height": 700})
        assert tab.locator("dialog kbd", has_text="Ctrl+Z").is_visible()
        tab.set_viewport_size({"width": 1280, "height": 800})
        app.click("Cancel")
        app.visit(english)
        app.press("Enter")
        assert (pins(tab), tab.inner_text("#saved")) == (1, "Saved")
        app.click("+ New text")
        tab.keyboard.type("Half a tho")
        models.go_on.set()
        app.patient = True
        app.settle()
        tab.keyboard.type("ught")
        app.reload()
        assert tab.input_value("#text") == "Half a thought"
        # The parse that ended meanwhile was saved, and needs no model now.
        models.stall()
        app.patient = False
        app.visit(german)
        assert " ".join(app.edus()) == GERMAN


def test_an_edit_is_saved_before_its_model_is_ready_and_filled_in_later(
    annotating, begun_and_stalled, models, tab, tmp_path
):
    def stored():
        return rhetorica.read(tmp_path / "annotations/ann/storm.json")

    with annotating() as port:
        app = App(tab, port, "storm", patient=False)
        app.press("End", "s", "Enter")
        assert (len(app.edus()), len(stored().edus), stored().model) == (5, 5, None)
        tab.locator("#progress").get_by_role("button", name="Cancel").click()
        tab.wait_for_selector("#unhelped:not([hidden])")
        models.go_on.set()
        app.patient = True
        app.click("Start the parser")
        assert (stored().model, "undecided" in str(app.rows())) == ("multilingual", False)
        app.press("Control+z")
        assert (len(stored().edus), tab.is_disabled("#history button")) == (4, True)


def test_a_tree_that_is_filled_in_under_a_key_is_not_confirmed_unseen(
    annotating, begun_and_stalled, models, tab
):
    with annotating() as port:
        app = App(tab, port, "storm", patient=False)
        app.press("Backspace", "Home")
        tab.evaluate(HOLD_A_REFILL)
        models.go_on.set()
        tab.wait_for_function("() => window.letGo")
        tab.keyboard.press("Shift+Enter")
        tab.evaluate("letGo()")
        app.patient = True
        app.settle()
        assert (pins(tab), "nothing was confirmed" in tab.inner_text("#notice")) == (0, True)
        app.press("Shift+Enter")
        assert pins(tab) > 0


@pytest.mark.firefox_too
def test_edits_wait_on_the_page_while_the_server_is_down(annotating, save, tab, tmp_path):
    save("storm.txt", ENGLISH)
    with annotating() as port:
        app = App(tab, port, "storm")
        tab.wait_for_selector(".option")
    app.press("Enter", "n", "n", "Enter", "Home", "Shift+Enter")
    assert "last 3 edits wait" in tab.inner_text("#unsaved")
    app.press("Control+z")
    app.click("Try again")
    assert ("last 2 edits wait" in tab.inner_text("#unsaved"), pins(tab)) == (True, 0)
    app.press("d")
    assert "will lack your last 2 edits" in tab.inner_text("dialog")
    assert tab.locator("dialog label small").all_inner_texts() == [".json"]
    assert pins_in(downloaded(tab, lambda: app.click("Download anyway"))) == 0
    with annotating(port):
        assert pins_in(app.download("with everything")) == 2
        assert (pins(tab), tab.inner_text("#saved")) == (2, "Saved")
        assert "does not answer" not in tab.inner_text("body")
        assert len(rhetorica.read(tmp_path / "annotations/ann/storm.json").decided) == 2
        app.press("Control+z")
        assert pins(tab) == 1
        tab.goto("about:blank")


@pytest.mark.slow
def test_undo_cancels_a_change_that_waits_for_its_model_and_nothing_else(
    annotating, models, save, tab
):
    save("storm.txt", ENGLISH)
    with annotating() as port:
        app = App(tab, port, "storm")
        app.press("Enter")
        rows, app.patient = app.rows(), False
        models.stall()
        app.click("Settings")
        tab.get_by_label("The model").select_option("en-small")
        app.click("Apply")
        app.click("Change")
        assert models.is_reading.wait(20)
        app.press("Control+z")
        models.go_on.set()
        app.patient = True
        app.settle()
        assert (app.rows(), pins(tab), "cancelled" in tab.inner_text("#notice")) == (rows, 1, True)
        app.press("Control+z")
        assert pins(tab) == 0


@pytest.mark.slow
def test_a_first_parse_is_kept_until_its_source_or_the_settings_change(
    annotating, models, save, tab, tmp_path
):
    def is_parsed_again():
        tab.evaluate("window.hasParsed = false")
        app.visit("storm")
        app.click("+ New text")
        return tab.evaluate("hasParsed")

    save("storm.txt", ENGLISH), save("sturm.txt", GERMAN)
    with annotating() as port:
        models.stall()
        tab.set_viewport_size({"width": 390, "height": 200})
        app = App(tab, port, "storm", patient=False)
        stage, raw = (tab.locator(id).bounding_box() for id in ("#stage", "#raw"))
        assert stage["y"] + stage["height"] + 3 < raw["y"]
        tab.set_viewport_size({"width": 1280, "height": 800})
        app.visit("sturm")
        models.go_on.set()
        app.patient = True
        app.settle()
        tab.evaluate(NOTE_PARSES)
        assert (is_parsed_again(), list(tmp_path.rglob("*.json"))) == (False, [])
        save("storm.txt", f"{ENGLISH} We slept.")
        assert [is_parsed_again(), is_parsed_again()] == [True, False]
        app.click("Settings")
        tab.get_by_label("The model").select_option("en-small")
        app.click("Apply")
        app.visit("storm")
        assert len(app.edus()) == 3


@pytest.mark.slow
@pytest.mark.firefox_too
def test_explore_keeps_the_focus_and_undoes(annotating, save, tab):
    save("storm.txt", ENGLISH), save("sturm.txt", GERMAN)
    with annotating() as port:
        app = App(tab, port, "storm")
        app.press("Enter")
        app.click("Explore")
        app.press("Control+z")
        assert tab.text_content("#texts [aria-current=true] small") == "Started"
        tab.frame_locator("#frame").locator("#layouts :checked").press("Control+y")
        tab.wait_for_selector("#texts :text('33% pinned')")
        assert tab.evaluate("document.activeElement.id") == "explore"
        tab.get_by_role("link", name="sturm").press("Enter")
        app.shows("sturm")
        assert tab.evaluate("document.activeElement.id") == "explore"


@pytest.mark.slow
def test_a_notice_spells_names_as_they_are_and_offers_no_fixed_setting(annotating, save, tab):
    save("storm.txt", ENGLISH)
    with annotating(blind=True) as port:
        app = App(tab, port, "storm")
        app.click("Download")
        tab.get_by_label("Brackets").check()
        app.click("Download")
        notice = tab.inner_text("#notice .error")
        assert notice.startswith("storm has parts") and notice.endswith("write rs3 or json.")
        app.download("The EDUs")
        assert tab.inner_text("#notice li").startswith("edus cannot hold")


@pytest.mark.firefox_too
def test_each_text_has_an_address(annotating, save, tab):
    odd = "L1/50% über #2"
    save("storm.txt", ENGLISH)
    save(f"{odd}.txt", GERMAN)
    with annotating() as port:
        app = App(tab, port)
        for key in "storm", odd:
            tab.locator("#texts").get_by_text(key).click()
            app.shows(key)
        bookmark = tab.url
        for steps, key in (-1, "storm"), (-1, None), (2, odd):
            tab.evaluate("steps => history.go(steps)", steps)
            app.shows(key)
        app.click("Settings")
        app.visit("storm")
        assert (tab.locator("dialog").count(), " ".join(app.edus())) == (0, ENGLISH)
        tab.evaluate("location.hash = 'nowhere'")
        tab.wait_for_selector("#notice :text('no text named “nowhere”')")
        app.settle()
        assert tab.evaluate("location.hash") == "#storm"
        tab.goto("about:blank")
        tab.goto(bookmark)
        app.shows(odd)
        assert " ".join(app.edus()) == GERMAN
