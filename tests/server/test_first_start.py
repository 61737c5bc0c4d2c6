"""The commands that serve, with an empty cache and a hub that stalls."""

import json
import os
import re
import signal
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import psutil
import pytest
from fake_hub import RAIN, fake_hub
from samples import document, written
from servers import ask, outcome

pytestmark = pytest.mark.skipif(os.name != "posix", reason="uses signals")

TOKEN = "a-long-enough-secret"
# Left to itself, the hub's client would outwait any test.
PATIENT = dict.fromkeys(["HF_HUB_DOWNLOAD_TIMEOUT", "HF_HUB_ETAG_TIMEOUT"], "3600")
# A shell's background job would inherit that Ctrl+C is ignored.
INTERRUPTIBLE = "import signal; signal.signal(signal.SIGINT, signal.default_int_handler)"


@pytest.fixture
def hub(stored_models, cache, tmp_path):
    with fake_hub(stored_models / "encoder", stored_models / "splitter", tmp_path) as state:
        yield state


@contextmanager
def started(hub, *arguments, **variables):
    arguments = *arguments, "--port=0", "--model", "models/splitter"
    with hub.start(INTERRUPTIBLE, arguments, **PATIENT, **variables) as process:
        try:
            yield process, int(re.search(r"127.0.0.1:(\d+)", process.stderr.readline())[1])
        finally:
            process.terminate()


@pytest.mark.slow
def test_a_stalled_download_is_cancelled_and_then_made_again(hub):
    hub.stalls = "body"
    with started(hub, "serve") as (_, port):
        assert hub.stalled.wait(120)
        stored = written(document("(S:cause 1 N 2)"), "json")
        assert "cause" in outcome(port, "Export", stored=stored, to="rs3")["result"]
        (load,) = outcome(port, "Loads")["result"]
        assert (load, len(list(hub.home.rglob("*.incomplete")))) == ("./splitter", 1)
        assert outcome(port, "Loads", stop=load)["result"] == {}
        assert hub.hung_up.wait(120)
        hub.stalls = None
        answer = ask(port, "/api/parse", {"text": RAIN})
        assert (answer.status, json.loads(answer.text)["model"]) == (200, "./splitter")
        assert list(hub.home.rglob("*.incomplete")) == []


@pytest.mark.slow
def test_annotate_lists_at_once_and_ctrl_c_ends_a_stalled_download(hub, save):
    hub.stalls, headers = "headers", {"Authorization": f"Bearer {TOKEN}"}
    save("texts/rain.txt", RAIN)

    def result(**asked):
        return json.loads(ask(port, "/editor", asked, headers).text)["result"]

    with (
        ThreadPoolExecutor() as pool,
        started(hub, "annotate", "texts", RHETORICA_TOKEN=TOKEN) as (process, port),
    ):
        parsing = pool.submit(ask, port, "/api/parse", {"text": RAIN}, headers)
        assert hub.stalled.wait(120)
        (listed,) = result(ask="List", owner=result(ask="Setup")["owner"])
        (downloader,) = psutil.Process(process.pid).children()
        process.send_signal(signal.SIGINT)
        assert (process.wait(120), downloader.is_running()) == (130, False)
        assert (listed["key"], parsing.result().status) == ("rain", 503)
        said = process.stderr.read().splitlines()
        assert said and all(line.startswith("fetching") for line in said)


@pytest.mark.parametrize("command", [["serve"], ["annotate", "."]])
def test_a_model_that_can_never_load_is_refused_at_the_start(run, command, monkeypatch):
    monkeypatch.setattr("uvicorn.Server.run", lambda *_: pytest.fail("it serves"))
    assert "did you mean gum-en" in run(*command, "--port=0", "--model=gumen").err
    assert "own encoder" in run(*command, "--port=0", "--model=en-small", "--encoder=.").err
