from itertools import pairwise

import pytest

import jufa
from jufa.text.kernels.sentence_ends import MAX_WORDS


@pytest.mark.parametrize(
    "marked",
    [
        "天亮了。|你起床了吗？|快点！",
        "真的吗？！|不会吧。",
        "他说：“下雨了。我不去了。”|然后挂了电话。",
        "她問：「你來嗎？」|我沒有回答。",
        "“走吗？”他问。|没人理他。",
        "他喊着“救命！”跑了出去。",
        "“你好。”|“你好！”|“再见。”",
        "他说：“她只问了一句‘谁？’。”|大家都笑了。",
        '他说:"好的。"|我们就走了。',
        "这本《谁来了？》卖得很好。|我也买了。",
        "会议改期（原定周一。另行通知）到月底。|请留意。",
        "（完。）|下一篇开始。",
        "他说：“没有收尾。|下一句还是分开。",
        "漏了开头。”|下一句。",
        "增长了3.5%，达到1.2亿。|很不错。",
        "读数是12.5.|请记录下来",
        "1.打开盖子。|2.倒入清水。",
        "他想了想……还是走了。",
        "你好.|我是小明.",
        "He is Tom.| It is OK.",
        "你來嗎﹖|不來﹗",
        "据报道，“这是胜利。”的说法不对。",
        "他说: ' 好。'|她走了。",
        "再见 :( 不要。|行 :) 好。",
        "等等……。|好了。",
        "我不知道……| 也许吧。",
        "请访问https://example.org/a?b=1!c再说。|谢谢。",
        "Dr. Wang came at 9 a.m. today.| He left.",
        "标题\n|正文第一句。\r\n\r\n|第二段",
    ],
)
def test_splits_at_the_bars(marked):
    doc = jufa.parse(marked.replace("|", ""))
    assert [s.text for s in doc.sentences] == [part.strip() for part in marked.split("|")]


def test_a_user_word_is_never_split():
    nlp = jufa.load(user_words=["早安！少女组", "甲\n乙"])
    assert len(nlp.parse("我听早安！少女组和甲\n乙的歌。").sentences) == 1


def test_a_long_sentence_is_split_after_a_comma():
    sentences = jufa.parse("我们今天一起去公园散步，" * 100).sentences
    assert len(sentences) > 1
    assert all(len(s) <= MAX_WORDS and s.words[-1] == "，" for s in sentences)


@pytest.mark.parametrize("piece", ["我们去公园", "“", "（。", "。", "a.", "a@", "w ", "”。", "a-"])
def test_a_huge_text_loses_nothing(piece):
    text = piece * 100_000
    sentences = jufa.load().analyse(text, ()).sentences
    assert max(map(len, sentences)) <= MAX_WORDS
    assert all(a.ends[-1] <= b.starts[0] for a, b in pairwise(sentences))
    assert "".join(word for s in sentences for word in s.words) == text.replace(" ", "")
