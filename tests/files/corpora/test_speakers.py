from dataclasses import replace

import pytest

import rhetorica
from rhetorica.tree.document import Page, edus_at
from rhetorica.tree.turns import spoken_by

pytestmark = pytest.mark.filterwarnings("ignore:.*left out speakers' names")


def interview(name):
    return f"Moving\n\nI: Why leave?\n\n{name}: It was dry.\n\nI: And now?\n\n{name}: It rains.\n"


def with_tree(document, **fields):
    starts = document.paragraph_starts
    ends = [start - 2 for start in starts[1:]] + [len(document.text) - 1]
    cut = replace(document, edus=edus_at(document.text, zip(starts, ends, strict=True)))
    return replace(rhetorica.load("right-branching").parse(cut), **fields)


@pytest.fixture
def folder(save):
    save("talks/first.txt", interview("P1"))
    save("talks/second.txt", interview("P2"))
    return save("talks/notes.txt", "Both farms were sold.\n").parent


def test_a_speakers_turns_make_a_text_of_their_own(folder):
    found = rhetorica.read(folder / "first.txt", speaker="p1")
    assert found.text == "It was dry.\n\nIt rains.\n"
    assert (found.paragraph_starts, found.turns) == ((0, 13), ((0, "P1"), (13, "P1")))
    assert rhetorica.read(folder / "first.txt", speaker="P1", paragraphs="none").text == found.text


def test_the_chosen_turns_keep_their_pages(folder):
    document = rhetorica.read(folder / "first.txt")
    pages = (
        Page(0, "1"),
        Page(document.text.index("dry"), "2"),
        Page(document.text.index("now"), "3"),
    )
    assert spoken_by(replace(document, pages=pages), ["P1"]).pages == (
        (0, "1"),
        (7, "2"),
        (13, "3"),
    )


@pytest.mark.parametrize("name", ["P*", "not I"])
def test_one_choice_may_fit_another_speaker_in_each_file(folder, name):
    with pytest.warns(rhetorica.RhetoricaWarning, match="1 file with no speaker .*: notes.txt"):
        found = list(rhetorica.read_many(folder, speaker=name))
    assert [{turn.speaker for turn in each.turns} for each in found] == [{"P1"}, {"P2"}]


def test_an_unknown_name_gets_those_of_the_speakers(folder):
    with pytest.raises(rhetorica.InputError, match="no speaker 'P3', only 'I', 'P1', 'P2'"):
        rhetorica.read_many(folder, speaker="P3")
    with pytest.raises(rhetorica.InputError, match="no speaker 'not Interviewer', only 'I', 'P1'"):
        rhetorica.read(folder / "first.txt", speaker="not Interviewer")
    with pytest.raises(rhetorica.InputError, match="no speakers are named"):
        rhetorica.read(folder / "notes.txt", speaker="P1")


def test_a_models_tree_of_the_whole_talk_gives_way_to_the_speakers_words(folder, save):
    parsed = with_tree(rhetorica.read(folder / "first.txt"), model="some-model")
    found = rhetorica.read(save("first.json", parsed.to_json()), speaker="P1")
    assert (found.text, found.edus, found.tree) == ("It was dry.\n\nIt rains.\n", (), None)


def test_a_persons_tree_is_kept_if_it_is_all_one_speakers_and_else_refused(folder, save):
    own = with_tree(rhetorica.read(folder / "first.txt", speaker="P1"), model=None)
    assert rhetorica.read(save("own.json", own.to_json()), speaker="P1").tree == own.tree
    whole = with_tree(rhetorica.read(folder / "first.txt"), model=None)
    with pytest.raises(rhetorica.InputError, match="a person made its tree"):
        rhetorica.read(save("whole.json", whole.to_json()), speaker="P1")


def test_records_are_chosen_by_their_field(save):
    path = save(
        "talks.jsonl", '{"text": "Yes.", "Speaker": "A"}\n{"text": "No.", "Speaker": "B"}\n'
    )
    assert [each.text for each in rhetorica.read_many(path, speaker="B")] == ["No."]


def test_hits_name_their_speakers(folder):
    document = with_tree(rhetorica.read(folder / "first.txt"))
    assert {hit["speaker"] for hit in rhetorica.query(document)} == {"I | P1", "P1 | I"}
    own = with_tree(rhetorica.read(folder / "first.txt", speaker="P1"))
    assert [hit["speaker"] for hit in rhetorica.query(own)] == ["P1"]
