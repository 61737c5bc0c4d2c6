"""Standard streams that are full, closed or cut short."""

import os
import subprocess
import sys
from importlib.util import find_spec

import pytest
from samples import chain, written

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="uses /dev/full and a shell")

# With a buffer, a write fails later than without one, and may fail again as Python ends.
COMMANDS = """
rhetorica() { "$0" -m rhetorica "$@"; }
unbuffered() { "$0" -u -m rhetorica "$@"; }
"""


@pytest.fixture
def shell(save, tmp_path):
    save("a.rs3", written(chain(300), "rs3"))
    # Under a limit on files' size, Python would save half a module's bytecode, and break the rest.
    variables = os.environ | {"PYTHONUNBUFFERED": "", "PYTHONDONTWRITEBYTECODE": "1"}

    def run_line(line):
        script = f"{COMMANDS}{line}"
        command = ["sh", "-c", script, sys.executable]
        done = subprocess.run(command, cwd=tmp_path, env=variables, capture_output=True, text=True)
        return done.returncode, done.stdout, done.stderr.splitlines()

    return run_line


@pytest.mark.parametrize(
    "line",
    [
        "ulimit -f 20; rhetorica convert a.rs3 --to json > out",
        "ulimit -f 20; unbuffered convert a.rs3 --to json > out",
        "rhetorica --version > /dev/full",
        "unbuffered --help > /dev/full",
        "rhetorica --help > /dev/full",
        "rhetorica stats a.rs3 > /dev/full",
        "unbuffered stats a.rs3 > /dev/full",
        "rhetorica stats a.rs3 >&-",
        "rhetorica convert - --to json <&-",
        pytest.param(
            "rhetorica query a.rs3 --to parquet > /dev/full",
            marks=pytest.mark.skipif(not find_spec("pyarrow"), reason="needs the extra parquet"),
        ),
    ],
)
def test_a_failure_is_one_line(shell, line):
    status, _, (message,) = shell(line)
    assert (status, message.startswith("error: ")) == (1, True)


@pytest.mark.parametrize("streams", ["<&- >&- 2>&-", "2> /dev/full"])
def test_work_that_needs_no_stream_is_done_without(shell, tmp_path, streams):
    assert shell(f"rhetorica convert a.rs3 -o a.edus {streams}") == (0, "", [])
    assert len((tmp_path / "a.edus").read_text().splitlines()) == 300


@pytest.mark.parametrize("command", ["rhetorica", "unbuffered"])
def test_a_reader_that_leaves_early_is_no_error(shell, command):
    assert shell(f"{command} query a.rs3 --to csv | head -c 8") == (0, "document", [])
