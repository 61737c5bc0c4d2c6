"""The model goes by the language. Small models stand in for the two that need a download."""

import io
import json
import os
import shutil
import subprocess
import sys
from dataclasses import replace

import pytest
from places import STORED
from samples import document

import rhetorica
from rhetorica import Document, InputError, RhetoricaWarning, Signal
from rhetorica.api.runs.call import Call
from rhetorica.api.runs.output_formats import as_file
from rhetorica.api.runs.streams import StandardInput
from rhetorica.api.runs.trees import Trees
from rhetorica.errors import Remedy, UnfetchedError, UsageError
from rhetorica.models.ensemble import averaged
from rhetorica.models.loading import ParserChoice
from rhetorica.models.routing import model_for
from rhetorica.models.saved import SavedModel
from rhetorica.models.storage.folder import shipped_folder
from rhetorica.parsing.languages import language_of
from rhetorica.tree.binary import splits_of
from rhetorica.tree.document import RelationType
from rhetorica.tree.relations import relations_of

TINY = STORED / "models-3/splitter"
FOR_ENGLISH, FOR_OTHERS = "en-small", "./many"
ENGLISH = "We stayed at home because it rained."
GERMAN = "Wir blieben zu Hause, weil es den ganzen Tag regnete."
RUSSIAN = "Мы остались дома, потому что весь день шёл дождь."

pytestmark = pytest.mark.filterwarnings("ignore:.*so the result may be poor")


@pytest.fixture(scope="module")
def many(tmp_path_factory):
    """A model with no signal heads."""
    return shutil.copytree(TINY, tmp_path_factory.mktemp("routing") / "many")


@pytest.fixture
def loads(many, monkeypatch):
    """The names of the models that have been loaded."""
    folders = {"gum-en": shipped_folder(FOR_ENGLISH), "multilingual": many}
    monkeypatch.setattr("rhetorica.models.loading.shipped_folder", folders.__getitem__)
    names, parser = [], SavedModel.parser
    monkeypatch.setattr(SavedModel, "parser", lambda self: names.append(self.name) or parser(self))
    return names


def origins(documents):
    return [(each.language, each.model) for each in documents]


@pytest.mark.parametrize(
    ("text", "language"),
    [
        (ENGLISH, "en"),
        ("ENGINEERS REPAIRED DAMAGED PIERS", "en"),
        ("My frend he dont like the skool becuase is boring.", "en"),
        ("She said „auf Wiedersehen“ and left the café, which was about to close.", "en"),
        ("The word 雨 means rain, and it is one of the first that children learn.", "en"),
        (GERMAN, "de"),
        (GERMAN.upper(), "de"),
        ("Das Team hat ein Problem mit dem System.", "de"),
        ("We bleven thuis omdat het regende.", "nl"),
        ("No me gusta la lluvia, pero salimos.", "es"),
        (RUSSIAN, "ru"),
        ("因为下雨了，我们待在家里。", "zh"),
        ("چون باران می‌آمد، در خانه ماندیم.", "fa"),
        ("Да.", "und"),
        ("Łódź", None),
        ("12 + 30 = 42", None),
        ("___ __ _____", None),
    ],
)
def test_the_language_of_a_text(text, language):
    assert language_of(text) == language


def test_a_text_is_judged_by_more_than_its_opening():
    assert language_of(f"{ENGLISH} " * 15 + f"{GERMAN} " * 200) == "de"
    assert language_of(f"{GERMAN} " * 10 + f"{ENGLISH} " * 300) == "en"


def test_plain_english_is_told_without_the_identifier():
    script = f"""
import sys, rhetorica
assert rhetorica.load("right-branching").parse(rhetorica.Document.from_edus([{ENGLISH!r}])).language
assert not {{"py3langid", "numpy"}} & set(sys.modules)
"""
    subprocess.run([sys.executable, "-c", script], check=True)


def test_one_model_for_several_texts():
    english, german = Document("a", ENGLISH), Document("b", GERMAN)
    assert (model_for([english]), model_for([english, german])) == ("gum-en", "multilingual")


def test_each_text_gets_its_model_in_order(loads):
    errors, parser = [], rhetorica.load()
    texts = [ENGLISH, GERMAN, "", RUSSIAN, None, ENGLISH]
    parsed = list(parser.parse_many(texts, on_error=errors.append))
    assert [each.text for each in parsed] == list(filter(None, texts))
    english = "en", FOR_ENGLISH
    assert origins(parsed) == [english, ("de", FOR_OTHERS), ("ru", FOR_OTHERS), english]
    assert [str(error)[:6] for error in errors] == ["item 3", "item 5"]
    assert loads == [FOR_ENGLISH, FOR_OTHERS]


@pytest.mark.parametrize(("text", "model"), [(ENGLISH, FOR_ENGLISH), (GERMAN, FOR_OTHERS)])
def test_every_way_in_loads_only_the_model_for_the_language(loads, text, model):
    parser = rhetorica.load()
    parsed = parser.parse(text)
    made = [parsed, parser.segment(text), parser.read(text).parse()]
    made.append(parser.parse(replace(parsed, language=None), complete=True))
    assert {(each.model, each.model_version) for each in made} == {(model, parsed.model_version)}
    assert rhetorica.load("left-branching").parse(text).edus == parsed.edus
    assert set(loads) == {model}


def test_a_stated_language_and_a_named_model_are_obeyed(loads):
    stated = [Document("a", ENGLISH, language="nl"), Document("b", GERMAN, language="en-GB")]
    parsed = rhetorica.load().parse_many(stated)
    assert origins(parsed) == [("nl", FOR_OTHERS), ("en-GB", FOR_ENGLISH)]
    assert origins([rhetorica.load(FOR_ENGLISH).parse(GERMAN)]) == [("de", FOR_ENGLISH)]


def test_an_inventory_that_only_multilingual_has_chooses_it():
    assert RelationType("e-elaboration", False) in ParserChoice(inventory="pcc").relation_types()
    assert ParserChoice().with_inventory_if_own("persian").inventory == "persian"
    assert ParserChoice(inventory="gum").is_routed
    with pytest.raises(UsageError, match="no inventory 'nope'"):
        rhetorica.load(inventory="nope")


def test_the_spacy_pipe_routes(loads):
    spacy = pytest.importorskip("spacy")
    nlp = spacy.blank("xx")
    nlp.add_pipe("rhetorica")
    parsed = (doc._.rhetorica for doc in nlp.pipe([GERMAN, ENGLISH]))
    assert origins(parsed) == [("de", FOR_OTHERS), ("en", FOR_ENGLISH)]


def test_a_failed_download_stops_a_folder_and_the_same_command_goes_on(
    loads, run, save, monkeypatch
):
    def offline(self, parser=SavedModel.parser):
        if self.name == FOR_OTHERS:
            raise UnfetchedError("it is not cached.", Remedy("Use {encoder}.", encoder=None))
        return parser(self)

    for name, text in {"a": ENGLISH, "b": GERMAN, "c": RUSSIAN}.items():
        save(f"in/{name}.txt", text)
    with monkeypatch.context() as patch:
        patch.setattr(SavedModel, "parser", offline)
        stopped = run("parse", "in", "-o", "all.jsonl")
    assert (stopped.status, stopped.err.count("error:")) == (1, 1)
    assert "b is in German, which needs the model multilingual: it is not cached" in stopped.err
    loads.clear()
    assert run("parse", "in", "-o", "all.jsonl").status == 0
    models = [each.model for each in rhetorica.read_many("all.jsonl")]
    assert (models, loads) == ([FOR_ENGLISH, FOR_OTHERS, FOR_OTHERS], [FOR_OTHERS])


def test_without_a_network_german_gets_the_remedy_and_no_tree(tmp_path):
    empty = dict.fromkeys(("HF_HOME", "HF_HUB_CACHE", "RHETORICA_CACHE"), str(tmp_path))
    done = subprocess.run(
        [sys.executable, "-m", "rhetorica", "parse", "-"],
        input=GERMAN,
        env=os.environ | empty | {"HF_HUB_OFFLINE": "1"},
        capture_output=True,
        text=True,
    )
    (line,) = done.stderr.splitlines()
    assert (done.returncode, done.stdout) == (1, "")
    assert "in German" in line and "xlm-roberta-base" in line and "--encoder" in line
    assert "en-small" not in line


@pytest.mark.parametrize("cause", ["a text", "a tree", "nothing"])
def test_a_comparison_has_one_model_for_all_its_texts(loads, cause):
    tree = replace(document("(N 1 S:cause 2)", ["We stayed", "as it rained."]), id="b")
    other = {
        "a text": Document("b", GERMAN),
        "a tree": replace(tree, model="multilingual"),
        "nothing": tree,
    }[cause]
    records = as_file(Document("a", ENGLISH), "jsonl")
    records += as_file(other, "jsonl")
    stream = StandardInput(io.BufferedReader(io.BytesIO(records.encode())))
    trees = Trees(stream, Call.of(format="jsonl"), ParserChoice(), one_model=True)
    first, _ = trees.documents()
    assert [first.model] == loads == [FOR_ENGLISH if cause == "nothing" else FOR_OTHERS]


def test_an_unfinished_annotation_is_completed_within_its_scheme(loads, tmp_path):
    edus = ["We stayed", "because it rained,", "although we wanted to go."]
    scheme = tuple(RelationType(name, False) for name in ("own", "concession", "cause"))
    half = document("(R (N 1 S:own 2) R 3)", edus)
    half = replace(half, decided={(0, 1): "relation"}, relation_types=scheme)
    rhetorica.write(half, tmp_path / "a.json")
    (whole,) = Trees(tmp_path / "a.json", Call.of(), ParserChoice()).documents()
    assert (0, 0, 1, "NS", "own") in splits_of(whole.tree)
    assert (relations_of(whole), whole.language) == ({"own", "concession"}, "en")


def test_complete_keeps_none_of_a_parsers_nodes(loads, run, save):
    save("a.edus", "If it rains,\nwe will stay.\n")
    run("parse", "a.edus", "--model", "right-branching", "-o", "a.rs3")
    run("parse", "a.rs3", "--complete", "-o", "b.json")
    completed = rhetorica.read("b.json")
    assert (relations_of(completed), completed.decided) == ({"contingency-condition"}, {})


@pytest.mark.parametrize("model", [None, "many"])
def test_english_gets_signals_and_other_languages_none(loads, many, model):
    parser = rhetorica.load(model and many)
    with pytest.warns(RhetoricaWarning, match="only in English"):
        german, english = parser.parse_many([GERMAN, ENGLISH], signals=True)
    assert (german.signals, german.tree) == ((), parser.parse(GERMAN).tree)
    assert (english.tree, english.model) == (parser.parse(ENGLISH).tree, loads[0 if model else 1])
    tree = document("(N 1 S:causal-cause 2)", ["We stayed", "because it rained."])
    assert ((10, 17),) in [signal.anchors for signal in parser.add_signals(tree).signals]


def test_a_german_tree_keeps_its_own_signals_and_loads_no_model(loads):
    tree = document("(N 1 S:cause 2)", ["Wir blieben zu Hause,", "weil es regnete."])
    tree = replace(tree, signals=(Signal((1, 1), "dm", "dm", ((22, 26),)),))
    with pytest.warns(RhetoricaWarning, match="only in English"):
        assert rhetorica.load().add_signals(tree, replace=True).signals == tree.signals
    assert not loads


def test_signals_writes_a_format_that_loses_nothing_of_the_input(loads, run):
    parsed = rhetorica.load().parse(ENGLISH)
    rhetorica.write(parsed, "parsed/a.json")
    rhetorica.write(document("(N 1 S:cause 2)", ["We left", "because it rained."]), "gold/a.rs3")
    for folder in "parsed", "gold":
        assert run("signals", folder, "-o", f"{folder}-signals").status == 0
    enriched = rhetorica.read("parsed-signals/a.json")
    assert enriched.signals and enriched.tree.confidence == parsed.tree.confidence > 0
    assert rhetorica.read("gold-signals/a.rs4").signals


@pytest.mark.parametrize("command", ["parse", "segment", "signals"])
def test_a_persons_tree_is_replaced_only_when_told(loads, run, command):
    own = document("(N 1 S:own 2)", ["We stayed at home", "because it rained."])
    rhetorica.write(own, "own.json")
    rhetorica.write(document("(N 1 S:x 2)", ["We went", "as it cleared."]), "a.json")
    refused = run(command, "a.json", "-o", "own.json")
    assert refused.status and "--overwrite" in refused.err
    assert rhetorica.read("own.json").tree == own.tree
    assert command == "signals" or not loads
    assert run(command, "a.json", "-o", "own.json", "--overwrite").status == 0
    assert rhetorica.read("own.json").text == "We went as it cleared."


def test_an_encoder_that_cannot_apply_is_an_error(many, tmp_path):
    with pytest.raises(UsageError, match="holds its own encoder") as refusal:
        rhetorica.load(many, encoder=tmp_path)
    assert refusal.value.remedy.options == {"encoder": None}
    with pytest.raises(rhetorica.ModelError, match=r"has no config\.json"):
        rhetorica.load(encoder=tmp_path)


def test_an_unknown_device_is_refused_before_any_text():
    pytest.importorskip("torch")
    with pytest.raises(InputError, match="abacus"):
        rhetorica.load(device="abacus")


def test_a_files_name_is_not_a_text_and_its_path_is_read(loads, save, tmp_path, monkeypatch):
    path, parser = save("essay.md", f"**{ENGLISH}**"), rhetorica.load()
    monkeypatch.chdir(tmp_path)
    for work in parser.parse, parser.segment, parser.read, lambda s: next(parser.parse_many([s])):
        with pytest.raises(InputError, match=r"Path\('essay.md'\)"):
            work("essay.md")
        assert " ".join(edu.text for edu in work(path).edus) == ENGLISH
    assert parser.parse("other.md").text == "other.md"
    assert parser.parse(path, complete=True).id == "essay"


def test_a_version_changes_with_the_weights_alone(many, tmp_path):
    def version(folder, **how):
        return SavedModel(folder, **how).parser().segment(ENGLISH).model_version

    copy = shutil.copytree(many, tmp_path / "renamed")
    (copy / "checksums.json").unlink()
    manifest = json.loads((copy / "model.json").read_bytes())
    (copy / "model.json").write_bytes(json.dumps(manifest, indent=1).replace("\n", "\r\n").encode())
    assert version(copy, precision="float32") == version(many)
    weights = bytearray((copy / "weights.safetensors").read_bytes())
    weights[-2] ^= 1
    (copy / "weights.safetensors").write_bytes(weights)
    assert version(copy) != version(many)


@pytest.mark.parametrize("name", ["top-down", "bottom-up", "two-stage", "summariser"])
def test_every_architecture_records_itself_and_marks_its_edus(loads, stored_models, name):
    pytest.importorskip("torch")
    encoder = None if name == "two-stage" else stored_models / "encoder"
    parsed = rhetorica.load(stored_models / name, encoder=encoder).parse(ENGLISH)
    assert (parsed.language, parsed.model, len(parsed.model_version)) == ("en", f"./{name}", 12)
    assert all(edu.confidence for edu in parsed.edus)


def test_baselines_attention_and_ensembles_record_themselves(many, stored_models):
    given = Document.from_edus(["We stayed at home", "because it rained."])
    reading = rhetorica.load(many).read(given)
    made = [rhetorica.load(name).parse(given) for name in ("left-branching", "right-branching")]
    made += [averaged([reading, reading], weights).parse() for weights in ((1, 1), (1, 2))]
    assert [each.model for each in made[1:3]] == ["right-branching", "./many + ./many"]
    assert len({each.model_version for each in made}) == 4
    pytest.importorskip("torch")
    induced = rhetorica.load_attention(stored_models / "encoder", "1.1", stride=4).parse(given)
    assert (induced.language, induced.model) == ("en", "attention of ./encoder")


@pytest.mark.slow
@pytest.mark.parametrize("how", [(), ("--ray",)], ids=["here", "on Ray"])
def test_the_shipped_models_share_a_folder(save, tmp_path, how):
    for name, text in {"a": GERMAN, "b": ENGLISH}.items():
        save(f"in/{name}.txt", text)
    command = [sys.executable, "-m", "rhetorica", "parse", "in", "--signals", "-o", "out.jsonl"]
    subprocess.run([*command, *how], cwd=tmp_path, check=True)
    german, english = rhetorica.read_many(tmp_path / "out.jsonl")
    assert origins([german, english]) == [("de", "multilingual"), ("en", "gum-en")]
    assert relations_of(german) == relations_of(english) == {"causal-cause"}
    assert english.signals and not german.signals
