"""In a browser: a file that does not open at once has a way on, and the list stays true."""

import zipfile
from dataclasses import replace

import pytest
from servers import App, serving
from stand_ins import GERMAN, Models

from rhetorica import Document
from rhetorica.files.corpora.folder import ReadOptions
from rhetorica.parsing.trust.cautions import not_prose_in
from rhetorica.server.folder.store import FolderStore

OWLS, BEES = "Owls hunt at night, when it is quiet.", "Bees dance <b>to talk</b>."


@pytest.fixture
def parser(monkeypatch):
    return Models(monkeypatch).named("en-small")


@pytest.fixture
def port(parser):
    with serving(parser) as number:
        yield number


@pytest.fixture
def annotating(parser, tmp_path):
    return lambda name: serving(parser, store=FolderStore(tmp_path, name, ReadOptions()))


def choose(app, *files):
    app.page.set_input_files("#file", files)
    app.settle()


def shows(app, key):
    app.shows(key)
    app.page.wait_for_selector("#outline .row")
    return " ".join(app.edus())


def texts(tab, selector):
    return tab.locator(selector).all_text_contents()


def test_a_zip_file_gives_its_texts_and_names_a_bad_one(port, tab, tmp_path):
    with zipfile.ZipFile(path := tmp_path / "zoo.zip", "w") as archive:
        archive.writestr("birds/owls.txt", OWLS)
        archive.writestr("bees.docx", "torn")
    choose(app := App(tab, port), path)
    assert shows(app, "zoo/birds/owls") == OWLS
    assert "bees.docx" in tab.text_content("body")


def test_a_sheet_offers_its_columns_with_or_without_a_header(port, tab, save):
    app = App(tab, port)
    choose(app, save("zoo.csv", f"Who;What do they do?\nAl;{OWLS}\nBo;{BEES}\n"))
    assert texts(tab, "dialog option") == ["Who", "What do they do?"]
    assert texts(tab, "#preview p") == [OWLS, BEES]
    app.press("ArrowUp")
    assert texts(tab, "#preview p") == ["Al", "Bo"]
    app.press("ArrowDown", "Tab", "Space")
    assert texts(tab, "dialog option") == ["column 1", "column 2"]
    assert texts(tab, "#preview p") == ["What do they do?", OWLS, BEES]
    app.press("Space", "Enter")
    assert shows(app, "zoo/zoo-1") == OWLS
    choose(app, save("bare.csv", f'{BEES}\n"{OWLS}"\n'))
    assert not tab.get_by_label("The first row").is_checked()
    app.press("Enter")
    assert shows(app, "bare/bare-1") == BEES


def test_what_was_left_out_can_be_kept(port, tab, save):
    app = App(tab, port)
    choose(app, save("owls.txt", f"Name: Ann Lee\n\n{OWLS}"))
    assert shows(app, "owls") == OWLS
    assert texts(tab, "#notice li > span") == ["owls.txt: left out name blocks."]
    app.click("Keep everything")
    assert shows(app, "owls 2") == f"Name: Ann Lee\n\n{OWLS}"


def test_of_several_files_each_that_is_refused_has_its_remedy(port, tab, save):
    app = App(tab, port)
    choose(app, save("old.doc", b"\xd0\xcf\x11\xe0"), save("notes.log", OWLS))
    old, log = texts(tab, "#notice li > span")
    assert (old.endswith("save it as .docx."), log.endswith(".docx or .pdf.")) == (True, True)
    assert texts(tab, "#notice li button") == ["Choose how to read it…"]
    app.click("Choose how to read it…")
    assert texts(tab, "#preview p") == [OWLS]
    app.press("Enter")
    assert shows(app, "notes") == OWLS


def test_a_warning_of_language_has_a_button_for_the_other_model(monkeypatch, tab, save):
    parser, menus = Models(monkeypatch).only("en-small")
    read = parser._read
    parser._read = lambda doc: read(replace(doc, caution=not_prose_in("English")))
    with serving(parser, menus) as port:
        app = App(tab, port)
        choose(app, save("sturm.txt", GERMAN))
        assert shows(app, "sturm") == GERMAN
        assert tab.inner_text("#notice span").endswith("the model multilingual, under Settings.")
        assert len(app.edus()) == 2
        app.click("Use multilingual")
        app.click("Change")
        assert len(app.edus()) == 4


def test_a_folders_file_is_read_as_chosen_after_a_restart(annotating, tab, save):
    save("old.edus", "Привет\nмир".encode("cp1251")), save("zoo.csv", f"by;says\nAl;{OWLS}\n")
    with annotating("ann") as port:
        app = App(tab, port, "old")
        app.press("Enter")
        assert shows(app, "old") == "Ïðèâåò ìèð"
        app.click("Read its file another way…")
        tab.get_by_label("looks right").select_option(label="Cyrillic, from Windows")
        app.click("Open")
        assert shows(app, "old") == "Привет мир"
        tab.get_by_role("button", name="zoo.csv").click()
        tab.wait_for_selector("dialog")
        app.press("Enter")
        assert shows(app, "zoo/zoo-1") == OWLS
    with annotating("bo") as port:
        assert shows(App(tab, port, "old"), "old") == "Привет мир"
        assert texts(tab, "#texts bdi") == ["old", "zoo/zoo-1"]


def test_an_added_text_goes_only_for_those_who_are_ticked(annotating, tab, tmp_path):
    added = [("owls", Document.from_edus(["Owls hunt", "at night."]))]
    for name in "ann", "bo":
        FolderStore(tmp_path, name, ReadOptions()).add(added)
    with annotating("ann") as port:
        app = App(tab, port, "owls")
        shows(app, "owls")
        app.click("Remove owls")
        app.click("Remove it")
        assert texts(tab, "#texts small") == ["Not started", "Only bo has it"]
        app.click("Remove owls")
        assert tab.get_by_role("button", name="Remove it").is_disabled()
        tab.get_by_label("bo's copy").check()
        app.click("Remove it")
        assert texts(tab, "#texts li") == []
    assert [path.parent.name for path in tmp_path.rglob("*.json")] == [".removed"] * 2


def test_the_list_counts_as_people_do_and_forgets_a_search_with_its_box(port, tab, save):
    app, keys = App(tab, port), [f"essays/essay {number}" for number in range(1, 13)]
    rows = "".join(f"essay {number},Owls hunt.\n" for number in range(1, 13))
    choose(app, save("essays.csv", f"id,text\n{rows}"))
    shows(app, keys[0])
    assert texts(tab, "#texts bdi") == keys
    tab.fill("#search", "ESSAY 12")
    app.click(f"Remove {keys[-1]}")
    app.click("Remove it")
    assert (texts(tab, "#texts bdi"), tab.is_visible("#search")) == (keys[:-1], False)


def test_a_folders_links_lead_to_its_texts_and_one_edu_waits_for_enter(
    annotating, tab, save, tmp_path
):
    save("essay 10.edus", "Owls hunt\nat night."), save("essay 2 #50%.edus", "Bees dance.")
    with annotating("ann") as port:
        app = App(tab, port)
        assert texts(tab, "#texts a bdi") == ["essay 2 #50%", "essay 10"]
        tab.get_by_role("link", name="essay 2").press("Enter")
        assert shows(app, "essay 2 #50%") == "Bees dance."
        assert list(tmp_path.rglob("*.json")) == []
        app.press("Enter")
        tab.wait_for_selector("#texts .done")
        tab.set_viewport_size({"width": 390, "height": 800})
        app.click("Settings")
        tab.get_by_text("Keys", exact=True).click()
        assert tab.locator("dialog td kbd").first.is_visible()
    assert [each.decided for each in FolderStore(tmp_path, "ann", ReadOptions()).listing()] == [
        None,
        1,
    ]
