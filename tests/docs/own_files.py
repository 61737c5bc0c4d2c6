"""Small files in place of those that a page takes its reader to have."""

import json
from pathlib import Path

import openpyxl
from miniatures import gum_files
from samples import document, rs3

import rhetorica

_REASONS = {
    "rain": ("We stayed at home", "because it rained."),
    "bus": ("The bus was late", "because a tree fell."),
    "cake": ("She bought flour", "because she had none."),
    "match": ("They lost the match", "because it snowed."),
    "shop": ("The shop is shut", "because the owner is ill."),
    "road": ("He took the long road", "because the bridge was down."),
}
_TEXTS = {name: " ".join(edus) for name, edus in _REASONS.items()}


def _save(name, text):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_text(text, "utf-8")


def _tree(name):
    return document("(N 1 S:causal-cause 2)", _REASONS[name], name)


def answers():
    workbook = openpyxl.Workbook()
    for row in [("Pupil", "Answer"), *_TEXTS.items()]:
        workbook.active.append(row)
    workbook.save("answers.xlsx")


def commentary():
    _save("kommentar.txt", "Wenn es morgen regnet, bleiben wir zu Hause.")


def collection():
    for name, text in _TEXTS.items():
        _save(f"texts/{name}.txt", text)
    _save("posts.jsonl", "".join(json.dumps({"body": text}) + "\n" for text in _TEXTS.values()))


def rated_and_paired_essays():
    """The example essays, each with made-up fields."""
    essays = list(rhetorica.read_many("examples/essays"))
    for name, fields in (
        ("learners", lambda n: {"prompt": f"p{n % 2}", "cohesion": 1 + n % 5}),
        ("human-and-llm", lambda n: {"author": ("human", "llm")[n % 2], "pair": f"p{n // 2}"}),
    ):
        records = ({"text": essay.text, **fields(n)} for n, essay in enumerate(essays))
        _save(f"{name}.jsonl", "".join(json.dumps(record) + "\n" for record in records))


def annotated_essays():
    for name, text in _TEXTS.items():
        _save(f"essays/{name}.txt", text)
        for annotator in "ann", "bo", "final":
            rhetorica.write(_tree(name), f"essays/annotations/{annotator}/{name}.json")


def partial_tree():
    _save("partial.rs3", rs3("s 1 4 span, s 2 1 causal-cause, s 3, span 4", "causal-cause:rst"))


def my_trees():
    splits = "train", "train", "dev", "test", "train", "test"
    genres = "news", "story", "news", "story", "story", "news"
    for name, split, genre in zip(_REASONS, splits, genres, strict=True):
        rhetorica.write(_tree(name), f"my-trees/{split}/mine_{genre}_{name}.rs3")


def gum():
    for name, content in gum_files().items():
        _save(f"GUM/{name}", content.replace("## train", "## dev"))


def tiny_bert():
    _tiny_encoder("google-bert/bert-base-uncased", layers=9, heads=8)


def tiny_roberta():
    _tiny_encoder("FacebookAI/roberta-base", layers=1, heads=2)


def _tiny_encoder(name, layers, heads):
    """A folder that is named like an encoder on the hub is used in its place."""
    import transformers
    from tiny import write_encoder

    folder = write_encoder(Path(name), layers=layers)
    config = transformers.AutoConfig.from_pretrained(
        folder, num_attention_heads=heads, max_position_embeddings=514
    )
    transformers.AutoModel.from_config(config).save_pretrained(folder)
    _save(folder / "tokenizer_config.json", '{"tokenizer_class": "TokenizersBackend"}')
