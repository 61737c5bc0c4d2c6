"""The editor without a folder, as `rhetorica serve` has it."""

import threading
import time

import pytest
from samples import document, written
from servers import App, serving
from tiny import DOCUMENTS

import rhetorica
from rhetorica._support.progress import tell_of_reading

RAIN = document("(S:cause 1 N 2)", id="rain")


@pytest.fixture(scope="module")
def parser(fitted):
    return rhetorica.load(fitted)


@pytest.fixture(scope="module")
def port(parser):
    with serving(parser, characters=1000) as number:
        yield number


def choose(app, *files):
    app.page.set_input_files("#file", files)
    app.settle()


def listed(tab):
    return tab.locator("#texts bdi").all_text_contents()


@pytest.mark.firefox_too
def test_a_pasted_text_and_its_edits_outlast_a_reload(port, tab, parser):
    parsed, app = parser.parse(DOCUMENTS[0].text), App(tab, port)
    tab.fill("#text", parsed.text)
    app.click("Parse")
    assert app.edus() == [edu.text for edu in parsed.edus]
    app.press("Enter")
    rows = app.rows()
    tab.reload()
    app.settle()
    assert (app.rows(), tab.locator("#outline .pinned").count()) == (rows, 1)


@pytest.mark.firefox_too
def test_the_example_can_be_explored_and_downloaded_as_it_is_shown(port, tab):
    app = App(tab, port)
    app.click("Try an example")
    saved = app.download("For rstWeb or RSTTool")
    assert saved.suggested_filename == "The footbridge.rs3"
    assert [edu.text for edu in rhetorica.read(saved.path(), format="rs3").edus] == app.edus()
    app.click("Explore")
    tab.evaluate("addEventListener('message', ({ data }) => { window.told = data; })")
    tab.frame_locator("#frame").locator("[value=dependencies]").check()
    tab.wait_for_function("() => window.told === 'dependencies'")
    assert ">root<" in app.download("A picture of the dependencies").path().read_text("utf-8")


@pytest.mark.firefox_too
def test_an_encoding_is_chosen_by_its_preview_and_holds_for_one_file(port, tab, save):
    app = App(tab, port)
    choose(app, save("old.edus", "Привет\nмир".encode("cp1251")))
    assert "--" not in tab.inner_text("dialog")
    tab.get_by_label("looks right").select_option(label="Cyrillic, from Windows")
    assert tab.inner_text("#preview").startswith("Привет")
    app.click("Open")
    assert app.edus() == ["Привет", "мир"]
    choose(app, save("new.edus", "Café\nnoir"))
    assert app.edus() == ["Café", "noir"]


def test_a_folder_can_be_dropped_on_the_frame(port, tab, save, tmp_path):
    app = App(tab, port)
    choose(app, save("first.rs3", written(RAIN, "rs3")))
    app.click("Explore")
    tab.frame_locator("#frame").get_by_role("heading", name="first").wait_for()
    for name, content in ("a.md", "we went"), ("sub/b.txt", "we left"), ("bad.dis", "no tree"):
        save(f"essays/{name}", content)
    files = [str(tmp_path / "essays")]
    drag = {"x": 600, "y": 600, "data": {"items": [], "files": files, "dragOperationsMask": 1}}
    mouse = tab.context.new_cdp_session(tab)
    mouse.send("Input.dispatchDragEvent", {"type": "dragEnter", **drag})
    tab.wait_for_selector("body.dropping")
    for step in "dragEnter", "dragOver", "drop":
        tab.evaluate("() => new Promise((done) => requestAnimationFrame(() => setTimeout(done)))")
        mouse.send("Input.dispatchDragEvent", {"type": step, **drag})
    tab.frame_locator("#frame").get_by_role("heading", name="a", exact=True).wait_for()
    assert listed(tab) == ["essays/a", "essays/sub/b", "first"]
    assert "bad.dis" in tab.inner_text("#notice")


def test_errors_name_no_flags(port, tab, save):
    app = App(tab, port)
    choose(app, save("long.txt", "word " * 300), save("odd.xyz", "text"))
    said = tab.inner_text("#notice")
    assert ("the limit is 1,000" in said, "odd.xyz" in said, "--" in said) == (True, True, False)


@pytest.mark.firefox_too
def test_a_long_parse_shows_progress_and_stops_when_cancelled(parser, tab, monkeypatch):
    stopped = threading.Event()

    def endless(document):
        try:
            for _ in range(3000):
                tell_of_reading(0.5)
                time.sleep(0.01)
        except Exception:
            stopped.set()
            raise

    with serving(parser) as port:
        app = App(tab, port)
        with monkeypatch.context() as patch:
            patch.setattr(parser, "_read", endless)
            tab.fill("#text", DOCUMENTS[0].text)
            tab.click("#parse")
            tab.wait_for_selector("#progress progress[value='0.5']")
            app.click("Cancel")
            assert stopped.wait(20)
        app.click("Parse")
        assert (len(listed(tab)), bool(app.edus())) == (1, True)


@pytest.mark.slow
@pytest.mark.firefox_too
def test_two_tabs_of_one_browser_lose_nothing(port, browser, save):
    context = browser.new_context()
    app = App(context.new_page(), port)
    choose(app, save("rain.rs3", written(RAIN, "rs3")))
    other = App(context.new_page(), port, "rain")
    app.press("x")
    other.press("Backspace")
    assert "changed in another tab" in other.page.inner_text("#unsaved")
    other.click("Keep mine")
    other.page.reload()
    other.settle()
    assert listed(other.page) == ["rain", "rain, replaced"]
    context.close()


@pytest.mark.firefox_too
def test_a_phone_needs_no_scrolling_sideways(port, tab):
    tab.set_viewport_size({"width": 360, "height": 700})
    App(tab, port).click("Try an example")
    for box in "html", "#outline", "#panel":
        assert tab.eval_on_selector(box, "e => e.clientWidth > 0 && e.scrollWidth <= e.clientWidth")
