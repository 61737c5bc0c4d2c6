from types import SimpleNamespace

from rhetorica.studies.attention import locality
from rhetorica.studies.attention.jobs import Tally
from rhetorica.studies.attention.outcomes import HeadScores, ModelOutcome
from rhetorica.studies.attention.structures import METRICS


def outcome(name, scores, heads_per_layer):
    tally = Tally(10, dict.fromkeys(METRICS, scores), heads_per_layer=heads_per_layer)
    heads = HeadScores([tally])
    return ModelOutcome(SimpleNamespace(name=name, family="one"), heads, heads)


def test_a_model_with_its_top_layers_cut_off_is_compared_in_the_rest():
    whole, cut = outcome("whole", [1, 2, 3, 4, 9, 0], 2), outcome("cut", [2, 4, 6, 8], 2)
    wider = outcome("wider", [1, 2, 3, 4, 9, 0], 3)
    (section,) = locality.sections(SimpleNamespace(name="gum"), [whole, cut, wider])
    assert section.parts[0].rows == [["whole", "cut", 1, 4, 1, 4]]
