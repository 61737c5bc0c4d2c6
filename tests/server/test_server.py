"""The API and the app, on a real server at a loopback port."""

import encodings
import http.client
import json
import pkgutil
import re
import socket
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import replace
from urllib.parse import urlencode

import pytest
from samples import HOSTILE_TEXT, document, read_text, written
from tiny import DOCUMENTS

import rhetorica
from rhetorica.output import OUTPUT_FORMATS
from rhetorica.server.app import make_app
from rhetorica.server.limits import Limits
from rhetorica.server.listening import listen, server_of

RAIN = document("(S:cause 1 N 2)", id="rain")


@contextmanager
def serving(parser, **limits):
    with listen("127.0.0.1", 0) as listener:
        server = server_of(make_app(parser, Limits(**limits)))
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
    assert set(schema["paths"]) == {"/api/parse", "/api/convert", "/health"}
    described = schema["components"]["schemas"]["Document"]["properties"]
    assert set(json.loads(ask(port, "/api/parse", {"text": "we went"}).text)) <= set(described)


def test_a_full_queue_is_503_while_health_answers():
    started, released = threading.Event(), threading.Event()

    class Stuck:
        def parse(self, source, binary):
            started.set()
            released.wait()
            return RAIN

    with serving(Stuck(), queue=0) as port, ThreadPoolExecutor() as pool:
        first = pool.submit(ask, port, "/api/parse", {"text": "a"})
        started.wait()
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


def test_paste_parse_fold_filter_and_download(port, tab, parser):
    parsed = parser.parse(DOCUMENTS[0].text)
    tab.goto(f"http://127.0.0.1:{port}/")
    tab.fill("#text", parsed.text)
    tab.click("#parse")
    frame = tab.frame_locator("#tree")
    frame.locator("[value=outline]").check()
    assert frame.locator(".outline span").all_text_contents() == [e.text for e in parsed.edus]
    frame.locator(".outline button").first.click()
    assert frame.locator(".outline > :visible").count() == 1
    frame.locator("#filter").click()
    frame.locator("#relations input").first.check()
    assert frame.locator("#text .dim").count() > 0
    with tab.expect_download() as saving:
        tab.click("#download")
    assert saving.value.suggested_filename == "text.rs3"
    assert rhetorica.read(saving.value.path(), format="rs3").tree == parsed.tree


def test_a_file_can_be_dropped_on_the_tree(port, tab, save):
    tab.goto(f"http://127.0.0.1:{port}/")
    tab.set_input_files("#file", save("first.rs3", written(RAIN, "rs3")))
    frame = tab.frame_locator("#tree")
    frame.get_by_role("heading", name="first").wait_for()
    files = [str(save("second.md", "we went"))]
    drag = {"x": 600, "y": 600, "data": {"items": [], "files": files, "dragOperationsMask": 1}}
    mouse = tab.context.new_cdp_session(tab)
    mouse.send("Input.dispatchDragEvent", {"type": "dragEnter", **drag})
    tab.wait_for_selector("body.dropping")
    for step in "dragEnter", "dragOver", "drop":
        tab.evaluate("() => new Promise((done) => requestAnimationFrame(() => setTimeout(done)))")
        mouse.send("Input.dispatchDragEvent", {"type": step, **drag})
    frame.get_by_role("heading", name="second").wait_for()
    assert len(tab.context.pages) == 1


def test_a_dropped_file_and_its_name_stay_text(port, tab):
    def drop(name, content):
        make = """([name, content]) => {
            const transfer = new DataTransfer();
            transfer.items.add(new File([content], name));
            return transfer;
        }"""
        tab.dispatch_event(
            "body", "drop", {"dataTransfer": tab.evaluate_handle(make, [name, content])}
        )

    name = "<img src=x onerror=alert(1)>"
    tab.goto(f"http://127.0.0.1:{port}/")
    drop(f"{name}.rs3", written(document("(N 1 S:<b> 2)", [HOSTILE_TEXT, "so"]), "rs3"))
    frame = tab.frame_locator("#tree")
    assert frame.locator("h1").text_content() == name
    assert frame.locator("#text span").first.text_content() == HOSTILE_TEXT
    drop(f"{name}.dis", "no tree")
    assert tab.text_content("#status.error").startswith(name)
    # Chromium logs every refused request as an error.
    (logged,) = tab.faults
    assert "422" in logged
    tab.faults.clear()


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
