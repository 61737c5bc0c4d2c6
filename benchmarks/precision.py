"""What each engine and precision does to the trees of GUM's dev set.

python benchmarks/precision.py GUM_FOLDER
"""

import sys
from dataclasses import replace

import rhetorica
from rhetorica.files.corpora.corpus import unmasked
from rhetorica.models.neural.networks.hardware import Compute
from rhetorica.models.saved import SavedModel
from rhetorica.models.storage.folder import DEFAULT_MODEL, find_model
from rhetorica.tree.layout import text_only

PARSERS = {
    "torch, float32": lambda: SavedModel(find_model(DEFAULT_MODEL), compute=Compute()).parser(),
    "ONNX Runtime, float32": lambda: rhetorica.load(precision="float32"),
    "ONNX Runtime, int8": lambda: rhetorica.load(precision="int8"),
}


def main() -> None:
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    gold = list(unmasked(rhetorica.read_many(sys.argv[1], split="dev")))
    texts = [text_only(document) for document in gold]
    segmented = [replace(text, edus=source.edus) for text, source in zip(texts, gold, strict=True)]
    reference = None
    print("| Engine | Full, gold EDUs | Full, raw text | Segmentation | Agreement with torch |")
    print("|---|---|---|---|---|")
    for name, load in PARSERS.items():
        parser = load()
        parsed = list(parser.parse_many(texts))
        reference = reference or parsed
        from_text = rhetorica.score(gold, parsed)
        figures = (
            rhetorica.score(gold, parser.parse_many(segmented)).full,
            from_text.full,
            from_text.segmentation,
            rhetorica.score(reference, parsed).full,
        )
        print(f"| {name} | {' | '.join(f'{figure:.1f}' for figure in figures)} |", flush=True)


if __name__ == "__main__":
    main()
