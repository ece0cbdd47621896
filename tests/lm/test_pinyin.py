import pickle

import numpy as np
import pytest

from jufa import DataError, UsageError, lm
from jufa.lm.pinyin.lexicon import Lexicon
from jufa.lm.pinyin.model import DEFAULT_PATH

pytestmark = pytest.mark.filterwarnings("ignore::jufa.lm.SmallCorpusWarning")

DOMAIN = ["患者 有 室颤 ， 需要 除颤", "室颤 很 危险", "医生 发现 室颤 和 期外缩"] * 3


@pytest.fixture(scope="module")
def shipped():
    return lm.PinyinModel.load()


@pytest.mark.parametrize(
    "pinyin",
    [
        "wo xi huan lv se",
        "woxihuanlvse",
        "Wo xihuan lüse",
        "wo3 xi3huan5 lv4se4",
        "wo3 xi3 huan1 lu:4 se4",
        "wǒ xǐhuan lǜsè",
        "wo³ xi³huan⁰ lü⁴se⁴",
        "wo\u030c xi\u030chuan lu\u0308\u0300se\u0300",
        " wo'xi’huan\u3000lv-se ",
        "ｗｏｘｉｈｕａｎｌｖｓｅ",
    ],
)
def test_every_way_of_typing_gives_the_same_text(shipped, pinyin):
    assert shipped.convert(pinyin) == "我喜欢绿色"


@pytest.mark.parametrize(
    ("pinyin", "text"),
    [
        ("xi'an", "西安"),
        ("xīān", "西安"),
        ("xianzai", "现在"),
        ("shui3", "水"),
        ("shui4jiao4", "睡觉"),
        ("ma1", "妈"),
        ("ni2hao3", "你好"),
        ("bu2shi4", "不是"),
        ("celue", "策略"),
        ("celve", "策略"),
        ("xvyao", "需要"),
        ("yinhang", "银行"),
        ("yidianr", "一点儿"),
        ("nar3", "哪儿"),
        ("nar4", "那儿"),
        ("nv3er2", "女儿"),
        ("xi' an", "西安"),
        ("ta shuo 'nihao'", "他说'你好'"),
        ("nihao - zaijian", "你好-再见"),
        ("nihao, shijie!", "你好,世界!"),
        ("2008nian，北京", "2008年，北京"),
        ("", ""),
    ],
)
def test_tones_apostrophes_and_other_text(shipped, pinyin, text):
    assert shipped.convert(pinyin) == text


def test_the_n_best_are_distinct_and_in_order(shipped):
    best = shipped.best("shishi，gongshi", 20)
    assert len({one.text for one in best}) == 20
    assert [one.score for one in best] == sorted((one.score for one in best), reverse=True)
    assert best[0].text == shipped.convert("shishi，gongshi")


@pytest.mark.parametrize(
    ("pinyin", "message"),
    [("ni hao vx", "column 8: 'vx'"), ("zhongm", "column 6"), ("a" * 3000, "over 2,000 letters")],
)
def test_what_is_not_pinyin_is_refused_with_its_column(shipped, pinyin, message):
    with pytest.raises(DataError, match=message):
        shipped.convert(pinyin)


def test_user_words_win_their_own_sounds_and_leave_the_rest(shipped):
    with pytest.warns(UserWarning, match="left out 1"):
        mine = shipped.with_user_words(["青岚茶具", "単仕珩", "乐嘉祺", "李适", "GPU"])
    assert mine.convert("wo mai le qinglanchaju") == "我买了青岚茶具"
    assert mine.convert("yuejiaqi") == mine.convert("lejiaqi") == "乐嘉祺"
    assert mine.convert("zheli shi beijing") == "这里是北京"
    assert shipped.convert("qinglanchaju") != "青岚茶具"
    assert pickle.loads(pickle.dumps(mine)).convert("qinglanchaju") == "青岚茶具"


def test_a_domain_model_brings_its_words(shipped, tmp_path):
    lm.PinyinModel.train(DOMAIN).save(tmp_path / "pinyin.jufa")
    lm.train(DOMAIN).save(tmp_path / "words.arpa")
    for name in "pinyin.jufa", "words.arpa":
        assert lm.PinyinModel.load(tmp_path / name).convert("he qiwaisuo") == "和期外缩"
    assert shipped.convert("he qiwaisuo") != "和期外缩"


def test_a_trained_model_keeps_the_lexicons_terms(shipped):
    assert lm.PinyinModel.train(DOMAIN).card == {"lexicon": shipped.card}


def test_one_string_is_not_a_corpus(shipped):
    for call in lm.PinyinModel.train, shipped.words.measure:
        with pytest.raises(UsageError, match="put the one in a list"):
            call("我 喜欢 音乐")


def test_a_stored_word_with_a_gap_is_refused(shipped):
    sounds = shipped.lexicon.sounds
    state = Lexicon(sounds, np.array([[0], [0], [1], [0], [1]], np.int32)).to_state()
    with pytest.raises(DataError, match="has a gap"):
        Lexicon.from_state(state, sounds)


def test_the_shipped_model_is_small_and_gives_credit(shipped):
    assert DEFAULT_PATH.stat().st_size <= 8_000_000
    assert "CC BY-SA 4.0" in shipped.card["terms"]
    assert any("CC-CEDICT" in source for source in shipped.card["sources"])
