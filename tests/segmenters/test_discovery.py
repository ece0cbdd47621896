import re
from collections import Counter
from itertools import product
from math import log

import pytest
from hypothesis import given
from hypothesis import strategies as st

import jufa
from jufa.segmenters.ngrams import frequent_ngrams

BEFORE = ["我们买了", "他喜欢", "这是", "商店里有", "请使用", "老师介绍"]
AFTER = ["。", "的新产品。", "和茶叶。", "已经很久了。"]
LINES = [f"{before}青岚茶具{after}" for before, after in product(BEFORE, AFTER)]


@given(st.text("天地人，a", max_size=60))
def test_statistics_equal_plain_counting(text):
    def places(string):
        return [match.start() for match in re.finditer(f"(?={string})", text)]

    def entropy(offsets):
        sides = Counter(
            text[i] if 0 <= i < len(text) and text[i] in "天地人" else i for i in offsets
        )
        return -sum(n / len(offsets) * log(n / len(offsets)) for n in sides.values())

    expected, found, total = {}, {}, len(places("[天地人]"))
    for word in ("".join(chars) for n in (2, 3, 4) for chars in product("天地人", repeat=n)):
        if len(at := places(word)) >= 2:
            parts = max(len(places(word[:i])) * len(places(word[i:])) for i in range(1, len(word)))
            variety = min(entropy([i + step for i in at]) for step in (-1, len(word)))
            expected[word] = pytest.approx((len(at), log(len(at) * total / parts), variety))
    for ngrams in frequent_ngrams(text, 2, 4):
        for at, *figures in zip(
            ngrams.examples, ngrams.counts, ngrams.cohesion, ngrams.entropy, strict=True
        ):
            found[text[at : at + ngrams.length]] = tuple(figures)
    assert found == expected


@pytest.fixture(scope="module")
def lines():
    """With a word that the default model splits."""
    assert not any("青岚茶具" in jufa.cut(line) for line in LINES)
    return LINES


def test_a_repeated_unknown_word_comes_first(lines):
    found = jufa.load().discover(lines)
    assert (found[0].word, found[0].frequency) == ("青岚茶具", len(lines))
    assert not {"喜欢", "具的", "了青岚茶具"} & {new.word for new in found}
    assert jufa.load().discover("\n".join(lines * 2)) == found


def test_options_leave_words_out(lines):
    for found in (
        jufa.load().discover(lines, known={"青岚茶具"}),
        jufa.load(user_words=["青岚茶具"]).discover(lines),
        jufa.load().discover(lines, min_count=100),
        jufa.load().discover(lines, compounds=False),
    ):
        assert "青岚茶具" not in [new.word for new in found]


@pytest.mark.parametrize("text", [[], [""], ["plain ASCII"], ["好\ud800"]])
def test_text_without_repeats_has_no_new_words(text):
    assert jufa.load().discover(text) == []
