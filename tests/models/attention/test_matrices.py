import json
import shutil

import literal
import numpy as np
import pytest
import safetensors.torch
import torch
import transformers
from tiny import DOCUMENTS, write_attending_encoder, write_encoder

from rhetorica import Document, InputError, ModelError, RhetoricaWarning
from rhetorica.models.attention.encoder import AttentionEncoder
from rhetorica.models.attention.matrices import edu_matrices, passage_of
from rhetorica.models.attention.settings import AttentionSettings, Head
from rhetorica.models.attention.sources import every_head, load_source

LONG = Document.from_edus([edu.text for doc in DOCUMENTS for edu in doc.edus])
FIRST = Head(1, 1)


def settings(folder, stride=5, **others):
    return AttentionSettings(str(folder), stride=stride, **others)


def matrix(folder, document=LONG, head=FIRST, **others):
    return load_source(settings(folder, **others)).matrices(document, [head])[head]


def assert_literal(folder, document, **others):
    encoder = AttentionEncoder(settings(folder, **others))
    passage = passage_of(encoder, document)
    model = transformers.AutoModel.from_pretrained(folder, attn_implementation="eager")
    marks = (0, 2) if encoder.settings.wrapped else ()
    expected = literal.attention_matrices(
        model.get_encoder() if model.config.is_encoder_decoder else model,
        passage.ids.tolist(),
        [range(first, last + 1) for first, last in zip(passage.first, passage.last, strict=True)],
        encoder.window - len(marks),
        encoder.settings.stride,
        marks,
    )
    found = edu_matrices(encoder, passage, every_head(encoder))
    assert len(found) == 4
    for head, values in found.items():
        np.testing.assert_allclose(values, expected[head.layer - 1, head.number - 1], atol=1e-6)


@pytest.mark.parametrize("kind", ["bert", "roberta", "distilbert", "bart", "modernbert"])
def test_every_architecture_equals_the_literal_method(tmp_path, kind):
    assert_literal(write_attending_encoder(tmp_path, kind), LONG)


@pytest.mark.parametrize("wrapped", [True, False])
@pytest.mark.parametrize(("window", "stride"), [(16, 1), (16, 3), (16, 14), (4, 1), (5, 2)])
def test_every_stride_equals_the_literal_method(attending, window, stride, wrapped):
    assert_literal(attending, LONG, window=window, stride=stride, wrapped=wrapped)


def test_a_short_text_is_one_window(attending):
    assert_literal(attending, Document.from_edus(["we", "went"]))


def test_the_end_is_read_and_distant_edus_have_no_attention(attending):
    values = matrix(attending, stride=14)
    assert values[-1, -1] > 0 == values[0, -1]


def test_no_layer_past_the_last_wanted_one_runs(attending):
    encoder = AttentionEncoder(settings(attending))
    calls = []
    encoder.transformer.encoder.layer[1].register_forward_pre_hook(lambda *_: calls.append(1))
    edu_matrices(encoder, passage_of(encoder, LONG), [Head(1, 2)])
    assert not calls
    edu_matrices(encoder, passage_of(encoder, LONG), [Head(2, 1)])
    assert calls


def test_random_weights_follow_their_seed_alone(attending):
    state = torch.get_rng_state()
    one, again, other = (
        load_source(settings(attending, random_seed=seed), cache=False).matrices(LONG, [FIRST])[
            FIRST
        ]
        for seed in (5, 5, 6)
    )
    assert np.array_equal(one, again) and torch.equal(state, torch.get_rng_state())
    assert not np.allclose(one, other) and not np.allclose(one, matrix(attending))


def test_a_trained_parser_attends_with_its_adapters(fitted):
    base = shutil.copytree(fitted.with_name("encoder"), fitted.with_name("encoder-copy"))
    (base / "tokenizer_config.json").write_text('{"tokenizer_class": "TokenizersBackend"}')
    assert not np.allclose(matrix(fitted), matrix(base), atol=1e-4)


def test_the_cache_goes_by_weights_text_and_settings(attending, cache, tmp_path, monkeypatch):
    first = matrix(attending)
    matrix(attending, stride=6)
    matrix(attending, window=12)
    matrix(attending, DOCUMENTS[1])
    matrix(write_attending_encoder(tmp_path / "other", seed=1))
    assert len(list(cache.glob("attention/*/1.1.npz"))) == 5
    monkeypatch.delattr(AttentionEncoder, "read")
    assert np.array_equal(matrix(shutil.copytree(attending, tmp_path / "renamed")), first)


def test_a_damaged_cache_is_computed_again(attending, cache):
    first = matrix(attending)
    (path,) = cache.glob("attention/*/*.npz")
    content = bytearray(path.read_bytes())
    content[300] ^= 1
    path.write_bytes(content)
    with pytest.warns(RhetoricaWarning, match="damaged"):
        assert np.array_equal(matrix(attending), first)
    assert np.array_equal(matrix(attending), first)


def test_a_language_models_attention_is_mirrored(tmp_path):
    folder = write_attending_encoder(tmp_path / "causal", "gpt2")
    with_marks = matrix(folder)
    assert np.tril(with_marks, -1).any() and np.array_equal(with_marks, with_marks.T)
    # As GPT-2's, its tokenizer now adds no marks, and only names them.
    tokenizer = json.loads((folder / "tokenizer.json").read_text("utf-8"))
    (folder / "tokenizer.json").write_text(json.dumps(tokenizer | {"post_processor": None}))
    named = {"tokenizer_class": "TokenizersBackend", "bos_token": "<s>", "eos_token": "</s>"}
    (folder / "tokenizer_config.json").write_text(json.dumps(named))
    assert np.array_equal(matrix(folder), with_marks)


def test_unsuitable_models_and_settings(attending, tmp_path):
    with pytest.raises(ModelError, match="not suitable"):
        matrix(write_attending_encoder(tmp_path / "no-attention", "fnet"))
    (write_encoder(tmp_path / "bare") / "tokenizer.json").unlink()
    with pytest.raises(ModelError, match="no vocabulary"):
        matrix(tmp_path / "bare")
    with pytest.raises(ModelError, match=r"no config\.json"):
        matrix(tmp_path)
    with pytest.raises(ModelError, match="reads 16 subwords"):
        matrix(attending, window=17)
    with pytest.raises(InputError, match="would skip text"):
        matrix(attending, stride=15)


def test_weights_that_are_not_numbers(attending, tmp_path):
    path = shutil.copytree(attending, tmp_path / "broken") / "model.safetensors"
    weights = {name: value * torch.nan for name, value in safetensors.torch.load_file(path).items()}
    path.write_bytes(safetensors.torch.save(weights))
    with pytest.raises(ModelError, match="not a number"):
        matrix(path.parent)


def test_a_cache_that_cannot_be_written_costs_no_result(attending, save, monkeypatch):
    expected = matrix(attending)
    monkeypatch.setenv("RHETORICA_CACHE", str(save("file", "") / "below"))
    with pytest.warns(RhetoricaWarning, match="Set RHETORICA_CACHE"):
        assert np.array_equal(matrix(attending), expected)


def test_bfloat16_leaves_rotary_positions_exact(tmp_path):
    folder = write_attending_encoder(tmp_path, "modernbert")
    transformer = AttentionEncoder(settings(folder, precision="bfloat16")).transformer
    assert {buffer.dtype for buffer in transformer.buffers()} == {torch.float32}
    np.testing.assert_allclose(matrix(folder, precision="bfloat16"), matrix(folder), atol=0.02)
