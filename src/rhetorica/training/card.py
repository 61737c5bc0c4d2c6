"""The model card that a training run starts its user off with."""

from rhetorica.models.folder import Manifest
from rhetorica.models.summariser import SummariserManifest
from rhetorica.models.two_stage import TwoStageModel
from rhetorica.training.data import TrainingData
from rhetorica.training.history import Epoch, Fit, SummariserEpoch

_CREDIT = "Before you share the model, name the corpus here, with its authors and terms of use."


def _trees(data: TrainingData) -> str:
    edus = sum(len(document.edus) for document in data.train)
    return f"{len(data.train)} training documents with {edus} EDUs.\n{_CREDIT}"


def splitter_card(name: str, manifest: Manifest, data: TrainingData, epoch: Epoch) -> str:
    with_edus = (epoch.span, epoch.nuclearity, epoch.relation, epoch.full)
    relations = sorted({relation for _, relation in manifest.labels})
    return f"""\
# {name}

An RST segmenter and parser for Rhetorica: adapters and heads on the encoder
`{manifest.encoder.name}`. Use it with `rhetorica parse TEXT --model FOLDER`.

## Data

{_trees(data)}

Relations: {", ".join(relations)}.

## Scores

Original Parseval on {len(data.dev)} dev documents, after epoch {epoch.number}. That epoch was
chosen on the same documents, so expect less on new ones.

| Input | Segmentation | Span | Nuclearity | Relation | Full |
|---|---|---|---|---|---|
| Gold EDUs | | {" | ".join(f"{value:.1f}" for value in with_edus)} |
| Text alone | {epoch.segmentation:.1f} | | | | {epoch.full_from_text:.1f} |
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
