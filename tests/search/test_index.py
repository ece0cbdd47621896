import json
import pickle
import re
from collections import Counter
from math import log, log2

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.metrics import ndcg_score

import jufa
from jufa.search import Index, Terms, evaluate
from jufa.search.highlights import snippet
from jufa.search.measures import measures

TEXTS = [
    "我喜欢音乐，也喜欢电影。",
    "他們明天去北京，看ＮＢＡ ２０２４。",
    "",
    "北京的音乐很好。\n北京欢迎你。",
    "NBA 2023 在上海。",
]
KINDS = ["words", "bigrams", "both"]


def test_bigrams_are_of_han_characters_only():
    terms = Terms("bigrams")("語言学，用iPhone15拍 👍👍")
    assert sorted(terms) == sorted(["语言", "言学", "用", "iphone15", "拍", "👍", "👍"])


@pytest.mark.parametrize("kind", ["words", "bigrams"])
def test_tfidf_is_that_of_scikit_learn(kind, monkeypatch):
    monkeypatch.setattr("jufa.search.counting.BATCH_CHARACTERS", 20)
    vectoriser = TfidfVectorizer(analyzer=Terms(kind), sublinear_tf=True)
    query = "喜欢北京，喜欢音乐和足球"
    cosines = (vectoriser.fit_transform(TEXTS) @ vectoriser.transform([query]).T).toarray()[:, 0]
    ranked = Index.build(TEXTS, Terms(kind)).rank(query, ranking="tfidf")
    assert dict(ranked) == pytest.approx({str(n): c for n, c in enumerate(cosines) if c})
    assert [int(name) for name, _ in ranked] == np.argsort(-cosines)[:3].tolist()


def test_bm25_is_the_textbook_sum():
    terms = Terms("words")
    bags, query = [Counter(terms(text)) for text in TEXTS], "北京 北京 音乐"
    average = sum(bag.total() for bag in bags) / len(bags)

    def weight(term, bag):
        holders = sum(term in other for other in bags)
        idf = log(1 + (len(bags) - holders + 0.5) / (holders + 0.5))
        return idf * bag[term] * 2.2 / (bag[term] + 1.2 * (0.25 + 0.75 * bag.total() / average))

    expected = {str(n): sum(weight(t, bags[n]) for t in query.split()) for n in (0, 1, 3)}
    assert dict(Index.build(TEXTS, terms).rank(query)) == pytest.approx(expected)


@pytest.mark.parametrize("kind", KINDS)
def test_script_width_and_case_are_folded_but_not_digits(kind):
    index = Index.build(TEXTS, Terms(kind))
    best = index.search("他们 nba 2024")[0]
    assert [best.text[a:b] for a, b in best.highlights] == ["他們", "ＮＢＡ", "２０２４"]
    assert [name for name, _ in index.rank("２０２３")] == ["4"]


@pytest.mark.parametrize("query", ["北京 AND NOT 音乐", '-北京 "音乐', "(北京* ^音乐~"])
def test_a_query_is_only_text(query):
    index = Index.build(TEXTS)
    assert index.rank(query) == index.rank("北京 音乐") != []


@settings(deadline=None)
@given(st.lists(st.text("北京音乐a1 \n。\x00\ud800👍\u0301", max_size=8), max_size=4), st.data())
def test_a_document_is_found_by_its_own_text(texts, data):
    index = Index.build(texts, Terms(data.draw(st.sampled_from(KINDS))))
    assert index.search("，") == []
    for number, text in enumerate(texts):
        hits = {hit.id: hit for hit in index.search(text)}
        assert (str(number) in hits) == bool(re.search(r"\w|👍", text))
        for hit in hits.values():
            assert hit.highlights and hit.text == texts[int(hit.id)]
            assert "".join(piece for piece, _ in snippet(hit.text, hit.highlights)) == hit.text


@pytest.mark.parametrize("kind", KINDS)
def test_question_words_count_for_little_but_can_be_found(kind):
    index = Index.build(["什么", "北京很大", "北京很好"], Terms(kind))
    assert [name for name, _ in index.rank("北京有什麼")] == ["1", "2", "0"]
    assert [name for name, _ in index.rank("什么")] == ["0"]


def test_a_particle_inside_a_word_is_no_question_word():
    terms = Terms("bigrams")
    assert terms.weigh("吗啡 毛呢大衣").weights.tolist() == [1] * 4
    assert terms.weigh("好吗？你呢").weights.tolist() == [0.1] * 2


@pytest.mark.parametrize("documents", [["好", float("nan")], {"0": "好", "1": None}])
def test_a_missing_text_is_named(documents):
    with pytest.raises(jufa.DataError, match=r"the document '?1'? is (nan|None);"):
        Index.build(documents)


def test_an_index_from_a_later_release_is_not_called_damaged(tmp_path, monkeypatch):
    Index.build(TEXTS, Terms("bigrams")).save(tmp_path / "index")
    monkeypatch.setattr("jufa.model_file.FORMAT_VERSION", 0)
    with pytest.raises(jufa.DataError, match="needs a newer jufa"):
        Index.load(tmp_path / "index")


def test_ties_go_to_the_earlier_document():
    assert [name for name, _ in Index.build(["好"] * 50).rank("好", 3)] == ["0", "1", "2"]


def test_a_snippet_shows_the_best_match():
    pieces = list(snippet("的" + "x" * 100 + "北京" + "y" * 100, [(0, 1), (101, 103)], 20))
    assert "".join(f"[{p}]" if m else p for p, m in pieces) == f"…{'x' * 8}[北京]{'y' * 10}…"


@pytest.mark.parametrize("kind", KINDS)
def test_a_saved_index_keeps_its_user_words(tmp_path, kind):
    index = Index.build(TEXTS, Terms(kind, jufa.load(user_words=["歡音樂"])))
    index.save(tmp_path / "index")
    loaded = Index.load(tmp_path / "index")
    assert ("欢音乐" in loaded.terms("喜欢音乐")) == (kind != "bigrams")
    assert loaded.search("喜欢音乐") == index.search("喜欢音乐") != []
    assert pickle.loads(pickle.dumps(loaded)).rank("北京") == index.rank("北京")


def test_measures_by_hand_and_by_scikit_learn():
    grades = {"a": 0, "b": 1, "c": 3, "d": -1, "e": 2}
    found = measures("adbce", grades, 4)
    ndcg = (1 / log2(4) + 3 / log2(5)) / (3 + 2 / log2(3) + 1 / log2(4))
    assert found == pytest.approx({"precision": 0.5, "recall": 2 / 3, "mrr": 1 / 3, "ndcg": ndcg})
    assert ndcg == pytest.approx(ndcg_score([[0, 0, 1, 3, 2]], [[5, 4, 3, 2, 1]], k=4))
    assert set(measures([], grades, 4).values()) == set(measures("a", {"a": 0}, 4).values()) == {0}


@pytest.mark.parametrize(("kind", "floor"), [("words", 0.97), ("both", 0.98)])
def test_questions_find_their_passages(corpora, kind, floor):
    passages = json.loads((corpora / "retrieval/cmrc2018_dev.json").read_bytes())
    index = Index.build({p["context_id"]: p["context_text"] for p in passages}, Terms(kind))
    del passages[::3]  # The ranking was chosen on their questions.
    queries = {q["query_id"]: q["query_text"] for p in passages for q in p["qas"]}
    judgements = {q["query_id"]: {p["context_id"]: 1} for p in passages for q in p["qas"]}
    assert evaluate(index, queries, judgements)["mrr"] >= floor
