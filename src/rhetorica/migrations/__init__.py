"""Everything that Rhetorica stores, with its current version and the module for earlier ones.

Each file has a `format_version`. Any change but a new optional field raises it here, and adds a
migration, with a sample in tests/migrations/stored. A current file only has its version checked.
"""

from collections.abc import Callable
from typing import NamedTuple, TypeVar

import msgspec

from rhetorica.errors import InputError

_Content = TypeVar("_Content")
_Error = Callable[[str], Exception]


class _Versioned(msgspec.Struct):
    format_version: int


class Stored(NamedTuple):
    """In its methods, `subject` names the file for the user, and `error` makes the exception."""

    version: int

    def refuse_later(self, version: int, subject: object, error: _Error = InputError) -> None:
        if version > self.version:
            raise error(
                f"{subject} was written by a later Rhetorica (it has format {version}, and this "
                f"one reads formats up to {self.version}). Upgrade Rhetorica."
            )

    def decode(
        self, json: bytes | str, kind: type[_Content], subject: object, error: _Error = InputError
    ) -> _Content:
        """The version comes first, since a later file need not fit `kind`."""
        self.refuse_later(msgspec.json.decode(json, type=_Versioned).format_version, subject, error)
        return msgspec.json.decode(json, type=kind)


# What is stored                  Where it is                          Earlier forms
DOCUMENT_FORMAT = Stored(1)  #    JSON documents, the editor's too     documents.py
STAMP_FORMAT = Stored(1)  #       A parser's note in rs3, rs4 or rsd
CHOICES_FORMAT = Stored(1)  #     The editor's .choices.json
REPORT_FORMAT = Stored(1)  #      A report's results.json
MODEL_FORMAT = Stored(3)  #       model.json and checksums.json        models.py
CALIBRATION_FORMAT = Stored(1)  # calibration.json                     calibration.py
RELIABILITY_FORMAT = Stored(1)  # reliability.json
HISTORY_FORMAT = Stored(2)  #     training.json, and a checkpoint      training_runs.py
RESULTS_FORMAT = Stored(2)  #     A study's JOB-KEY.json               study_results.py
OUTSIDE_FORMAT = Stored(1)  #     A study's jobs for other parsers
SAMPLE_FORMAT = Stored(1)  #      The keys in a sheet of `sample`
