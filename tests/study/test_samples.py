import pytest
from two_domains import treebank

from jufa import DataError, Sentence, UsageError
from jufa.study.samples import checked_sizes, first_words, folds, round_sizes


def texts(sentences):
    return [sentence.text for sentence in sentences]


def test_five_seeds_test_on_every_sentence_once_and_never_train_on_it():
    corpus = treebank(103)
    splits = folds(corpus, 5)
    assert sorted(text for fold in splits for text in texts(fold.test)) == sorted(texts(corpus))
    assert len({len(fold.train) for fold in splits}) == 1
    assert not any(set(texts(fold.train)) & set(texts(fold.test)) for fold in splits)


def test_a_test_sentence_in_the_other_script_is_not_trained_on():
    corpus = [Sentence.from_words(["我们", "来"]), Sentence.from_words(["他", "去"])]
    (fold,) = folds(corpus, 1, [Sentence.from_words(["我們來"])])
    assert texts(fold.train) == ["他去"]
    with pytest.raises(DataError, match="in the test set too"):
        folds(corpus, 1, corpus)
    with pytest.raises(DataError, match="2 sentences are too few"):
        folds(corpus, 1)


def test_sizes():
    assert round_sizes(40, 1000) == [50, 100, 200, 500, 1000]
    assert checked_sizes(["all", 5, 5], 9, "it") == [5, 9]
    assert [len(first_words(treebank(9), words)) for words in (1, 12, 17, 99)] == [1, 2, 2, 9]
    with pytest.raises(DataError, match="it has 9 sentences to train on, not 10"):
        checked_sizes([10], 9, "it")
    with pytest.raises(UsageError):
        checked_sizes([0], 9, "it")
