import pytest
from toy_treebank import bare, tree, treebank

from jufa.component import Training
from jufa.errors import UsageError
from jufa.parsers.beam import BeamParser


@pytest.fixture(scope="module")
def parser():
    return BeamParser.train(treebank(), Training())


def test_continues_with_new_labels_and_remembers(parser):
    new = tree("老师/NOUN/3/vocative ，/PUNCT/1/punct 请/VERB/0/root")
    continued = BeamParser.train([new] * 20, Training(), base=parser)
    for gold in (new, treebank()[1]):
        sentence = bare(gold)
        continued.annotate(sentence)
        assert sentence == gold


def test_another_label_set_replaces_the_old_one(parser):
    new = tree("老师/NOUN/2/SBV 买/VERB/0/HED 书/NOUN/2/VOB 。/PUNCT/2/punct")
    labeller = BeamParser.train([new] * 20, Training(), base=parser).labeller
    assert (labeller.root, set(labeller.labels)) == ("HED", {"SBV", "VOB", "punct"})


def test_the_same_seed_gives_the_same_model(parser):
    again = BeamParser.train(treebank(), Training(threads=2)).to_state().arrays
    assert all((again[name] == array).all() for name, array in parser.to_state().arrays.items())


def test_fixed_heads_are_certain(parser):
    sentence = bare(treebank()[0])
    sentence.fix("heads", 3, 3)
    parser.annotate(sentence, confidence=True)
    *free, fixed = sentence.confidence["heads"]
    assert fixed == 1
    assert all(0.5 < chance <= 1 for chance in free)


@pytest.mark.parametrize("options", [{"beam": 0}, {"beam": 10**6}, {"epochs": -1}])
def test_bad_options(options):
    with pytest.raises(UsageError):
        BeamParser.train(treebank(), Training(), **options)
