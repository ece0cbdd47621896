"""Probabilities, n-best lists and explanations, against enumeration."""

from itertools import accumulate, pairwise, product

import numpy as np
import pytest
from samples import treebank

import jufa
from jufa.component import Training
from jufa.features.templates import Templates
from jufa.formats import read_sentences
from jufa.segmenters.crf import CRFSegmenter

TEXTS = ["研究生命起源", "他说的 确实在理", "买3.5斤😀书", "好"]
OPTIONS = {
    "six tags": {"tags": 6},
    "plain": {"templates": Templates.parse(["U0:%x[0,0]", "U1:%x[-2,0]%x[1,0]", "B"])},
}


@pytest.fixture(scope="module", params=["default", *OPTIONS])
def nlp(request):
    if request.param == "default":
        return jufa.load()
    segmenter = CRFSegmenter.train(treebank(), Training(), **OPTIONS[request.param])
    return jufa.Pipeline(jufa.Model([segmenter]))


def enumerated(nlp, text):
    """The probability of each allowed set of word starts."""
    segmenter, lattice = nlp.segmenter, nlp.segmenter.lattice(text)
    joined = lattice.starts[1:] == lattice.ends[:-1]
    weights = {}
    for inner in product([False, True], repeat=len(joined)):
        tags = segmenter.tagset.encode(np.array([True, *inner, True]))
        score = lattice.scores[range(len(tags)), tags].sum(dtype=float)
        score += segmenter.transitions[tags[:-1], tags[1:]][joined].sum(dtype=float)
        if score > -1e20:
            weights[tuple(lattice.starts[[True, *inner]].tolist())] = np.exp(score)
    return {starts: weight / sum(weights.values()) for starts, weight in weights.items()}


@pytest.mark.parametrize("text", TEXTS)
def test_best_cuts_are_all_the_segmentations_in_order(nlp, text):
    expected = {
        tuple(text[a:b].strip() for a, b in pairwise([*starts, len(text)])): probability
        for starts, probability in enumerated(nlp, text).items()
    }
    ranked = nlp.best_cuts(text, 1000)
    assert ranked[0][0] == nlp.cut(text)
    assert {tuple(words): p for words, p in ranked} == pytest.approx(expected, rel=1e-3)
    assert all(a[1] >= b[1] * 0.999 for a, b in pairwise(ranked))


@pytest.mark.parametrize("text", TEXTS)
def test_cut_probabilities_are_marginals(nlp, text):
    chances, found = enumerated(nlp, text), nlp.cut_probabilities(text)
    for offset in (offset for offset, character in enumerate(text) if character != " "):
        expected = sum(p for starts, p in chances.items() if offset in starts)
        assert found[offset] == pytest.approx(expected, abs=1e-4)


@pytest.mark.parametrize("text", TEXTS)
def test_features_add_up_to_the_lead_over_the_best_rival(nlp, text):
    chances = enumerated(nlp, text)
    best = max(chances, key=chances.get)
    decisions = [decision for decision in nlp.explain(text) if decision.cause == "model"]
    assert decisions or len(text) == 1
    for decision in decisions:
        assert decision.cut == (decision.offset in best)
        rivals = [p for starts, p in chances.items() if (decision.offset in starts) != decision.cut]
        lead = np.log(chances[best] / max(rivals))
        assert sum(decision.features.values()) == pytest.approx(lead, abs=0.01)
        assert decision.probability == pytest.approx(1 - sum(rivals), abs=1e-3)


def test_rules_and_entries_are_named():
    nlp = jufa.load(user_words=["青岚", "蓝 鹭"])
    found = {d.around: (d.cause, d.detail) for d in nlp.explain("买青岚 3.5元😀蓝 鹭")}
    assert found["买|青"] == found["青岚"] == ("dictionary", "青岚")
    assert found["蓝鹭"] == ("dictionary", "蓝 鹭")
    assert found["岚|3.5"] == ("text rule", "white space")
    assert found["3.5"] == ("text rule", "one decimal number")
    assert found["元|😀"][0] == "text rule"


def test_user_words_are_certain_and_in_every_result():
    nlp = jufa.load(user_words=["生命", "蓝 鹭"])
    ranked = nlp.best_cuts("研究生命起源蓝 鹭", 100)
    assert all({"生命", "蓝 鹭"} <= set(words) for words, _ in ranked)
    assert sum(probability for _, probability in ranked) == pytest.approx(1, abs=1e-3)
    sure = {t.text: t.confidence["words"] for t in nlp.parse("研究生命蓝 鹭", confidence=True)}
    assert (sure["生命"], sure["蓝 鹭"]) == pytest.approx((1, 1))


@pytest.mark.parametrize("text", ["", " \n"])
def test_no_words_is_one_sure_result(nlp, text):
    assert (nlp.best_cuts(text, 3), nlp.explain(text)) == ([([], 1)], [])
    assert len(nlp.cut_probabilities(text)) == len(text) + 1


def test_limits_are_stated():
    with pytest.raises(jufa.UsageError, match="1 to 1000"):
        jufa.load().best_cuts("你好", 0)
    with pytest.raises(jufa.DataError, match="at most 2000"):
        jufa.load().explain("好" * 2001)


def test_the_default_model_is_roughly_calibrated(corpora):
    nlp, words, tags = jufa.load(), [], []
    for gold in read_sentences(corpora / "ud/gsdsimp/dev.conllu"):
        spans = set(pairwise([0, *accumulate(map(len, gold.words))]))
        for token in nlp.analyse("".join(gold.words), (), confidence=True):
            words.append((token.confidence["words"], (token.start, token.end) in spans))
        for token in nlp.analyse(gold.words, ["upos"], confidence=True):
            tags.append((token.confidence["upos"], token.upos == gold.upos[token.index]))
    for claimed, right in (np.transpose(words), np.transpose(tags)):
        bins = np.digitize(claimed, [0.6, 0.8, 0.9, 0.99])
        assert np.abs(np.bincount(bins, claimed - right)).sum() / len(bins) < 0.03
