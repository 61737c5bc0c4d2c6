"""What programs could use in a release, they can still use."""

import json
from pathlib import Path

import pytest
from interface import interface

RELEASES = sorted(Path(__file__).with_name("stored").glob("interface-*.json"))


@pytest.fixture(scope="module")
def now():
    return json.loads(json.dumps(interface()))


@pytest.fixture(params=RELEASES, ids=lambda path: path.stem)
def then(request):
    return json.loads(request.param.read_text("utf-8"))


def test_python_names_and_parameters(then, now):
    assert then["python"].keys() <= now["python"].keys()
    for name, old in then["python"].items():
        if old is not None:
            new = now["python"][name]
            by_position = [parameter for parameter in old if parameter[1] != "keyword_only"]
            assert new[: len(by_position)] == by_position, name
            assert [parameter for parameter in old if parameter not in new] == [], name
            assert [p for p in new if p not in old and p[2] == "required"] == [], name


def test_commands_and_flags(then, now):
    for command, flags in then["commands"].items():
        current = now["commands"][command]
        for flag, old in flags.items():
            new = current[flag]
            # A flag without choices takes any value.
            assert set(old["choices"]) <= set(new["choices"] or old["choices"]), (command, flag)
            assert old["required"] or not new["required"], (command, flag)
            assert new["repeats"] or not old["repeats"], (command, flag)
            for aspect in "values", "default":
                assert old[aspect] == new[aspect], (command, flag)
        assert [flag for flag in current.keys() - flags if current[flag]["required"]] == []


@pytest.mark.parametrize("section", ["routes", "names"])
def test_routes_formats_and_maps(then, now, section):
    for name, members in then[section].items():
        assert set(members) <= set(now[section][name]), name
