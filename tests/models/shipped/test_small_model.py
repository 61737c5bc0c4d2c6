"""The shipped model en-small, which is whole inside the package."""

import os
import subprocess
import sys

from samples import texts

import rhetorica
from rhetorica.models.storage.folder import OFFLINE_MODEL

REFUSING_NETWORK = """
import sys
def refuse(event, arguments):
    assert event not in ("socket.connect", "socket.getaddrinfo"), event
sys.addaudithook(refuse)
from rhetorica.cli import main
main()
"""


def test_it_needs_neither_the_network_nor_a_cache(tmp_path):
    empty = {"HF_HOME": str(tmp_path / "hub"), "RHETORICA_CACHE": str(tmp_path / "cache")}
    own = {name: value for name, value in os.environ.items() if not name.startswith("HF_")}
    command = [sys.executable, "-c", REFUSING_NETWORK, "parse", "-", "--model", OFFLINE_MODEL]
    tree = subprocess.check_output(command, input=b"We left because it rained.", env=own | empty)
    assert b"causal-cause" in tree and not (tmp_path / "hub").exists()


def test_it_parses_with_confidence_and_signals(shared_cache):
    doc = rhetorica.load(OFFLINE_MODEL).parse("We stayed because it rained.", signals=True)
    assert (texts(doc), doc.tree.nuclearity) == (["We stayed", "because it rained."], "NS")
    assert doc.tree.children[1].relation == "causal-cause"
    assert 0.5 < doc.tree.confidence <= 1
    (marker,) = (signal for signal in doc.signals if signal.type == "dm")
    assert [doc.text[start:end] for start, end in marker.anchors] == ["because"]
