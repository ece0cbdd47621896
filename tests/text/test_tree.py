from itertools import product

import pytest

from jufa.errors import DataError, Place
from jufa.text import Sentence
from jufa.text.tree import check_tree, tree_fault


@pytest.mark.parametrize("size", [1, 2, 3, 4, 5])
def test_the_trees_accepted_are_as_many_as_cayley_counted(size):
    every = (list(heads) for heads in product(range(size + 1), repeat=size))
    faults = [tree_fault(Sentence.from_words("甲乙丙丁戊"[:size], heads=heads)) for heads in every]
    assert faults.count(None) == size ** (size - 1)


@pytest.mark.parametrize(
    ("heads", "fault"),
    [
        ([0, None, 1], "word 2 '乙' has no head"),
        ([0, 4, 1], "word 2 '乙' has head 4"),
        ([0, -1, 1], "word 2 '乙' has head -1"),
        ([0, 2, 1], "word 2 '乙' is its own head"),
        ([0, 3, 2], "word 2 '乙' and word 3 '丙' are in a cycle"),
        ([0, 1, 0], "word 1 '甲' and word 3 '丙' are both roots"),
    ],
)
def test_a_fault_is_named_with_its_place(heads, fault):
    with pytest.raises(DataError, match=f"a.conllu:7: broken tree: {fault}"):
        check_tree(Sentence.from_words("甲乙丙", heads=heads, place=Place("a.conllu", 7)))
