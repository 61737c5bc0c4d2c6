"""Times dipo's DMRST parser for speed.py, in dipo's own environment.

Its heads are untrained, so its segmenter runs but its answer is replaced by as many equal EDUs as
the gold tree has.
"""

import json
import sys
import time
from pathlib import Path

import torch
from dipo.rst.parsers.dmrst.configuration_dmrst import DMRSTConfig
from dipo.rst.parsers.dmrst.modeling_dmrst import DMRSTParser


def main() -> None:
    task = json.loads(Path(sys.argv[1]).read_text("utf-8"))
    torch.manual_seed(0)
    torch.set_num_threads(task["threads"])
    settings = {"train_dir": "", "dev_dir": "", "model_name": task["encoder"], "segmentation": {}}
    config = DMRSTConfig.from_dict(settings)
    config.relation_types = [tuple(pair) for pair in task["relations"]]
    parser = DMRSTParser(config).eval()
    find_breaks = parser.segmenter.predict_breaks

    def parse(text: str, edus: int) -> None:
        def even_breaks(states: torch.Tensor) -> list[int]:
            find_breaks(states)
            return [(number + 1) * len(states) // edus - 1 for number in range(edus)]

        parser.segmenter.predict_breaks = even_breaks
        tree = parser.predict_from_text(text, break_at_paragraphs=False)
        assert 0.9 * edus <= len(tree.edus) <= edus

    parse("A first call, so that loading is over.", 2)
    started = time.perf_counter()
    for text, edus in task["documents"]:
        parse(text, edus)
    print(time.perf_counter() - started)


if __name__ == "__main__":
    main()
