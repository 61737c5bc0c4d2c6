import pytest
from miniatures import gum_files, rstdt_files
from samples import heads, rs3, texts

import rhetorica
from rhetorica import InputError, RhetoricaWarning
from rhetorica.files.corpora.corpus import unmasked
from rhetorica.files.corpora.reading import open_corpus

TREE = rs3("s 1, s 2 1 cause")


@pytest.fixture
def lay_out(save, tmp_path):
    def write_files(files):
        for name, content in files.items():
            save(f"corpus/{name}", content)
        return tmp_path / "corpus"

    return write_files


def splits(folder):
    return {str(entry.place): entry.split for entry in open_corpus(folder).entries}


def test_gum_joins_trees_to_the_untokenised_text(lay_out):
    (doc,) = rhetorica.read_many(lay_out(gum_files()), split="train")
    assert (doc.text, doc.genre) == ("Harbour\n\nStorms.", "news")
    assert (texts(doc), heads(doc.tree)) == (["Harbour", "Storms."], [0, 1])
    assert doc.paragraph_starts == doc.sentence_starts == (0, 9)
    assert [doc.text[start:end] for start, end in doc.signals[0].anchors] == ["."]


def test_masked_documents_are_left_out_with_a_notice(lay_out):
    test = rhetorica.read_many(lay_out(gum_files()), split="test")
    with pytest.warns(RhetoricaWarning, match=r"left out 1 document .*\(reddit\)"):
        assert [doc.id for doc in unmasked(test)] == ["GUM_bio_baker"]


def test_restored_reddit_text_is_used(lay_out):
    files = gum_files()
    files["dep/GUM_reddit_hidden.conllu"] = files["dep/GUM_bio_baker.conllu"]
    assert len(list(unmasked(rhetorica.read_many(lay_out(files), split="test")))) == 2


def test_gum_files_that_disagree(lay_out):
    files = gum_files() | {"rst/rstweb/GUM_bio_baker.rs4": rs3("s 1")}
    with pytest.raises(InputError, match=r"marks 2 EDUs.*same release"):
        list(rhetorica.read_many(lay_out(files)))


def test_an_unknown_split_lists_the_known_ones(lay_out):
    with pytest.raises(InputError, match="Its splits: test, train"):
        rhetorica.read_many(lay_out(gum_files()), split="dev")


@pytest.mark.parametrize("below", ["", "data", "data/RSTtrees-WSJ-main-1.0"])
def test_rstdt(lay_out, below):
    folder = lay_out(rstdt_files()) / below
    assert splits(folder) == {
        "file1": "train",
        "wsj_0601": "train",
        "wsj_0618": "dev",
        "wsj_0602": "test",
    }
    (doc,) = rhetorica.read_many(folder, split="test")
    assert (doc.id, doc.text) == ("wsj_0602", "Shares fell as oil rose. \n\nFew cared. \n")
    assert texts(doc) == ["Shares fell", "as oil rose.", "Few cared."]
    assert doc.sentence_starts == doc.paragraph_starts == (0, 27)


def test_rstdt_with_a_text_file_that_differs(lay_out):
    folder = lay_out(rstdt_files() | {"data/RSTtrees-WSJ-main-1.0/TEST/wsj_0602.out": "Other."})
    with pytest.warns(RhetoricaWarning, match="its own are used"):
        (doc,) = rhetorica.read_many(folder, split="test")
    assert doc.text == "Shares fell as oil rose.\n\nFew cared."


def test_splits_from_subfolders(lay_out):
    folder = lay_out({"Training/a.rs3": TREE, "x/dev/b.rs3": TREE, "c.rs3": TREE, ".d.rs3": ""})
    assert splits(folder) == {"Training/a": "train", "x/dev/b": "dev", "c": None}


def test_linked_folders_are_followed_but_not_in_circles(lay_out, save):
    folder = lay_out({"a.rs3": TREE})
    (folder / "train").symlink_to(save("elsewhere/b.rs3", TREE).parent)
    (folder / "again").symlink_to(folder)
    assert splits(folder) == {"a": None, "train/b": "train"}


def test_rstdt_in_another_encoding(lay_out):
    files = {
        name: text.replace("oil", "café").encode("cp1252") for name, text in rstdt_files().items()
    }
    (doc,) = rhetorica.read_many(lay_out(files), split="test", encoding="cp1252")
    assert texts(doc)[1] == "as café rose."


def test_splits_from_lists(lay_out):
    files = {"a.rs3": TREE, "b.rs3": TREE, "double/b.rs3": TREE, "splits/double.txt": "b"}
    files |= {"splits/train.txt": "\ufeffa.rs3\r\n\r\n", "splits/test.txt": " b \n"}
    assert splits(lay_out(files)) == {"a": "train", "b": "test", "double/b": "double"}


def test_a_name_in_two_lists(lay_out):
    with pytest.raises(InputError, match="also listed under"):
        splits(lay_out({"a.rs3": TREE, "splits/train.txt": "a", "splits/test.txt": "a"}))


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        ({"our_news_a.rs3": TREE, "our_blog_b.rs3": TREE}, ["blog", "news"]),
        ({"my_first_essay.rs3": TREE, "notes.rs3": TREE}, [None, None]),
        (
            {"a.rs3": TREE, "b.rs3": TREE, "genres.csv": "name,genre\na.rs3,fan fiction"},
            ["fan fiction", None],
        ),
    ],
)
def test_genres(lay_out, files, expected):
    assert [doc.genre for doc in rhetorica.read_many(lay_out(files))] == expected


@pytest.mark.parametrize("option", ["format", "encoding", "paragraphs"])
def test_a_mistyped_option_is_not_the_error_of_every_file(lay_out, option):
    folder = lay_out({"a.txt": "One.", "b.txt": "Two."})
    with pytest.raises(InputError, match=r"unknown .* 'typo'"):
        list(rhetorica.read_many(folder, on_error=[].append, **{option: "typo"}))
