"""The model card that a training run starts its user off with."""

from rhetorica.models.folder import Manifest
from rhetorica.training.data import TrainingData
from rhetorica.training.history import Epoch


def model_card(name: str, manifest: Manifest, data: TrainingData, epoch: Epoch) -> str:
    with_edus = (epoch.span, epoch.nuclearity, epoch.relation, epoch.full)
    relations = sorted({relation for _, relation in manifest.labels})
    return f"""\
# {name}

An RST segmenter and parser for Rhetorica: adapters and heads on the encoder
`{manifest.encoder.name}`. Use it with `rhetorica parse TEXT --model FOLDER`.

## Data

{len(data.train)} training documents with {sum(len(d.edus) for d in data.train)} EDUs. Before you
share the model, name the corpus here, with its annotators and its terms of use.

Relations: {", ".join(relations)}.

## Scores

Original Parseval on {len(data.dev)} dev documents, after epoch {epoch.number}. That epoch was
chosen on the same documents, so expect less on new ones.

| Input | Segmentation | Span | Nuclearity | Relation | Full |
|---|---|---|---|---|---|
| Gold EDUs | | {" | ".join(f"{value:.1f}" for value in with_edus)} |
| Text alone | {epoch.segmentation:.1f} | | | | {epoch.full_from_text:.1f} |
"""
