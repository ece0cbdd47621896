import pickle

from hypothesis import given
from hypothesis import strategies as st

import jufa
from jufa.component import Training
from jufa.formats.word_lists import Entry
from jufa.segmenters.maxmatch import MaxMatchSegmenter
from jufa.text import Sentence


def matching(*words):
    return MaxMatchSegmenter.train([], Training(), words=map(Entry, words))


@given(st.sets(st.text("天地人", min_size=1, max_size=4), max_size=8), st.text("天地人 "))
def test_it_takes_the_longest_word_from_the_left(words, text):
    expected = []
    for run in text.split():
        while run:
            expected.append(max((w for w in words | {run[0]} if run.startswith(w)), key=len))
            run = run[len(expected[-1]) :]
    assert matching(*words).cut(text) == expected


def test_a_corpus_gives_words_in_any_script_and_with_any_digits():
    corpus = [Sentence.from_words(["１９９８年", "研究生", "学习"])]
    model = pickle.loads(pickle.dumps(MaxMatchSegmenter.train(corpus, Training())))
    assert model.cut("2024年學習研究生命") == ["2024年", "學習", "研究生", "命"]


def test_user_words_win_and_there_is_one_result():
    nlp = jufa.Pipeline(jufa.Model([matching("研究生", "研究", "起源")]), ["生命", "新 书"])
    assert nlp.best_cuts("研究生命起源新 书", 5) == [(["研究", "生命", "起源", "新 书"], 1)]
    assert nlp.explain("研究生")[0].detail == "took 研究生"
