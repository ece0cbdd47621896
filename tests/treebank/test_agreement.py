import pytest
from sklearn.metrics import cohen_kappa_score

from jufa.errors import DataError
from jufa.evaluate import evaluate
from jufa.treebank import agree

FIRST = "我/PRON/2/nsubj 爱/VERB/0/root 北京/PROPN/4/nmod 大学/NOUN/2/obj 啊/PART/2/discourse"
SECOND = "我/NOUN/2/nsubj 愛/VERB/0/root 北京大學/PROPN/2/obj 啊/PART/3/discourse:sp"


def test_disagreements_where_words_differ(tree):
    found = agree([tree(FIRST)], [tree(SECOND)])
    assert [(d.kind, d.text, d.first.value, d.second.value) for d in found.disagreements] == [
        ("upos", "我", "PRON", "NOUN"),
        ("words", "北京大学", "北京 大学", "北京大學"),
        ("head", "啊", "爱 (2)", "北京大學 (3)"),
        ("relation", "啊", "discourse", "discourse:sp"),
    ]
    assert found.on_shared_words["uas"] == pytest.approx(200 / 3)
    tags = ["PRON", "VERB", "PART"], ["NOUN", "VERB", "PART"]
    assert found.kappa["upos"] == pytest.approx(cohen_kappa_score(*tags))


def test_scores_are_symmetric_and_those_of_the_scorer(tree):
    first, second = [tree(FIRST)], [tree(SECOND.replace("愛", "爱").replace("學", "学"))]
    scores, expected = agree(first, second).scores, evaluate(first, second)
    assert scores == agree(second, first).scores
    for name in "words", "upos", "uas", "las":
        assert scores[name] == getattr(expected, name)


def test_other_texts_are_refused_unless_only_shared_sentences_are_wanted(tree):
    first, second = [tree(FIRST), tree("好/ADJ/0/root")], [tree("好/ADJ/0/root")]
    with pytest.raises(DataError, match="--shared"):
        agree(first, second)
    found = agree(first, second, shared_only=True)
    assert (found.scores["las"], found.left_out, found.disagreements) == (100, (1, 0), [])
    with pytest.raises(DataError, match="no sentences"):
        agree([], second)
