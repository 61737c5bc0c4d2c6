"""The API and the app, on a real server at a loopback port."""

import encodings
import json
import pkgutil
import re
import socket
import threading
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest
from samples import document, read_text, written
from servers import ask, serving
from tiny import DOCUMENTS

import rhetorica
from rhetorica.api.runs.output_formats import OUTPUT_FORMATS

RAIN = document("(S:cause 1 N 2)", id="rain")


@pytest.fixture(scope="module")
def parser(fitted):
    return rhetorica.load(fitted)


@pytest.fixture(scope="module")
def port(parser):
    with serving(parser, characters=1000, request_bytes=20_000, queue=2) as number:
        yield number


def test_parsing_gives_the_librarys_result(port, parser):
    text = DOCUMENTS[0].text
    answer = ask(port, "/api/parse", {"text": text, "id": "one"})
    assert read_text("json", answer.text) == replace(parser.parse(text), id="one")
    drawn = ask(port, "/api/parse", {"text": text}, to="svg", layout="outline")
    assert drawn.text == rhetorica.draw(parser.parse(text), "outline")
    assert drawn.headers["Content-Type"] == "image/svg+xml"


def test_trees_over_sentences(port, parser):
    text = f"{DOCUMENTS[0].text} {DOCUMENTS[1].text}"
    answer = ask(port, "/api/parse", {"text": text, "leaves": "sentences"})
    assert read_text("json", answer.text) == parser.parse(text, leaves="sentences")
    answer = ask(port, "/api/convert", written(RAIN, "rs3"), name="a.rs3", leaves="sentences")
    assert len(read_text("json", answer.text).edus) == 1


def test_relating_gives_the_librarys_result(port, parser):
    pair = "it rained", "we stayed"
    expected = [each._asdict() for each in parser.relate(*pair)]
    one = ask(port, "/api/relate", {"first": pair[0], "second": pair[1]})
    assert json.loads(one.text) == expected
    many = ask(port, "/api/relate", {"pairs": [pair, pair], "top": 1})
    assert json.loads(many.text) == [expected[:1]] * 2


def test_a_file_keeps_its_tree_in_every_format(port):
    answers = {
        to: ask(port, "/api/convert", written(RAIN, "rs3"), name="rain.rs3", to=to)
        for to in OUTPUT_FORMATS
    }
    assert {answer.status for answer in answers.values()} == {200}
    assert read_text("dis", answers["dis"].text).tree == RAIN.tree
    assert (
        "edus cannot hold relations" in json.loads(answers["edus"].headers["Rhetorica-Warnings"])[0]
    )


@pytest.mark.parametrize(
    ("path", "body", "query", "status", "detail"),
    [
        ("/api/relate", {"first": "a"}, {}, 422, "either"),
        ("/api/relate", {"pairs": [["a", "b"], ["a", " "]]}, {}, 422, "pair 2: the second text"),
        ("/api/relate", {"pairs": [["a" * 300] * 2] * 2}, {}, 413, "1,200 characters"),
        ("/api/parse", {"text": " "}, {}, 422, "no text"),
        ("/api/parse", {"text": "a \ud83d"}, {}, 422, "surrogate"),
        ("/api/parse", {"text": "a", "id": "\ud83d"}, {}, 422, "body.id"),
        ("/api/parse", {"txt": "a"}, {}, 422, "body.text"),
        ("/api/parse", {"text": "a", "model": "/etc"}, {}, 422, "body.model"),
        ("/api/parse", {"text": "a"}, {"to": "pdf"}, 422, "Use one of"),
        ("/api/parse", {"text": "a " * 501}, {}, 413, "--max-characters"),
        ("/api/convert", b"a " * 2_000_000, {}, 413, "--max-bytes"),
        ("/api/convert", iter([b"a " * 6000] * 2), {}, 413, "--max-bytes"),
        ("/api/convert", b"caf\xe9", {}, 422, "not valid UTF-8"),
        ("/api/convert", b"a", {"encoding": "nonesuch"}, 422, "unknown text encoding"),
        ("/api/convert", b"a", {"encoding": "\0"}, 422, "unknown text encoding"),
        ("/api/parse", b"text=a", {}, 422, "application/json"),
        ("/api/convert", b"<rst>", {"name": "a.rs3"}, 422, "a.rs3, line 1"),
        ("/api/convert", b'{"text": "a"}\n' * 2, {"from": "jsonl"}, 422, "several documents"),
    ],
    ids=lambda value: "bytes" if isinstance(value, bytes) else None,
)
def test_refusals_say_why(port, path, body, query, status, detail):
    answer = ask(port, path, body, **query)
    assert answer.status == status and detail in json.loads(answer.text)["detail"]


def test_a_form_is_not_taken_for_a_text(port):
    form = {"Content-Type": "multipart/form-data; boundary=x"}
    assert "--data-binary" in ask(port, "/api/convert", "--x", form).text


def test_no_path_in_a_request_is_read(port, save):
    secret = save("secret.txt", "we swam in secret")
    answer = ask(port, "/api/convert", "we went", name=secret)
    assert (json.loads(answer.text)["id"], json.loads(answer.text)["text"]) == ("secret", "we went")
    assert json.loads(ask(port, "/api/parse", {"text": str(secret)}).text)["text"] == str(secret)
    assert ask(port, str(secret)).status == 404


def test_other_sites_are_refused(port):
    assert ask(port, "/health", headers={"Host": "rebound.example"}).status == 403
    assert ask(port, "/api/convert", "a", {"Origin": "http://other.example"}).status == 403
    assert ask(port, "/health", headers={"Host": f"localhost:{port}"}).status == 200


def test_the_schema_describes_the_answer(port):
    schema = json.loads(ask(port, "/openapi.json").text)
    assert set(schema["paths"]) == {"/api/parse", "/api/relate", "/api/convert", "/health"}
    described = schema["components"]["schemas"]["Document"]["properties"]
    assert set(json.loads(ask(port, "/api/parse", {"text": "we went"}).text)) <= set(described)


def test_a_full_queue_is_503_while_health_answers():
    started, released = threading.Event(), threading.Event()

    class Stuck:
        _maker = None

        def parse(self, source, **options):
            started.set()
            released.wait()
            return RAIN

    with serving(Stuck(), queue=0) as port, ThreadPoolExecutor() as pool:
        first = pool.submit(ask, port, "/api/parse", {"text": "a"})
        assert started.wait(60)
        try:
            second, health = ask(port, "/api/parse", {"text": "b"}), ask(port, "/health")
        finally:
            released.set()
        assert (second.status, second.headers["Retry-After"], health.status) == (503, "1", 200)
        assert first.result().status == ask(port, "/api/parse", {"text": "c"}).status == 200


def test_a_stalled_upload_gives_up_its_place(parser):
    with serving(parser, queue=0, upload_seconds=0.1) as port:
        stalled = ask(port, "/api/convert", "a", {"Content-Length": "50"})
        assert (stalled.status, ask(port, "/api/convert", "we went").status) == (408, 200)


def test_each_of_many_requests_gets_its_own_tree_or_503(port):
    texts = [f"we went {number} times" for number in range(200)]
    with ThreadPoolExecutor(8) as pool:
        answers = list(pool.map(lambda text: ask(port, "/api/parse", {"text": text}), texts))
    assert {200} <= {answer.status for answer in answers} <= {200, 503}
    for text, answer in zip(texts, answers, strict=True):
        assert answer.status == 503 or read_text("json", answer.text).text == text


def test_the_command_binds_to_loopback_and_refuses_a_taken_port(run, monkeypatch):
    addresses = []
    monkeypatch.setattr(
        "uvicorn.Server.run", lambda _, ours: addresses.append(ours[0].getsockname())
    )
    result = run("serve", "--port", 0, "--model", "right-branching")
    assert addresses[0][0] == "127.0.0.1" and f"http://127.0.0.1:{addresses[0][1]}/" in result.err
    with socket.create_server(("127.0.0.1", 0)) as taken:
        result = run("serve", "--port", taken.getsockname()[1])
    assert result.status == 1 and "Choose another --port" in result.err


def test_no_encoding_that_python_has_is_a_server_error(port):
    for module in pkgutil.iter_modules(encodings.__path__):
        for body in b"caf\xe9 a-b", b"+2AA- \\ud800":
            assert ask(port, "/api/convert", body, encoding=module.name).status in (200, 422), (
                module
            )
    assert ask(port, "/api/convert", b"We left.", encoding="punycode").status == 422


@pytest.mark.parametrize("earlier", [b"", b"GET /health HTTP/1.1\r\nHost: localhost\r\n\r\n"])
def test_a_half_sent_header_times_out(parser, earlier):
    with (
        serving(parser, upload_seconds=0.2) as port,
        socket.create_connection(("127.0.0.1", port), timeout=30) as client,
    ):
        client.sendall(earlier + b"POST /api/parse HTTP/1.1\r\nHost: loc")
        answers = client.makefile("rb").read()
    assert re.findall(rb"HTTP/1.1 (\d+)", answers) == [b"200"] * bool(earlier) + [b"408"]
