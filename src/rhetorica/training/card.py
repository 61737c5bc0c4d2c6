"""The model card that a training run starts its user off with."""

from rhetorica.models.networks import NetworkManifest
from rhetorica.models.summariser import SummariserManifest
from rhetorica.models.two_stage import TwoStageModel
from rhetorica.training.data import TrainingData
from rhetorica.training.history import Fit, NetworkEpoch, SummariserEpoch

_CREDIT = "Before you share the model, name the corpus here, with its authors and terms of use."


def _trees(data: TrainingData) -> str:
    edus = sum(len(document.edus) for document in data.train)
    return f"{len(data.train)} training documents with {edus} EDUs.\n{_CREDIT}"


def network_card(
    name: str,
    manifest: NetworkManifest,
    data: TrainingData,
    epoch: NetworkEpoch,
    origin: str | None,
) -> str:
    relations = sorted({relation for _, relation in manifest.labels})
    use = "Use it with `rhetorica parse TEXT --model FOLDER`."
    if manifest.architecture == "tagger":
        use = "It gives hints to a stacked parser."
    if origin:
        use += f"\nIt was adapted from `{origin}`, whose credit and terms hold for it too."
    return f"""\
# {name}

An RST model for Rhetorica, of the architecture `{manifest.architecture}`, on the encoder
`{manifest.encoder.name}` (tuning: {manifest.encoder.tuning}). {use}

## Data

{_trees(data)}

Relations: {", ".join(relations)}.

## Scores

This is the model of {epoch}.

Trees are scored by original Parseval, on {len(data.dev)} dev documents. If the epoch was chosen on
them, expect less on new ones.
"""


def two_stage_card(name: str, model: TwoStageModel, data: TrainingData, fit: Fit) -> str:
    syntax = "It uses syntax where the input has it." if model.knows_syntax else "It has no syntax."
    return f"""\
# {name}

A Two-Stage RST parser (Wang et al. 2017) for Rhetorica. {syntax}
Use it with `rhetorica parse TEXT --model FOLDER`; the default model finds any missing EDUs.

## Data

{_trees(data)}
`model.json` lists the features, which hold words and word pairs of that corpus.

## Scores

Original Parseval on {len(data.dev)} dev documents, with gold EDUs.

| Span | Nuclearity | Relation | Full |
|---|---|---|---|
| {fit.span:.1f} | {fit.nuclearity:.1f} | {fit.relation:.1f} | {fit.full:.1f} |
"""


def summariser_card(
    name: str, manifest: SummariserManifest, train_size: int, dev_size: int, epoch: SummariserEpoch
) -> str:
    return f"""\
# {name}

An extractive summariser (Xiao et al. 2021) over EDU vectors from `{manifest.encoder.name}`.
It has seen no trees. Decode its attention with
`rhetorica induce TEXT --encoder FOLDER --head 1.all --scoring xiao`.

## Data

{train_size} training documents with summaries.
{_CREDIT}

## Scores

ROUGE-2 is {epoch.rouge_2:.1f} on {dev_size} dev documents, after epoch {epoch.number}. That epoch
was chosen on the same documents, so expect less on new ones.
"""
