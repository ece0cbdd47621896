import math
import pickle
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from jufa import DataError, ModelError, UsageError, lm
from jufa.files import read_lines
from jufa.formats import read_sentences
from jufa.learn import footprint
from jufa.lm.smoothing import SMOOTHINGS
from jufa.state import State

pytestmark = pytest.mark.filterwarnings("ignore::jufa.lm.SmallCorpusWarning")

TEXT = ["我 喜欢 音乐", "我 喜欢 看 书", "他 喜欢 音乐", "他 看 报纸", "我 看 书"]
words = st.sampled_from(["甲", "乙", "丙丁", "a", "<s>", "</s>", "<unk>", "\\<s>", "𠮷"])
sentences = st.lists(words, min_size=1, max_size=7)
texts = st.lists(sentences, min_size=1, max_size=25)
orders = st.integers(1, 6)
quick = settings(max_examples=40, deadline=None)


def total(model, state):
    names = [name for name in model.vocabulary.names if name != "<s>"]
    return sum(10 ** model.advance(state, name)[0] for name in names)


def assert_normalised(model):
    for state in range(len(model.ngrams.backoffs)):
        assert total(model, state) == pytest.approx(1, abs=2e-5)


@pytest.mark.parametrize("smoothing", SMOOTHINGS)
@given(texts, orders, st.lists(st.integers(0, 3), max_size=3))
@quick
def test_every_distribution_sums_to_one(smoothing, text, order, prune):
    assert_normalised(lm.train(text, order, smoothing=smoothing, prune=sorted(prune)[:order]))


@given(texts, texts, orders, orders, st.floats(0.05, 0.95))
@quick
def test_a_mixture_sums_to_one(first, second, order, other_order, weight):
    models = [lm.train(first, order), lm.train(second, other_order, smoothing="witten-bell")]
    assert_normalised(lm.interpolate(models, weights=[weight, 1 - weight]))


def by_the_book(text, order, smoothing, sentence):
    """The textbook formulas, on plain counts."""
    padded = [(0, *words, 1) for words in text]
    counts = Counter(
        s[i : i + n] for s in padded for n in range(1, order + 1) for i in range(len(s) - n + 1)
    )
    del counts[0,]
    size = len({word for words in text for word in words}) + 2

    def probability(context, word):
        after = {gram[-1]: count for gram, count in counts.items() if gram[:-1] == context}
        seen, count = sum(after.values()), after.get(word, 0)
        if smoothing == "add-k":
            return (count + 1) / (seen + size)
        lower = probability(context[1:], word) if context else 1 / size
        if not after:
            return lower
        extra = len(after) if smoothing == "witten-bell" else 0
        return (count + extra * lower) / (seen + extra)

    s = (0, *sentence, 1)
    return [probability(s[max(0, i - order + 1) : i], s[i]) for i in range(1, len(s))]


@pytest.mark.parametrize("smoothing", ["add-k", "witten-bell", "maximum-likelihood"])
@given(texts, orders, sentences)
@quick
def test_smoothing_follows_the_formulas(smoothing, text, order, sentence):
    found = 10 ** lm.train(text, order, smoothing=smoothing).token_scores(sentence).astype(float)
    assert found == pytest.approx(by_the_book(text, order, smoothing, sentence), rel=1e-4)


@given(texts, orders, st.lists(st.lists(st.sampled_from(["甲", "乙", "a", "新"])), max_size=5))
@quick
def test_batches_and_states_agree(text, order, others):
    model = lm.train(text, order)
    others = [*others, ["甲", "乙", "甲", "a", "甲"] * 250]  # longer than a tile
    for sentence, in_batch in zip(others, model.score_all(others), strict=True):
        state, stepwise = model.start(), 0
        for word in [*sentence, "</s>"]:
            score, state = model.advance(state, word)
            stepwise += score
        assert in_batch == pytest.approx(stepwise, abs=1e-3) == model.score(sentence)


@pytest.mark.parametrize("order", [2, 4])
def test_batches_find_every_ngram_of_contexts_with_many_words(order):
    random = np.random.default_rng(0)
    text = [list(map(str, row)) for row in (random.zipf(1.3, (600, 20)) % 400).tolist()]
    model = lm.train(text[:400], order)
    for sentence in text[::3]:
        state = model.start()
        for word, in_batch in zip([*sentence, "</s>"], model.token_scores(sentence), strict=True):
            score, state = model.advance(state, word)
            assert abs(score - in_batch) < 1e-5


@pytest.mark.parametrize("name", ["m.arpa", "m.arpa.gz", "m.jufa", "m"])
@given(text=texts, order=orders)
@settings(max_examples=10, deadline=None)
def test_a_saved_model_scores_alike(tmp_path_factory, name, text, order):
    text = [*text, ["New York", "<s>"]]
    model, path = lm.train(text, order), tmp_path_factory.mktemp("lm") / name
    model.save(path)
    for again in lm.load(path), pickle.loads(pickle.dumps(model)):
        assert again.sizes == model.sizes
        assert again.score_all(text) == pytest.approx(model.score_all(text), abs=1e-4)


@given(texts, orders)
@quick
def test_packing_only_rounds(text, order):
    model = lm.train(text, order)
    packed = lm.LanguageModel.from_state(model.to_state(packed=True))
    assert packed.ngrams.words.tolist() == model.ngrams.words.tolist()
    assert packed.ngrams.scores == pytest.approx(model.ngrams.scores, abs=0.0251)
    assert packed.ngrams.backoffs == pytest.approx(model.ngrams.backoffs, abs=0.0251)


def test_markers_in_the_text_are_ordinary_words():
    marked = lm.train([*TEXT, "<s> 我 <unk> 书 </s>"])
    plain = lm.train([*TEXT, "开 我 某 书 关"])
    assert marked.score("<s> 我 <unk> 新 </s>") == plain.score("开 我 某 新 关")
    assert marked.perplexity(["<s> <unk> 新"]).oov == 1


def test_blank_lines_and_odd_spaces_change_nothing():
    messy = ["", *(f" {line}\r\n".replace(" ", "\u3000\t") for line in TEXT), " "]
    assert lm.train(messy).score_all(TEXT).tolist() == lm.train(TEXT).score_all(TEXT).tolist()


def test_characters_need_no_spaces():
    model = lm.train(TEXT, unit="characters")
    assert model.score("我喜欢书") == lm.train([" ".join(t) for t in TEXT]).score("我 喜 欢 书")


def test_a_fragment_is_scored_without_its_ends():
    model = lm.train(TEXT)
    first, state = model.advance(model.start(bos=False), "看")
    expected = first + model.advance(state, "书")[0]
    assert model.score("看 书", bos=False, eos=False) == pytest.approx(expected)
    assert model.score("", bos=False, eos=False) == 0


def test_prediction_ranks_the_next_words():
    model = lm.train(TEXT)
    assert [word for word, _ in model.predict("他 喜欢", 2)] == ["音乐", "看"]
    assert model.predict("看 书", 1)[0][0] == "</s>"
    unknown = 10 ** model.advance(model.start("我"), "新")[0]
    assert sum(chance for _, chance in model.predict("我", 99)) == pytest.approx(1 - unknown)


def test_pruning_drops_rare_ngrams():
    model = lm.train(TEXT, prune=[1])
    assert model.sizes == [9, 7, 3]
    assert "报纸" not in model


def test_the_fitted_weights_are_the_best():
    models = [lm.train(TEXT, 1), lm.train(["他 看 病", "他 吃 药", "我 看 病"], 1)]
    dev = ["我 看 病", "他 喜欢 看 书", "他 吃 新 药"]
    weight = lm.fit_weights(models, dev)[0]

    def perplexity(w):
        return lm.interpolate(models, weights=[w, 1 - w]).perplexity(dev).perplexity_without_oov

    assert perplexity(weight) < min(perplexity(weight - 0.01), perplexity(weight + 0.01))


def test_a_listed_ngram_gets_the_exact_mixture():
    general, domain = lm.train(TEXT), lm.train(["他 看 书", "他 吃 药"], 2)
    mixed = lm.interpolate([general, domain], weights=[0.25, 0.75])
    a, b, both = (10 ** m.token_scores("他 看 书")[:2] for m in (general, domain, mixed))
    assert both == pytest.approx(0.25 * a + 0.75 * b, rel=1e-5)


def test_maximum_likelihood_finds_new_text_impossible():
    model = lm.train(TEXT, smoothing="maximum-likelihood")
    assert model.perplexity(["书 看 我"]).perplexity == math.inf


def test_a_small_corpus_gets_fixed_discounts_and_a_warning():
    with pytest.warns(lm.SmallCorpusWarning, match="fixed discounts"):
        assert lm.train(TEXT[:1]).card["discounts"] == [[0.5, 1, 1.5]] * 3


def test_a_corpus_that_cannot_fit_is_refused_before_it_is_all_read(monkeypatch):
    monkeypatch.setattr(footprint, "available_memory", lambda: 50_000_000)
    with pytest.raises(DataError, match=r"50 MB is free.*lower order"):
        lm.train(iter(lambda: "我 看 书 " * 100, None))


@pytest.mark.parametrize(
    "options",
    [{"order": 0}, {"order": 7}, {"prune": [2, 1]}, {"smoothing": "x"}, {"k": 1}, {"unit": "x"}],
)
def test_impossible_options_are_refused(options):
    with pytest.raises(UsageError):
        lm.train(TEXT, **options)


def test_an_empty_corpus_is_refused():
    with pytest.raises(DataError, match="empty"):
        lm.train(["", " "])


@pytest.mark.parametrize("name", ["ngrams.nodes", "ngrams.contexts", "vocabulary"])
def test_damaged_arrays_never_reach_a_kernel(name):
    state = lm.train(TEXT).to_state()
    array = state.arrays[name]
    for wrong in array[: len(array) // 2], array[:0], array[::-1], np.full_like(array, 127):
        with pytest.raises(ModelError):
            lm.LanguageModel.from_state(State(state.settings, state.arrays | {name: wrong}))


def arpa_table(path):
    rows = (line.split("\t") for line in read_lines(path))
    return {row[1]: [float(row[0]), *map(float, row[2:])] for row in rows if len(row) > 1}


def test_kneser_ney_matches_lmplz(corpora, tmp_path):
    oracle = corpora.parent / "oracles/kenlm"
    model = lm.train(read_lines(oracle / "train.txt"))
    model.save(tmp_path / "m.arpa")
    ours, theirs = arpa_table(tmp_path / "m.arpa"), arpa_table(oracle / "order3.arpa")
    assert ours.keys() == theirs.keys()
    assert max(abs(a - b) for g in ours for a, b in zip(ours[g], theirs[g], strict=True)) < 1e-5
    totals = [
        line.split()[-3] for line in read_lines(oracle / "test.scores.txt") if "Total" in line
    ]
    for scorer in model, lm.load(oracle / "order3.arpa"):
        scores = scorer.score_all(read_lines(oracle / "test.txt"))
        assert scores == pytest.approx(list(map(float, totals)), abs=1e-4)


def test_perplexity_on_peoples_daily_is_kenlms(corpora):
    train, test = (read_sentences(corpora / f"pd1998/{name}.txt") for name in ("train", "test"))
    report = lm.train(s.words for s in train).perplexity(s.words for s in test)
    assert round(report.perplexity, 1) == 660.4


@pytest.mark.parametrize("smoothing", SMOOTHINGS)
def test_kenlm_loads_our_arpa_and_scores_alike(smoothing, tmp_path):
    kenlm = pytest.importorskip("kenlm", reason="kenlm is in the bench extra")
    model = lm.train([*TEXT, "<s> <unk> 书"], 4, smoothing=smoothing, prune=[0, 0, 0, 1])
    model.save(tmp_path / "m.arpa")
    text = [*TEXT, "书 看 新 我", ""]
    theirs = list(map(kenlm.Model(str(tmp_path / "m.arpa")).score, text))
    assert model.score_all(text) == pytest.approx(theirs, abs=1e-4)


def test_threads_may_all_be_the_first_to_score():
    lines = [" ".join(f"w{i * j % 997}" for j in range(50)) for i in range(500)]
    trained = lm.train(lines, smoothing="witten-bell")
    expected = trained.score_all(lines).tolist()
    with ThreadPoolExecutor(4) as pool:
        for _ in range(10):
            fresh = lm.LanguageModel.from_state(trained.to_state())
            assert all(s.tolist() == expected for s in pool.map(fresh.score_all, [lines] * 4))
