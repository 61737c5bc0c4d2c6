"""The keys of training runs of format 1, which hashed every setting and the reprs of the data."""

import hashlib
from collections.abc import Iterable, Iterator
from itertools import product
from typing import Any

import msgspec

from rhetorica._support.keys import without_defaults

# The settings of format 1, in the order in which they were hashed. One with a question mark was
# hashed only if the user's file had it, and one that is listed twice has stood in both places.
# No later setting belongs here.
_SETTINGS = {
    "config": "data parser encoder network training storage? distillation? treebanks? start_from? "
    "second_heads? stacking",
    "data": "corpus version text_field dev_share tokenized_share unparagraphed_share list_share? "
    "transcript_share? excerpts? only_decided? detokenized_share? summary_field summary_edus "
    "only_decided? annotator?",
    "treebanks": "corpus version text_field dev_share inventory repeats only_decided? annotator?",
    "encoder": "name revision window overlap tuning adapter_rank adapter_scale layers? "
    "first_tuned_layer? word_shapes? unspaced_scripts? bare_openings?",
    "network": "edu_size split_size label_size subtree hidden_size feature_size hint_size layers "
    "heads head_size feed_forward_size word_size option_size dropout recurrent_dropout "
    "boundary_weight label_smoothing segmentation_weight threshold",
    "training": "seed epochs adapter_learning_rate head_learning_rate weight_decay warmup_steps "
    "max_gradient_norm precision encoder_learning_rate keep score_every? masked_share? "
    "full_weight_edus? least_precision syntax cost tolerance action_features relation_features",
    "storage": "bits own_encoder",
    "distillation": "teachers texts weights text_field text_share treebank_repeats",
    "second_heads": "layers edu_size split_size label_size",
    "stacking": "model hints",
    "attention": "encoder revision random_seed window stride wrapped precision",
    "rules": "scoring constraint root ties symmetric",
}


def run_keys(plan: Any) -> Iterator[str]:
    """Every key that the run of this `Plan` may have had."""
    if plan.settings["version"] > 1:
        return
    data = _data_hash(plan.settings["architecture"], plan.data)
    for config in spellings("config", plan.settings["config"]):
        yield hashlib.sha256(msgspec.json.encode([config, data])).hexdigest()[:16]


def spellings(name: str, value: object) -> list[Any]:
    """Each way in which format 1 may have hashed this setting, or this table of them.

    There are several, since a default that the user's file spelt out made another key.
    """
    if isinstance(value, tuple):
        return list(product(*(spellings(name, each) for each in value)))
    if not isinstance(value, msgspec.Struct):
        return [value]
    changed, tables = without_defaults(value), [dict[str, Any]()]
    for marked in _SETTINGS[name].split():
        if (field := marked.removesuffix("?")) not in value.__struct_fields__:
            continue
        own = getattr(value, field)
        spelt = [table | {field: way} for way in spellings(field, own) for table in tables]
        if field == marked:
            tables = spelt
        elif own is not None:
            tables += spelt
    # None of them is left if a setting that format 1 lacked has been changed.
    return [table for table in tables if changed.keys() <= table.keys()]


def _data_hash(architecture: str, data: Any) -> str:
    items = [*data.train, *data.dev]
    if architecture == "summariser":
        texts = (f"({d.text!r}, {_edus(d)}, {summaries!r})" for d, summaries in items)
        return _hash(f"{len(data.train)} {len(data.dev)}", *texts)
    trees = _trees_hash(data)
    if architecture == "two-stage":
        return _hash(trees, *(f"({d.sentence_starts!r}, {_words(d)})" for d in items))
    if architecture == "signaller":
        return _hash(f"({trees!r}, [{', '.join(map(_signals, items))}])")
    return repr((trees, [document.sentence_starts for document in items]))


def _trees_hash(data: Any) -> str:
    parts = [f"{len(data.train)} {len(data.dev)}"]
    for document in *data.train, *data.dev:
        splits = _reprs("Split", "first middle last nuclearity relation", data.splits(document))
        parts.append(f"({_edus(document)}, {document.paragraph_starts!r}, [{', '.join(splits)}])")
    parts += (repr((text.text, text.paragraph_starts)) for text in data.unlabelled)
    return _hash(*parts, *(_trees_hash(treebank.data) for treebank in data.others))


def _edus(document: Any) -> str:
    return _tuple(_reprs("Edu", "start end text", document.edus))


def _words(document: Any) -> str:
    return _tuple(_reprs("Word", "lemma tag head function", document.syntax))


def _signals(document: Any) -> str:
    fields = "source type subtype anchors status secondary_target"
    edges = _reprs("SecondaryEdge", "source target relation", document.secondary_edges)
    return f"({_tuple(_reprs('Signal', fields, document.signals))}, {_tuple(edges)})"


def _reprs(kind: str, fields: str, values: Iterable[object]) -> list[str]:
    listed = (", ".join(f"{name}={getattr(v, name)!r}" for name in fields.split()) for v in values)
    return [f"{kind}({each})" for each in listed]


def _tuple(reprs: list[str]) -> str:
    return f"({', '.join(reprs)}{',' * (len(reprs) == 1)})"


def _hash(*texts: str) -> str:
    return hashlib.sha256("".join(texts).encode()).hexdigest()
