"""Convert GUM's trees to rsd with Rhetorica and with rst2dep, and time a few commands.

    python -m venv PEER && PEER/bin/pip install rst2dep==1.4.0.1
    python benchmarks/conversion.py GUM_FOLDER PEER/bin/python

rst2dep runs twice: as its command, which imports Stanza, and as its converter module alone. All
times include starting Python and writing the files.
"""

import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

ROUNDS = 5
CONVERTER_ALONE = """
import importlib.util, pathlib, sys
sys.path[:0] = importlib.util.find_spec("rst2dep").submodule_search_locations
from rst2dep import make_rsd
trees, output = map(pathlib.Path, sys.argv[1:])
for path in trees.iterdir():
    (output / f"{path.stem}.rsd").write_text(make_rsd(str(path)), encoding="utf-8")
"""


def seconds(*command: object) -> float:
    started = time.perf_counter()
    subprocess.run(list(map(str, command)), check=True, capture_output=True)
    return time.perf_counter() - started


def heads_and_labels(folder: Path) -> dict[str, list[list[str]]]:
    return {
        path.name: [row.split("\t")[6:8] for row in path.read_text("utf-8").split("\n") if row]
        for path in folder.iterdir()
    }


def main() -> None:
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    trees, peer = Path(sys.argv[1], "rst", "rstweb"), sys.argv[2]
    rhetorica = sys.executable, "-m", "rhetorica"
    commands = {
        "Rhetorica": (*rhetorica, "convert", trees, "--to", "rsd", "-o"),
        "rst2dep's command": (peer, "-m", "rst2dep", trees / "*", "--outdir"),
        "rst2dep's converter alone": (peer, "-c", CONVERTER_ALONE, trees),
    }
    times: dict[str, list[float]] = {name: [] for name in commands}
    results = {}
    for _ in range(ROUNDS):
        for name, command in commands.items():
            with tempfile.TemporaryDirectory() as output:
                times[name].append(seconds(*command, output))
                results[name] = heads_and_labels(Path(output))
    ours = results["Rhetorica"]
    for name in commands:
        ratio = median(times[name]) / median(times["Rhetorica"])
        equal = sum(rows == results[name].get(file) for file, rows in ours.items())
        print(
            f"{name}: {median(times[name]):.2f} s, ratio {ratio:.1f}, {equal} of {len(ours)} equal"
        )

    one = min(trees.iterdir())
    for name, *options in ["convert", "--to", "rsd"], ["check"], ["stats"], ["score", one]:
        took = median(seconds(*rhetorica, name, one, *options) for _ in range(ROUNDS))
        print(f"{name} on one file, from the shell: {took:.2f} s")


if __name__ == "__main__":
    main()
