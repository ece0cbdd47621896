"""Files written by a released jufa must open, and give what they gave then. Never rewrite them."""

from pathlib import Path

import pytest

from jufa import lm

STORED = Path(__file__).with_name("stored")


def test_a_stored_language_model_gives_the_same_score():
    assert lm.load(STORED / "words.jufa").score("他 喜欢 新 书") == pytest.approx(-3.7446, abs=1e-4)


def test_a_stored_pinyin_model_gives_the_same_text():
    best = lm.PinyinModel.load(STORED / "pinyin.jufa").best("wo3 xihuan shu", 1)[0]
    assert (best.text, best.score) == ("我喜欢树", pytest.approx(-3.5292, abs=1e-4))
