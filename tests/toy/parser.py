from dataclasses import replace

from rhetorica.models.running import engine_for
from rhetorica.parsing.parser import ParserOfEdus
from rhetorica.tree.binary import Split, tree_of


def load(model):
    return ToyParser(engine_for(model), model.manifest.labels, model.maker, model.helper)


class ToyParser(ParserOfEdus):
    def __init__(self, engine, labels, maker=None, helper=None):
        super().__init__(maker, helper)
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
