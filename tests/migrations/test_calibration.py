import json

import pytest
from places import STORED

from rhetorica.models.storage.calibration import read_calibration


@pytest.mark.parametrize(
    ("stated", "words", "language"),
    [
        ({}, ["and", "of", "the"], "en"),
        ({}, ["der", "und", "von"], None),
        ({"language": "de"}, ["and", "of", "the"], "de"),
    ],
)
def test_only_an_unstated_language_is_told_from_the_words(tmp_path, stated, words, language):
    stored = json.loads((STORED / "models-1" / "splitter" / "calibration.json").read_bytes())
    stored["profile"]["common_words"] = words
    (tmp_path / "calibration.json").write_text(json.dumps(stored | stated))
    assert read_calibration(tmp_path).language == language
