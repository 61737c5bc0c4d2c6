"""Matter that recurs across texts is left out of every count, and the writers' own words stay."""

import json
import random
from dataclasses import replace

import pytest

import rhetorica
from rhetorica import Document, RhetoricaWarning
from rhetorica.analysis.recurring import screening
from rhetorica.analysis.recurring.screening import Screened
from rhetorica.models.loading import ParserChoice
from rhetorica.tree.binary import Split, tree_of
from rhetorica.tree.blanking import blanked
from rhetorica.tree.dependencies import arcs_of
from rhetorica.tree.document import Signal
from rhetorica.tree.text import raw_document

PROMPT = "Although zoos protect rare animals, many people want them closed. What is your view?"
OTHERS = (
    "Some towns have made their buses free for everyone. Should yours do so too?",
    "Describe a journey that changed how you see your home. Say why it did.",
)
WORDS = """bread river music winter garden lamp letter horse market window teacher island candle
    forest engine pocket mirror ladder cousin harbour village pencil kitchen thunder""".split()  # noqa: SIM905
TOWNS = "Paris Lima Oslo Cairo Quito Hanoi Delhi Accra Tokyo Perth Kyiv Bern".split()  # noqa: SIM905


def prose(seed, sentences=4):
    chance = random.Random(seed)
    return " ".join(" ".join(chance.sample(WORDS, 8)).capitalize() + "." for _ in range(sentences))


def left_of(texts, group=lambda number: None):
    documents = (replace(raw_document(t, str(n)), folder=group(n)) for n, t in enumerate(texts))
    return [" ".join(document.text.split()) for document in Screened(documents)]


def mistyped(number):
    words = PROMPT.split()
    words[number] = words[number][1:] if number % 2 else ""
    return "Topic: " * (number % 3 == 0) + " ".join(words)


GIVEN = {
    "above": lambda n, own: f"BIO 210\n\nPrompt: {PROMPT}\n\n{own}",
    "on lines": lambda n, own: f"Academic Writing\n{PROMPT}\n{own}",
    "run in": lambda n, own: f"{PROMPT} Discuss. {own}",
    "with no stop": lambda n, own: f"The case for and against modern zoos {own}",
    "with a stop forgotten": lambda n, own: f"{PROMPT[: -1 if n < 2 else None]} {own}",
    "mistyped": lambda n, own: f"{mistyped(n)} {own}",
    "several": lambda n, own: f"{(PROMPT, *OTHERS)[n % 3]} {own}",
    "unevenly several": lambda n, own: f"{PROMPT if n > 2 else OTHERS[0]} {own}",
    "pasted by half": lambda n, own: f"{PROMPT}\n\n{own}" if n % 2 else own,
    "below": lambda n, own: f"{own} I declare that nobody helped me with this work.",
    "a short thesis": lambda n, own: f"Money is the root of all evil. {own}",
    "in the first person": lambda n, own: (
        f"I think that zoos are cruel. Do you agree with me? {own}"
    ),
    "between": lambda n, own: own.replace(". ", ".\n\nWhat happened next?\n\n", 1),
    "in Chinese": lambda n, own: f"有人认为动物园应该关闭，你怎么看？{own}",
}


@pytest.mark.parametrize("way", GIVEN)
def test_what_was_given_goes(way):
    own = list(map(prose, range(12)))
    assert left_of(GIVEN[way](*each) for each in enumerate(own)) == own


def test_a_prompt_of_one_small_group_goes():
    own = list(map(prose, range(30)))
    texts = [f"{PROMPT} {text}" if n < 4 else text for n, text in enumerate(own)]
    assert left_of(texts, lambda n: str(n < 4)) == own


def test_a_sentence_that_goes_on_from_the_prompt_stays():
    own = f"{PROMPT.partition('.')[0]}, not me. {prose(9)}"
    assert left_of([own, *(f"{PROMPT} {prose(n)}" for n in range(8))])[0] == own


def test_a_title_above_the_prompt_and_the_writers_echo_of_it_stay():
    own = [f"{PROMPT} {prose(n)}" if n == 0 else prose(n) for n in range(8)]
    texts = [f"{WORDS[n]}\n\n{PROMPT}\n\n{text}" for n, text in enumerate(own)]
    assert left_of(texts) == [f"{WORDS[n]} {text}" for n, text in enumerate(own)]


OWN = {
    "a few share a sentence": lambda n: f"{PROMPT}\n\n{prose(n)}" if n < 4 else prose(n),
    "a frame": lambda n: f"The thing that I like most is my {WORDS[n]}. {prose(n)}",
    "a frame for a name": lambda n: (
        f"Of all the towns in the world, I would most like to see {TOWNS[n]}. {prose(n)}"
    ),
    "a stance": lambda n: f"I {('agree', 'disagree')[n % 2]} with this statement. {prose(n)}",
    "a last word": lambda n: f"{prose(n)}\n\nThat is why I agree with this statement.",
    "a taught phrase": lambda n: "Every coin has two different sides. " * (n < 8) + prose(n),
    "short answers": lambda n: f"{('Yes', 'No')[n % 2]}. {prose(n)}",
    "one answer": lambda n: "I have nothing more to say about it" + "." * n,
    "headings": lambda n: f"Introduction\n\n{prose(n)}\n\nMaterials and methods\n\n{prose(n + 99)}",
    "letters": lambda n: (
        f"Dear Sir\n\nI am writing to apply for the post. {prose(n)}\n\n"
        "I look forward to hearing from you.\n\nYours faithfully"
    ),
    "two drafts each": lambda n: f"{prose(n // 2)} {prose(n + 99)}",
    "three drafts each": lambda n: f"{prose(n // 3, 9)} {prose(n + 99, 1)}",
    "six revisions each": lambda n: " ".join(
        prose(f"{n // 6} {at} {n * (at % 2)}", 1) for at in range(9)
    ),
}


@pytest.mark.parametrize("way", OWN)
def test_the_writers_own_words_stay(way):
    texts = list(map(OWN[way], range(12)))
    assert left_of(texts) == [" ".join(text.split()) for text in texts]


def test_a_stance_after_the_prompt_stays():
    own = [f"I agree with this statement. {prose(n)}" for n in range(8)]
    assert left_of(f"{PROMPT} {text}" for text in own) == own


def test_three_writers_may_open_alike():
    own = [f"The teacher was very good. {prose(n)}" for n in range(3)]
    assert left_of(own) == own


def test_a_large_corpus_waits_outside_memory(monkeypatch):
    monkeypatch.setattr(screening, "_CHARACTERS_IN_MEMORY", 500)
    monkeypatch.setattr(screening, "_TEXTS_IN_A_BATCH", 5)
    own = list(map(prose, range(12)))
    assert left_of(f"{PROMPT} {text}" for text in own) == own


def with_tree(number):
    edus = "Although zoos protect rare animals,", "many people want them closed.", ""
    document = Document.from_edus([*edus, prose(number, 1), prose(number + 99, 1)], id=str(number))
    splits = (0, 1, 3, "SN", "background"), (0, 0, 1, "SN", "concession"), (2, 2, 3, "NS", "cause")
    signals = tuple(Signal((edu, edu), "dm", "dm") for edu in (0, 3))
    return replace(document, tree=tree_of(map(Split._make, splits)), signals=signals)


def test_a_tree_loses_only_the_relations_of_what_is_cut():
    document = with_tree(1)
    shorter = blanked(document, [(0, document.edus[1].end)])
    assert shorter.edus == document.edus[2:]
    assert shorter.tree == tree_of([Split(0, 0, 1, "NS", "cause")])
    assert [signal.source for signal in shorter.signals] == [(1, 1)]
    arcs = replace(document, tree=None, signals=(), dependencies=arcs_of(document.tree))
    found = blanked(arcs, [(document.edus[2].start, document.edus[2].end)]).dependencies
    assert [(arc.head, arc.relation) for arc in found] == [
        (1, "concession"),
        (None, None),
        (1, "cause"),
    ]


def test_the_commands_that_count_agree():
    documents = list(map(with_tree, range(4)))
    with pytest.warns(RhetoricaWarning, match="“Although zoos.*4 texts.*whole=True"):
        hits, rows = list(rhetorica.query(documents)), rhetorica.measure(documents)
        counts = rhetorica.stats(documents).to_dict()
    assert {(hit["relation"], hit["nucleus_head"]) for hit in hits} == {("cause", 3)}
    assert sum(row["edus"] for row in rows) == counts["edus"] == 8
    assert len(list(rhetorica.query(documents, relation="concession", whole=True))) == 4


@pytest.mark.filterwarnings("ignore::rhetorica.RhetoricaWarning")
def test_the_report_names_it(tmp_path):
    documents = [replace(with_tree(n), folder="ab"[n % 2]) for n in range(4)]
    report = rhetorica.compare(documents, "folder", tmp_path)
    text = PROMPT.removesuffix(" What is your view?")
    assert report.to_dict()["recurring"] == [{"text": text, "documents": ["0", "1", "2", "3"]}]
    assert [group["edus"] for group in report.groups] == [4, 4]
    assert text in (tmp_path / "report.html").read_text("utf-8")


@pytest.mark.slow
@pytest.mark.filterwarnings("ignore::rhetorica.RhetoricaWarning")
def test_trees_of_another_version_are_cut_and_load_no_model(save, tmp_path, monkeypatch):
    parser = rhetorica.load("en-small")
    for number in range(4):
        parsed = parser(f"{PROMPT}\n\n{prose(number, 2)}")
        save(f"in/{number}.json", replace(parsed, model_version="0" * 12).to_json())
    monkeypatch.setattr(ParserChoice, "load", None)
    with pytest.warns(RhetoricaWarning, match="only cut out.*version of en-small.*parse them"):
        rhetorica.measure(tmp_path / "in")


@pytest.mark.slow
@pytest.mark.filterwarnings("ignore::rhetorica.RhetoricaWarning")
def test_a_comparison_is_that_of_the_writers_words_however_they_come(save, tmp_path):
    texts = {f"{'ab'[n % 2]}/{n}": prose(n, 2) for n in range(6)}
    for name, own in texts.items():
        save(f"own/{name}.txt", own)
        save(f"given/{name}.txt", f"BIO 210\n\n<b>{PROMPT} {own}")
    rows = (f'{name[0]},"{PROMPT} {own}"\n' for name, own in sorted(texts.items()))
    save("sheet.csv", "folder,text\n" + "".join(rows))
    rhetorica.parse_files(tmp_path / "given", tmp_path / "parsed", model="en-small")
    own, given, sheet, parsed = (
        rhetorica.compare(tmp_path / name, "folder", tmp_path / "report", model="en-small")
        for name in ("own", "given", "sheet.csv", "parsed")
    )
    assert own.differences == given.differences == sheet.differences == parsed.differences
    assert not own.recurring
    found = json.loads(json.dumps(parsed.to_dict()))["recurring"]
    assert {"text": f"<b>{PROMPT}", "documents": sorted(texts)} in found
    assert f"&lt;b&gt;{PROMPT}" in (tmp_path / "report/report.html").read_text("utf-8")
