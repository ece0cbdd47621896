from itertools import product

import numpy as np
from toy_treebank import all_trees

from jufa.decode.kernels.beam import best_heads
from jufa.decode.trees import FREE
from jufa.learn.weights import LinearWeights
from jufa.parsers.kernels.scorer import Scorer
from jufa.parsers.kernels.stack import ACTIONS, LinearPolicy
from jufa.parsers.stack import SLOTS
from jufa.parsers.words import WordReader
from jufa.text import Sentence


def test_even_a_greedy_search_keeps_any_arcs_that_a_projective_tree_can_hold():
    sentence = Sentence.from_words("一二三四五")
    words = WordReader.for_treebank([sentence])(sentence)
    table = SLOTS.compile(["s0.word b0.word s1.word"])
    linear = LinearWeights.empty(ACTIONS).linear()
    every = all_trees(5, projective=True)
    for tree, kept in product(every, product([False, True], repeat=5)):
        policy = LinearPolicy(Scorer(table, linear, words))
        # Learning some other tree first gives the policy tastes of its own.
        policy.learn_globally(
            np.array([0, *every[hash((tree, kept)) % len(every)]], np.int32), 2, 1
        )
        fixed = np.where([False, *kept], [0, *tree], FREE).astype(np.int32)
        heads = best_heads(policy, 1, fixed)
        assert tuple(heads[1:]) in every
        assert (heads == fixed)[fixed != FREE].all()
