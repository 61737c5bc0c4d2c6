import torch
from torch import nn
from torch.nn import functional

from rhetorica.models.neural.engines.on_torch import Head, Network
from rhetorica.tree.binary import splits_of


class Toy(Network):
    def __init__(self, manifest, encoder):
        super().__init__(manifest, encoder)
        self.hidden = nn.Sequential(nn.Linear(encoder.size, manifest.network.size), nn.Tanh())
        self.width = nn.Linear(manifest.network.size, 1)
        self.label = nn.Linear(manifest.network.size, len(self.labels))

    def heads(self):
        return {"gaps": Head(self.gaps, (torch.zeros(3, self.encoder.size),))}

    def gaps(self, openings):
        """From each EDU's first subword, the width and the label of the gap before it."""
        hidden = self.hidden(openings[1:])
        return self.width(hidden)[:, 0], self.label(hidden)

    def loss(self, document):
        subwords = self.encoder.tokenizer.encode(document)
        widths, labels = self.gaps(self.encoder(subwords.ids)[subwords.locate(document.edus).first])
        return sum(
            functional.cross_entropy(widths[first:last], self.tensor(middle - first))
            + functional.cross_entropy(labels[middle], self.tensor(self.labels.index(tuple(label))))
            for first, middle, last, *label in splits_of(document.tree)
        )
