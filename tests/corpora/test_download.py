import io
import tarfile
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path
from types import SimpleNamespace

import pytest
from miniatures import gum_files

import rhetorica

pytestmark = pytest.mark.usefixtures("cache")


def archive(files):
    stream = io.BytesIO()
    with tarfile.open(fileobj=stream, mode="w:gz") as members:
        for name, content in files.items():
            member = tarfile.TarInfo(f"gum-11.1.0/{name}")
            member.size = len(content.encode())
            members.addfile(member, io.BytesIO(content.encode()))
    return stream.getvalue()


@pytest.fixture
def server(monkeypatch):
    state = SimpleNamespace(body=archive(gum_files()), cut_at=None, names_length=True, paths=[])

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            state.paths.append(self.path)
            self.send_response(200 if self.path == "/V11.1.0.tar.gz" else 404)
            if state.names_length:
                self.send_header("Content-Length", str(len(state.body)))
            self.end_headers()
            self.wfile.write(state.body[: state.cut_at])

        def log_message(self, *_):
            pass

    with HTTPServer(("127.0.0.1", 0), Handler) as http:
        monkeypatch.setenv(
            "RHETORICA_GUM_URL", f"http://127.0.0.1:{http.server_port}/{{tag}}.tar.gz"
        )
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        threading.Thread(target=http.serve_forever, args=(0.01,), daemon=True).start()
        yield state
        http.shutdown()


def test_a_release_is_downloaded_once(server, run):
    first = run("data", "get", "gum")
    assert (first.status, "downloading GUM" in first.err) == (0, True)
    assert len(list(rhetorica.read_many(Path(first.out.strip())))) == 3
    assert run("data", "get", "gum", "--version", "11.1.0").out == first.out
    assert server.paths == ["/V11.1.0.tar.gz"]


@pytest.mark.parametrize(
    ("fault", "message"),
    [
        ({"cut_at": 200}, "closed early"),
        ({"cut_at": 200, "names_length": False}, "damaged archive"),
        ({"cut_at": -4, "names_length": False}, "damaged archive"),
        ({"body": b"<html>Sign in</html>"}, "damaged archive"),
        ({"body": archive({"README.md": "x"})}, "not a usable release"),
        ({"body": archive(gum_files() | {"../../outside": "x"})}, "points outside"),
    ],
)
def test_a_failed_download_leaves_nothing_and_the_next_one_works(
    server, run, tmp_path, fault, message
):
    healthy = dict(vars(server))
    vars(server).update(fault)
    failed = run("data", "get", "gum")
    assert (failed.status, failed.out) == (1, "")
    assert message in failed.err.splitlines()[-1]
    assert list((tmp_path / "cache" / "gum").iterdir()) == []
    vars(server).update(healthy)
    assert run("data", "get", "gum").status == 0


def test_unknown_versions(server, run):
    assert "404" in run("data", "get", "gum", "--version", "V99").err
    assert "not a GUM version" in run("data", "get", "gum", "--version", "../x").err
    assert server.paths == ["/V99.tar.gz"]


@pytest.mark.parametrize("version", ["V6.1.0", "6", "V3.2.0"])
def test_a_release_that_cannot_be_read_is_refused_before_its_download(server, run, version):
    outcome = run("data", "get", "gum", "--version", version)
    assert (outcome.status, "V6.1 and earlier" in outcome.err, server.paths) == (1, True, [])


def test_a_copy_whose_text_marks_no_edus_gets_one_message(run, save):
    for name, content in gum_files().items():
        save(f"gum/{name}", content.replace("Discourse=", "Other="))
    (message,) = run("check", "gum").err.splitlines()
    assert "marks no EDUs" in message and "rstweb by itself" in message
    assert run("check", "gum/rst/rstweb").status == 0
