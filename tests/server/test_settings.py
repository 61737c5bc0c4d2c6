"""A text keeps its model, language, inventory and suggestions, until they are changed."""

import random
import shutil
from dataclasses import replace

import pytest
from edited import edited, random_edit
from places import STORED
from samples import document, read_text, written
from servers import App, outcome, serving
from stand_ins import ENGLISH, GERMAN, Models

import rhetorica
from rhetorica import Document, Edu, InputError
from rhetorica.editing.draft import Draft
from rhetorica.editing.filling import left_open
from rhetorica.editing.recutting import kept_edus, recut
from rhetorica.errors import Remedy, UnfetchedError, unwarned
from rhetorica.files.corpora.folder import ReadOptions
from rhetorica.models.loading import ParserChoice
from rhetorica.models.routing import RoutingParser
from rhetorica.parsing.assistant import Assistant
from rhetorica.server.editor.menus import Menus, models_near
from rhetorica.server.folder.store import FolderStore
from rhetorica.tree.document import RelationType, Settings, unanalysed
from rhetorica.tree.pins import inner_nodes, pins_in
from rhetorica.tree.sentence_trees import folded

SHEET = RelationType("cause", False), RelationType("list", True)


@pytest.fixture
def models(monkeypatch):
    return Models(monkeypatch)


def asked(port, question, doc, **fields):
    answer = outcome(port, question, stored=written(doc, "json"), **fields)
    assert "result" in answer, answer
    return read_text("json", answer["result"]["stored"])


def confirming(doc):
    return {"edit": "Confirm", "span": [0, len(doc.edus) - 1]}


def configured(port, doc, **wanted):
    starts = outcome(port, "Prepare", stored=written(doc, "json"), wanted=wanted)["result"]
    return asked(port, "Configure", doc, wanted=wanted, starts=starts)


def labels(doc):
    return {node.relation for node in doc.tree.walk()} - {None, "span", "undecided"}


def test_a_text_keeps_its_model_under_any_server_and_while_suggestions_are_off(models):
    with serving(*models.routed()) as port:
        german = asked(port, "Change", Document("a", GERMAN))
        english = asked(port, "Change", Document("b", ENGLISH), model="en-large")
        quiet = configured(port, english, suggest=False)
    assert (german._settings, german.language) == (Settings("multilingual", True), "de")
    assert (quiet.model, quiet.tree.is_forest) == (None, True)
    with serving(*models.only("gum-en")) as port:
        assert asked(port, "Change", german, edit=confirming(german)).model == "multilingual"
        assert asked(port, "Change", quiet, suggest=True).tree.is_forest
        assert configured(port, quiet, suggest=True).model == "en-large"


PCC = ParserChoice(inventory="pcc")


def started_with_pcc():
    return PCC.deferred(print), Menus(models_near(PCC, []), PCC.relation_types())


def test_a_text_keeps_which_of_its_models_inventories_fills_it_in(models):
    with serving(*started_with_pcc()) as port:
        begun = asked(port, "Change", Document("a", GERMAN))
    parsed_outside = replace(begun, _settings=None)
    for server in models.routed(), started_with_pcc():
        with serving(*server) as port:
            for doc in begun, parsed_outside:
                answer = outcome(port, "Change", stored=written(doc, "json"), edit=confirming(doc))
                edited = read_text("json", answer["result"]["stored"])
                assert (edited.model, answer["warnings"]) == ("multilingual (pcc)", [])


def test_a_models_inventory_and_the_texts_relations_change_together(models):
    def setting(doc):
        return doc._settings.model, set(doc.relation_types) == set(PCC.relation_types())

    with serving(*models.routed()) as port:
        setup = outcome(port, "Setup")["result"]
        doc = asked(port, "Change", Document("a", GERMAN))
        by_model = configured(port, doc, model="multilingual (pcc)", afresh=True)
        offered = setup["inventories"]
        by_relations = configured(port, doc, inventory=offered["Those of multilingual (pcc)"])
        back = configured(port, by_model, model=setup["byLanguage"], afresh=True)
        back_by_relations = configured(port, by_model, inventory=offered["GUM's"])
    with serving(*started_with_pcc()) as port:
        by_project = asked(port, "Change", doc)
    assert {"multilingual (pcc)", "multilingual (persian)"} < set(setup["models"])
    assert set(map(setting, [by_model, by_relations, by_project])) == {("multilingual (pcc)", True)}
    assert set(map(setting, [doc, back, back_by_relations])) == {("multilingual", False)}


def test_blind_annotation_leaves_a_texts_setting_alone_and_saves_none_on_opening(models):
    with serving(*models.routed()) as port:
        doc = asked(port, "Change", Document("a", ENGLISH))
    with serving(*models.routed(blind=True)) as port:
        opened = outcome(port, "Change", stored=written(doc, "json"))["result"]
        hidden = read_text("json", opened["stored"])
        found = outcome(port, "Suggest", stored=opened["stored"], span=[0, 3], after=1)["result"]
        split = asked(port, "Change", hidden, edit={"edit": "SplitEdu", "offset": 10})
        begun_blind = asked(port, "Change", Document("b", ENGLISH))
    assert (opened["suggest"], opened["isRedrawn"], found["relations"]) == (False, False, [])
    assert (hidden.tree.is_forest, split.tree.is_forest) == (True, True)
    assert (split._settings.suggest, begun_blind._settings.suggest) == (True, False)
    with serving(*models.routed()) as port:
        assert not asked(port, "Change", split).tree.is_forest


def test_no_other_model_stands_in_for_one_that_is_gone(models):
    with serving(*models.only("./mine")) as port:
        doc = asked(port, "Change", Document("a", ENGLISH))
    with serving(*models.routed()) as port:
        assert "./mine" in outcome(port, "Prepare", stored=written(doc, "json"))["problem"]
        pinned = asked(port, "Change", doc, edit=confirming(doc), parser="if ready")
    assert (pinned.tree, len(pinned.decided), pinned._settings.model) == (doc.tree, 1, "./mine")


def test_a_chosen_language_stays_and_can_choose_the_model(models):
    with serving(*models.routed()) as port:
        doc = asked(port, "Change", Document("a", ENGLISH))
        by_language = outcome(port, "Setup")["result"]["byLanguage"]
        dutch = configured(port, doc, language="nl", model=by_language, afresh=True)
        dutch = asked(port, "Change", dutch, edit=confirming(dutch))
    assert (doc.model, dutch.model, dutch.language) == ("gum-en", "multilingual", "nl")


def test_another_model_cuts_new_edus_but_for_those_that_a_person_set(models):
    with serving(*models.routed()) as port:
        coarse = asked(port, "Change", Document("a", f"{ENGLISH} It ended."), model="en-small")
        split = asked(port, "Change", coarse, edit={"edit": "SplitEdu", "offset": 10})
        fine = configured(port, split, model="gum-en", afresh=True)
        given = asked(port, "Change", Document.from_edus(["We left, sadly.", "It rained."]))
        assert configured(port, given, model="en-large", afresh=True).edus == given.edus
    assert [edu.text for edu in fine.edus] == [
        *("We stayed", "in the house, because it was raining."),
        *("The wind rose,", "and the lights went out.", "It ended."),
    ]
    assert (fine.model, fine.decided) == ("gum-en", split.decided)


def test_a_tree_over_sentences_stays_one(models):
    with serving(*models.routed()) as port:
        doc = folded(asked(port, "Change", Document("a", f"{ENGLISH} It ended.")))
        afresh = configured(port, doc, model="en-large", afresh=True)
        split = asked(port, "Change", afresh, edit={"edit": "SplitEdu", "offset": 10})
    assert (afresh.edus, afresh.leaves) == (doc.edus, "sentences")
    assert (split.sentences[0].text, split.leaves) == ("We stayed", "sentences")


def on_words(doc):
    """Each pin, signal and edge, by the offsets of its EDUs."""
    starts = [*(edu.start for edu in doc.edus), len(doc.text)]

    def words(span):
        return span and (starts[span[0]], starts[span[1] + 1])

    return (
        {(*(starts[gap] for gap in p.gaps), p.roles, p.relations) for p in pins_in(doc).values()},
        {(words(edge.source), words(edge.target)) for edge in doc.secondary_edges},
    )


@pytest.mark.parametrize("seed", range(20))
def test_new_edus_leave_every_pin_on_its_words(seed):
    chance = random.Random(seed)
    bare = Document.from_edus([f"w{n} x{n} y{n}" for n in range(14)])
    edus = tuple(Edu(edu.start, edu.end, edu.text, 0.9) for edu in bare.edus)
    with unwarned():
        doc = left_open(Draft.of(replace(bare, edus=edus)))
        while len(doc.decided) < 3:
            try:
                doc = edited(doc, random_edit(doc, chance))
            except InputError:
                continue
        offsets = [0, *(n + 1 for n, letter in enumerate(doc.text) if letter == " ")]
        starts = [(offset, 0.5) for offset in sorted(chance.sample(offsets, 15))]
        new = left_open(recut(draft := Draft.of(doc), starts))
    assert on_words(new) == on_words(doc)
    assert "".join(edu.text for edu in new.edus).replace(" ", "") == doc.text.replace(" ", "")
    kept = {doc.edus[index] for index in kept_edus(draft)}
    free = {offset for offset, _ in starts if not any(e.start <= offset < e.end for e in kept)}
    assert kept <= set(new.edus)
    assert free <= {edu.start for edu in new.edus}


def test_a_projects_inventory_takes_the_place_of_a_begun_texts(models):
    with serving(*models.routed()) as port:
        doc = asked(port, "Change", Document("a", f"{ENGLISH} {ENGLISH}"))
        label = {"edit": "Label", "span": confirming(doc)["span"], "nucleus": None}
        doc = asked(port, "Change", doc, edit=label | {"relation": "joint-other"})
    with serving(*models.routed(inventory=SHEET)) as port:
        answer = outcome(port, "Change", stored=written(doc, "json"))
        opened = read_text("json", answer["result"]["stored"])
        pinned = asked(port, "Change", opened, edit=confirming(doc) | {"below": True})
        stale = label | {"relation": "joint-sequence"}
        assert "problem" in outcome(port, "Change", stored=written(doc, "json"), edit=stale)
    assert ("project's relations" in str(answer["warnings"]), opened.decided) == (True, doc.decided)
    assert (answer["result"]["isRedrawn"], set(pinned.relation_types)) == (True, set(SHEET))
    assert labels(pinned) - {"cause", "list"} == {"joint-other"}


def test_no_relation_is_suggested_that_the_model_all_but_rules_out():
    assistant = Assistant(rhetorica.load("en-small"))
    doc = Document.from_edus(["She said", "that it was raining."])
    usual = assistant.alternatives(doc, (0, 1), 0)[1]
    assert usual[0].relation == "attribution-positive"
    assert assistant.alternatives(replace(doc, relation_types=SHEET), (0, 1), 0)[1] == []


def test_an_edit_whose_model_is_not_ready_keeps_the_rest_of_the_tree(models):
    with serving(*models.routed()) as port:
        doc = asked(port, "Change", Document("a", ENGLISH))
    with serving(*models.routed()) as port:
        split = {"edit": "SplitEdu", "offset": 10}
        early = asked(port, "Change", doc, edit=split, parser="if ready")
        again = outcome(port, "Change", stored=written(early, "json"), parser="if ready")
        late = asked(port, "Change", early)
        assert late == asked(port, "Change", doc, edit=split)
    texts = [{each.text_of(node) for node in inner_nodes(each)} for each in (doc, early)]
    assert (texts[0] < texts[1], again["result"]["awaitsParser"]) == (True, True)


@pytest.mark.parametrize("parser", ["wait", "if ready"])
def test_work_that_the_first_release_saved_opens_and_goes_on_with_every_pin(
    models, parser, tmp_path
):
    shutil.copytree(STORED / "editor-1/texts", tmp_path, dirs_exist_ok=True)
    files = sorted(tmp_path.glob("annotations/*/**/*.json"))
    assert len(files) == 4
    for file in files:
        old, annotator = rhetorica.read(file), file.relative_to(tmp_path).parts[1]
        store = FolderStore(tmp_path, annotator, ReadOptions())
        with serving(*models.routed(), store) as port:
            (key,) = (each.key for each in store.listing() if each.key.endswith(file.stem))
            loaded = read_text("json", outcome(port, "Load", key=key)["result"]["stored"])
            # Bo worked blind, and the page's choice for new texts is the other one.
            opened = asked(port, "Change", loaded, parser=parser, suggest=annotator == "bo")
            refilled = asked(port, "Change", opened, parser=parser, edit={"edit": "Refill"})
        for doc in opened, refilled:
            assert (pins_in(doc), doc.decided, doc.edus) == (pins_in(old), old.decided, old.edus)
            assert (doc.signals, doc.secondary_edges) == (old.signals, old.secondary_edges)
        assert (bool(pins_in(old)), opened.tree) == (True, old.tree)


def test_a_failed_download_offers_another_model_for_that_text_alone(models, save, tab, tmp_path):
    def offline(name):
        if name == "gum-en":
            raise UnfetchedError("there is no network.", Remedy("Use {model}.", model="en-small"))
        return models.named(name)

    save("storm.txt", ENGLISH)
    save("sturm.txt", GERMAN)
    store = FolderStore(tmp_path, "ann", ReadOptions())
    with serving(RoutingParser(offline), models.routed()[1], store) as port:
        app = App(tab, port, "storm")
        assert tab.inner_text("#stage") == "This text has not been parsed."
        app.click("Use en-small")
        assert len(app.edus()) == 2
        app.visit("sturm")
        assert len(app.edus()) == 4


def test_settings_are_no_part_of_a_new_parse():
    doc = replace(document("(N 1 S:a 2)"), _settings=Settings("en-small", False))
    assert read_text("json", written(doc, "json"))._settings == doc._settings
    assert unanalysed(doc)._settings is None


def test_a_change_of_model_is_asked_for_undone_in_one_step_and_kept(models, save, tab, tmp_path):
    def stored():
        doc = rhetorica.read(tmp_path / "annotations/ann/storm.json")
        return doc._settings.model, len(doc.edus), len(doc.decided)

    def choose_model(name):
        app.click("Settings")
        tab.get_by_label("The model").select_option(name)
        app.click("Apply")

    save("storm.txt", f"{ENGLISH} It ended, at last. We slept.")
    with serving(*models.routed(), FolderStore(tmp_path, "ann", ReadOptions())) as port:
        app = App(tab, port, "storm")
        before = app.rows()
        choose_model("en-small")
        assert "en-small cuts the text into EDUs again" in tab.inner_text("dialog")
        app.click("Cancel")
        assert (app.rows(), list(tmp_path.rglob("*.json"))) == (before, [])
        choose_model("en-small")
        app.click("Change")
        assert (len(app.edus()), stored()) == (4, ("en-small", 4, 0))
        app.press("Control+z")
        assert (app.rows(), stored()) == (before, ("gum-en", 7, 0))
        app.press("Control+y")
        app.reload()
        app.press("Enter")
        assert stored() == ("en-small", 4, 1)
        app.click("Settings")
        app.click("Parse afresh…")
        tab.get_by_label("Keep my pin").uncheck()
        app.click("Parse afresh")
        assert stored() == ("en-small", 4, 0)
        app.press("Control+z")
        assert stored() == ("en-small", 4, 1)
