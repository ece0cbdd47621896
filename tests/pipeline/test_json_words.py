import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

import jufa
from jufa.pipeline.json_words import counted_json_words

PIECES = ["北京", "大学", "New York", "蓝\n鹭", *' \t\r\n\xa0\u3000"\\\x00\x1f\x85\u2028n😀']
TEXTS = st.lists(st.sampled_from(PIECES) | st.characters()).map("".join)


@pytest.mark.parametrize("user_words", [[], ["New York", "蓝\n鹭"]])
def test_it_is_the_json_of_the_words(user_words):
    nlp = jufa.load(user_words=user_words)

    @given(TEXTS, st.booleans())
    def check(text, coarse):
        words = nlp.cut(text, coarse)
        line, count = counted_json_words(nlp, text, coarse)
        assert (json.loads(line), count) == ({"words": words}, len(words))
        assert line.splitlines() == [line]

    check()
