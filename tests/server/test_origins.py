"""Whose a tree is in the editor: which model's, and which person's."""

import copy
import gzip
import json
from dataclasses import replace

import pytest
from edited import noisy_reading
from places import STORED
from samples import document, read_text, signalled, tree, written
from servers import App, ask, outcome, serving

import rhetorica
from rhetorica import Document
from rhetorica.files.corpora.folder import ReadOptions
from rhetorica.models.loading import ParserChoice
from rhetorica.models.routing import RoutingParser
from rhetorica.parsing.makers import Maker
from rhetorica.server.editor.menus import BY_LANGUAGE, Menus, models_near
from rhetorica.server.folder.store import FolderStore

SAMPLE = STORED / "editor-1"
ENGLISH = Document.from_edus(["We stayed in the house,", "because it was raining", "and cold."])
GERMAN = Document.from_edus(["Wir sind zu Hause geblieben,", "weil es regnete", "und kalt war."])
BASELINE = rhetorica.load("right-branching")
REFILL = {"edit": "Refill"}


def named(name):
    """It stands in for the model of that name."""
    parser = copy.copy(BASELINE)
    parser._maker = Maker(name, "1")
    parser._read = lambda doc: noisy_reading(parser._signed(doc))
    return parser


@pytest.fixture
def menus(monkeypatch):
    models = models_near(ParserChoice(), [])
    monkeypatch.setattr(ParserChoice, "load", lambda choice, report: named(choice.model.name))
    return Menus(models)


def changed(port, doc, **fields):
    answer = outcome(port, "Change", stored=written(doc, "json"), suggest=True, **fields)
    warnings = [warning["problem"] for warning in answer["warnings"]]
    return read_text("json", answer["result"]["stored"]), warnings


def test_a_text_gets_its_languages_model(menus):
    with serving(RoutingParser(named), menus) as port:
        assert outcome(port, "Setup")["result"]["models"][0] == BY_LANGUAGE
        assert [changed(port, d)[0].model for d in (ENGLISH, GERMAN)] == ["gum-en", "multilingual"]
        answer = ask(port, "/api/convert", written(GERMAN, "edus"), name="a.edus")
        assert json.loads(answer.text)["model"] == "multilingual"


def test_a_parsed_file_keeps_its_model_and_one_that_is_not_on_offer_is_told_of(menus):
    with serving(RoutingParser(named), menus) as port:
        kept, warnings = changed(port, named("en-large").parse(ENGLISH), edit=REFILL)
        assert (kept.model, warnings) == ("en-large", [])
        doc, (warning,) = changed(port, named("./theirs").parse(GERMAN), edit=REFILL)
        assert (doc.model, "./theirs parsed this text" in warning) == ("multilingual", True)


def test_the_api_words_a_remedy_with_its_own_parameters():
    with serving(named("any")) as port:
        encoding = json.loads(ask(port, "/api/convert", b"caf\xe9").text)
        format = json.loads(ask(port, "/api/convert", "We left.", name="a.xyz").text)
        packed = json.loads(ask(port, "/api/convert", gzip.compress(b"We left.")).text)
    assert (packed["detail"].endswith("Unpack it first."), packed["options"]) == (True, {})
    assert (encoding["type"], list(encoding["options"])) == ("EncodingError", ["encoding"])
    assert (format["options"], "from=txt" in format["detail"]) == ({"from": "txt"}, True)
    assert "--" not in encoding["detail"] + format["detail"]


@pytest.fixture
def annotating(tmp_path):
    return lambda name: serving(named("any"), store=FolderStore(tmp_path, name, ReadOptions()))


def test_the_page_words_a_remedy_itself_and_a_parsers_rs3_is_not_done(annotating, save, tab):
    save("old.txt", "Café au lait.".encode("cp1252"))
    save("parsed.rs3", written(named("any").parse(ENGLISH), "rs3"))
    with annotating("ann") as port:
        app = App(tab, port, "old")
        app.click("Cancel")
        assert tab.inner_text("#notice span").endswith("as UTF-8 (in Excel, “CSV UTF-8”).")
        app.click("Choose how to read it…")
        tab.wait_for_selector("dialog")
        app.click("Cancel")
        tab.get_by_text("parsed", exact=True).click()
        app.shows("parsed")
        assert (len(app.edus()), tab.locator("#outline .pinned").count()) == (3, 0)
        assert "Pinned by you" not in tab.inner_text("#panel")
        app.press("Enter")
        assert tab.text_content("#texts [aria-current=true] small") == "50% pinned"


def test_adjudicating_a_source_that_has_a_tree(annotating, save, tab, tmp_path):
    source = document("(N (N 1 S:old 2) S:kept 3)", ["so", "but", "yet"], id="a")
    save("a.rs3", written(source, "rs3"))
    edge = (2, 0, "contrast"), "dm/dm", "yet"
    ann = signalled(replace(source, tree=tree("(N (N 1 S:new 2) S:kept 3)")), edge)
    bo = replace(source, tree=tree("(N (N 1 S:new 2) S:other 3)"))
    bo = signalled(bo, edge, ((1, 2, "cause"), "dm/dm", "but"))
    for name, doc in ("ann", ann), ("bo", bo):
        save(f"annotations/{name}/a.json", written(doc, "json"))
    with annotating("final") as port:
        app = App(tab, port, "a")
        app.click("Adjudicate")
        app.click("Compare")
        assert tab.inner_text("#panel h2") == "Disagreement 1 of 2 · 0 settled"
        app.press("1")
        assert "No secondary edge" in tab.inner_text("#panel")
        app.press("2")
        assert tab.inner_text("#panel h2") == "Disagreement 2 of 2 · 2 settled"
        assert "differs from what they agree on" not in tab.inner_text("#panel")
    assert rhetorica.read(tmp_path / "annotations/final/a.json") == replace(bo, tree=ann.tree)


def test_a_download_after_a_change_differs_from_its_source_in_that_alone(annotating, save):
    lines = [
        '<rst><header><relations><rel name="a" type="rst"/><rel name="b" type="rst"/></relations>',
        '<sigtypes><sig type="own" subtypes="rare;rarer"/></sigtypes></header><body>',
        '<segment id="7" parent="40" relname="span">We left</segment>',
        '<segment id="9" parent="7" relname="a">as it rained.</segment>',
        '<group id="40" type="span"/></body></rst>',
    ]
    source = rhetorica.read(save("a.rs4", "\n".join(lines)))
    with annotating("ann") as port:
        ready, _ = changed(port, source)
        label = {"edit": "Label", "span": [0, 1], "nucleus": [0, 0], "relation": "b"}
        stored = written(changed(port, ready, edit=label)[0], "json")
        download = outcome(port, "Export", stored=stored, to="rs4")["result"]
    for kept in 'subtypes="rare;rarer"', 'id="9" parent="7" relname="b"', 'group id="40"':
        assert kept in download


def test_texts_that_the_first_release_kept_in_the_browser_open_whole(tab):
    (record,) = json.loads((SAMPLE / "browser.json").read_text("utf-8"))
    store = """(record) => new Promise((done) => {
      const opening = indexedDB.open("rhetorica", 1);
      opening.onupgradeneeded = () =>
        opening.result.createObjectStore("texts", { keyPath: "key" }).add(record);
      opening.onsuccess = () => done(opening.result.close());
    })"""
    with serving(named("any")) as port:
        tab.goto(f"http://127.0.0.1:{port}/static/app.css")
        tab.evaluate(store, record)
        opened = rhetorica.read(
            App(tab, port, record["key"]).download("For Rhetorica").path(), format="json"
        )
    # The browser may ask for an icon for the style sheet.
    tab.faults[:] = [fault for fault in tab.faults if "favicon.ico" not in fault]
    kept = read_text("json", record["stored"])
    assert (opened, opened.decided) == (kept, kept.decided)
    assert (len(kept.signals), len(kept.secondary_edges), bool(kept.decided)) == (1, 1, True)
