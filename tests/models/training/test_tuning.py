"""Which parts of an encoder learn, and what they are shown."""

import shutil

import numpy as np
import pytest
import torch
from samples import every_score
from tiny import DOCUMENTS, load_on_torch, other_config, train_project, write_encoder, write_project
from tokenizers import Tokenizer, normalizers

import rhetorica
from rhetorica import Document, InputError, ModelError
from rhetorica.models.neural.encoders.files import encoder_in
from rhetorica.models.neural.encoders.subwords import SHAPE_STEP, SubwordTokenizer
from rhetorica.models.neural.encoders.windowed import WindowedEncoder
from rhetorica.models.registry import read_manifest
from rhetorica.models.storage.settings import EncoderSettings
from rhetorica.models.storage.weights import read_weights


def project(folder, tuning, encoder="", training="", epochs=3):
    """On an encoder of three layers, whose tokenizer loses case."""
    config = write_project(folder, epochs)
    shutil.rmtree(folder / "encoder")
    path = write_encoder(folder / "encoder", layers=3, initializer_range=0.3) / "tokenizer.json"
    tokenizer = Tokenizer.from_file(str(path))
    tokenizer.normalizer = normalizers.Lowercase()
    tokenizer.add_special_tokens(["<mask>"])
    tokenizer.save(str(path))
    settings = other_config("splitter", tuning, epochs) + training
    config.write_text(settings.replace("[encoder]", f"[encoder]\n{encoder}"))
    return config


@pytest.mark.parametrize("tuning", ["adapters", "full"])
def test_only_the_upper_layers_and_the_shapes_learn(tmp_path, tuning):
    config = project(tmp_path, tuning, "first_tuned_layer = 2\nword_shapes = true")
    model = train_project(config)
    settings = rhetorica.load(model)._engine._settings
    untrained = WindowedEncoder(encoder_in(tmp_path / "encoder"), settings, torch.float32)
    tuned = {name.split(".")[1:4][-1] for name in untrained.trained_parameters()}
    assert tuned == {"1", "2", "shapes"}
    assert read_weights(model)["encoder.transformer.embeddings.word_embeddings.shapes"].any()
    on_onnx, doc = rhetorica.load(model, precision="float32"), DOCUMENTS[2]
    expected = every_score(load_on_torch(model), doc)
    np.testing.assert_allclose(every_score(on_onnx, doc), expected, atol=1e-3)
    lower = Document.from_edus(doc.text_of(node).lower() for node in doc.tree.children)
    upper = Document.from_edus(edu.text.upper() for edu in lower.edus)
    assert not np.allclose(every_score(on_onnx, lower), every_score(on_onnx, upper), atol=1e-3)
    assert rhetorica.load_attention(model, "1.1", stride=4).parse(doc).tree


def test_the_shapes_of_words(tmp_path):
    path = write_encoder(tmp_path) / "tokenizer.json"
    doc = Document("text", "we “Went” to NASA. I 12\n\nÉté", paragraph_starts=(0, 25))
    settings = None, EncoderSettings(word_shapes=True)
    plain, marked = (SubwordTokenizer.from_file(path, each).encode(doc) for each in settings)
    shapes, ids = divmod(marked.ids, SHAPE_STEP)
    assert ids.tolist() == plain.ids.tolist()
    assert shapes[marked.first_subword].tolist() == [1, 2, 1, 3, 2, 1, 2]
    assert np.count_nonzero(shapes) == 7


def test_words_are_masked_only_while_learning(tmp_path):
    project(tmp_path, "adapters")
    settings = EncoderSettings(window=16, overlap=0)
    encoder = WindowedEncoder(encoder_in(tmp_path / "encoder"), settings, torch.float32)
    encoder.mask_while_learning(0.25)
    seen, ids = [], np.full(1400, 50)
    encoder.transformer.get_input_embeddings().register_forward_pre_hook(
        lambda _, given: seen.append(given[0][:, 1:-1].flatten())
    )
    with torch.no_grad():
        encoder(ids)
    torch.manual_seed(0)
    encoder(ids)
    assert (seen[0] == 50).all()
    assert 0.2 < (seen[1] == encoder.tokenizer.mask_id()).float().mean() < 0.3


def test_scoring_only_some_epochs(tmp_path):
    config = project(tmp_path, "adapters", training="score_every = 2\nmasked_share = 0.1", epochs=5)
    report = rhetorica.train(config, tmp_path / "model")
    assert [epoch["number"] for epoch in report.epochs] == [2, 4, 5]


def test_refusals(tmp_path):
    with pytest.raises(ModelError, match="Give `first_tuned_layer` from 1 to 3"):
        train_project(project(tmp_path / "a", "adapters", "first_tuned_layer = 4"))
    with pytest.raises(InputError, match="a frozen encoder takes neither"):
        train_project(project(tmp_path / "b", "frozen", "word_shapes = true"))
    with pytest.raises(InputError, match="`masked_share` needs an encoder that learns"):
        train_project(project(tmp_path / "c", "frozen", training="masked_share = 0.1"))
    config = write_project(tmp_path / "d", 1)
    config.write_text(config.read_text() + "masked_share = 0.1")
    with pytest.raises(ModelError, match="no mark for a hidden word"):
        train_project(config)


def test_a_bare_opening_is_spelt_as_in_pretraining(tmp_path):
    path = write_encoder(tmp_path) / "tokenizer.json"
    doc = Document("text", "It rained. It did.\n\nIt, too", paragraph_starts=(0, 20))
    for bare, expected in (
        (True, "<s>It rained. It did.</s>It, too"),
        (False, "<s> It rained. It did.</s> It, too"),
    ):
        tokenizer = SubwordTokenizer.from_file(path, EncoderSettings(bare_openings=bare))
        subwords, spelt = tokenizer.encode(doc), Tokenizer.from_file(str(path)).id_to_token
        ids = tokenizer.opening_id, *subwords.ids
        assert "".join(map(spelt, ids)).replace("Ġ", " ") == expected
        [comma] = tokenizer.subwords_at(doc.text, subwords, np.array([22]))
        assert spelt(subwords.ids[comma]) == ","


def test_a_new_model_has_bare_openings_unless_told_otherwise(fitted, tmp_path):
    new = read_manifest(fitted).encoder
    assert (new.bare_openings, new.joins_punctuation) == (True, True)
    spaced = train_project(project(tmp_path, "adapters", "bare_openings = false", epochs=1))
    assert read_manifest(spaced).encoder.bare_openings is False
