"""Telemetry, missing libraries and files that another program holds, each imitated."""

import errno
import runpy
import sys
from importlib import import_module
from pathlib import Path
from types import SimpleNamespace

import pytest

import rhetorica
from rhetorica._support import disk as files
from rhetorica.models.neural.runtime import cache
from rhetorica.models.neural.runtime.libraries import explaining_dll_failures

SESSION = str(Path(cache.__file__).with_name("session.py"))
MISSING = "DLL load failed while importing {}: Das angegebene Modul wurde nicht gefunden."


def test_telemetry_is_turned_off_in_a_library_that_was_imported_first(monkeypatch):
    library = SimpleNamespace(reports=True)
    library.disable_telemetry_events = lambda: setattr(library, "reports", False)
    monkeypatch.setitem(sys.modules, "onnxruntime", library)
    runpy.run_path(SESSION)
    assert not library.reports


@pytest.fixture
def without_visual_cpp(monkeypatch):
    libraries = "onnxruntime", "onnx", "ml_dtypes"

    def find_spec(name, path=None, target=None):
        if name in libraries:
            raise ImportError(MISSING.format(name))

    ours = "runtime.session", "engines.on_onnx", "engines.preparing", "encoders.arrays"
    names = [*(f"rhetorica.models.neural.{name}" for name in ours), *libraries]
    for module in list(map(import_module, names)):
        monkeypatch.delitem(sys.modules, module.__name__)
    monkeypatch.setattr(sys, "meta_path", [SimpleNamespace(find_spec=find_spec), *sys.meta_path])


@pytest.mark.usefixtures("without_visual_cpp", "cache")
def test_a_command_without_the_visual_cpp_runtime(run):
    outcome = run("parse", "-", stdin=b"We stayed at home because it rained.")
    (message,) = outcome.err.splitlines()
    assert (outcome.status, "Install the latest Visual C++ Redistributable" in message) == (1, True)


@pytest.mark.usefixtures("without_visual_cpp", "cache")
def test_python_without_the_visual_cpp_runtime():
    with pytest.raises(rhetorica.ModelError, match=r"Visual C\+\+ Redistributable"):
        rhetorica.load("gum-en").parse("We stayed at home because it rained.")


def test_only_a_dll_is_put_down_to_the_runtime():
    from_torch = OSError(errno.EINVAL, "Error loading c10.dll or one of its dependencies.")
    from_torch.winerror = 126
    with pytest.raises(rhetorica.ModelError), explaining_dll_failures():
        raise from_torch
    with pytest.raises(ImportError), explaining_dll_failures():
        raise ImportError("No module named 'onnx'")


@pytest.fixture
def held(monkeypatch):
    """Makes a method of paths fail so many times. The pauses are listed, and take no time."""
    pauses = []
    monkeypatch.setattr(files, "time", SimpleNamespace(sleep=pauses.append))

    def hold(method, times, code=errno.EACCES):
        def attempt(*arguments, **options):
            if len(pauses) < times:
                raise OSError(code, "The file is being used by another process")
            return real(*arguments, **options)

        real = getattr(Path, method)
        monkeypatch.setattr(Path, method, attempt)
        return pauses

    return hold


@pytest.mark.parametrize("method", ["replace", "unlink"])
def test_a_file_is_written_once_a_scanner_lets_go(held, save, method):
    path, pauses = save("out/a.txt", "old"), held(method, 3)
    files.write_atomically(path, b"new")
    assert (path.read_text(), len(pauses), list(path.parent.iterdir())) == ("new", 3, [path])


@pytest.mark.parametrize(("code", "waits"), [(errno.EACCES, True), (errno.ENOSPC, False)])
def test_a_lasting_failure_is_reported_and_loses_nothing(held, save, code, waits):
    path, pauses = save("out/a.txt", "old"), held("replace", 100, code)
    with pytest.raises(rhetorica.RhetoricaError, match="cannot be written"):
        files.write_atomically(path, b"new")
    assert (path.read_text(), bool(pauses), list(path.parent.iterdir())) == ("old", waits, [path])


def test_a_prepared_model_is_kept_once_a_scanner_lets_go(held, tmp_path):
    pauses = held("rename", 3)
    cache.fill(tmp_path / "model", lambda folder: (folder / "graph").write_text("x"), print)
    assert (cache.is_intact(tmp_path / "model"), len(pauses)) == (True, 3)
