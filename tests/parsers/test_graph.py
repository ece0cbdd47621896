import numpy as np
from toy_treebank import all_trees, bare, tree, treebank

from jufa.component import Training
from jufa.decode.trees import eisner
from jufa.parsers.arcs import arc_scores, every_arc
from jufa.parsers.kernels.parts import LinearParts, tree_parts
from jufa.parsers.mate import MateParser
from jufa.parsers.mst import MstParser
from jufa.text import Sentence

CROSSING = tree("书/NOUN/4/obj 我/PRON/3/nsubj 想/VERB/0/root 买/VERB/3/xcomp")


def test_mst_crosses_arcs_and_its_confidence_is_the_marginal():
    parser = MstParser.train([CROSSING] * 10 + treebank(), Training())
    sentence = bare(CROSSING)
    parser.annotate(sentence, confidence=True)
    assert sentence.heads == CROSSING.heads
    marginals = parser.marginals(sentence)
    np.testing.assert_allclose(marginals.sum(axis=0), [0, 1, 1, 1, 1])
    assert sentence.confidence["heads"] == marginals[sentence.heads, [1, 2, 3, 4]].tolist()


def test_mate_is_the_same_on_any_number_of_threads():
    one, three = (MateParser.train(treebank(), Training(threads=n)).to_state() for n in (1, 3))
    assert all(np.array_equal(three.arrays[name], array) for name, array in one.arrays.items())


def test_mate_decodes_the_very_parts_that_it_trains():
    parser = MateParser.train(treebank(), Training())
    random = np.random.default_rng(0)
    for _ in range(10):
        tags = random.choice(["VERB", "NOUN", "PRON"], 5).tolist()
        sentence = Sentence.from_words(random.choice(list("我买的书很"), 5).tolist(), upos=tags)
        first, *larger = (model.scorer(parser.reader(sentence)) for model in parser.models)
        arcs = arc_scores(first, every_arc(5))
        scores = {
            heads: arcs[heads, range(1, 6)].sum()
            + sum(
                scorer.score_all(np.array(list(parts), np.int32)).sum()
                for scorer, parts in zip(larger, tree_parts([0, *heads]), strict=True)
            )
            for heads in all_trees(5, projective=True)
        }
        assert scores[tuple(eisner(arcs, LinearParts(*larger))[1:])] > max(scores.values()) - 1e-4
