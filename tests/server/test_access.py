"""The token, and tabs that outlive their server."""

import re
import stat
from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import url2pathname

import msgspec
import pytest
from samples import document, written
from servers import App, ask, outcome, serving

import rhetorica
from rhetorica.files.corpora.folder import ReadOptions
from rhetorica.server.connections.access import Token, page_leading_to
from rhetorica.server.editor.menus import Menus
from rhetorica.server.folder.store import FolderStore

RAIN = document("(S:cause 1 N 2)", id="rain")
PARSER = rhetorica.load("right-branching")
ROUTES = {
    **dict.fromkeys(["/", "/static/main.js", "/health", "/openapi.json"]),
    "/editor": {"ask": "Setup"},
    "/api/convert": written(RAIN, "json"),
}


@pytest.fixture
def store_of(save, tmp_path):
    def opened(annotator, folder="texts"):
        save(f"{folder}/rain.rs3", written(RAIN, "rs3"))
        return FolderStore(tmp_path / folder, annotator, ReadOptions())

    return opened


def test_every_route_needs_the_token_and_the_cookie_opens_only_the_pages_files():
    secret = (token := Token.random()).secret
    with serving(PARSER, token=token) as port:

        def statuses(headers=(), **query):
            query |= {"from": "json"}
            return [ask(port, *route, headers, **query).status for route in ROUTES.items()]

        assert statuses() == statuses(token=secret[:-1]) == statuses(token="é") == [401] * 6
        assert statuses(token=secret) == [200] * 6
        assert statuses({"Authorization": f"Bearer {secret}"}) == [200] * 6
        assert ask(port, "/api/parse", {"text": "We left."}).status == 401
        page = ask(port, "/", token=secret)
        cookie = page.headers["Set-Cookie"].partition(";")[0]
        assert statuses({"Cookie": cookie}) == [200] * 2 + [401] * 4
        assert statuses(token=cookie.partition("=")[2]) == [401] * 6
        assert (page.headers["Referrer-Policy"], secret in cookie) == ("no-referrer", False)


@pytest.fixture
def started(run, monkeypatch):
    """What a command prints, and the token that its app is given. Nothing is served."""

    def start(*arguments):
        apps = []
        monkeypatch.setattr("uvicorn.Server.run", lambda server, _: apps.append(server.config.app))
        result = run(*arguments, "--port", 0, "--model", "right-branching")
        token = apps and apps[0].user_middleware[0].kwargs["token"]
        return result.err, token and token.secret

    monkeypatch.delenv("RHETORICA_TOKEN", raising=False)
    return start


def test_only_plain_serve_on_loopback_has_no_token(started, monkeypatch):
    assert started("serve")[1] is None
    monkeypatch.setattr("rhetorica.server.connections.listening.is_private", lambda listener: False)
    (said, token), (said_again, other) = started("serve"), started("annotate", ".")
    assert (f"/?token={token} " in said, f"/?token={other} " in said_again) == (True, True)
    assert (len(token), token != other) == (48, True)


def test_a_fixed_token_is_used_and_never_printed(started, monkeypatch):
    monkeypatch.setenv("RHETORICA_TOKEN", fixed := "a-long-enough-secret")
    said, token = started("serve")
    assert (token, fixed in said) == (fixed, False)
    monkeypatch.setenv("RHETORICA_TOKEN", "")
    assert "16 or more" in started("serve")[0]


def test_the_browsers_command_line_has_only_a_private_file(started, monkeypatch):
    seen = []

    def open_browser(url):
        page = Path(url2pathname(urlsplit(url).path))
        seen.extend([url, page, page.read_text(), stat.S_IMODE(page.parent.stat().st_mode)])

    monkeypatch.setattr("rhetorica.cli.annotate._has_a_screen", lambda: True)
    monkeypatch.setattr("webbrowser.open", open_browser)
    _, token = started("annotate", ".")
    url, page, content, mode = seen
    assert (token in url, token in content, mode, page.exists()) == (False, True, 0o700, False)


def test_a_request_for_another_folder_or_annotator_is_refused(store_of, tmp_path):
    stored, ann = written(RAIN, "json"), store_of("ann")
    owner = {"annotator": "ann", "folder": "texts", "place": ann.owner.place}
    for store in store_of("bo"), store_of("ann", "other/texts"), None:
        with serving(PARSER, store=store) as port:
            answer = outcome(port, "Save", key="rain", stored=stored, version="", owner=owner)
            assert answer["type"] == "OtherOwnerError"
            unsigned = outcome(port, "Save", key="rain", stored=stored, version="", owner=None)
            assert unsigned["type"] == ("OtherOwnerError" if store else "InputError")
    assert list(tmp_path.rglob("*.json")) == []


def test_a_tab_of_another_owner_gets_no_edit_or_suggestion_but_may_download(store_of):
    stored, ann = written(RAIN, "json"), store_of("ann").owner
    questions = {
        "Change": {},
        "Prepare": {},
        "Configure": {"wanted": {}},
        "Suggest": {"span": [0, 1], "after": 0},
    }
    with serving(PARSER, Menus(blind=True), store_of("bo")) as port:
        own = outcome(port, "Setup")["result"]["owner"]
        for question, fields in questions.items():
            assert "result" in outcome(port, question, stored=stored, owner=own, **fields)
            for owner in msgspec.to_builtins(ann), None:
                answer = outcome(port, question, stored=stored, owner=owner, **fields)
                assert answer["type"] == "OtherOwnerError"
        assert "result" in outcome(port, "Export", stored=stored, to="json", owner=None)


@pytest.mark.slow
@pytest.mark.firefox_too
def test_a_tab_from_before_a_restart_loses_nothing_and_saves_only_as_its_owner(
    store_of, browser, tmp_path
):
    context, tokens = browser.new_context(), [Token.random() for _ in range(3)]
    tab, other_tab = context.new_page(), context.new_page()
    with serving(PARSER, store=store_of("ann"), token=tokens[0]) as port:
        with page_leading_to(tokens[0].address(f"http://127.0.0.1:{port}/")) as page:
            tab.goto(page)
            tab.wait_for_selector("#texts a")
        assert tab.url == f"http://127.0.0.1:{port}/"
        tab.goto("about:blank")
        app = App(tab, port, "rain")
    with serving(PARSER, Menus(blind=True), store_of("bo"), tokens[1], port):
        app.press("x")
        assert "Open the address that it now prints" in tab.inner_text("#unsaved")
        App(other_tab, port, token=tokens[1].secret)
        app.click("Try again")
        assert re.search("work of ann .* now saves the work of bo", tab.inner_text("#unsaved"))
    with serving(PARSER, store=store_of("ann"), token=tokens[2], port=port):
        App(other_tab, port, token=tokens[2].secret)
        app.click("Try again")
        assert tab.inner_text("#saved") == "Saved"
    context.close()
    (file,) = tmp_path.rglob("*.json")
    saved = rhetorica.read(file)
    assert (file.parent.name, saved.tree.nuclearity, saved._settings.suggest) == ("ann", "NS", True)
