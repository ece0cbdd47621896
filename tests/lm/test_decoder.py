import math
from itertools import product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from jufa import DataError, UsageError, lm

pytestmark = pytest.mark.filterwarnings("ignore::jufa.lm.SmallCorpusWarning")

TEXT = ["我 喜欢 音乐", "我 喜欢 看 书", "他 喜欢 音乐", "他 看 报纸", "我 看 书"]
edge = st.tuples(
    st.integers(0, 4),
    st.integers(1, 2),
    st.sampled_from(["我", "喜", "欢", "喜欢", "看 书", "看", "书", "新", ""]),
    st.floats(-3, 1),
)


@pytest.fixture(scope="module")
def words():
    return lm.train(TEXT)


@pytest.fixture(scope="module")
def characters():
    return lm.train(TEXT, 4, unit="characters")


def paths(edges, node, last):
    if node == last:
        yield []
    for edge in edges:
        if edge[0] == node:
            yield from ([edge, *rest] for rest in paths(edges, edge[1], last))


@given(edges=st.lists(edge, min_size=1, max_size=18), n=st.integers(1, 6))
@settings(max_examples=200, deadline=None)
def test_the_n_best_are_those_of_enumeration(words, characters, edges, n):
    edges = [(start, start + length, word, score) for start, length, word, score in edges]
    best = {}
    for path in paths(edges, 0, max(edge[1] for edge in edges)):
        spaced, text = (gap.join(edge[2] for edge in path) for gap in (" ", ""))
        score = sum(e[3] for e in path) + 0.7 * words.score(spaced) + 0.3 * characters.score(text)
        best[text] = max(score, best.get(text, -math.inf))
    lattice = lm.Lattice(*map(list, zip(*edges, strict=True)))
    found = lm.decode(lattice, [(words, 0.7), (characters, 0.3)], n, beam=100)
    expected = sorted(best.values(), reverse=True)[:n]
    assert [one.score for one in found] == pytest.approx(expected, abs=1e-4)
    assert [best[one.text] for one in found] == pytest.approx(expected, abs=1e-4)
    assert len({one.text for one in found}) == len(found)


@pytest.mark.parametrize(
    "lattice", [([0], [0], ["我"], [0]), ([-1], [1], ["我"], [0]), ([0], [1], ["我"], [math.nan])]
)
def test_a_broken_lattice_is_refused(words, lattice):
    with pytest.raises(UsageError):
        lm.decode(lm.Lattice(*lattice), words)


def test_reranking_adds_the_models_log_probability(words):
    candidates = [("我喜欢因乐", -1.0), ("我喜欢 音乐", -2.0)]
    best = lm.Rescorer(words, weight=0.5, bonus=0.1).rerank(candidates, 5)
    assert [one.text for one in best] == ["我喜欢 音乐", "我喜欢因乐"]
    assert best[0].score == pytest.approx(-2 + 0.5 * math.log(10) * words.score(TEXT[0]) + 0.5)
    assert lm.Rescorer(words, weight=0).rerank(candidates)[0].text == "我喜欢因乐"


def test_combining_positions_equals_reranking_every_combination(words, characters):
    positions = [
        [("找", -0.1), ("我", -1.0)],
        [("喜", -0.1), ("喜欢", -3.0)],
        [("", -1.5), ("欢", -0.9), ("次", -0.5)],
        [("音乐", 0.0)],
    ]
    whole = [("".join(t for t, _ in c), sum(s for _, s in c)) for c in product(*positions)]
    for rescorer in map(lm.Rescorer, (words, characters)):
        combined, reranked = rescorer.combine(positions, 4), rescorer.rerank(whole, 4)
        assert combined[0].text == "我喜欢音乐"
        assert [one.score for one in combined] == pytest.approx([one.score for one in reranked])


@pytest.mark.parametrize("candidates", [[], [("我", math.nan)], [("我", -math.inf)]])
def test_unusable_candidates_are_refused(words, candidates):
    with pytest.raises(DataError):
        lm.Rescorer(words).rerank(candidates)


def test_nodes_may_have_large_numbers():
    model = lm.PinyinModel.load().characters
    near, far = (
        lm.decode(lm.Lattice([0, 0, k], [2 * k, k, 2 * k], ["音乐", "因", "月"], [0] * 3), model, 2)
        for k in (1, 10**12)
    )
    assert (len(near), near) == (2, far)
