"""The app on a real server at a loopback port, and ways to talk to it."""

import http.client
import json
import threading
from contextlib import contextmanager
from urllib.parse import urlencode

from rhetorica.server.app import make_app
from rhetorica.server.limits import Limits
from rhetorica.server.listening import listen, server_of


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
    """What the page would get. A request about the folder is the present annotator's."""
    if question in ("List", "Load", "Save", "Add", "Annotators", "Disagreements"):
        fields.setdefault("owner", outcome(port, "Setup")["result"]["owner"])
    return json.loads(ask(port, "/editor", {"ask": question, **fields}).text.splitlines()[-1])


class App:
    """The editor in a browser's tab. Each step waits until the page has done it, or asks."""

    def __init__(self, page, port, key=None, token=None):
        self.page = page
        query, fragment = f"?token={token}" if token else "", f"#{key}" if key else ""
        page.goto(f"http://127.0.0.1:{port}/{query}{fragment}")
        self.settle()

    def settle(self):
        self.page.wait_for_selector("body[aria-busy=false], dialog[open], #picking:not([hidden])")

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

    def edus(self):
        return self.page.locator("#outline .words").all_text_contents()

    def rows(self):
        return self.page.locator("#outline .row").all_text_contents()

    def download(self, use):
        self.click("Download")
        self.page.get_by_label(use).first.check()
        with self.page.expect_download() as saving:
            self.click("Download")
        return saving.value
