"""A parser that knows nothing of Rhetorica: a chain, with the commonest relation in training."""

import re
import sys
from collections import Counter
from pathlib import Path

train, test, predictions = map(Path, sys.argv[1:])
trees = " ".join(path.read_text("utf-8") for path in sorted(train.glob("*.rs3")))
satellites = set(re.findall(r'<rel name="(\w+)" type="rst"', trees))
relation = Counter(r for r in re.findall(r'relname="(\w+)"', trees) if r in satellites)
for path in test.glob("*.edus"):
    count = len([line for line in path.read_text("utf-8").splitlines() if line])
    name = relation.most_common(1)[0][0]
    splits = (f"({n}:Nucleus=span:{n},{n + 1}:Satellite={name}:{count})" for n in range(1, count))
    (predictions / f"{path.stem}.dmrst").write_text(" ".join(splits), "utf-8")
    (predictions / path.name).write_bytes(path.read_bytes())
