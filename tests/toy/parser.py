from dataclasses import replace

from rhetorica.parsing.parser import ParserOfEdus, no_segmenter
from rhetorica.tree.binary import Split, tree_of


def load(model):
    return ToyParser(model.engine(), model.manifest.labels, model.load_segmenter)


class ToyParser(ParserOfEdus):
    def __init__(self, engine, labels, load_segmenter=no_segmenter):
        super().__init__(load_segmenter)
        self.engine, self.labels = engine, labels

    def _analyse(self, document):
        subwords = self.engine.tokenizer.encode(document)
        ((_, states),) = self.engine.read([(None, subwords.ids)])
        openings = states[subwords.locate(document.edus).first]
        widths, labels = map(self.engine.numbers, self.engine.run("gaps", openings))
        splits, spans = [], [(0, len(document.edus) - 1)]
        for first, last in spans:
            if first < last:
                middle = first + int(widths[first:last].argmax())
                splits.append(Split(first, middle, last, *self.labels[labels[middle].argmax()]))
                spans += [(first, middle), (middle + 1, last)]
        return replace(document, tree=tree_of(splits))
