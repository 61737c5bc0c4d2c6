import io
import ssl
import tarfile
import threading
import zipfile
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path
from types import SimpleNamespace

import pytest
import trustme
from miniatures import gum_files

import rhetorica
from rhetorica.models.training.config import open_configured_corpus, read_config

pytestmark = pytest.mark.usefixtures("cache")


def archive(files):
    stream = io.BytesIO()
    with tarfile.open(fileobj=stream, mode="w:gz") as members:
        for name, content in files.items():
            content = content if isinstance(content, bytes) else content.encode()
            member = tarfile.TarInfo(f"gum-11.1.0/{name}")
            member.size = len(content)
            members.addfile(member, io.BytesIO(content))
    return stream.getvalue()


@pytest.fixture
def server(monkeypatch, request):
    """For https, it has a certificate from an authority of its own."""
    state = SimpleNamespace(body=archive(gum_files()), cut_at=None, names_length=True, paths=[])

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            state.paths.append(self.path)
            self.send_response(200 if self.path.startswith(("/V11.1.0.tar", "/other/")) else 404)
            if state.names_length:
                self.send_header("Content-Length", str(len(state.body)))
            self.end_headers()
            self.wfile.write(state.body[: state.cut_at])

        def log_message(self, *_):
            pass

    with HTTPServer(("127.0.0.1", 0), Handler) as http:
        if (scheme := getattr(request, "param", "http")) == "https":
            state.authority, context = trustme.CA(), ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
            state.authority.issue_cert("127.0.0.1").configure_cert(context)
            http.socket = context.wrap_socket(http.socket, server_side=True)
        site = f"{scheme}://127.0.0.1:{http.server_port}"
        monkeypatch.setenv("RHETORICA_GUM_URL", f"{site}/{{tag}}.tar.gz")
        monkeypatch.setenv("RHETORICA_TREEBANK_URL", f"{site}/other/{{repository}}/{{commit}}")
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


over_https = pytest.mark.parametrize("server", ["https"], indirect=True)


@over_https
def test_an_untrusted_certificate_gives_its_cause_and_a_remedy_that_works(
    server, run, save, monkeypatch
):
    monkeypatch.delenv("SSL_CERT_FILE", raising=False)
    refused = run("data", "get", "gum")
    assert (refused.status, server.paths) == (1, [])
    assert "does not trust" in refused.err and "SSL_CERT_FILE" in refused.err
    assert "Try again" not in refused.err
    monkeypatch.setenv("SSL_CERT_FILE", str(save("own.pem", "nonsense")))
    assert "not a file of certificates" in run("data", "get", "gum").err
    save("own.pem", server.authority.cert_pem.bytes())
    assert run("data", "get", "gum").status == 0


@over_https
def test_a_certificate_that_only_the_system_knows_is_trusted(server, monkeypatch):
    def systems_store(protocol):
        server.authority.configure_trust(context := ssl.SSLContext(protocol))
        return context

    monkeypatch.setattr("truststore.SSLContext", systems_store)
    assert len(list(rhetorica.read_many(rhetorica.get_data("gum")))) == 3


def test_a_mirror_on_disk(run, save, monkeypatch):
    mirror = save("my mirror/V11.1.0.tar.gz", archive(gum_files())).parent
    monkeypatch.setenv("RHETORICA_GUM_URL", f"{mirror.as_uri()}/{{tag}}.tar.gz")
    assert len(list(rhetorica.read_many(run("data", "get", "gum").out.strip()))) == 3
    assert "Check the mirror's address" in run("data", "get", "gum", "--version", "V10").err
    monkeypatch.setenv("RHETORICA_GUM_URL", f"{mirror}/{{tag}}.tar.gz")
    assert "starts with https://" in run("data", "get", "gum", "--version", "V10").err


def test_a_download_survives_a_scanner_that_holds_its_folder(server, run, monkeypatch):
    def held_twice(path, target):
        if next(counter) < 2:
            raise PermissionError(13, "Access is denied")
        return real(path, target)

    real, counter = Path.rename, iter(range(3))
    monkeypatch.setattr(Path, "rename", held_twice)
    folder = Path(run("data", "get", "gum").out.strip())
    assert len(list(rhetorica.read_many(folder))) == 3
    assert list(folder.parent.iterdir()) == [folder]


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


TREE = '<rst><header/><body><segment id="1">Wort</segment></body></rst>'


def zipped(names):
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w") as members:
        for name in names:
            members.writestr(name, TREE)
    return stream.getvalue()


RUSSIAN = [f"GUM_{name}_RU" for name in ("academic_art", "bio_byron", "bio_dvorak")]
PUBLISHED = {
    "rrg": (RUSSIAN, {"data/RRG.zip": zipped(f"RRG/{name}.rs3" for name in RUSSIAN)}),
    "gcdt": (
        ["a", "b", "c"],
        {f"data/rs3/{n}.rs3": TREE for n in ("train/a", "dev/b", "test/c", "double/c")},
    ),
    "pcc": (
        ["maz-00001", "maz-5144", "maz-3367"],
        {f"{n}.rs3": TREE for n in ("rst/maz-00001", "rst/maz-5144", "rst/maz-3367", "other/x")},
    ),
    "persian": (
        ["shargh002", "meidan003", "shargh031"],
        {f"Corpus/{n}.rs3": TREE for n in ("shargh002", "meidan003", "shargh031")},
    ),
}


@pytest.mark.parametrize("name", PUBLISHED)
def test_another_treebank_comes_with_its_splits_and_terms(server, run, name):
    expected, files = PUBLISHED[name]
    settings = read_config({"data": {"corpus": name}}).data
    with pytest.raises(rhetorica.InputError, match=f"data get {name}"):
        open_configured_corpus(settings)
    server.body = archive(files)
    outcome = run("data", "get", name)
    assert (outcome.status, " under " in outcome.err) == (0, True)
    assert (rhetorica.get_data(name), len(server.paths)) == (Path(outcome.out.strip()), 1)
    corpus = open_configured_corpus(settings)
    assert [d.id for split in ("train", "dev", "test") for d in corpus.documents(split)] == expected
    assert len(corpus.entries) == 3


def test_an_archive_without_the_treebank_is_refused(server, run, tmp_path):
    assert "not the expected release" in run("data", "get", "pcc").err
    assert list((tmp_path / "cache" / "treebanks").iterdir()) == []
    assert "only GUM has versions" in run("data", "get", "pcc", "--version", "V2").err
