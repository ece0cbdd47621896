import pickle
from dataclasses import replace
from itertools import accumulate

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import jufa
from jufa.component import Training
from jufa.formats.word_lists import Entry
from jufa.models.vocabulary import default_vocabulary
from jufa.segmenters.maxmatch import MaxMatchSegmenter
from jufa.segmenters.vocabulary import JOINED, Vocabulary

PIECES = [*"王李度者年月日· \n\0a7𠀀😀", "加速", "小明", "2024", "中华", "人民", "共和国", "約翰"]
TEXTS = st.lists(st.sampled_from(PIECES), max_size=150).map("".join) | st.text()


def own_model(words, **options):
    """A pipeline whose fine words are these, and single characters."""
    segmenter = MaxMatchSegmenter.train([jufa.Sentence.from_words(words)], Training())
    return jufa.Pipeline(jufa.Model([segmenter]), **options)


@pytest.mark.parametrize(
    ("fine", "coarse"),
    [
        ("重力 与 加速 度", "重力 与 加速度"),
        ("重力 與 圖書 館", "重力 與 圖書館"),
        ("中华 人民 共和 国 成立", "中华人民共和国 成立"),
        ("2031 年 12 月 ３ 日", "2031年 12月 ３日"),
        ("二〇三一 年 十二 月", "二〇三一年 十二月"),
        ("过 了 12 年", "过 了 12 年"),
        ("请 赵 志淑 发言", "请 赵志淑 发言"),
        ("请 赵 志 淑 发言", "请 赵志淑 发言"),
        ("两 张 桌子", "两 张 桌子"),
        ("毕业 于 清华 大学", "毕业 于 清华大学"),
        ("请 艾琳娜 · 沃斯特 发言", "请 艾琳娜·沃斯特 发言"),
        ("经济 · 文化", "经济 · 文化"),
        ("给 点赞 者", "给 点赞者"),
        ("在 门多西诺 县", "在 门多西诺县"),
        ("买 T 恤", "买 T恤"),
        ("会 说 法 语", "会 说 法语"),
        ("从 德国 来", "从 德国 来"),
        ("一 张 台湾 地图", "一 张 台湾 地图"),
        ("孩子 学", "孩子 学"),
        ("我们 村", "我们 村"),
    ],
)
def test_runs_of_a_models_own_words_are_joined(fine, coarse):
    nlp, text = own_model(fine.split()), fine.replace(" ", "")
    assert nlp.cut(text) == fine.split()
    assert nlp.cut(text, coarse=True) == coarse.split()


def test_white_space_and_user_words_keep_their_cuts():
    assert own_model(["加速"]).cut("加速 度", coarse=True) == ["加速", "度"]
    for word in ("加速", "度"):
        assert own_model(["加速"], user_words=[word]).cut("加速度", coarse=True) == ["加速", "度"]
    assert own_model(["加速"], user_words=["a b"]).cut("a b加速度", True) == ["a b", "加速度"]


@settings(deadline=None, max_examples=60)
@given(TEXTS)
def test_search_mode_nests_the_fine_words_in_the_coarse(text):
    fine = [(token.text, token.start, token.end) for token in jufa.load().analyse(text, ())]
    expected, rest = [], iter(fine)
    for word in jufa.cut(text, coarse=True):
        parts = [next(rest)]
        while parts[-1][2] - parts[0][1] < len(word):
            parts.append(next(rest))
        assert "".join(part[0] for part in parts) == word
        expected += [(word, parts[0][1], parts[-1][2]), *(parts if parts[1:] else ())]
    assert next(rest, None) is None
    assert jufa.cut_for_search(text) == expected


@settings(deadline=None)
@given(st.lists(st.text("甲乙丙", min_size=2, max_size=5)), st.text("甲乙丙", max_size=300))
def test_listed_words_join_leftmost_then_longest(listed, text):
    joiner = replace(
        default_vocabulary(),
        words="".join(f"{word}\n" for word in listed),
        roles=np.full(len(listed), JOINED, np.uint8),
        name_odds=np.full((0x10000, 2), -128, np.int8),
    ).joiner
    cutter = own_model(["甲乙"]).cutter
    fine, expected = cutter.cut(text, None), []
    while fine:
        runs = list(accumulate(fine[:5]))
        size = max(n for n, run in enumerate(runs, 1) if n == 1 or run in listed)
        expected.append(runs[size - 1])
        fine = fine[size:]
    assert cutter.cut(text, None, joiner) == expected


def test_lines_and_pickles_give_the_same_coarse_words():
    nlp, lines = jufa.load(), ["重力加速度", "", "2031年去图书馆"]
    expected = [" ".join(nlp.cut(line, coarse=True)) for line in lines]
    assert pickle.loads(pickle.dumps(nlp)).cut_lines("\n".join(lines), True).split("\n") == expected


def test_another_dictionary_replaces_the_joins_and_keeps_the_rules():
    vocabulary = default_vocabulary().with_dictionary([Entry("青岚茶具", None, "nz")])
    words = own_model(["中华", "人民", "共和国"]).cutter.cut(
        "中华人民共和国的青岚茶具3月", None, vocabulary.joiner
    )
    assert words == ["中华", "人民", "共和国", "的", "青岚茶具", "3月"]
    assert (vocabulary.tag("青嵐茶具"), vocabulary.tag("人民")) == ("nz", "")


@pytest.mark.parametrize("name", ["words", "roles", "tags", "name_odds"])
def test_a_damaged_vocabulary_is_refused(name):
    state = default_vocabulary().to_state()
    state.arrays[name] = state.arrays[name][:-1]
    with pytest.raises(jufa.ModelError):
        Vocabulary.from_state(state)
