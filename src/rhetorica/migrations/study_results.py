"""Finding the results and models that a study's folder holds under the keys of format 1.

They are read where they lie. Nothing is renamed or rewritten, so no interruption can lose them.
"""

from contextlib import suppress
from itertools import product
from pathlib import Path
from typing import Any

from rhetorica._support.keys import Keyed, digest, key_of
from rhetorica.migrations import RESULTS_FORMAT
from rhetorica.migrations.training_runs import run_keys, spellings

_JOB_DIGITS, _MODEL_DIGITS = 12, 16


class EarlierStudy:
    def __init__(self, folder: Path) -> None:
        files = sorted(folder.glob(f"[!.]*-{'?' * _JOB_DIGITS}.json"), reverse=True)
        self._results = {path.stem[-_JOB_DIGITS:]: path for path in files if _is_earlier(path)}
        self._models = {path.name: path for path in folder.glob(f"models/{'?' * _MODEL_DIGITS}")}
        self._found: dict[str, Path | None] = {}
        self._keys: dict[str, list[str]] = {}

    def results(self, settings: dict[str, Any], data: str) -> Path | None:
        """The file of the job with these settings and data."""
        if not self._results:
            return None
        if (key := key_of([settings, data])) not in self._found:
            paths = (self._file(earlier, data) for earlier in self._settings(settings))
            self._found[key] = next(filter(None, paths), None)
        return self._found[key]

    def model(self, model: Keyed) -> Path | None:
        """The folder of a `Recipe`'s model, or of a baseline's `Plan`."""
        keys = self._model_keys(model) if self._models else []
        return next(filter(None, map(self._models.get, keys)), None)

    def _file(self, earlier: dict[str, Any], data: str) -> Path | None:
        return self._results.get(digest([earlier, data])[:_JOB_DIGITS])

    def _model_keys(self, model: Keyed) -> list[str]:
        if model.key not in self._keys:
            self._keys[model.key] = (
                self._recipe_keys(model) if _is_recipe(model) else list(run_keys(model))
            )
        return self._keys[model.key]

    def _recipe_keys(self, recipe: Keyed) -> list[str]:
        """Only those that the folder knows, or each source would multiply the search."""
        ways = {digest(way)[:_MODEL_DIGITS]: way for way in self._settings(recipe.settings)}
        return [key for key, way in ways.items() if key in self._models or self._file(way, "")]

    def _settings(self, settings: dict[str, Any]) -> list[dict[str, Any]]:
        """Format 1 left out first versions, and had a model's configuration among the rest."""
        names = [n for n, value in settings.items() if not (n.endswith("_version") and value == 1)]
        ways = product(*(self._values(name, settings[name]) for name in names))
        tables = (dict(zip(names, values, strict=True)) for values in ways)
        return [table.pop("config", {}) | table for table in tables]

    def _values(self, name: str, value: object) -> list[Any]:
        if not isinstance(value, Keyed):
            return spellings(name, value)
        return [key if _is_recipe(value) else f"run {key}" for key in self._model_keys(value)]


def _is_recipe(model: Keyed) -> bool:
    return "documents" in model.settings


def _is_earlier(path: Path) -> bool:
    """One that cannot be read may be, and its job must then say so."""
    current = b'{"format_version":%d,' % RESULTS_FORMAT.version
    with suppress(OSError), path.open("rb") as file:
        return file.read(len(current)) != current
    return True
