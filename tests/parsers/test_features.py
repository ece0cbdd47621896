import numpy as np
import pytest
from toy_treebank import all_trees, is_projective

from jufa.errors import ModelError
from jufa.features.slots import Slots
from jufa.learn.weights import LinearWeights
from jufa.parsers.kernels.scorer import keys_of
from jufa.parsers.kernels.words import COLUMNS
from jufa.parsers.model import Model
from jufa.parsers.trees import lifted
from jufa.parsers.words import WordReader
from jufa.text import Sentence

SLOTS = Slots(["a", "b"], ["n"], COLUMNS)


def read(text):
    sentence = Sentence.from_words(text.split(), upos=["X"] * len(text.split()))
    return WordReader.for_treebank([sentence])(sentence)


def key(template, text, a=1, b=1):
    return keys_of(SLOTS.compile([template]), read(text), np.array([[a, b, 0]], np.int32)).item()


def test_scripts_and_widths_fold():
    assert key("a.word b.word", "學習 １２", b=2) == key("a.word b.word", "学习 34", b=2)
    assert key("a.word", "学习") != key("a.word", "习学")


def test_reduplication():
    assert key("a.shape", "高高兴兴") == key("a.shape", "干干净净")
    assert len({key("a.shape", w) for w in ["高高兴兴", "研究研究", "看看", "好不好", "高兴"]}) == 5


def test_parallel_clauses():
    parallel = key("a=b.pattern", "你 唱 ， 我 跳", 2, 5)
    assert parallel == key("a=b.pattern", "风 大 ， 雨 急", 1, 4)
    assert parallel != key("a=b.pattern", "你 唱 ， 我 也 跳", 2, 5)


def test_neighbours_and_counters():
    assert key("a+2.word", "一 二 三") == key("a+2.word", "零 四 五 三", 2)
    assert key("a:b.commas", "一 ， 二", 1, 3) == key("a:b.commas", "一 二 ； 三", 1, 4)
    assert key("a:b.commas", "一 ， 二", 1, 3) != key("a:b.commas", "一 、 二", 1, 3)


def test_keys_never_change():
    """Stored models hold these."""
    template = ", ".join(f"a.{name} a:b.position b-1.{name} n" for name in COLUMNS)
    words = read("他 说 ： “ 看看 我 的 书 和 笔 ” 。")
    slots = np.array([[a, b, 3] for a in range(14) for b in range(14)], np.int32)
    assert keys_of(SLOTS.compile([template]), words, slots).sum() == 16932708473921481020


@pytest.mark.parametrize("template", ["c.word", "a.colour", "a+3.word", "", "a.word " * 7])
def test_bad_templates(template):
    with pytest.raises(ModelError):
        SLOTS.compile([template])


@pytest.mark.parametrize("remember", [False, True])
def test_scores_equal_plain_sums_of_the_stored_weights(remember):
    random = np.random.default_rng(0)
    templates = ["a.word, a.length", "a.word b.word, a:b.position n"]
    words = read("我 看 了 一 本 好 小说")
    slots = random.integers(8, size=(5000, 3), dtype=np.int32)
    keys = keys_of(SLOTS.compile(templates), words, slots)
    known = np.unique(keys)[::2]
    weights = LinearWeights.quantised(known, random.normal(size=(len(known), 3)), limit=40)
    model = Model.from_state(Model(SLOTS, templates, weights).to_state(), SLOTS, 3)
    expected = (keys[:, :, None] == weights.keys).sum(axis=1) @ weights.table * weights.scale
    scores = model.scorer(words, remember=remember).score_all(slots)
    np.testing.assert_allclose(scores, expected, atol=1e-5)


def test_lifting_changes_crossing_trees_only():
    for heads in all_trees(5):
        result = tuple(lifted(np.array([0, *heads], np.int32))[1:])
        assert result in all_trees(5, projective=True)
        assert (result == heads) == is_projective(heads)
