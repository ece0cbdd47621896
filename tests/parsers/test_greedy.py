import sys

import pytest
from toy_treebank import bare, treebank

from jufa.component import Training
from jufa.errors import ModelError, UsageError
from jufa.parsers.greedy import GreedyParser


@pytest.mark.parametrize("classifier", ["svm", "tree"])
def test_scikit_learn_is_needed_to_train_but_not_to_parse(classifier, monkeypatch):
    state = GreedyParser.train(treebank(), Training(), classifier=classifier).to_state()
    for name in [name for name in sys.modules if name.startswith("sklearn")]:
        monkeypatch.setitem(sys.modules, name, None)
    sentence = bare(treebank()[2])
    GreedyParser.from_state(state).annotate(sentence)
    assert sentence == treebank()[2]
    with pytest.raises(UsageError, match="pip install"):
        GreedyParser.train(treebank(), Training(), classifier=classifier)


def test_a_decision_tree_with_a_loop_is_refused():
    state = GreedyParser.train(treebank(), Training(), classifier="tree").to_state()
    state.arrays["first.nodes"][0, 2] = 0
    with pytest.raises(ModelError, match="not a tree"):
        GreedyParser.from_state(state)


@pytest.mark.parametrize("option", ["classifier", "variant"])
def test_an_unknown_choice_lists_the_known_ones(option):
    with pytest.raises(UsageError, match="use one of"):
        GreedyParser.train(treebank(), Training(), **{option: "best"})
