import pytest

from rhetorica.tree.definitions import gum_definitions
from rhetorica.tree.relations import inventory, relation_types_in


def test_exactly_gums_relations_are_defined():
    assert list(gum_definitions()) == [row["relation"] for row in inventory("gum")]


@pytest.mark.parametrize("kind", relation_types_in("gum"), ids=lambda kind: kind.name)
def test_an_example_agrees_with_its_relations_type(kind):
    entry = gum_definitions()[kind.name]
    assert entry.nuclearity in (["NN"] if kind.multinuclear else ["NS", "SN"])
    assert entry.definition.endswith(".")
    assert ("satellite" in entry.definition) != kind.multinuclear
    assert all(edu.text.strip() for edu in entry.example)


def test_only_a_same_unit_is_interrupted():
    interrupted = {
        name: [edu.role for edu in entry.example]
        for name, entry in gum_definitions().items()
        if not all(edu.role for edu in entry.example)
    }
    assert interrupted == {"same-unit": ["nucleus", None, "nucleus"]}
