from rhetorica.analysis.residuals import surplus_of
from rhetorica.analysis.scoring.decisions import Decision


def decisions(sizes, wrong):
    return [
        Decision(
            f"{genre}{document}", genre, edu, name, name, edu >= wrong(genre, name, size), *"   "
        )
        for (genre, name), size in sizes.items()
        for document in range(6)
        for edu in range(size)
    ]


def test_a_class_that_is_only_common_in_a_genre_has_no_surplus_of_errors():
    sizes = {("a", "x"): 40, ("a", "y"): 10, ("b", "x"): 10, ("b", "y"): 40}
    for share in 2, 1:
        found = surplus_of(decisions(sizes, lambda genre, name, size, n=share: size // n))
        assert abs(found.residuals).max() < 0.01 and found.p > 0.5
    found = surplus_of(
        decisions(sizes, lambda *cell: 9 if cell[:2] == ("a", "y") else cell[2] // 2)
    )
    assert found.residuals[0, 1] > 2 and found.p < 0.05
