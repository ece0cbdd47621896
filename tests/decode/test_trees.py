"""Each decoder against enumeration of all trees."""

from itertools import pairwise, product

import numpy as np
import pytest
from toy_treebank import all_trees

from jufa.decode import trees
from jufa.decode.trees import FREE, NOT_ROOT, NoTreeError

FAMILIES = [
    (trees.eisner, trees.eisner_marginals, True),
    (trees.spanning_tree, trees.spanning_marginals, False),
]


def cases(repeats):
    """Random scores for 1 to 5 words, with none, some or most of the arcs forbidden."""
    random = np.random.default_rng(0)
    for size, forbidden, _ in product(range(1, 6), [0, 0.3, 0.6], range(repeats)):
        arcs = random.normal(0, 3, (size + 1, size + 1))
        arcs[random.random(arcs.shape) < forbidden] = -np.inf
        yield size, arcs, random


@pytest.mark.parametrize(("best", "marginals", "projective"), FAMILIES)
def test_first_order(best, marginals, projective):
    for size, arcs, _ in cases(40):
        every = np.array(all_trees(size, projective))
        words = np.arange(1, size + 1)
        scores = arcs[every, words].sum(axis=1)
        if scores.max() == -np.inf:
            for decoder in (best, marginals):
                with pytest.raises(NoTreeError):
                    decoder(arcs)
            continue
        assert best(arcs).tolist() == [0, *every[scores.argmax()]]
        expected = np.zeros_like(arcs)
        np.add.at(expected, (every, words), np.exp(scores)[:, None] / np.exp(scores).sum())
        np.testing.assert_allclose(marginals(arcs), expected, atol=1e-7)


def second_order_score(tree, arcs, siblings, stops, grandchildren):
    heads = [0, *tree]
    total = 0
    for head, right in product(range(len(heads)), [0, 1]):
        outward = range(head + 1, len(heads)) if right else range(head - 1, 0, -1)
        chain = [head, *(word for word in outward if heads[word] == head)]
        total += stops[head, chain[-1], right] if head or right else 0
        for inner, word in pairwise(chain):
            total += arcs[head, word] + siblings[head, inner, word]
            if head and grandchildren is not None:
                total += grandchildren[heads[head], head, word]
    return total


@pytest.mark.parametrize("with_grandchildren", [False, True])
def test_second_order(with_grandchildren):
    for size, arcs, random in cases(12):
        siblings, stops, grand = random.normal(0, 3, (3, size + 1, size + 1, size + 1))
        siblings[random.random(siblings.shape) < 0.05] = -np.inf
        parts = arcs, siblings, stops[:, :, :2], grand if with_grandchildren else None
        scores = {tree: second_order_score(tree, *parts) for tree in all_trees(size, True)}
        if max(scores.values()) == -np.inf:
            with pytest.raises(NoTreeError):
                trees.second_order_eisner(*parts)
        else:
            assert tuple(trees.second_order_eisner(*parts)[1:]) == max(scores, key=scores.get)


@pytest.mark.parametrize(("best", "marginals", "projective"), FAMILIES)
def test_marginals_survive_long_sentences_and_large_scores(best, marginals, projective):
    arcs = np.random.default_rng(0).normal(0, 100, (121, 121))
    np.testing.assert_allclose(marginals(arcs).sum(axis=0)[1:], 1, atol=1e-2)
    assert (best(arcs)[1:] == 0).sum() == 1


def test_masks():
    arcs = np.zeros((5, 5))
    arcs[0, 2] = 9
    crossing = np.array([FREE, 3, NOT_ROOT, FREE, 2], np.int32)
    assert trees.spanning_tree(trees.mask_fixed(arcs, crossing))[[1, 3, 4]].tolist() == [3, 0, 2]
    with pytest.raises(NoTreeError):
        trees.eisner(trees.mask_fixed(arcs, crossing))
    assert trees.eisner(trees.mask_fixed(arcs, crossing, 1e6))[2] != 0


@pytest.mark.parametrize("arcs", [np.zeros((1, 1)), np.zeros((2, 3)), np.full((3, 3), np.nan)])
def test_bad_scores(arcs):
    with pytest.raises(ValueError, match="arc scores"):
        trees.eisner(arcs)
