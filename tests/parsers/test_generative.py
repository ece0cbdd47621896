from functools import cache
from itertools import islice

import numpy as np
import pytest
from toy_treebank import all_trees, bare, tree, treebank

from jufa.component import Training
from jufa.evaluate import evaluate
from jufa.formats import read_sentences
from jufa.parsers.backoff import CAUTION, Distribution
from jufa.parsers.generative import SLOTS, EisnerA, EisnerB, EisnerC, _arc_events, _events
from jufa.parsers.words import WordReader
from jufa.text import Sentence

MODELS = EisnerA, EisnerB, EisnerC


@cache
def trained(model):
    return model.train(treebank(), Training())


@pytest.mark.parametrize("model", MODELS)
def test_the_tree_is_the_likeliest_of_all(model):
    parser, random = trained(model), np.random.default_rng(0)
    tokens = [(token.text, token.upos) for sentence in treebank() for token in sentence]
    for size in 1, 2, 3, 4, 5, 5:
        words, tags = zip(
            *(tokens[i] for i in random.integers(len(tokens), size=size)), strict=True
        )
        sentence = Sentence.from_words(words, upos=list(tags))
        parser.annotate(sentence)
        chances = [
            parser.log_probability(Sentence.from_words(words, upos=list(tags), heads=list(heads)))
            for heads in all_trees(size, projective=True)
        ]
        assert parser.log_probability(sentence) == pytest.approx(max(chances))


def test_a_word_backs_off_to_its_tag():
    seen = Sentence.from_words(list("甲甲甲乙丙"), upos=list("AAABB"), xpos=list("xxyyy"))
    asked = Sentence.from_words(list("甲甲甲丁"), upos=list("AAAA"), xpos=list("xyzx"))
    reader = WordReader.for_treebank([seen])
    observed = [(reader(seen), _events(0, 0, np.arange(1, 6)))]
    distribution = Distribution.count(SLOTS, "d.xpos | d.word | d.upos", observed)
    x, y, unknown, x_by_tag = np.exp(distribution(reader(asked), _events(0, 0, np.arange(1, 5))))

    prior = 2 * CAUTION
    overall = (2 + prior / 3) / (5 + prior)
    assert x_by_tag == pytest.approx((2 + prior * overall) / (3 + prior))
    assert x == pytest.approx((2 + prior * x_by_tag) / (3 + prior))
    assert x + y + unknown == pytest.approx(1)


def test_rank_counts_words_with_the_heads_tag():
    sentence = tree("a/V/0/r b/N/1/x c/V/1/x d/N/1/x e/V/1/x")
    events = _arc_events(sentence, np.array([1, 3, 5, 5, 1]), np.array([4, 4, 4, 1, 5]), 1)
    assert events[:, 4].tolist() == [2, 1, 1, 2, 2]


@pytest.mark.parametrize("model", MODELS)
def test_learns_from_a_real_treebank(corpora, model):
    sentences = list(islice(read_sentences(corpora / "ud/gsdsimp/train.conllu"), 440))
    parser, parsed = model.train(sentences[40:], Training()), list(map(bare, sentences[:40]))
    for sentence in parsed:
        parser.annotate(sentence)
    assert evaluate(sentences[:40], parsed).uas > 52
