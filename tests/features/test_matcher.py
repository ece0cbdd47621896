import pickle

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from jufa.features.kernels.index import KeyIndex
from jufa.features.kernels.matcher import Matcher

WORDS = st.text("甲乙a 𠀀\0", min_size=1, max_size=4)


@given(st.lists(st.tuples(WORDS, st.none() | st.integers(0, 9))), st.text("甲乙a 𠀀\0丙"))
def test_matcher_agrees_with_a_dict(edits, text):
    matcher, expected = Matcher(), {}
    for word, value in edits:
        if value is None:
            matcher.discard(word)
            expected.pop(word, None)
        else:
            matcher.add(word, value)
            expected[word] = value
    assert len(matcher) == len(expected)
    assert sorted(matcher.items()) == sorted(expected.items())
    assert all(matcher.get(word) == expected.get(word) for word, _ in edits)
    spans = [(i, i + size) for size in range(1, 5) for i in range(len(text) - size + 1)]
    found = [(i, j, expected[text[i:j]]) for i, j in spans if text[i:j] in expected]
    assert matcher.find_all(text) == found


def test_matcher_keeps_its_words_as_it_grows():
    random = np.random.default_rng(0)
    text = "".join(map(chr, random.integers(0x4E00, 0x4E40, 20_000)))
    words = list({text[at : at + 1 + at % 6] for at in range(0, len(text), 2)})
    matcher, values = Matcher(), {word: value for value, word in enumerate(words)}
    matcher.add_all(words[:100], range(100))
    for word in words[100:]:
        matcher.add(word, values[word])
    spans = [(i, i + size) for size in range(1, 7) for i in range(len(text) - size + 1)]
    found = [(i, j, values[text[i:j]]) for i, j in spans if text[i:j] in values]
    assert matcher.find_all(text) == found


def test_index_numbers_keys_in_order_of_arrival():
    keys = np.random.default_rng(0).integers(0, 50_000, 100_000).astype(np.uint64)
    numbers = {}
    expected = [numbers.setdefault(key, len(numbers)) for key in keys.tolist()]
    index = KeyIndex()
    assert index.add_all(keys).tolist() == expected
    assert pickle.loads(pickle.dumps(index)).find_all(keys).tolist() == expected
    assert set(index.find_all(keys + np.uint64(50_000)).tolist()) == {len(numbers)}
