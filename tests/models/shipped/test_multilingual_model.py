"""The shipped model multilingual. Its encoder is a download of 1.1 GB."""

import pytest
from places import ROOT
from samples import texts

import rhetorica
from rhetorica import RhetoricaWarning
from rhetorica.models.storage.calibration import read_calibration
from rhetorica.models.storage.folder import MULTILINGUAL_MODEL, find_model
from rhetorica.models.training.config import read_config
from rhetorica.tree.relations import relation_class, relations_of

FOLDER = find_model(MULTILINGUAL_MODEL)


@pytest.fixture(scope="module")
def parser(shared_cache):
    return rhetorica.load(MULTILINGUAL_MODEL)


def test_both_stages_learn_from_the_same_data():
    first = read_config(ROOT / "configs" / "multilingual.toml")
    second = read_config(ROOT / "configs" / "multilingual-second.toml")
    assert (second.data, second.treebanks) == (first.data, first.treebanks)


def test_it_is_calibrated_for_each_language_that_it_lists():
    calibration = read_calibration(FOLDER)
    fits = {fit.language: fit.inventory for fit in (calibration, *calibration.others)}
    assert fits == {"en": None, "ru": None, "zh": None, "de": "pcc", "fa": "persian"}
    (listed,) = (model for model in rhetorica.list_models() if model.name == MULTILINGUAL_MODEL)
    assert listed.languages == list(fits)


@pytest.mark.slow
@pytest.mark.parametrize(
    "edus",
    [
        ["We stayed", " because it rained."],
        ["Мы остались дома,", " потому что шёл дождь."],
        ["因为下雨了，", "我们待在家里。"],
    ],
)
def test_its_own_languages_get_no_warning(parser, edus):
    doc = parser.parse("".join(edus))
    assert (texts(doc), doc.caution) == ([edu.strip() for edu in edus], None)
    assert "causal" in map(relation_class, relations_of(doc))


@pytest.mark.slow
def test_japanese_is_cut_inside_a_run_and_named(parser):
    caution = r"Japanese, which the model was not trained on \(expect up to 40% fewer"
    with pytest.warns(RhetoricaWarning, match=caution):
        doc = parser.parse("雨が降ったので、私たちは家にいた。")
    assert texts(doc) == ["雨が降ったので、", "私たちは家にいた。"]
    assert doc.tree.nuclearity == "SN"


@pytest.mark.slow
def test_german_gets_the_relations_of_its_treebank(shared_cache):
    german = rhetorica.load(MULTILINGUAL_MODEL, inventory="pcc")
    doc = german.parse("Wenn es morgen regnet, bleiben wir zu Hause.")
    assert (doc.tree.children[0].relation, doc.caution) == ("condition", None)
