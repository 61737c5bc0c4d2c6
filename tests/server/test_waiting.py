"""Nothing waits for a model but what needs it, and every wait can be cancelled."""

import copy
import gc
import http.client
import json
import threading
import time
import weakref
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from dataclasses import replace
from itertools import pairwise

import filelock
import pytest
from edited import noisy_reading
from playwright.sync_api import expect
from samples import read_text, written
from servers import App, ask, outcome, serving

import rhetorica
from rhetorica import Document, Progress
from rhetorica._support.progress import StoppedError, tell_of_reading, tell_the_watcher, watching
from rhetorica._support.workers import map_in_processes
from rhetorica.errors import Remedy, UnfetchedError, warn
from rhetorica.files.corpora.folder import ReadOptions
from rhetorica.models.loading import ParserChoice
from rhetorica.models.neural.encoders.hub import _discard_unfinished
from rhetorica.models.routing import RoutingParser
from rhetorica.parsing.makers import Maker
from rhetorica.server.editor.assistants import Assistants, UnofferedModelError
from rhetorica.server.editor.menus import BY_LANGUAGE, models_near
from rhetorica.server.folder.store import FolderStore
from rhetorica.server.limits import Limits

ENGLISH = Document.from_edus(["We stayed in the house,", "because it was raining", "and cold."])
GERMAN = Document.from_edus(["Wir sind zu Hause geblieben,", "weil es regnete", "und kalt war."])
LONG = Document.from_edus(["It was a very long day, and we stayed in the house " * 200] * 3)
BASELINE = rhetorica.load("right-branching")


class Stall:
    """Work that goes on until it is released or stopped."""

    def __init__(self, message):
        self.message, self.starts = message, 0
        self.started, self.released, self.stopped = (threading.Event() for _ in range(3))

    def __call__(self):
        self.starts += 1
        try:
            while not self.released.wait(0.01):
                tell_the_watcher(Progress(self.message, 0.5))
                self.started.set()
        except StoppedError:
            self.stopped.set()
            raise


class Models:
    """Stand-ins. `multilingual` is slow to come, and a long text is slow to read."""

    def __init__(self):
        self.download, self.reading = Stall("downloading 1.12 GB"), Stall("reading the text")
        self.read, self.loaded = Counter(), weakref.WeakValueDictionary()

    def load(self, name):
        if name == "multilingual":
            self.download()
        parser, maker = copy.copy(BASELINE), Maker(name, "1")

        def read(document):
            self.read[document.text] += 1
            if len(document.text) >= len(LONG.text):
                warn("this text is long.")
                self.reading()
            return noisy_reading(maker.signed(document))

        parser._maker, parser._read, self.loaded[name] = maker, read, parser
        return parser


@pytest.fixture
def models():
    return Models()


@pytest.fixture
def port(models, save, tmp_path):
    for name, document in ("english", ENGLISH), ("german", GERMAN), ("long", LONG):
        save(f"texts/{name}.edus", written(document, "edus"))
    store = FolderStore(tmp_path / "texts", "ann", ReadOptions())
    with serving(RoutingParser(models.load), store=store, queue=0) as number:
        yield number


def parse(port, document):
    return outcome(port, "Change", stored=written(document, "json"), suggest=True)


def model_of(answer):
    return read_text("json", answer["result"]["stored"]).model


@contextmanager
def parsing(port, document):
    """A request that the page gives up at the end of the block. It gives the answer's lines."""
    owner = outcome(port, "Setup")["result"]["owner"]
    asked = {"ask": "Change", "stored": written(document, "json"), "owner": owner}
    with closing(http.client.HTTPConnection("127.0.0.1", port, timeout=120)) as connection:
        connection.request("POST", "/editor", json.dumps(asked))
        with connection.getresponse() as answer:
            yield map(json.loads, answer)


def test_all_else_works_during_a_download_and_a_long_parse(port, models):
    with ThreadPoolExecutor() as pool, parsing(port, LONG) as long:
        from_the_api = pool.submit(
            ask, port, "/api/convert", written(GERMAN, "edus"), name="a.edus"
        )
        try:
            assert models.download.started.wait(60) and models.reading.started.wait(60)
            assert ask(port, "/api/parse", {"text": "The queue is full."}).status == 503
            assert len(outcome(port, "List")["result"]) == 3
            assert outcome(port, "Upload", name="a.txt", content="V2UgbGVmdC4=")["warnings"] == []
            loaded = outcome(port, "Load", key="english")["result"]
            parsed = parse(port, read_text("json", loaded["stored"]))
            assert (model_of(parsed), parsed["warnings"], parsed["loading"]) == ("gum-en", [], True)
            stored = parsed["result"]["stored"]
            assert outcome(port, "Save", key="english", stored=stored, version="")["result"]
            assert "because" in outcome(port, "Export", stored=stored, to="rs3")["result"]
        finally:
            models.download.released.set()
            models.reading.released.set()
        assert [said["problem"] for said in list(long)[-1]["warnings"]] == ["this text is long."]
        assert json.loads(from_the_api.result().text)["model"] == "multilingual"


def test_a_download_outlives_its_request_and_a_parse_does_not(port, models):
    with parsing(port, GERMAN), parsing(port, LONG):
        assert models.download.started.wait(60) and models.reading.started.wait(60)
    assert models.reading.stopped.wait(60)
    for _ in range(3 * Limits(queue=0).page_places):
        with parsing(port, GERMAN) as lines:
            assert next(lines) == {"loading": True}
    (progress,) = outcome(port, "Loads")["result"].values()
    assert (progress["message"], progress["share"]) == ("downloading 1.12 GB", 0.5)
    with parsing(port, GERMAN) as lines:
        assert next(lines) == {"loading": True}
        models.download.released.set()
        assert (model_of(list(lines)[-1]), models.download.starts) == ("multilingual", 1)


def test_a_cancelled_download_tells_all_who_wait_and_can_be_made_again(port, models):
    with parsing(port, GERMAN) as first, parsing(port, GERMAN) as second:
        assert next(first) == next(second) == {"loading": True}
        assert models.download.started.wait(60)
        outcome(port, "Loads", stop="multilingual")
        assert [next(lines)["refusal"]["type"] for lines in (first, second)] == [
            "LoadCancelledError"
        ] * 2
    assert models.download.stopped.wait(60)
    models.download.released.set()
    assert (model_of(parse(port, GERMAN)), models.download.starts) == ("multilingual", 2)


def test_a_failed_download_gives_no_english_tree():
    def load(name):
        raise UnfetchedError("there is no network.", Remedy("Use {encoder}.", encoder="FOLDER"))

    with serving(RoutingParser(load)) as port:
        end, answer = parse(port, GERMAN), ask(port, "/api/parse", {"text": GERMAN.text})
    assert (end["type"], end["options"]) == ("UnfetchedError", {"encoder": "FOLDER"})
    assert (answer.status, "no network" in json.loads(answer.text)["detail"]) == (503, True)


def test_a_workers_progress_reaches_the_watcher():
    told = []
    with watching(told.append), map_in_processes(tell_of_reading, [0.25, 1], 1) as results:
        assert list(results) == [None, None]
    assert [progress.share for progress in told] == [0.25, 1]


def test_only_downloads_that_have_ended_are_cleared_away(save, tmp_path, monkeypatch):
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_CACHE", str(tmp_path))
    names = "ended.1a.incomplete", "live.2b.incomplete", "resumable.incomplete", "whole"
    paths = [save(f"models--tests--tiny/blobs/{name}", "") for name in names]
    with filelock.FileLock(save(".locks/models--tests--tiny/live.lock", "")):
        _discard_unfinished("tests/tiny")
    assert [path.exists() for path in paths] == [False, True, True, True]


def test_a_worker_is_stopped_whatever_it_is_doing():
    stop = threading.Event()
    with watching(print, stop), map_in_processes(time.sleep, [0, 3600], 1) as results:
        next(results)
        stop.set()
        with pytest.raises(StoppedError):
            next(results)


def test_a_real_parse_stops_after_the_encoder_has_read_the_text():
    stop = threading.Event()
    parser = ParserChoice("en-small").deferred(print)
    whole = rhetorica.load("en-small").parse(ENGLISH.text, signals=True)
    assert parser.parse(ENGLISH.text, signals=True) == whole
    for work in parser.parse, lambda text: parser.read(text).parse():
        stop.clear()
        with watching(lambda progress: stop.set(), stop), pytest.raises(StoppedError):
            work(ENGLISH.text)


@pytest.fixture
def assistants(models, monkeypatch):
    choices = models_near(ParserChoice(), []) | {"./mine": ParserChoice("mine")}
    monkeypatch.setattr(
        ParserChoice, "load", lambda choice, report: models.load(str(choice.model).split("/")[-1])
    )
    return Assistants(RoutingParser(models.load), choices)


def helps(assistants, name, document, wait=False):
    with assistants.helping(name, document, wait) as assistant:
        return assistant is not None


def test_which_model_helps_is_told_without_loading_any(assistants, models):
    assert assistants.name_for(GERMAN, None) == "multilingual"
    assert assistants.name_for(ENGLISH, "en-small") == "en-small"
    assert assistants.name_for(replace(GERMAN, model="en-large"), "en-small") == "en-large"
    assert assistants.name_for(replace(ENGLISH, model="./gone"), BY_LANGUAGE) == "gum-en"
    assert assistants.inventory("multilingual") == ParserChoice("multilingual").relation_types()
    assert not helps(assistants, "multilingual", GERMAN)
    assert not helps(assistants, "./gone", GERMAN)
    with pytest.raises(UnofferedModelError, match="gone, is not on offer"):
        helps(assistants, "./gone", GERMAN, wait=True)
    assert (models.download.starts, list(models.loaded)) == (0, [])


def test_a_text_is_read_once_for_each_model_and_language(assistants, models):
    for _ in range(2):
        assert helps(assistants, "gum-en", ENGLISH, wait=True)
    assert helps(assistants, "gum-en", replace(ENGLISH, language="en"))
    assert not helps(assistants, "gum-en", replace(ENGLISH, language="de"))
    assert not helps(assistants, "en-small", ENGLISH)
    assert models.read == {ENGLISH.text: 1}


@pytest.mark.filterwarnings("ignore:this text is long")
def test_long_texts_take_turns_and_hold_up_no_short_one(assistants, models):
    def read(number):
        document = Document.from_edus([*(edu.text for edu in LONG.edus), f"Day {number}."])
        with watching(lambda told: "other texts" in told.message and third_waits.set()):
            return helps(assistants, "gum-en", document, wait=True)

    third_waits = threading.Event()
    with ThreadPoolExecutor(3) as pool:
        results = pool.map(read, range(3))
        try:
            assert third_waits.wait(60)
            assert helps(assistants, "gum-en", ENGLISH, wait=True)
            assert models.reading.starts <= 2
        finally:
            models.reading.released.set()
    assert (list(results), models.reading.starts) == ([True] * 3, 3)


def test_only_the_latest_texts_and_models_stay_in_memory(assistants, models):
    texts = [Document.from_edus([f"We stayed for {n} days,", "as it rained."]) for n in range(4)]
    for text in texts:
        helps(assistants, "gum-en", text, wait=True)
    assert [helps(assistants, "gum-en", text) for text in texts] == [False, True, True, True]
    for name in "en-small", "en-large", "en-small", "./mine":
        helps(assistants, name, ENGLISH, wait=True)
    gc.collect()
    assert set(models.loaded) == {"gum-en", "en-small", "mine"}


def test_the_page_works_on_beside_two_waits_and_cancels_each(port, models, tab):
    app, waits = App(tab, port, "german", patient=False), tab.locator("#progress .wait")
    download = waits.filter(has_text="multilingual: downloading 1.12 GB")
    download.wait_for()
    app.reload()
    app.visit("english")
    app.row("1–3").wait_for()
    app.press("Enter")
    expect(tab.locator("#texts [aria-current=true]")).to_contain_text("50% pinned", timeout=60_000)
    tab.evaluate("location.hash = 'long'")
    reading = waits.filter(has=tab.locator("[value='0.5']"), has_text="Reading the text")
    reading.get_by_role("button", name="Cancel").click()
    assert (models.reading.stopped.wait(60), models.download.stopped.is_set()) == (True, False)
    download.get_by_role("button", name="Cancel").press("Enter")
    tab.wait_for_selector("#progress", state="hidden")
    assert (models.download.stopped.wait(60), models.download.starts) == (True, 1)
    assert not tab.is_visible("#notice")
    models.download.released.set()
    app.visit("german")
    app.row("1–3").wait_for()


def test_notices_cover_nothing_on_a_phone_and_go_when_they_are_no_longer_true(port, tab):
    tab.set_viewport_size({"width": 390, "height": 700})
    App(tab, port, "english")
    top = tab.locator("#outline").bounding_box()["y"]
    tab.route("**/editor", lambda route: route.abort())
    ask_and_report = """async () => {
      const [{ request }, { notify }] = await Promise.all(
        ["server", "status"].map((name) => import(`/static/${name}.js`)));
      await request("Setup").catch((error) => notify(error.message, true));
    }"""
    tab.evaluate(ask_and_report)
    tab.evaluate("""async () => {
      const { notify, showWait } = await import("/static/status.js");
      notify("a long warning. ".repeat(60));
      for (const doing of ["one", "two"]) showWait(doing, () => {});
    }""")
    tab.locator(".wait").nth(1).wait_for()
    boxes = [
        tab.locator(f"#{id}").bounding_box() for id in ("outline", "panel", "notice", "progress")
    ]
    assert all(a["y"] + a["height"] <= b["y"] + 1 for a, b in pairwise(boxes))
    assert (boxes[0]["y"], boxes[0]["height"] > 150) == (top, True)
    assert "does not answer" in tab.inner_text("#notice")
    tab.unroute("**/editor")
    tab.evaluate(ask_and_report)
    assert tab.locator("#notice li").all_inner_texts() == [
        ("a long warning. " * 60).capitalize()[:-1]
    ]
    tab.faults[:] = [fault for fault in tab.faults if "ERR_FAILED" not in fault]
