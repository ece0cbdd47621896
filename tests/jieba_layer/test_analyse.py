import pytest

from jufa.jieba import analyse
from jufa.jieba.posseg import pair

TEXT = "熊猫喜欢竹子。熊猫住在四川，四川有竹子。游客喜欢熊猫。"


def test_tfidf_agrees_with_jieba_on_the_same_idf(original, tmp_path):
    (path := tmp_path / "idf.txt").write_text("熊猫 9.5\n喜欢 2\n四川 6\n", "utf-8")
    theirs = original.analyse.TFIDF(str(path)).extract_tags(TEXT, withWeight=True)
    ours = analyse.TFIDF(path).extract_tags(TEXT, withWeight=True)
    assert dict(ours) == pytest.approx(dict(theirs))


def test_textrank_is_close_to_jiebas(original):
    theirs = original.analyse.textrank(TEXT, withWeight=True, allowPOS=("n", "ns", "nr", "v"))
    ours = analyse.textrank(TEXT, withWeight=True, allowPOS=("n", "ns", "nr", "v"))
    assert dict(ours) == pytest.approx(dict(theirs), abs=0.08)


def test_the_shape_of_the_results():
    assert analyse.extract_tags(TEXT, 1) == analyse.extract_tags(TEXT, 1, withFlag=True) == ["熊猫"]
    assert len(analyse.extract_tags(TEXT, None)) == len(analyse.extract_tags(TEXT, 0)) == 5
    assert analyse.extract_tags(TEXT, allowPOS=["ns"], withFlag=True) == [pair("四川", "ns")]
    assert analyse.textrank(TEXT, 3, True, "ns", True) == [(pair("四川", "ns"), 1.0)]
    assert analyse.extract_tags("") == analyse.textrank(" 。") == []


def test_numbers_and_dates_are_no_keywords():
    assert analyse.extract_tags("2031年12月3日，三百五十六，4.3，熊猫") == ["熊猫"]


def test_stop_words_are_left_out(tmp_path):
    (path := tmp_path / "stop.txt").write_text("熊猫 \r\n\r\nPanda\r\n", "utf-8-sig")
    for extractor in (analyse.TFIDF(), analyse.TextRank()):
        extractor.set_stop_words(path)
        found = extractor.extract_tags(f"{TEXT} The PANDA", allowPOS=("n", "eng"))
        assert sorted(found) == ["游客", "竹子"]
