import ctypes
import gc
import io
import os
import re
import shutil
import sys
from dataclasses import dataclass
from pathlib import Path

import hypothesis
import pytest
from places import STORED

import rhetorica
from rhetorica.cli import main

# Chromium's own line when a page asks a server that has stopped. A test's server stops before its
# page closes, at whatever point the page has reached.
SERVER_GONE = re.compile(
    "Failed to load resource: net::ERR_(CONNECTION_|EMPTY_RESPONSE|INCOMPLETE_CHUNKED|SOCKET_)"
)

hypothesis.settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=60,
    suppress_health_check=list(hypothesis.HealthCheck),
)
hypothesis.settings.load_profile("seeded")


# The commands set this too. Otherwise importing torch would have the collector scan it many times.
gc.set_threshold(100_000)


def pytest_collection_finish():
    """What has been imported by now stays, so the collector need not scan it again."""
    gc.freeze()


@dataclass
class Outcome:
    status: int
    out: str
    err: str


@pytest.fixture(scope="session", autouse=True)
def shared_cache(tmp_path_factory):
    """Not the user's cache, and the same for all tests, so that a model is prepared once."""
    own = tmp_path_factory.getbasetemp()
    whole_run = own.parent if "PYTEST_XDIST_WORKER" in os.environ else own
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("RHETORICA_CACHE", str(whole_run / "cache"))
        yield


@pytest.fixture
def cache(monkeypatch, tmp_path):
    """An empty cache."""
    monkeypatch.setenv("RHETORICA_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache"


@pytest.fixture
def run(capsys, monkeypatch, tmp_path):
    """Run the command in this process, in the test's own folder."""
    monkeypatch.chdir(tmp_path)

    def run_command(*arguments, stdin=b""):
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BufferedReader(io.BytesIO(stdin))))
        capsys.readouterr()
        with pytest.raises(SystemExit) as stop:
            main([str(argument) for argument in arguments])
        return Outcome(stop.value.code, *capsys.readouterr())

    return run_command


@pytest.fixture
def save(tmp_path):
    def save_file(name, content):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return save_file


@pytest.fixture(scope="session")
def treebanks():
    if not (folder := os.environ.get("RHETORICA_TEST_DATA")):
        pytest.skip("RHETORICA_TEST_DATA does not name a folder of real treebanks")
    return Path(folder)


@pytest.fixture(scope="session")
def fitted(tmp_path_factory):
    """The folder of a tiny model that knows `tiny.DOCUMENTS` by heart."""
    from tiny import train_project, write_project

    return train_project(write_project(tmp_path_factory.mktemp("project"), epochs=40))


@pytest.fixture
def model_copy(fitted, tmp_path):
    return shutil.copytree(fitted, tmp_path / "copy")


@pytest.fixture
def stored_models(tmp_path):
    """A copy of the tiny models of format 1, which need no training."""
    return shutil.copytree(STORED / "models-1", tmp_path / "models")


@pytest.fixture
def as_a_user():
    """Files' permissions hold, even for root."""
    if os.geteuid():
        yield
        return
    if sys.platform != "linux":
        pytest.skip("root reads every file")
    libc, header = ctypes.CDLL(None), (ctypes.c_uint32 * 2)(0x20080522, 0)
    capabilities = (ctypes.c_uint32 * 6)()
    assert libc.capget(header, capabilities) == 0
    effective = capabilities[0]
    # CAP_DAC_OVERRIDE and CAP_DAC_READ_SEARCH.
    capabilities[0] &= ~0b110
    assert libc.capset(header, capabilities) == 0
    yield
    capabilities[0] = effective
    libc.capset(header, capabilities)


@pytest.fixture(scope="session")
def shipped(shared_cache):
    return rhetorica.load("gum-en", device="cpu")


def pytest_configure(config):
    config.addinivalue_line(
        "markers",
        "firefox_too: rests on what browsers do in their own ways, such as focus, the mouse, "
        "layout, history, storage or downloads, and so runs in Firefox as well, as a slow test",
    )


def pytest_generate_tests(metafunc):
    if "browser" in metafunc.fixturenames:
        names = ["chromium"]
        if metafunc.definition.get_closest_marker("firefox_too"):
            names.append(pytest.param("firefox", marks=pytest.mark.slow))
        metafunc.parametrize("browser", names, indirect=True, scope="module")


@pytest.fixture(scope="module")
def browser(request):
    from browsers import launch
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright, launch(playwright, request.param) as launched:
        yield launched


@pytest.fixture
def tab(browser):
    """A browser's page. The test fails on an error in it, a dialog, or a request to elsewhere."""
    from browsers import new_context

    page, faults = new_context(browser).new_page(), []
    local = ("file:", "data:", "blob:", "http://127.0.0.1:")
    page.on("request", lambda sent: sent.url.startswith(local) or faults.append(sent.url))
    page.on("console", lambda line: line.type == "error" and faults.append(line.text))
    page.on("pageerror", lambda error: faults.append(str(error)))
    page.on("dialog", lambda dialog: (faults.append(dialog.message), dialog.dismiss()))
    page.faults = faults
    yield page
    page.context.close()
    assert [fault for fault in faults if not SERVER_GONE.match(fault)] == []


@pytest.fixture(scope="session")
def attending(tmp_path_factory):
    """The folder of a tiny encoder with two layers of two heads, which reads 16 subwords."""
    from tiny import write_attending_encoder

    return write_attending_encoder(tmp_path_factory.mktemp("attending"))
