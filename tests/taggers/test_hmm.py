from itertools import product

import numpy as np
import pytest
from samples import treebank

from jufa.component import Training
from jufa.decode.chain import ranked_paths
from jufa.errors import DataError, ModelError
from jufa.formats import read_sentences
from jufa.taggers.hmm import BigramTagger, TrigramTagger
from jufa.text import Sentence


def tagged(*lines):
    rows = (zip(*(item.split("/") for item in line.split()), strict=True) for line in lines)
    return [Sentence.from_words(words, xpos=list(tags)) for words, tags in rows]


def tags(tagger, words):
    return [tagger.labels.tags["xpos"][label] for label in tagger.best(words)]


@pytest.mark.parametrize("algorithm", [BigramTagger, TrigramTagger])
@pytest.mark.parametrize("length", [1, 2, 3])
def test_the_chain_is_the_markov_model(algorithm, length):
    tagger = algorithm.train(treebank(), Training())
    words, edge = ["我", "看", "熊猫"][:length], len(tagger.labels.names)
    assert np.exp(tagger._moves).sum(axis=-1) == pytest.approx(1, abs=1e-5)
    emissions, joint = np.repeat(tagger._emissions(words)[:, None], edge + 1, axis=1), {}
    if algorithm is TrigramTagger:
        emissions = tagger._pair_emissions(words)
    for path in product(range(edge), repeat=length):
        padded = (edge,) * (tagger.order - 1) + path + (edge,)
        moves = sum(tagger._moves[padded[i : i + tagger.order]] for i in range(length + 1))
        joint[path] = np.exp(
            float(moves + emissions[range(length), (edge, *path[:-1]), path].sum())
        )
    total = sum(joint.values())
    found = {tuple(path): p * total for path, p in ranked_paths(*tagger.chain(words))}
    assert found == pytest.approx(joint, rel=1e-3, abs=0)


def test_only_trigrams_see_two_tags_back():
    corpus = tagged("甲/a 的/u 学习/n", "乙/b 的/u 学习/v") * 10
    for algorithm, distinct in (BigramTagger, 1), (TrigramTagger, 2):
        tagger = algorithm.train(corpus, Training())
        assert len({tags(tagger, sentence.words)[2] for sentence in corpus}) == distinct


def test_an_unseen_word_is_tagged_by_its_form():
    corpus = tagged("红河市/ns", "青山市/ns", "绿化/v", "美化/v", "12/m", "345/m")
    tagger = TrigramTagger.train(corpus, Training())
    assert [tags(tagger, [word])[0] for word in ("白云市", "简化", "６７８９")] == ["ns", "v", "m"]


def test_a_word_without_a_tag_is_skipped():
    corpus = tagged("我/r 看/v 书/n", "你/r 写/v 信/n")
    corpus[1].xpos[1] = None
    assert tags(TrigramTagger.train(corpus, Training()), ["你", "看", "信"]) == ["r", "v", "n"]


def test_too_many_labels_are_refused():
    with pytest.raises(DataError, match="300 labels"):
        TrigramTagger.train(tagged(*(f"字/t{n}" for n in range(300))), Training())


def test_stored_counts_are_checked():
    state = TrigramTagger.train(treebank(), Training()).to_state()
    state.arrays["uses"][0, 1] = 99
    with pytest.raises(ModelError, match="uses"):
        TrigramTagger.from_state(state)


def test_accuracy_on_peoples_daily(corpora):
    tagger = TrigramTagger.train(list(read_sentences(corpora / "pd1998/train.txt")), Training())
    dev = read_sentences(corpora / "pd1998/dev.txt")
    assert np.concatenate([np.equal(tags(tagger, s.words), s.xpos) for s in dev]).mean() > 0.95
