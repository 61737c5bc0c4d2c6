"""The hub's answers and its cache, as users meet them. Nothing here needs an extra."""

import re
import shutil
from importlib.util import find_spec

import pytest
from fake_hub import XET_HASH, error_of, fake_hub, messages_of_success

# Only the transfer is a stand-in. The hub's client does the rest, and lays out its cache.
THROUGH_XET = """
import huggingface_hub.file_download as download
download.xet_get = lambda incomplete_path, **_: incomplete_path.write_bytes(open({!r}, "rb").read())
"""
WITHOUT_LINKS = """
import huggingface_hub.file_download as download
download.are_symlinks_supported = lambda *_, **__: False
"""
IN_SMALL_CHUNKS = """
import huggingface_hub.constants
from rhetorica.models.neural.encoders import hub
huggingface_hub.constants.DOWNLOAD_CHUNK_SIZE = hub._SMALLEST_FOLLOWED = 1000
"""
WITHOUT_WAITING = "import time; time.sleep = lambda seconds: None"
GATED = 401, {"X-Error-Code": "GatedRepo"}


@pytest.fixture
def hub(stored_models, cache, tmp_path):
    with fake_hub(stored_models / "encoder", stored_models / "splitter", tmp_path) as state:
        yield state


@pytest.mark.parametrize("links", ["symbolic links", "copies, as on Windows"])
@pytest.mark.slow
def test_an_encoder_that_came_through_xet_is_used_offline(hub, stored_models, cache, links):
    pytest.importorskip("huggingface_hub.utils._shared_blobs", reason="this hub has no such store")
    hub.xet = True
    settings = {} if links == "symbolic links" else {"HF_HUB_DISABLE_SYMLINKS": "1"}
    preamble = THROUGH_XET.format(str(stored_models / "encoder" / "model.safetensors"))
    messages_of_success(hub.start(preamble, **settings))
    (weights,) = hub.home.rglob("model.safetensors")
    assert weights.resolve().name == (weights.name if settings else XET_HASH)
    for offline in "1", "0":
        shutil.rmtree(cache)
        hub.requests = 0
        messages = messages_of_success(hub.start(HF_HUB_OFFLINE=offline, **settings))
        assert (hub.requests, "damaged" in messages, "fetching" in messages) == (0, False, False)


def test_a_download_is_announced_with_its_size_and_followed(hub, stored_models):
    size = f"{(stored_models / 'encoder' / 'model.safetensors').stat().st_size / 1e3:.0f} KB"
    messages = messages_of_success(hub.start(IN_SMALL_CHUNKS))
    assert f"fetching model.safetensors of tests/tiny ({size})" in messages
    shares = re.findall(rf"fetched (\d+)% of {size}", messages)
    assert shares == [str(share) for share in range(10, 100, 10)]


@pytest.mark.parametrize(("status", "times"), [(429, 1), (503, 3)])
def test_a_busy_hub_is_asked_again(hub, status, times):
    hub.refusals = [(status, {})] * times
    messages_of_success(hub.start(WITHOUT_WAITING))
    assert not hub.refusals


@pytest.mark.parametrize(
    ("answer", "remedy"),
    [
        (GATED, "is gated. Accept its terms at huggingface.co/tests/tiny, and log in"),
        ((401, {}), "Check the name. If it is private or gated, log in"),
        ((404, {}), "has no config.json"),
        ((503, {}), "answered 503 for the encoder tests/tiny. Try again later."),
    ],
)
def test_each_refusal_has_its_remedy(hub, answer, remedy):
    hub.refusals = [answer] * 20
    error = error_of(hub.start(WITHOUT_WAITING))
    assert remedy in error and "--model en-small needs no download" in error


@pytest.mark.skipif(not find_spec("torch"), reason="induce needs torch")
@pytest.mark.slow
def test_induce_also_says_to_log_in(hub):
    hub.refusals = [GATED] * 20
    arguments = "induce", "rain.txt", "--encoder", "tests/tiny", "--head", "1.1"
    assert "is gated. Accept its terms" in error_of(hub.start(arguments=arguments))


@pytest.mark.parametrize("links", [True, False], ids=["links", "copies, as on Windows"])
@pytest.mark.slow
def test_a_download_that_was_damaged_on_disk_is_fetched_again(hub, cache, links):
    preamble = "" if links else WITHOUT_LINKS
    messages_of_success(hub.start(preamble))
    for damage in "config.json", "tokenizer.json", "model.safetensors", "zeros":
        shutil.rmtree(cache)
        (path,) = hub.home.rglob("model.safetensors" if damage == "zeros" else damage)
        content = path.read_bytes()
        zeroed = content[:-30_000] + bytes(20_000) + content[-10_000:]
        path.write_bytes(zeroed if damage == "zeros" else content[:-9])
        messages = messages_of_success(hub.start(preamble))
        assert "is damaged, so it is being fetched again" in messages, damage
        assert (path.is_symlink(), path.read_bytes() == content) == (links, True), damage
