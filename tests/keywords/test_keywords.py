import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import jufa
from jufa.keywords import by_textrank, by_tfidf, extract, open_rarity, read_rarity

TEXT = "熊猫喜欢竹子。熊猫住在四川，因为那里有竹子。2031年，很多游客喜欢熊猫。"


def test_tfidf_is_the_share_times_the_rarity():
    assert by_tfidf(["ab", None, "cde", "ab", "f"], len) == [("ab", 1), ("cde", 0.75), ("f", 0.25)]


@given(st.lists(st.none() | st.sampled_from("abcde"), max_size=30), st.integers(1, 6))
def test_textrank_solves_the_pagerank_equations(words, window):
    nodes = sorted(set(filter(None, words)))
    edges = np.zeros((len(nodes), len(nodes)))
    for at, word in enumerate(words):
        for other in words[at + 1 : at + window]:
            if word and other:
                edges[nodes.index(word), nodes.index(other)] += 1
    edges += edges.T
    walk = edges / np.maximum(edges.sum(axis=0), 1)
    ranks = np.linalg.solve(np.eye(len(nodes)) - 0.85 * walk, np.ones(len(nodes)))
    expected = dict(zip(nodes, ranks / ranks.max(initial=1), strict=True))
    assert dict(by_textrank(words, window)) == pytest.approx(expected, abs=1e-4)


def test_rarer_words_weigh_more_in_either_script():
    rarity = open_rarity()
    assert (
        0 <= rarity("的") < rarity("我们") < rarity("熊猫") == rarity("熊貓") < rarity("青岚茶具")
    )


@pytest.mark.parametrize("method", ["tfidf", "textrank"])
def test_keywords_are_content_words(method):
    words = [word for word, _ in extract(TEXT, None, method)]
    assert words[0] == "熊猫"
    assert not {"因为", "那里", "2031年", "。"} & set(words)
    assert [word for word, _ in extract(TEXT, 5, method, tags="ns")] == ["四川"]
    assert "熊猫" not in dict(extract(TEXT, 5, method, stop_words=["熊猫"]))
    assert "因为那里" in dict(extract(TEXT, 9, method, nlp=jufa.load(user_words=["因为那里"])))


@pytest.mark.parametrize("arguments", [(-1,), (5, "bm25")])
def test_bad_calls_are_refused(arguments):
    with pytest.raises(jufa.UsageError):
        extract(TEXT, *arguments)


def test_an_idf_file_gives_other_words_its_median(tmp_path):
    (path := tmp_path / "idf.txt").write_text("熊猫\t9\n\nRed Fox 1.5\n竹子 4e0\n", "utf-16")
    assert list(map(read_rarity(path), ["熊猫", "Red Fox", "四川"])) == [9, 1.5, 4]


@pytest.mark.parametrize("line", ["竹子", "竹子 high", "竹子 nan"])
def test_a_bad_idf_line_is_named(tmp_path, line):
    (path := tmp_path / "idf.txt").write_text(f"熊猫 9\n{line}\n", "utf-8")
    with pytest.raises(jufa.DataError, match=r"idf\.txt:2"):
        read_rarity(path)
