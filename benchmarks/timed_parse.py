"""For speed.py: the seconds that a model takes over a JSON list of texts, in any release.

python benchmarks/timed_parse.py TEXTS.json MODEL PRECISION
"""

import json
import sys
import time
from pathlib import Path

import rhetorica

texts, model, precision = sys.argv[1:]
parser = rhetorica.load(model, precision=precision)
parser.parse("A first call, so that loading is over.")
sources = json.loads(Path(texts).read_text("utf-8"))
started = time.perf_counter()
list(parser.parse_many(sources))
print(time.perf_counter() - started)
