"""A tiny random encoder and a tiny treebank, for tests that train."""

import io
from dataclasses import replace

import torch
import transformers
from samples import document, signalled
from tokenizers import Tokenizer, models, pre_tokenizers, processors, trainers

import rhetorica
from rhetorica import Edu
from rhetorica.models.neural.networks.hardware import Compute
from rhetorica.models.saved import SavedModel
from rhetorica.models.training.config import open_configured_corpus, read_config
from rhetorica.models.training.trainer import carry_out, plan_for

TREES = {
    "rain": ("(S:concession 1 N 2)", ["Although it rained,", "we went out."]),
    "shop": (
        "(N (N:list 1 N:list 2 N:list 3) S:purpose 4)",
        ["She bought flour,", "found some eggs", "and borrowed a tin", "to bake a cake."],
    ),
    "bus": (
        "(N (N 1 S:cause 2) S:result (S:condition 3 N 4))",
        ["The bus was late", "because a tree fell.", "", "If that happens again,", "I will walk."],
    ),
}
DOCUMENTS = [document(notation, edus, id) for id, (notation, edus) in TREES.items()]

CONFIG = """
[data]
corpus = "trees"

[encoder]
name = "encoder"
window = 16
overlap = 4
adapter_rank = 4

[network]
edu_size = 32
split_size = 32
label_size = 32
dropout = 0.1

[training]
epochs = {epochs}
adapter_learning_rate = 1e-2
head_learning_rate = 1e-2
warmup_steps = 5
"""


def _converting_each_trace_once(export):
    """Converting the heads to ONNX is half of a short run's time, and most runs have the same."""
    graphs = {}

    def export_once(module, example, file, **options):
        trace, _ = torch.jit._get_trace_graph(module, example)
        key = str(trace), *module.state_dict(), repr(options)
        if key not in graphs:
            export(module, example, graph := io.BytesIO(), **options)
            graphs[key] = graph.getvalue()
        file.write(graphs[key])

    return export_once


torch.onnx.export = _converting_each_trace_once(torch.onnx.export)


def config_for(epochs):
    """A long run scores only its last epoch, since scoring takes as long as learning."""
    return CONFIG.format(epochs=epochs) + (f"score_every = {epochs}\n" if epochs >= 20 else "")


def write_encoder(folder, seed=0, kind="roberta", layers=1, **settings):
    tokenizer = Tokenizer(models.BPE())
    tokenizer.pre_tokenizer = pre_tokenizers.ByteLevel(add_prefix_space=False)
    trainer = trainers.BpeTrainer(
        vocab_size=400,
        special_tokens=["<s>", "<pad>", "</s>"],
        initial_alphabet=pre_tokenizers.ByteLevel.alphabet(),
        show_progress=False,
    )
    tokenizer.train_from_iterator([doc.text for doc in DOCUMENTS], trainer)
    tokenizer.post_processor = processors.RobertaProcessing(("</s>", 2), ("<s>", 0))
    config = transformers.AutoConfig.for_model(
        kind,
        vocab_size=400,
        hidden_size=32,
        num_hidden_layers=layers,
        num_attention_heads=2,
        intermediate_size=32,
        max_position_embeddings=18,
        **settings,
    )
    torch.manual_seed(seed)
    transformers.AutoModel.from_config(config).save_pretrained(folder)
    tokenizer.save(str(folder / "tokenizer.json"))
    return folder


def with_ending(doc, ending, replaced):
    """With `ending` in place of so many of its last characters."""
    *edus, last = doc.edus
    text = doc.text[: len(doc.text) - replaced] + ending
    return replace(doc, text=text, edus=(*edus, Edu(last.start, len(text), text[last.start :])))


def retold(doc):
    """Another text, by one word at its end, so that dev tells whether a model knows `doc`."""
    stop = "" if doc.text[-1].isalnum() else doc.text[-1]
    return with_ending(doc, f" it{stop}", len(stop))


def write_splits(documents, folder, for_dev=retold):
    for doc in documents:
        rhetorica.write(doc, folder / "train" / f"{doc.id}.json", overwrite=True)
        rhetorica.write(for_dev(doc), folder / "dev" / f"{doc.id}.json", overwrite=True)


def write_project(folder, epochs):
    """Write an encoder, trees that are nearly the same in train and dev, and the configuration."""
    write_encoder(folder / "encoder")
    write_splits(DOCUMENTS, folder / "trees")
    (folder / "run.toml").write_text(config_for(epochs))
    return folder / "run.toml"


def train_project(config_path):
    """Train into the folder `model` beside the configuration."""
    return rhetorica.train(config_path, config_path.with_name("model"), device="cpu").folder


def steps(config_path, folder, device="cpu"):
    """The run's history at its start and after each step."""
    config = read_config(config_path)
    plan = plan_for(config, open_configured_corpus(config.data))
    return carry_out(plan, folder, torch.device(device))


def trees(model, **options):
    return [parsed.tree for parsed in rhetorica.load(model, **options).parse_many(DOCUMENTS)]


def on_torch(folder, encoder=None):
    return SavedModel(folder, encoder, compute=Compute())


def load_on_torch(folder, encoder=None):
    return on_torch(folder, encoder).parser()


def write_attending_encoder(folder, kind="roberta", seed=0):
    """Two layers of two heads, with weights large enough for attention that is far from even."""
    own = {
        "bart": {
            "encoder_ffn_dim": 32,
            "decoder_ffn_dim": 32,
            "decoder_layers": 1,
            "init_std": 0.3,
        },
        "distilbert": {"hidden_dim": 32},
        "modernbert": {"local_attention": 8, "bos_token_id": 0, "eos_token_id": 2},
    }.get(kind, {})
    if kind == "modernbert":
        own |= {"cls_token_id": 0, "sep_token_id": 2}
    write_encoder(folder, seed, kind, layers=2, initializer_range=0.3, pad_token_id=1, **own)
    (folder / "tokenizer_config.json").write_text('{"tokenizer_class": "TokenizersBackend"}')
    return folder


SUMMARISER = """
architecture = "summariser"

[data]
corpus = "summaries"
summary_edus = 1

[encoder]
name = "{encoder}"

[network]
layers = 2
heads = 2
head_size = 8
feed_forward_size = 32
dropout = 0.0

[training]
epochs = {epochs}
head_learning_rate = 3e-3
warmup_steps = 3
"""


def write_summariser_project(folder, encoder, epochs):
    """Each document's summary is its second EDU."""
    for split, documents in ("train", DOCUMENTS), ("dev", map(retold, DOCUMENTS)):
        own = [replace(doc, tree=None, metadata={"summary": doc.edus[1].text}) for doc in documents]
        rhetorica.write(own, folder / "summaries" / split / "records.jsonl")
    (folder / "sum.toml").write_text(SUMMARISER.format(encoder=encoder.as_posix(), epochs=epochs))
    return folder / "sum.toml"


_NETWORKS = {
    "splitter": "edu_size = 32\nsplit_size = 32\nlabel_size = 32\ndropout = 0.1",
    "bottom-up": "hidden_size = 32\ndropout = 0.1",
    "top-down": "edu_size = 16\nlabel_size = 8\ndropout = 0.0\nboundary_weight = 2.0",
    "tagger": "hidden_size = 32\ndropout = 0.0",
}


def other_config(architecture, tuning, epochs):
    """`CONFIG` for another network. It ends inside `[training]`."""
    config = config_for(epochs).replace(_NETWORKS["splitter"], _NETWORKS[architecture])
    config = config.replace("[encoder]", f'[encoder]\ntuning = "{tuning}"')
    return f'architecture = "{architecture}"\n{config}encoder_learning_rate = 3e-3\n'


SIGNALLED = [
    signalled(DOCUMENTS[0], (0, "dm/dm", "Although")),
    signalled(DOCUMENTS[1], (2, "dm/dm", "and"), (3, "syntactic/infinitival_clause", "to")),
    signalled(
        DOCUMENTS[2],
        (1, "dm/dm", "because"),
        (2, "dm/dm", "If", "will"),
        ((2, 0, "sequence"), "orphan/orphan", "again"),
    ),
]
SIGNALLER = """
architecture = "signaller"
parser = "{parser}"
data = {{ corpus = "signalled", tokenized_share = 0.0 }}
network = {{ word_size = 32, option_size = 32, dropout = 0.0 }}
training = {{ epochs = {epochs}, head_learning_rate = 1e-2, warmup_steps = 3 }}
"""


def write_signaller_project(folder, parser, epochs):
    # With as many subwords as in train, since a longer text would shift the encoder's windows.
    write_splits(SIGNALLED, folder / "signalled", lambda doc: with_ending(doc, "1", 1))
    (folder / "signals.toml").write_text(SIGNALLER.format(parser=parser.as_posix(), epochs=epochs))
    return folder / "signals.toml"
