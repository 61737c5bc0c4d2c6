"""Work stays with its text, whatever happens to the sources and however many servers run."""

import shutil
import sys
import threading
import warnings
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import pytest
from places import STORED
from samples import contents, document, written
from servers import outcome, serving

import rhetorica
from rhetorica import Document, InputError, RhetoricaWarning
from rhetorica.files.corpora.folder import ReadOptions
from rhetorica.server.folder import store as store_module
from rhetorica.server.folder.shelf import Added, shelved
from rhetorica.server.folder.store import ChangedElsewhereError, FolderStore
from rhetorica.tree.document import edus_at

SAMPLE = STORED / "editor-1"
OWLS, BEES, ANTS = "Owls hunt at night.", "Bees dance to talk.", "Ants farm aphids."


@pytest.fixture
def store_of(tmp_path):
    def opened(annotator="ann"):
        store = FolderStore(tmp_path, annotator, ReadOptions())
        store.listing()
        return store

    return opened


def worked_on(doc, relation="mine"):
    cut = doc.text.index(" ")
    edus = edus_at(doc.text, [(0, cut), (cut + 1, len(doc.text.rstrip()))])
    return replace(doc, edus=edus, tree=document(f"(N 1 S:{relation} 2)").tree)


def annotate(store, key, relation="mine"):
    with warnings.catch_warnings(action="ignore"):
        doc, version, _ = store.load(key)
    return store.save(key, worked_on(doc, relation), version)


def shown(store):
    """Each key's text, and the relation that it has been given."""
    with warnings.catch_warnings(action="ignore"):
        opened = {each.key: store.load(each.key).document for each in store.listing()}
    return {k: (d.text.strip(), d.tree and d.tree.children[1].relation) for k, d in opened.items()}


def test_work_follows_its_row_when_an_earlier_one_is_deleted(save, store_of):
    save("notes.csv", f"text\n{OWLS}\n{BEES}\n{ANTS}\n")
    annotate(store := store_of(), "notes/notes-2", "bees")
    save("notes.csv", f"text\n{BEES}\n{ANTS}\n")
    assert store.load("notes/notes-1").document.id == "notes-1"
    assert shown(store) == {"notes/notes-1": (BEES, "bees"), "notes/notes-2": (ANTS, None)}
    annotate(store, "notes/notes-2", "ants")
    assert shown(store_of()) == {"notes/notes-1": (BEES, "bees"), "notes/notes-2": (ANTS, "ants")}


def test_work_on_a_text_with_its_references_stays_with_it(save, store_of, tmp_path):
    text = f"{OWLS}\n\nReferences\n\nLee, A. (2020). Owls. Leeds: Arch."
    save("a.txt", text)
    (store := FolderStore(tmp_path, "ann", ReadOptions(whole=True))).listing()
    annotate(store, "a", "owls")
    assert shown(store_of()) == {"a": (text, "owls")}
    assert shown(store_of("bo")) == {"a": (text, None)}
    annotate(store_of("bo"), "a", "night")
    assert [each.remark for each in store_of("bo").listing()] == [None]
    (found,) = rhetorica.read_many(tmp_path, annotator="bo")
    assert (found.text, found.tree.children[1].relation) == (text, "night")


def test_work_follows_files_that_are_swapped_renamed_or_saved_otherwise(save, store_of, tmp_path):
    save("a.txt", OWLS), save("b.txt", BEES)
    annotate(store_of(), "a", "owls"), annotate(store_of(), "b", "bees")
    save("a.txt", BEES), save("b.txt", OWLS)
    assert shown(store_of()) == {"a": (BEES, "bees"), "b": (OWLS, "owls")}
    (tmp_path / "b.txt").unlink()
    save("birds/c.edus", "Owls hunt\nat night .")
    assert shown(store_of()) == {"a": (BEES, "bees"), "birds/c": (OWLS, "owls")}


def test_a_changed_source_is_told_of_and_both_texts_open(save, store_of, tmp_path):
    first = f"{OWLS} {BEES} {ANTS} Moths rest by day, and fly when the lamps are lit"
    changed = f"{first}s."
    save("a.txt", first)
    annotate(store := store_of(), "a", "old")
    save("a.txt", changed)
    with pytest.warns(RhetoricaWarning, match=r'a has changed.*"a \(earlier text\)"'):
        assert store.load("a").document.text == changed
    assert [each.remark for each in store.listing()] == [
        "its source has changed",
        "it has no source",
    ]
    annotate(store, "a", "new")
    assert shown(store_of()) == {"a": (changed, "new"), "a (earlier text)": (first, "old")}
    (read,) = rhetorica.read_many(tmp_path)
    assert read.tree.children[1].relation == "new"


def test_an_open_page_saves_to_its_own_text_after_the_rows_have_moved(save, store_of):
    save("notes.csv", f"text\n{OWLS}\n{BEES}\n{ANTS}\n")
    bees, version, _ = annotate(store := store_of(), "notes/notes-2")
    owls = store.load("notes/notes-1").document
    save("notes.csv", f"text\n{BEES}\n{ANTS}\n")
    store = store_of()
    assert store.load("notes/notes-2", bees) == (
        replace(bees, id="notes-1"),
        version,
        "notes/notes-1",
    )
    assert store.save("notes/notes-2", worked_on(bees, "bees"), version).key == "notes/notes-1"
    store.save("notes/notes-1", worked_on(owls, "owls"), "")
    assert shown(store) == {
        "notes/notes-1": (BEES, "bees"),
        "notes/notes-1 (earlier text)": (OWLS, "owls"),
        "notes/notes-2": (ANTS, None),
    }


def test_texts_of_one_name_and_names_of_one_text_each_have_their_own_work(save, store_of):
    save("a.txt", OWLS), save("a.md", BEES), save("polls.csv", "id,text\nx,Yes I do\ny,Yes I do\n")
    save("rows.csv", f"id,text\na:b,{ANTS}\na?b,Moths rest by day.\n")
    keys = list(shown(store := store_of()))
    for number, key in enumerate(keys):
        annotate(store, key, f"r{number}")
    texts, relations = zip(*shown(store_of()).values(), strict=True)
    assert sorted(texts) == [ANTS, BEES, "Moths rest by day.", OWLS, "Yes I do", "Yes I do"]
    assert relations == tuple(f"r{number}" for number in range(6))


def test_a_text_that_only_another_annotator_has_is_listed_without_that_work(store_of):
    store_of("ann").add([("pasted", worked_on(Document("pasted", OWLS)))])
    bo = store_of("bo")
    assert bo.load("pasted").document == Document("pasted", OWLS)
    annotate(bo, "pasted")
    assert list(store_of("final").annotations_of("pasted", Document("x", OWLS))) == ["ann", "bo"]


def test_pasting_a_text_of_the_folder_does_not_hide_its_tree(save, store_of):
    save("a.rs3", written(worked_on(Document("a", OWLS), "gold"), "rs3"))
    assert store_of().add([("pasted", Document("pasted", OWLS))]) == ["a"]
    assert shown(store_of()) == {"a": (OWLS, "gold")}


def test_a_damaged_file_neither_hides_its_text_nor_is_replaced_unasked(save, store_of):
    save("a.txt", OWLS), save("annotations/ann/a.json", "{")
    with pytest.warns(RhetoricaWarning, match="as its source has it"):
        doc, version, _ = (store := store_of()).load("a")
    with pytest.raises(ChangedElsewhereError):
        store.save("a", worked_on(doc), version)


@pytest.mark.parametrize("is_first_save", [True, False])
def test_of_two_servers_that_save_one_version_one_gets_a_conflict(
    save, store_of, monkeypatch, is_first_save
):
    save("a.txt", OWLS)
    version = "" if is_first_save else annotate(store_of(), "a").version
    both_have_looked, write = threading.Barrier(2), store_module.atomic_file

    def write_once_both_may(path):
        with suppress(threading.BrokenBarrierError):
            both_have_looked.wait(0.3)
        return write(path)

    def try_to_save(store, relation):
        with suppress(ChangedElsewhereError):
            store.save("a", worked_on(Document("a", OWLS), relation), version)
            return relation

    monkeypatch.setattr(store_module, "atomic_file", write_once_both_may)
    with ThreadPoolExecutor(2) as pool:
        (winner,) = filter(None, pool.map(try_to_save, [store_of(), store_of()], ["x", "y"]))
    assert shown(store_of()) == {"a": (OWLS, winner)}


def test_annotations_of_the_first_release_open_whole(store_of, tmp_path):
    shutil.copytree(SAMPLE / "texts", tmp_path, dirs_exist_ok=True)
    before, ann = contents(tmp_path), store_of()
    assert [(each.key, bool(each.decided)) for each in ann.listing()] == [
        ("L1/ferry", True),
        ("Pasted since it rained", True),
        ("posts/posts-1", False),
        ("posts/posts-2", True),
    ]
    ferry = ann.load("L1/ferry").document
    assert ferry.decided == {(2, 3): "relation"}
    assert [ferry.text[a:b] for signal in ferry.signals for a, b in signal.anchors] == ["We"]
    assert ferry.secondary_edges == (rhetorica.SecondaryEdge((3, 3), (0, 0), "causal-result"),)
    assert ann.load("posts/posts-2").document.metadata == {"level": "B1"}
    blind = store_of("bo").load("L1/ferry").document
    assert [edu.confidence is None for edu in blind.edus] == [False, True, False, False, False]
    assert contents(tmp_path) == before


def entry(store, key):
    return next(each for each in store.listing() if each.key == key)


@pytest.mark.parametrize("opened", ["", "notes.csv"])
def test_a_text_that_two_annotators_add_is_one_text_for_the_adjudicator(save, tmp_path, opened):
    save("notes.csv", f"text\n{BEES}\n"), save("other.txt", ANTS)
    annotate(FolderStore(tmp_path, "ann", ReadOptions()), "other")
    ann, bo, final = (FolderStore(tmp_path / opened, n, ReadOptions()) for n in ("ann", "bo", "cy"))
    for store, name in (ann, "owls"), (ann, "owls"), (bo, "birds"):
        assert store.add([(name, Document(name, OWLS))]) == ["owls"]
    assert entry(bo, "owls").decided is None
    annotate(ann, "owls"), annotate(bo, "owls")
    assert [e.key for e in final.listing()] == ["notes/notes-1", *["other"][len(opened) :], "owls"]
    assert entry(final, "owls").remark == "only ann and bo have it"
    final.add([("owls", Document("owls", OWLS))])
    assert list(final.annotations_of("owls", Document("x", OWLS))) == ["ann", "bo"]


def test_removing_takes_only_the_named_copies_and_keeps_them(store_of, tmp_path):
    for name in "ann", "bo":
        store_of(name).add([("owls", worked_on(Document("owls", OWLS), name))])
    ann, work = store_of(), (tmp_path / "annotations/ann/owls.json").read_bytes()
    ann.remove("owls", Added(entry(ann, "owls").added.digest, ["ann"]))
    assert (shown(ann), shown(store_of("bo"))) == ({"owls": (OWLS, None)}, {"owls": (OWLS, "bo")})
    assert [p.read_bytes() for p in tmp_path.glob("annotations/ann/.removed/*")] == [work]
    ann.remove("owls", entry(ann, "owls").added)
    assert store_of("bo").listing() == []


def test_a_list_that_is_out_of_date_removes_no_other_text(save, store_of):
    (store := store_of()).add([("a", Document("a", OWLS))])
    added = entry(store, "a").added
    store.remove("a", added)
    store.add([("a", Document("a", BEES))])
    with pytest.raises(InputError, match="another text by now"):
        store.remove("a", added)
    assert shown(store) == {"a": (BEES, None)}


def test_long_names_in_any_script_are_saved_replaced_and_told_apart(save, store_of):
    name = "鸮" * 90
    save("rows.csv", f"id,text\n{name}一,{OWLS}\n{name}二,{BEES}\n")
    first, second = shown(store := store_of())
    doc = annotate(store, first, "owls").document
    annotate(store, second, "bees")
    with pytest.warns(RhetoricaWarning, match="the other version is kept"):
        store.save(first, worked_on(doc, "again"), "stale", overwrite=True)
    assert list(shown(store_of()).values()) == [(OWLS, "again"), (BEES, "bees")]
    assert store.load(first).document.id == f"{name}一"


def test_what_a_killed_save_left_is_cleared_at_the_next_start(save, store_of, tmp_path):
    save("L1/a.txt", OWLS), save("annotations/ann/.notes.partial", "the user's own")
    store, unlink = store_of(), Path.unlink
    with pytest.MonkeyPatch.context() as killed, pytest.raises(SystemExit):
        killed.setattr(store_module.os, "fsync", sys.exit)
        killed.setattr(Path, "unlink", lambda p, **how: p.suffix == ".partial" or unlink(p, **how))
        annotate(store, "L1/a")
    assert len(list(tmp_path.rglob("*.partial"))) == 2
    store_of()
    assert [path.name for path in tmp_path.rglob("*.partial")] == [".notes.partial"]


def test_a_request_waits_while_another_is_in_the_store(save, store_of, monkeypatch):
    save("a.txt", OWLS)
    store, both_inside, met = store_of(), threading.Barrier(2), []

    def shelve_together(*arguments):
        with suppress(threading.BrokenBarrierError):
            met.append(both_inside.wait(0.3))
        return shelved(*arguments)

    monkeypatch.setattr(store_module, "shelved", shelve_together)
    with (
        serving(rhetorica.load("right-branching"), store=store) as port,
        ThreadPoolExecutor() as pool,
    ):
        listing, loading = (
            pool.submit(outcome, port, "List"),
            pool.submit(outcome, port, "Load", key="a"),
        )
        (listed,), loaded = listing.result()["result"], loading.result()["result"]
    assert (met, listed["key"], loaded["key"]) == ([], "a", "a")
