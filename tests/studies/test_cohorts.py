from collections import Counter
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st
from places import ROOT

import rhetorica
from rhetorica import Document, InputError
from rhetorica.studies.generalisation.cohorts import draw_cohort, size_of
from rhetorica.studies.study import read_study


def sized(genre, sizes):
    return [replace(Document.from_edus("x" for _ in range(size)), genre=genre) for size in sizes]


@given(st.lists(st.lists(st.integers(20, 90), min_size=4, max_size=8), min_size=1, max_size=3))
def test_a_size_that_can_be_had_is_found(sizes):
    documents = [d for genre, own in enumerate(sizes) for d in sized(str(genre), own)]
    counts, edus = {str(genre): 2 for genre in range(len(sizes))}, sum(sum(s[:2]) for s in sizes)
    cohort = draw_cohort("C", documents, counts, edus)
    assert Counter(d.genre for d in cohort) == counts
    assert abs(size_of(cohort) - edus) <= edus / 100


def test_genres_share_equally_and_make_up_for_a_small_one():
    documents = sized("a", [10] * 30) + sized("b", [10] * 30) + sized("c", [10] * 2)
    cohort = draw_cohort("C", documents, dict.fromkeys("abc"), 200)
    assert Counter(d.genre for d in cohort) == {"a": 9, "b": 9, "c": 2}


def test_a_size_that_cannot_be_had():
    with pytest.raises(InputError, match="within 1% of 25 EDUs; the nearest have 20"):
        draw_cohort("C", sized("a", [10, 10]), {"a": None}, 25)
    with pytest.raises(InputError, match="needs 3 documents of a, and there are 2"):
        draw_cohort("C", sized("a", [10, 10]), {"a": 3}, 25)


@pytest.mark.slow
def test_the_papers_cohorts(treebanks):
    study = read_study(ROOT / "studies" / "genre-cohorts.toml")
    documents = list(rhetorica.read_many(treebanks / "gum" / "V8.0.0"))
    cohorts = [draw_cohort(n, documents, counts, study.edus) for n, counts in study.cohorts.items()]
    assert list(map(len, cohorts)) == [60, 45, 52]
    assert all(abs(size_of(cohort) - 5712) <= 57 for cohort in cohorts)
