"""What every tagging algorithm must do."""

import pickle
from collections import Counter, defaultdict
from itertools import product

import numpy as np
import pytest
from samples import treebank

import jufa
from jufa.component import Training
from jufa.models import TASKS, find_algorithm
from jufa.text import Sentence


@pytest.fixture(scope="module", params=TASKS["tagger"])
def tagger(request):
    trained = find_algorithm("tagger", request.param).train(treebank() * 3, Training())
    return pickle.loads(pickle.dumps(trained))


def enumerated(tagger, words):
    """The probability of every sequence of labels."""
    scores, transitions = tagger.chain(words)
    size, weights = transitions.shape[1], {}
    for path in product(range(size), repeat=len(words)):
        states = np.array(path)
        if len(transitions) > size:
            states[1:] += size * states[:-1]
        moves = transitions[states[:-1], list(path[1:])].sum(dtype=float)
        weights[path] = np.exp(scores[range(len(path)), states].sum(dtype=float) + moves)
    total = sum(weights.values())
    return {path: weight / total for path, weight in weights.items()}


def test_it_learns_both_columns(tagger):
    for gold in treebank():
        tagger.annotate(found := Sentence.from_words(gold.words))
        assert (found.upos, found.xpos) == (gold.upos, gold.xpos)


@pytest.mark.parametrize("words", [["书"], ["看", "熊猫"], ["朋友", "很", "忙"]])
def test_confidence_and_best_tags_equal_enumeration(tagger, words):
    chances = defaultdict(float)
    for path, probability in enumerated(tagger, words).items():
        chances[tuple(tagger.labels.tags["upos"][label] for label in path)] += probability
    tagger.annotate(sentence := Sentence.from_words(words), confidence=True)
    for i, tag in enumerate(sentence.upos):
        marginal = sum(p for tags, p in chances.items() if tags[i] == tag)
        assert sentence.confidence["upos"][i] == pytest.approx(marginal, abs=1e-4)
    ranked = tagger.best_tags(Sentence.from_words(words), "upos", 4)
    best = sorted(chances.values(), reverse=True)[:4]
    assert [p for _, p in ranked] == pytest.approx(best, rel=1e-3)
    assert [chances[tuple(tags)] for tags, _ in ranked] == pytest.approx(best, rel=1e-3)


def test_a_fixed_tag_stays_and_is_certain(tagger):
    sentence = Sentence.from_words(["我", "喜欢", "音乐"])
    sentence.fix("upos", 2, "VERB")
    assert all(tags[2] == "VV" for tags, _ in tagger.best_tags(sentence, "xpos", 3))
    tagger.annotate(sentence, confidence=True)
    assert (sentence.upos[2], sentence.xpos[2], sentence.confidence["upos"][2]) == ("VERB", "VV", 1)


def test_no_words_need_no_tags(tagger):
    tagger.annotate(sentence := Sentence.from_words([]), confidence=True)
    assert sentence.upos == sentence.confidence["upos"] == []


def test_the_best_tags_of_a_text_combine_its_sentences():
    nlp, parts = jufa.load(), ["他在理发。", "学习很重要。"]
    first, second = (nlp.best_tags(part, 5) for part in parts)
    products = sorted((p * q for _, p in first for _, q in second), reverse=True)
    ranked = nlp.best_tags("".join(parts), 5)
    assert [p for _, p in ranked] == pytest.approx(products[:5])
    assert ranked[0][0] == first[0][0] + second[0][0]
    assert len({tuple(pairs) for pairs, _ in ranked}) == 5


def test_a_large_corpus_is_its_own_lexicon(monkeypatch):
    monkeypatch.setattr("jufa.taggers.crf.MANY_WORDS", 10)
    tagger = find_algorithm("tagger", "crf").train(treebank() * 3, Training())
    common = {word for word, n in Counter(w for s in treebank() for w in s.words).items() if n > 1}
    assert len(tagger.lexicon.index) == len(common)
    test_it_learns_both_columns(pickle.loads(pickle.dumps(tagger)))


@pytest.fixture
def settling(monkeypatch):
    monkeypatch.setattr("jufa.taggers.crf.MANY_WORDS", 10)
    return find_algorithm("tagger", "crf").train(treebank() * 10, Training())


def settled_tags(tagger, words):
    labels = tagger.settled(tagger.columns.cells(words)[:, 0, 0])
    return [tagger.labels.tags["upos"][label] if label >= 0 else None for label in labels]


def test_skipping_settled_words_gives_the_best_path_of_the_whole_chain(settling):
    assert settled_tags(settling, ["。", "熊猫"]) == ["PUNCT", None]
    for words in product(["。", "我", "熊猫", "很"], repeat=3):
        chances = enumerated(settling, list(words))
        assert tuple(settling.best(list(words))) == max(chances, key=chances.get)


def test_a_settled_word_yields_to_a_fixed_tag_and_to_further_training(settling):
    sentence = Sentence.from_words(["我", "。"])
    sentence.fix("upos", 1, "NOUN")
    settling.annotate(sentence)
    assert (sentence.upos[1], sentence.xpos[1]) == ("NOUN", "NN")
    continued = type(settling).train([sentence] * 20, Training(), base=settling)
    assert settled_tags(continued, ["我", "。"]) == ["PRON", None]
    assert continued.pairs(["我", "。"], [2], "upos") == [("我", "PRON"), ("。", "NOUN")]
