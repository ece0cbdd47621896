import pytest

from jufa import Sentence, UsageError
from jufa.treebank import selection
from jufa.treebank.selection import select

TEXTS = ["我喜欢音乐。他们明天去北京。", "", "患者服用阿司匹林后出现皮肤瘙痒。", "我喜歡音樂。"]


def analysed(words, sure):
    words = words.split()
    sentence = Sentence.from_words(words, upos=["NOUN"] * len(words), heads=[0, 1, 1])
    sentence.confidence["heads"] = [sure] * len(words)
    return sentence


def positions(*arguments, **options):
    return [choice.position for choice in select(*arguments, **options)]


def test_the_doubtful_come_first():
    pool = [analysed("甲 乙 丙", 0.9), analysed("丁 戊 己", 0.3), analysed("庚 辛 壬", 0.6)]
    choices = select(pool)
    assert [choice.position for choice in choices] == [1, 2, 0]
    assert [choice.doubt for choice in choices] == pytest.approx([0.7, 0.4, 0.1])
    assert choices[0].sentence is pool[1]


def test_a_near_copy_waits_behind_something_new():
    sure = {"甲 乙 丙": 0.5, "甲 乙 丁": 0.51, "庚 辛 壬": 0.53, "庚 辛 癸": 0.56}
    pool = [analysed(*pair) for pair in sure.items()]
    assert positions(pool) == [0, 2, 1, 3]
    assert positions(pool, annotated=[analysed("甲 乙 丙", 1)]) == [2, 1, 3]


def test_texts_are_split_and_parsed_and_repeats_left_out():
    choices = select(TEXTS)
    assert sorted((choice.position, choice.sentence.text) for choice in choices) == [
        (0, "他们明天去北京。"),
        (0, "我喜欢音乐。"),
        (2, TEXTS[2]),
    ]
    assert all(choice.sentence.has("heads") and 0 < choice.doubt < 1 for choice in choices)


def test_limits():
    pool = [analysed(f"{word} 乙 丙", 0.5) for word in "丁戊己庚辛"]
    assert [len(select(pool, count=count)) for count in (2, 9)] == [2, 5]
    assert [len(select(pool, words=words)) for words in (2, 3, 8, 99)] == [0, 1, 2, 5]
    assert select([]) == select([" "]) == []
    for bad in {"pool": "我喜欢音乐。"}, {"pool": pool, "count": 0}, {"pool": pool, "words": -1}:
        with pytest.raises(UsageError):
            select(**bad)


def test_past_the_shortlist_the_rest_follow_unparsed(monkeypatch):
    monkeypatch.setattr(selection, "MIN_SHORTLIST", 1)
    assert [choice.sentence.has("heads") for choice in select(TEXTS)] == [True, False, False]
