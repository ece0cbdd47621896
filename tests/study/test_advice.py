import random

import pytest
from two_domains import treebank

from jufa import DataError
from jufa.formats import read_sentences
from jufa.study import advice, advise
from jufa.study.parts import unlike_parts

GENERAL = treebank(150)


def texts(sentences):
    return [sentence.text for sentence in sentences]


@pytest.fixture
def large_general(monkeypatch):
    monkeypatch.setattr(advice, "NEAR_WORTH", len(GENERAL) // 2)


def test_a_small_general_corpus_does_not_stand_in_for_a_near_domain():
    found = advise(GENERAL, texts(treebank(60, seed=1)))
    assert (found.distance.kind, found.verdict) == ("near", "mix")
    assert any("too small to stand in" in text for _, text in found.statements)


def test_raw_text_is_judged_by_its_distance(large_general):
    near, far = texts(treebank(60, seed=1)), texts(treebank(60, "lab"))
    found = [advise(GENERAL, lines) for lines in (near, near + far[:15], "\n".join(far))]
    assert [(each.verdict, each.sentences) for each in found] == [
        ("general", 0),
        ("mix", 2000),
        ("build", 5000),
    ]
    assert {each.basis for each in found} == {"rule of thumb"}
    assert found[0].distance.domain.sentence_length == 6
    assert {basis for basis, text in found[2].statements if "1,000" in text} == {"rule of thumb"}


def test_a_treebank_in_another_scheme_is_worth_building_though_near(large_general):
    found = advise(GENERAL, treebank(220, chain=True)[150:])
    assert (found.distance.kind, found.verdict, found.basis) == ("near", "build", "measured")
    assert found.pilot.scores["general"] == pytest.approx(100 / 6)
    assert advise(GENERAL, treebank(220)[150:]).verdict == "general"


def test_a_long_text_is_sampled_from_end_to_end(monkeypatch):
    monkeypatch.setattr(advice, "MAX_CHARACTERS", 2000)
    found = advise(GENERAL, texts(treebank(200) + treebank(200, "lab")), task="segmenter")
    assert "one run of 50 lines in every 2" in found.statements[0].text
    assert 20 < found.distance.domain.unseen < 45


@pytest.mark.parametrize("domain", ["", "妈妈买鱼。", treebank(3, "lab")])
def test_too_little_text_is_refused(domain):
    with pytest.raises(DataError, match="too few to judge"):
        advise(GENERAL, domain)


@pytest.mark.parametrize("shuffle", [False, True])
def test_unlike_parts_are_found_in_any_order(shuffle):
    home = treebank(400)
    text = home + treebank(250, "lab")
    if shuffle:
        random.Random(0).shuffle(text)
    first, second = unlike_parts(text)
    assert {text[i].text for i in first.sentences} == set(texts(home))
    assert set(second.typical) <= {word for s in treebank(99, "lab") for word in s.words}
    assert unlike_parts(treebank(800)) == []


def test_parts_of_real_corpora(corpora):
    assert unlike_parts(list(read_sentences(corpora / "ud/gsdsimp/train.conllu"))) == []
    names = "novel", "dermatology"
    novel, medicine = (list(read_sentences(corpora / f"domains/{n}/test.txt")) for n in names)
    parts = unlike_parts(novel + medicine)
    assert sorted((part.sentences < len(novel)).mean().round(1) for part in parts) == [0, 1]
