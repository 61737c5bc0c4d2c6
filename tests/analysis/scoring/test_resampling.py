import pytest
from pytest import approx
from samples import document

from rhetorica import InputError, score


def system(hits):
    """A score over one-relation documents, each right or wrong."""
    gold = [document("(N 1 S:a 2)", id=str(n)) for n in range(len(hits))]
    guesses = [
        document(f"(N 1 S:{'a' if hit else 'b'} 2)", id=str(n)) for n, hit in enumerate(hits)
    ]
    return score(gold, guesses)


def test_the_interval_is_the_binomial_one():
    # 50 of 100 has a standard error of 5 points.
    assert system([True, False] * 50).interval() == approx((40, 60), abs=1)
    assert system([True] * 5).interval() == (100, 100)


def test_the_p_value_is_that_of_the_sign_test():
    # Five documents differ, all one way: 2 of the 32 swaps are as extreme.
    better, worse = system([True] * 8), system([False] * 5 + [True] * 3)
    assert better.p_value(worse) == worse.p_value(better) == approx(2 / 32, abs=0.01)
    assert better.p_value(better) == 1


def test_a_paired_test_needs_the_same_method():
    docs = [document("(N 1 S:a 2)")]
    with pytest.raises(InputError, match="made alike"):
        score(docs, docs).p_value(score(docs, docs, variant="rst-parseval"))


def test_a_paired_test_needs_the_same_documents():
    with pytest.raises(InputError, match="same gold documents"):
        system([True] * 2).p_value(system([True] * 3))
