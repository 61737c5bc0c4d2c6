"""Convert GUM's trees to rsd with Rhetorica and with rst2dep, and time a few commands.

    python benchmarks/conversion.py GUM_FOLDER

rst2dep is fetched from PyPI into a temporary folder. Its converter is loaded on its own, which
spares it the import of Stanza. Both times include starting Python and writing the files.
"""

import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

RST2DEP = "rst2dep==1.4.0.1"
ROUNDS = 3
THEIR_CONVERSION = """
import pathlib, sys
package, trees, output = map(pathlib.Path, sys.argv[1:])
sys.path.insert(0, str(package))
from rst2dep import make_rsd
output.mkdir(exist_ok=True)
for path in sorted(trees.iterdir()):
    (output / f"{path.stem}.rsd").write_text(make_rsd(str(path)), encoding="utf-8")
"""


def seconds(*arguments: object) -> float:
    started = time.perf_counter()
    subprocess.run([sys.executable, *map(str, arguments)], check=True, capture_output=True)
    return time.perf_counter() - started


def heads_and_labels(folder: Path) -> dict[str, list[list[str]]]:
    return {
        path.name: [row.split("\t")[6:8] for row in path.read_text("utf-8").split("\n") if row]
        for path in folder.iterdir()
    }


def main() -> None:
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    trees = Path(sys.argv[1], "rst", "rstweb")
    with tempfile.TemporaryDirectory() as scratch:
        peer, ours, theirs = (Path(scratch, name) for name in ("peer", "ours", "theirs"))
        seconds("-m", "pip", "install", "--no-deps", "--target", peer, RST2DEP)
        rounds = [
            (
                seconds("-m", "rhetorica", "convert", trees, "--to", "rsd", "-o", ours),
                seconds("-c", THEIR_CONVERSION, peer / "rst2dep", trees, theirs),
            )
            for _ in range(ROUNDS)
        ]
        our_files, their_files = heads_and_labels(ours), heads_and_labels(theirs)
    our_time, their_time = map(median, zip(*rounds, strict=True))
    equal = sum(rows == their_files[name] for name, rows in our_files.items())
    print(f"Rhetorica {our_time:.2f} s, {RST2DEP} {their_time:.2f} s: {their_time / our_time:.1f}x")
    print(f"Heads and labels are equal in {equal} of {len(our_files)} files")

    one = min(trees.iterdir())
    for command in (
        ["convert", one, "--to", "rsd"],
        ["check", one],
        ["stats", one],
        ["score", one, one],
    ):
        took = median(seconds("-m", "rhetorica", *command) for _ in range(5))
        print(f"{command[0]} on one file, from the shell: {took:.2f} s")


if __name__ == "__main__":
    main()
