from itertools import product

import pytest

from jufa.errors import DataError, Place, UsageError
from jufa.evaluate import (
    Comparison,
    ablate_errors,
    attribute_errors,
    breakdown,
    evaluate,
    paired_bootstrap,
)
from jufa.text import Sentence


def tree(items):
    words, upos, heads, deprels = map(
        list, zip(*(i.split("/") for i in items.split()), strict=True)
    )
    return Sentence.from_words(words, upos=upos, heads=list(map(int, heads)), deprels=deprels)


def cut(line, number=1, file="gold"):
    return Sentence.from_words(line.split(" "), place=Place(file, number))


GOLD = [
    tree("他/PRON/2/nsubj 喜欢/VERB/0/root 北京/PROPN/2/obj 。/PUNCT/2/punct"),
    tree("猫/NOUN/2/nsubj 睡/VERB/0/root 。/PUNCT/2/punct"),
]
PREDICTED = [
    tree("他/NOUN/2/obj 喜欢/VERB/0/root 北/PROPN/4/nmod 京/PROPN/2/obj 。/PUNCT/2/punct"),
    tree("猫/NOUN/2/nsubj:pass 睡/VERB/0/root 。/SYM/1/punct"),
]


def test_scores_worked_by_hand():
    assert evaluate(iter(GOLD), iter(PREDICTED), vocabulary={"他", "睡", "。"}).to_dict() == {
        "words": 80.0,  # 6 of 7 gold and 8 predicted
        "upos": 53.33,
        "uas": 66.67,
        "las": 53.33,
        "sentences": 100.0,
        "precision": 75.0,
        "recall": 85.71,
        "oov_rate": 42.86,
        "oov_recall": 66.67,
        "iv_recall": 100.0,
        "root": 100.0,
        "unlabelled_match": 0.0,
        "labelled_match": 0.0,
    }


def test_the_gold_decides_what_is_punctuation():
    scores = evaluate(GOLD, PREDICTED, punctuation=False).to_dict()
    assert (scores["uas"], scores["las"]) == (72.73, 54.55)  # 4 and 3 of 5 gold and 6 predicted
    assert scores["labelled_match"] == 50.0
    assert evaluate([cut("好 ， 来 吧")], [cut("好 ， 来吧")], punctuation=False).words == 40.0


def test_what_the_gold_lacks_is_left_out_and_what_the_prediction_lacks_is_wrong():
    words = [Sentence.from_words(sentence.words) for sentence in GOLD]
    assert set(evaluate(words, GOLD).to_dict()) == {"words", "sentences", "precision", "recall"}
    assert evaluate(GOLD, words).uas == evaluate(GOLD, words).root == 0
    unlabelled = evaluate([sentence.copy(without=["deprels"]) for sentence in GOLD], GOLD)
    assert (unlabelled.uas, unlabelled.las, unlabelled.labelled_match) == (100, None, None)


def test_gold_words_without_a_usable_head_are_not_judged():
    gold = GOLD[0].copy()
    gold.heads[0], gold.heads[2] = None, 9
    assert evaluate([gold], GOLD[:1]).las == 100
    assert evaluate(GOLD[:1], [gold]).las == 50


def test_white_space_and_unicode_normalisation_are_not_differences():
    gold, predicted = ["New York", "e\u0301", "\uf900"], ["NewYork", "é", "\u8c48"]
    assert evaluate([Sentence.from_words(gold)], [Sentence.from_words(predicted)]).words == 100


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        (
            ["他 来", "她 去 了"],
            r"out:2: .* '去了' in sentence 2 where the gold \(gold:5\) has '走了'",
        ),
        (["他 来"], r"out:1: .* ends after sentence 1 where the gold \(gold:5\) has '她走了'"),
        (["他来她走了", "吗"], r"out:2: .* has '吗' .* ends after sentence 2"),
        ([], "gold:1: .* the prediction is empty"),
    ],
)
def test_texts_that_differ_are_refused(lines, message):
    predicted = [cut(line, number, "out") for number, line in enumerate(lines, 1)]
    with pytest.raises(DataError, match=message):
        evaluate([cut("他 来"), cut("她 走 了", 5)], predicted)


def test_an_empty_gold_is_refused():
    with pytest.raises(DataError, match="no sentences"):
        evaluate([], [])


def test_breakdown():
    tables = breakdown(Comparison(GOLD, PREDICTED))
    assert list(tables["relation"]) == ["nsubj", "punct", "root", "obj", "nmod"]
    assert tables["relation"]["nsubj"] == {
        "gold": 2, "predicted": 1, "precision": 100.0, "recall": 50.0, "uas": 100.0, "las": 66.67,
    }  # fmt: skip
    lengths = tables["dependency_length"]
    assert {name: (row["gold"], row["predicted"]) for name, row in lengths.items()} == {
        "root": (2, 2), "1": (4, 3), "2": (1, 2), "3-6": (0, 1),
    }  # fmt: skip
    assert (lengths["2"]["recall"], lengths["3-6"]["precision"]) == (100, 100)
    assert tables["sentence_length"]["1-10"]["las"] == 53.33


def test_breakdown_by_sentence_length_follows_the_gold_sentences():
    gold = [cut(" ".join("一" * 10)), cut(" ".join("二" * 11))]
    tables = breakdown(Comparison(gold, [cut(" ".join("一" * 10) + " " + "二" * 11)]))
    assert list(tables) == ["sentence_length"]
    rows = tables["sentence_length"]
    assert {name: row["words"] for name, row in rows.items()} == {"1-10": 100, "11-20": 0}


def test_the_bootstrap_approaches_the_enumeration_of_all_resamples():
    gold = [cut("甲 乙 丙"), cut("丁 戊"), cut("己 庚 辛 壬"), cut("子 丑")]
    first = [cut("甲 乙 丙"), cut("丁戊"), cut("己 庚 辛 壬"), cut("子 丑")]
    second = [cut("甲乙 丙"), cut("丁 戊"), cut("己庚 辛 壬"), cut("子 丑")]

    def lead(chosen):
        picked = [[side[i] for i in chosen] for side in (gold, first, second)]
        return evaluate(picked[0], picked[1]).words - evaluate(picked[0], picked[2]).words

    observed = lead(range(4))
    exact = sum(abs(lead(c) - observed) >= observed for c in product(range(4), repeat=4)) / 4**4
    result = paired_bootstrap(Comparison(gold, first), Comparison(gold, second))["words"]
    assert result.difference == pytest.approx(observed)
    assert result.p_value == pytest.approx(exact, abs=0.02)
    assert result.low < 0 < result.high


def test_the_bootstrap_at_its_extremes():
    perfect, flawed = Comparison(GOLD * 30, GOLD * 30), Comparison(GOLD * 30, PREDICTED * 30)
    assert paired_bootstrap(flawed, flawed, samples=99)["las"].p_value == 1
    assert paired_bootstrap(flawed, perfect, samples=99)["las"].p_value == 0.01
    with pytest.raises(UsageError, match="different gold"):
        paired_bootstrap(perfect, Comparison(GOLD, GOLD))


def test_attribution():
    predicted = [PREDICTED[0], tree("猫/NOUN/2/obj 睡/VERB/0/root 。/PUNCT/1/punct")]
    sources = attribute_errors(Comparison(GOLD, predicted))
    assert (sources.segmentation, sources.tagging, sources.parsing) == (25, 25, 50)
    split = [tree("猫/NOUN/0/root"), tree("睡/VERB/0/root 。/PUNCT/1/punct")]
    assert attribute_errors(Comparison(GOLD[1:], split)).segmentation == 100
    with pytest.raises(DataError, match="no trees"):
        attribute_errors(Comparison([cut("好")], [cut("好")]))


def test_ablation():
    def run(errors):
        predicted = GOLD[0].copy()
        predicted.deprels[:errors] = ["dep"] * errors
        return Comparison(GOLD[:1], [predicted])

    assert ablate_errors(run(4), run(2), run(1)).to_dict() == {
        "method": "ablation", "measure": "las", "segmentation": 50, "tagging": 25, "parsing": 25,
    }  # fmt: skip
