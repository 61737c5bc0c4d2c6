"""The main flows in Firefox. Playwright drives only its own build, so this speaks Marionette."""

import json
import os
import shutil
import socket
import subprocess
import time
from itertools import count

import pytest
from samples import tree
from servers import serving

import rhetorica
from rhetorica.corpora.folder import ReadOptions
from rhetorica.server.menus import Menus
from rhetorica.server.store import FolderStore

pytestmark = pytest.mark.slow

# No name resolves, and nothing is reported or updated.
PREFERENCES = {
    "marionette.port": 0,
    "network.dns.disabled": True,
    "network.trr.mode": 5,
    "network.proxy.type": 0,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "app.normandy.enabled": False,
    "datareporting.policy.dataSubmissionEnabled": False,
    "datareporting.healthreport.uploadEnabled": False,
    "datareporting.usage.uploadEnabled": False,
    "toolkit.telemetry.unified": False,
    "dom.push.connection.enabled": False,
    "extensions.update.enabled": False,
}
KEYS = {"Enter": "\ue006", "Shift": "\ue008", "Control": "\ue009", "End": "\ue010"}
KEYS |= {"Home": "\ue011", "Down": "\ue015"}
SETTLED = "body[aria-busy=false], dialog[open], #picking:not([hidden])"
AFTER_PAINTING = """
const done = arguments[0];
const isPainted = () => window.performance.getEntriesByName("first-contentful-paint").length;
const look = () => window.requestAnimationFrame(isPainted() ? () => done() : look);
look();
"""


class RedrawnError(Exception):
    """The page replaced an element after it was found, and before it was clicked."""


class Firefox:
    def __init__(self, connection):
        self._stream, self._numbers = connection.makefile("rwb"), count()
        self._receive()
        self.send("NewSession", timeouts={"implicit": 30_000})
        self.send("SetWindowRect", width=1366, height=900)

    def _receive(self):
        size = b"".join(iter(lambda: self._stream.read(1) or b":", b":"))
        return json.loads(self._stream.read(int(size)))

    def send(self, command, **parameters):
        message = json.dumps([0, next(self._numbers), f"WebDriver:{command}", parameters]).encode()
        self._stream.write(b"%d:%s" % (len(message), message))
        self._stream.flush()
        _, _, error, result = self._receive()
        if error and error["error"] == "stale element reference":
            raise RedrawnError
        assert not error, error["message"]
        return result.get("value") if isinstance(result, dict) else result

    def find(self, selector):
        using = "xpath" if selector.startswith("//") else "css selector"
        return next(iter(self.send("FindElement", using=using, value=selector).values()))

    def open(self, port, key=""):
        self.send("Navigate", url=f"http://127.0.0.1:{port}/#{key}")
        self.find(SETTLED)
        # Until a page has been painted, Firefox drops a click on it and reports no error.
        self.send("ExecuteAsyncScript", script=AFTER_PAINTING, args=[])

    def click(self, selector, tries=5):
        try:
            self.send("ElementClick", id=self.find(selector))
        except RedrawnError:
            assert tries, "the page keeps being drawn anew"
            self.click(selector, tries - 1)
        self.find(SETTLED)

    def button(self, name):
        self.click(f"//button[text()='{name}']")

    def press(self, *chords):
        for chord in chords:
            keys = [KEYS.get(key, key) for key in chord.split("+")]
            steps = [{"type": kind, "value": key} for kind in ("keyDown", "keyUp") for key in keys]
            self.send("PerformActions", actions=[{"type": "key", "id": "keys", "actions": steps}])
            self.find(SETTLED)

    def texts(self, selector):
        script = "return [...document.querySelectorAll(arguments[0])].map((e) => e.textContent)"
        return self.send("ExecuteScript", script=script, args=[selector])


@pytest.fixture(scope="module")
def firefox(tmp_path_factory):
    if not (program := shutil.which("firefox-esr") or shutil.which("firefox")):
        pytest.skip("there is no firefox on PATH")
    profile = tmp_path_factory.mktemp("profile")
    lines = (f"user_pref({json.dumps(k)}, {json.dumps(v)});\n" for k, v in PREFERENCES.items())
    (profile / "user.js").write_text("".join(lines))
    command = [program, "--headless", "--marionette", "--no-remote", "--profile", profile]
    environment = os.environ | {"HOME": str(profile), "MOZ_CRASHREPORTER_DISABLE": "1"}
    with subprocess.Popen(command, env=environment, stdout=subprocess.DEVNULL) as process:
        try:
            port, deadline = profile / "MarionetteActivePort", time.monotonic() + 120
            while not (port.exists() and port.read_text()):
                assert process.poll() is None and time.monotonic() < deadline
                time.sleep(0.1)
            with socket.create_connection(("127.0.0.1", int(port.read_text())), 120) as connection:
                yield Firefox(connection)
        finally:
            process.terminate()


def test_annotating_and_adjudicating(firefox, fitted, save, tmp_path):
    save("texts/trip.edus", "Although it rained,\nwe went out\nand we swam")
    parser, folder = rhetorica.load(fitted), tmp_path / "texts"

    def annotating(name, blind):
        return serving(parser, Menus(blind=blind), FolderStore(folder, name, ReadOptions()))

    def saved(name):
        return rhetorica.read(folder / "annotations" / name / "trip.json")

    for name, relation in ("ann", "x"), ("bo", "y"):
        with annotating(name, blind=True) as port:
            firefox.open(port, "trip")
            firefox.click("[id='node-2']")
            firefox.press("Shift+Down", "l", *"list", "Enter")
            firefox.press("Home", "a", "Down", "Enter", *f"q{relation}", "Enter")
            firefox.press("x", "Control+z")
        assert saved(name).tree == tree(f"(S:q{relation} 1 N (N:list 2 N:list 3))")
    with annotating("final", blind=False) as port:
        firefox.open(port, "trip")
        firefox.button("Adjudicate")
        firefox.button("Compare")
        firefox.press("2")
        firefox.button("Close")
        firefox.click("[id='node-1']")
        firefox.button("Mark a signal…")
        firefox.button("Although")
        firefox.button("Add the signal")
    final = saved("final")
    assert (final.tree, final.signals[0].anchors) == (saved("bo").tree, ((0, 8),))


def test_the_example_is_edited_reloaded_and_explored(firefox, fitted):
    with serving(rhetorica.load(fitted)) as port:
        firefox.open(port)
        firefox.button("Try an example")
        firefox.press("End", "s", "Enter", "n", "1")
        rows = firefox.texts(".row")
        assert len(firefox.texts("#outline .pinned")) == 1
        firefox.send("Refresh")
        firefox.find(".row")
        assert firefox.texts(".row") == rows
        edus = firefox.texts(".words")
        firefox.button("Explore")
        firefox.send("SwitchToFrame", element=firefox.find("#frame[srcdoc]"))
        firefox.find("#text span[data-number]")
        assert firefox.texts("#text span") == edus
