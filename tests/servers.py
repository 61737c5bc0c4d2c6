"""The app on a real server at a loopback port, and ways to talk to it."""

import http.client
import json
import threading
from contextlib import contextmanager
from urllib.parse import urlencode

from downloads import downloaded

from rhetorica.server.app import make_app
from rhetorica.server.connections.listening import listen, server_of
from rhetorica.server.limits import Limits


@contextmanager
def serving(parser, menus=None, store=None, token=None, port=0, **limits):
    with listen("127.0.0.1", port) as listener:
        server = server_of(make_app(parser, Limits(**limits), True, menus, store, token))
        thread = threading.Thread(target=server.run, args=([listener],))
        thread.start()
        try:
            yield listener.getsockname()[1]
        finally:
            server.should_exit = True
            thread.join()


def ask(port, path, body=None, headers=(), **query):
    connection = http.client.HTTPConnection("127.0.0.1", port, timeout=120)
    headers = dict(headers)
    if isinstance(body, dict):
        body, headers["Content-Type"] = json.dumps(body), "application/json"
    body = body.encode() if isinstance(body, str) else body
    connection.request(
        "GET" if body is None else "POST", f"{path}?{urlencode(query)}", body, headers
    )
    answer = connection.getresponse()
    answer.text = answer.read().decode()
    connection.close()
    return answer


def outcome(port, question, **fields):
    """The last line of the answer, or its refusal. The tab is the server's present annotator's."""
    if question != "Setup" and "owner" not in fields:
        fields["owner"] = outcome(port, "Setup")["result"]["owner"]
    line = json.loads(ask(port, "/editor", {"ask": question, **fields}).text.splitlines()[-1])
    return line.get("refusal", line)


class App:
    """The editor in a browser's tab. Each step waits until the page has done it, or asks.

    Only a `patient` one waits for the parser too, which works in the background.
    """

    def __init__(self, page, port, key=None, token=None, patient=True):
        self.page, self.patient = page, patient
        query, fragment = f"?token={token}" if token else "", f"#{key}" if key else ""
        # An address that differs only in its fragment would not load the page again.
        if page.url.startswith(f"http://127.0.0.1:{port}/"):
            page.goto("about:blank")
        page.goto(f"http://127.0.0.1:{port}/{query}{fragment}")
        self.settle()

    def settle(self):
        idle = "body[aria-busy=false]" + (":not(.parsing)" if self.patient else "")
        # `wait_for_selector` would soon look only every half second.
        self.page.wait_for_function(
            "(selector) => document.querySelector(selector) !== null",
            arg=f"{idle}, dialog[open], #picking:not([hidden])",
            polling=20,
        )

    def reload(self):
        self.page.reload()
        self.settle()

    def visit(self, key):
        """As by typing its address."""
        self.page.evaluate("key => { location.hash = key; }", key)
        self.shows(key)

    def shows(self, key):
        """Wait until it does. The browser tells of a new address a moment after a click."""
        from playwright.sync_api import expect

        expect(self.page.locator("#title")).to_have_text(key or "", timeout=30_000)
        self.settle()

    def press(self, *keys):
        for key in keys:
            self.page.keyboard.press(key)
            self.settle()

    def click(self, name):
        within = self.page.locator("dialog" if self.page.locator("dialog").count() else "body")
        within.get_by_role("button", name=name, exact=True).first.click()
        self.settle()

    def row(self, name):
        return self.page.locator(f"[id='node-{name}']")

    def select(self, name, **how):
        self.row(name).click(**how)
        self.settle()

    def choose_relation(self, typed):
        self.page.keyboard.type(typed)
        self.press("Enter")
        if self.page.get_by_role("button", name="Add the relation").count():
            self.click("Add the relation")

    def edus(self):
        return self.page.locator("#outline .words").all_text_contents()

    def rows(self):
        return self.page.locator("#outline .row").all_text_contents()

    def download(self, use):
        self.click("Download")
        self.page.get_by_label(use).first.check()
        return downloaded(self.page, lambda: self.click("Download"))
