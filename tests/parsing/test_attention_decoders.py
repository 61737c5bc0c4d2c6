from dataclasses import replace
from functools import cache

import literal
import numpy as np
import pytest

from rhetorica import Document, InputError
from rhetorica.parsing.decoding.induction import combine, decode, decode_each, with_decoded
from rhetorica.parsing.decoding.rules import Rules, levels_of

EXAMPLE = np.array([[0.6, 0.3, 0.1], [0.5, 0.3, 0.2], [0.1, 0.6, 0.3]], dtype=np.float32)
trees_of = cache(lambda n: list(literal.dependency_trees(n)))
projective_trees_of = cache(lambda n: list(filter(literal.is_projective, trees_of(n))))


def free(n):
    return [list(range(n + 1)), [0, n]]


def cases(largest, count=60):
    """Random matrices, each without units and with sentences inside paragraphs."""
    random = np.random.default_rng(0)
    for _ in range(count):
        n = int(random.integers(1, largest + 1))
        matrix = (random.random((n, n)) ** 3).astype(np.float32)
        sentences = [edu for edu in range(1, n) if random.random() < 0.6]
        paragraphs = [edu for edu in sentences if random.random() < 0.5]
        yield matrix, free(n)
        yield matrix, [list(range(n + 1)), [0, *sentences, n], [0, *paragraphs, n], [0, n]]


def weight(heads, weights):
    return sum(float(weights[head, edu]) for edu, head in enumerate(heads) if head != -1)


def roots_allowed(root, matrix):
    return {"first": [0], "free": range(len(matrix)), "attended": [matrix.sum(0).argmax()]}[root]


def test_a_worked_example_under_xiaos_rules():
    xiao = Rules(scoring="xiao")
    assert sorted(decode(EXAMPLE, "cky", xiao, free(3)).tolist()) == [[0, 0, 2, 1], [1, 1, 2, 1]]
    assert decode(EXAMPLE, "eisner", xiao, free(3)).tolist() == [-1, 0, 1]


@pytest.mark.parametrize("scoring", ["huber", "xiao"])
def test_cky_finds_the_best_of_all_trees(scoring):
    for matrix, levels in cases(7):
        exact = matrix.astype(float)
        leaves = exact.sum(0) * (scoring == "xiao")
        required = {(u[0], u[-1]) for u in literal.units_of(levels) if len(u) > 1}
        trees = literal.binary_trees(exact, leaves, 0, len(matrix) - 1)
        scores = {spans: score for score, spans in trees if spans >= required}
        rows = decode(matrix, "cky", Rules(scoring=scoring), levels).tolist()
        found = frozenset((first, last) for first, _, last, _ in rows)
        assert scores[found] == pytest.approx(max(scores.values()), rel=1e-12)


def test_rounding_never_settles_the_tie_over_three_edus():
    for matrix in np.random.default_rng(0).random((200, 3, 3), dtype=np.float32) ** 12:
        assert decode(matrix, "cky", Rules(), free(3))[0, :3].tolist() == [0, 1, 2]
        assert decode(matrix, "cky", Rules(ties="first"), free(3))[0, :3].tolist() == [0, 0, 2]


@pytest.mark.parametrize("root", ["first", "free", "attended"])
@pytest.mark.parametrize("scoring", ["huber", "xiao"])
def test_eisner_finds_the_best_projective_tree_whose_units_are_subtrees(scoring, root):
    def keeps(heads, unit):
        tops = [edu for edu in unit if heads[edu] not in unit]
        outside = {head for edu, head in enumerate(heads) if edu not in unit and head in unit}
        return len(tops) == 1 and outside <= set(tops)

    for matrix, levels in cases(6, count=30):
        weights, roots = matrix.T if scoring == "xiao" else matrix, roots_allowed(root, matrix)
        allowed = [
            heads
            for heads in projective_trees_of(len(matrix))
            if heads.index(-1) in roots and all(keeps(heads, u) for u in literal.units_of(levels))
        ]
        found = decode(matrix, "eisner", Rules(scoring=scoring, root=root), levels)
        assert tuple(found) == max(allowed, key=lambda heads: weight(heads, weights))


@pytest.mark.parametrize("root", ["first", "free", "attended"])
@pytest.mark.parametrize("scoring", ["huber", "xiao"])
def test_chu_liu_edmonds_finds_the_best_of_all_trees(scoring, root):
    crossing = 0
    for matrix, levels in list(cases(6, count=40))[::2]:
        weights, roots = matrix.T if scoring == "xiao" else matrix, roots_allowed(root, matrix)
        allowed = [heads for heads in trees_of(len(matrix)) if heads.index(-1) in roots]
        found = decode(matrix, "chu-liu-edmonds", Rules(scoring=scoring, root=root), levels)
        assert tuple(found) == max(allowed, key=lambda heads: weight(heads, weights))
        crossing += not literal.is_projective(found)
    assert crossing


def test_chu_liu_edmonds_joins_sentences_by_their_mean_and_their_best_pair():
    sentences = [range(2), range(2, 3), range(3, 6), range(6, 8)]
    levels = [list(range(9)), [0, 2, 3, 6, 8], [0, 8]]

    def best_tree(weights, root):
        trees = (heads for heads in trees_of(len(weights)) if heads[root] == -1)
        return max(trees, key=lambda heads: weight(heads, weights))

    for matrix in np.random.default_rng(0).random((20, 8, 8), dtype=np.float32):
        means = np.array([[matrix[np.ix_(a, b)].mean() for b in sentences] for a in sentences])
        expected = []
        for sentence, above in zip(sentences, best_tree(means, 0), strict=True):
            pairs = [(h, d) for h in sentences[above] for d in sentence]
            head, top = (-1, 0) if above == -1 else max(pairs, key=lambda pair: matrix[pair])
            inner = best_tree(matrix[np.ix_(sentence, sentence)], top - sentence[0])
            expected += [head if h == -1 else sentence[h] for h in inner]
        assert decode(matrix, "chu-liu-edmonds", Rules(root="first"), levels).tolist() == expected


@pytest.mark.parametrize("values", [1, 2, 1 << 20])
def test_larger_inputs_and_ties_equal_the_plain_decoders(values):
    """Small whole numbers tie often. One value makes the matrix all zeros."""
    random = np.random.default_rng(0)
    for n in 9, 23, 40:
        matrix = random.integers(values, size=(n, n)).astype(np.float32)
        rows = decode(matrix, "cky", Rules(), free(n)).tolist()
        assert set(map(tuple, rows)) == literal.cky(matrix.tolist(), [0] * n)
        assert decode(matrix, "eisner", Rules(), free(n)).tolist() == literal.eisner(
            matrix.tolist()
        )


@pytest.mark.parametrize("decoder", ["cky", "eisner", "chu-liu-edmonds"])
@pytest.mark.parametrize("constraint", ["none", "sentence", "paragraph"])
def test_blank_attention_still_gives_one_tree(decoder, constraint):
    doc = Document.from_edus(["One,", "two.", "Three.", "", "Four,", "five."])
    decoded = decode(np.zeros((5, 5), np.float32), decoder, Rules(), levels_of(doc, constraint))
    assert [arc.head for arc in with_decoded(doc, decoded, decoder).arcs()].count(None) == 1


def test_symmetric_attention_makes_every_node_sn():
    assert not decode(EXAMPLE, "cky", Rules(symmetric=True), free(3))[:, 3].any()


def test_threads_keep_the_order():
    matrices = list(np.random.default_rng(0).random((7, 12, 12), dtype=np.float32))
    together = decode_each(matrices, "eisner", Rules(), free(12))
    assert [t.tolist() for t in together] == [literal.eisner(m.tolist()) for m in matrices]


def test_an_ensemble_weighs_its_heads_equally():
    mean = combine([EXAMPLE, EXAMPLE.T * np.float32(1e-4)])
    np.testing.assert_allclose(mean, (EXAMPLE + EXAMPLE.T) / 2, rtol=1e-5)


def test_the_units_of_a_document():
    doc = Document.from_edus(["One,", "two.", "Three.", "", "Four,", "five."])
    assert levels_of(doc, "paragraph")[1:] == [[0, 2, 3, 5], [0, 3, 5], [0, 5]]
    assert levels_of(replace(doc, paragraph_starts=()), "sentence")[1:] == [[0, 2, 3, 5], [0, 5]]


def test_the_limits_name_the_way_on():
    paragraph = ["It rained,", "so we stayed.", ""]
    long = Document.from_edus(paragraph * 1001)
    with pytest.raises(InputError, match=r"2,002 EDUs.*constraint='paragraph'"):
        levels_of(long, "none")
    assert len(levels_of(long, "paragraph")[2]) == 1002
    with pytest.raises(InputError, match="marks no paragraphs"):
        levels_of(Document.from_edus(paragraph), "paragraph")
    with pytest.raises(InputError, match=r"Even with.*10,000 EDUs"):
        levels_of(Document.from_edus((["Yes."] * 10 + [""]) * 1001), "paragraph")
