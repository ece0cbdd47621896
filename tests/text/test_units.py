import sys

import pytest
import regex
from hypothesis import assume, given
from hypothesis import strategies as st

import jufa
from jufa.text.folding import Folding
from jufa.text.kernels.units import Scanner

SCANNER = Scanner(Folding.standard())
TRICKY = "汉字a1Ａ４.,%@:/-_'’ …—e\u0301\u200d\ufe0f\u20e3👩🏽❤🇨🇳#\u0600\u1100\u1161\u11a8क्षำw\n"


def units(text):
    _, starts, ends, _ = SCANNER.scan(text).arrays()
    return [text[start:end] for start, end in zip(starts, ends, strict=True)]


@pytest.mark.parametrize(
    "unit",
    [
        *["3.14", "1,234,567.8", "５６．７％", "2e-5", "192.0.2.7", "0.5‰", "٣٤"],
        *[
            "naïve",
            "cafe\u0301",
            "don't",
            "H2O",
            "v2.1",
            "5G",
            "3f2a9c",
            "Node.js",
            "snake_case",
            "ＣＰＵ",
        ],
        *["Москва", "한국어", "カタカナ", "ภาษาไทย", "हिन्दी", "葛\U000e0100", "……", "——", "..."],
    ],
)
def test_is_never_cut_inside(unit):
    assert units(f"看{unit}了") == ["看", unit, "了"]


@pytest.mark.parametrize(
    "word",
    [
        *["👍🏽", "👩‍❤️‍👨", "🇨🇳", "1️⃣", "#️⃣", "❤️", "🏴\U000e0067\U000e0062\U000e007f"],
        *["http://example.org", "https://example.org/a_(b)?c=1&d=%20#e", "www.example.de/x"],
        *["example.com:8080/a", "ftp://u:p@example.org/", "a.b+c-d@mail.example.org", "12@ex.cn"],
        *["163.com", "36kr.com/p/1", "my-site.com/a", "WWW.EXAMPLE.COM/a", "192.0.2.7:80/a"],
        *["git+ssh://example.org/a", "a.cn+b@example.org"],
    ],
)
@pytest.mark.parametrize(("before", "after"), [("第", "号"), ("(", ")"), ("：", "."), ("😀", "😀")])
def test_forces_its_own_edges(word, before, after):
    assert jufa.cut(before + word + after) == [before, word, after]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("1,2,30", ["1", ",", "2", ",", "30"]),
        ("12.5.请", ["12.5", ".", "请"]),
        ("🇨🇳🇯🇵", ["🇨🇳", "🇯🇵"]),
        ("21️⃣", ["2", "1️⃣"]),
        ("Vue.js/React", ["Vue.js", "/", "React"]),
        ("10km", ["10", "km"]),
        ("http://t.cn/A6//@明", ["http://t.cn/A6", "/", "/", "@", "明"]),
        ("@someone", ["@", "someone"]),
        ("a@b", ["a", "@", "b"]),
        ("http://", ["http", ":", "/", "/"]),
    ],
)
def test_look_alikes(text, expected):
    assert units(text) == expected


@given(st.text(TRICKY, max_size=12) | st.text(max_size=12))
def test_units_are_whole_grapheme_clusters(text):
    assume(not regex.search(r"(?<![\p{L}--\p{Han}])\p{InCB=Linker}", text, regex.V1))  # no base
    found = units(text)
    assert "".join(found) == "".join(text.split())
    for run in text.split():
        edges = {cluster.end() for cluster in regex.finditer(r"\X", run)}
        assert set(SCANNER.scan(run).arrays()[2].tolist()) <= edges


def test_white_space_is_what_python_calls_white_space():
    everything = "".join(map(chr, range(sys.maxunicode + 1)))
    assert "".join(units(everything)) == "".join(everything.split())


@pytest.mark.parametrize(
    ("text", "number"),
    [
        ("第二十七届", "二十七"),
        ("第一百四十四条", "一百四十四"),
        ("二〇二四年", "二〇二四"),
        ("兩萬三千五百人", "兩萬三千五百"),
        ("发电五十万千瓦", "五十万"),
    ],
)
def test_a_number_in_han_characters_is_not_cut(text, number):
    for nlp in (jufa.load(), jufa.load(user_words=[number[:2]])):
        assert any(number in word for word in nlp.cut(text))


@pytest.mark.parametrize(("text", "word"), [("统一十二年", "统一"), ("五十万千瓦", "千瓦")])
def test_a_word_beside_a_number_can_keep_its_numeral(text, word):
    assert word in jufa.load(user_words=[word]).cut(text)


def test_folding():
    assert Folding.standard()("「這ＡＢ７，說」") == "“这ab0,说”"
