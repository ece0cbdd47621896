import pickle

import pytest

from jufa.jieba import posseg
from jufa.jieba.posseg import pair
from jufa.models.vocabulary import default_vocabulary
from jufa.pipeline.jieba_tags import flag_of


def test_a_pair_acts_as_jiebas_does():
    word, flag = first = pair("云杉", "n")
    assert (word, flag, str(first), repr(first)) == ("云杉", "n", "云杉/n", "pair('云杉', 'n')")
    assert len({first, pair("云杉", "n"), pair("云杉", "nz")}) == 2
    assert sorted([first, pair("a", "x")])[1] == first


@pytest.mark.parametrize(
    ("text", "word", "flag"),
    [
        ("我去了北京。", "北京", "ns"),
        ("我去了北京。", "了", "ul"),
        ("他毕业于清华大学。", "清华大学", "nt"),
        ("鲁迅写了很多小说。", "鲁迅", "nr"),
        ("他们访问了尼泊尔。", "尼泊尔", "ns"),
        ("这是一座美丽的城市。", "城市", "n"),
        ("我们要发展经济。", "发展", "v"),
        ("经济的发展很快。", "发展", "vn"),
        ("这台iPhone卖3.5元。", "iPhone", "eng"),
        ("这台iPhone卖3.5元。", "3.5", "m"),
        ("他生于2031年。", "2031年", "t"),
        ("好 ，😀", " ", "x"),
        ("好 ，😀", "😀", "x"),
        ("他們去了臺灣。", "臺灣", "ns"),
    ],
)
def test_tags_follow_the_dictionary_and_the_context(text, word, flag):
    assert pair(word, flag) in posseg.cut(text)


@pytest.mark.parametrize(
    ("word", "use", "flag"),
    [
        ("周恩来", "NNP", "nr"),
        ("刘澜涛", "NN", "nr"),
        ("李建军", "NNP", "nr"),
        ("莫妮卡", "NNP", "nr"),
        ("应答机", "NNP", "n"),
        ("邓小平理论", "NNP", "n"),
        ("香川县", "NNP", "ns"),
        ("易燃", "JJ", "a"),
        ("正常", "JJ", "a"),
        ("地", "NN", "n"),
        ("得", "VV", "v"),
    ],
)
def test_a_words_use_and_shape_overrule_a_wrong_entry(word, use, flag):
    assert flag_of(word, use, default_vocabulary()) == flag


def test_the_tagger_passes_on_its_tokenizers_methods(tokenizer):
    tagger = posseg.POSTokenizer(tokenizer)
    tagger.add_word("青岚茶具", tag="nz")
    assert pickle.loads(pickle.dumps(tagger)).lcut("青岚茶具") == [pair("青岚茶具", "nz")]


def test_a_user_words_tag_is_kept(tokenizer):
    tokenizer.add_word("青岚茶具", tag="brand")
    assert pair("青岚茶具", "brand") in posseg.POSTokenizer(tokenizer).lcut("我买了青岚茶具")


def test_a_long_text_is_tagged_to_its_end():
    assert posseg.lcut("我去了北京。" * 500).count(pair("北京", "ns")) == 500
