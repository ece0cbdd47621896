import json

from hypothesis import given
from hypothesis import strategies as st

import jufa
from jufa.pipeline.json_words import json_words

PIECES = ["北京", "大学", "New York", "蓝\n鹭", *' \t\r\n\xa0\u3000"\\\x00\x1f\x85n😀']
NLP = jufa.load(user_words=["New York", "蓝\n鹭"])


@given(st.lists(st.sampled_from(PIECES) | st.characters()).map("".join), st.booleans())
def test_it_is_the_json_of_the_words(text, coarse):
    expected = json.dumps({"words": NLP.cut(text, coarse)}, ensure_ascii=False)
    assert json_words(NLP, text, coarse) == expected
