"""Training from a corpus, on top of a model, and from marks and word lists."""

import pickle
from collections import Counter

import numpy as np
import pytest
from samples import treebank

import jufa
from jufa.component import Training
from jufa.errors import DataError, UsageError
from jufa.evaluate import evaluate
from jufa.features.kernels.hashing import hash_characters
from jufa.features.templates import Templates
from jufa.formats import read_sentences
from jufa.formats.partial import partly_marked
from jufa.formats.word_lists import Entry
from jufa.segmenters.corpus_columns import FOLDS, OFTEN, CorpusColumns
from jufa.segmenters.crf import CRFSegmenter
from jufa.segmenters.examples import MarkedText
from jufa.segmenters.listed_words import in_raw_text
from jufa.text import Sentence
from jufa.text.folding import Folding
from jufa.text.kernels.units import Scanner

WIDE = Templates.parse(["U0:%x[0,0]", "U1:%x[-1,0]%x[0,0]%x[1,0]", "B"])
UNRELATED = "他们明天去北京参加一个重要的会议。"


def spaced(*lines):
    return [Sentence.from_words(line.split()) for line in lines]


def train(sentences=(), **options):
    return CRFSegmenter.train(sentences, Training(), **options)


def f_score(model, gold):
    return evaluate(gold, [Sentence.from_words(model.cut(s.text)) for s in gold]).words


@pytest.fixture(scope="module")
def default():
    return jufa.load().segmenter


@pytest.mark.parametrize(
    "options",
    [{}, {"tags": 6}, {"templates": WIDE}, {"optimiser": "lbfgs"}, {"lexicons": [[Entry("音乐")]]}],
)
def test_a_segmenter_learns_its_corpus_and_is_stored_whole(options):
    model = pickle.loads(pickle.dumps(train(treebank() * 3, **options)))
    assert f_score(model, treebank()) == 100


def test_threads_do_not_change_the_model():
    corpus = treebank() * 700  # more than one shard
    models = (CRFSegmenter.train(corpus, Training(threads=n), epochs=1) for n in (1, 2))
    assert len({jufa.Model([model]).to_bytes() for model in models}) == 1


def test_training_sees_only_the_counts_of_other_stretches():
    random = np.random.default_rng(0)
    words = random.choice(["天", "地", "天地", "地人", "人天地", "天人人地"], 60).tolist()
    text = MarkedText(Scanner(Folding.standard()), [Sentence.from_words(words)])
    roles = []
    for word in words:
        roles += [(i < len(word) - 2) + 2 * (i > 0) for i in range(len(word) - 1)] + [4]
    pairs = [text.text[i : i + 2] for i in range(len(roles))]
    size, expected = len(pairs) // FOLDS + 1, []
    for i, pair in enumerate(pairs):
        others = (j for j in range(len(pairs)) if j // size != i // size and pairs[j] == pair)
        counts = Counter(roles[j] for j in others)
        expected.append(sum((1 + (n >= OFTEN)) * 3**role for role, n in counts.items()))
    cells = np.zeros((len(pairs), 1, 2), np.uint64)
    CorpusColumns((), text).hold_out(cells, slice(None))
    assert (cells == hash_characters(np.array(expected, np.uint32)[:, None])).all()


def test_a_few_corrections_are_learnt_and_change_nothing_else(default):
    corrections = spaced("我 喜欢 古典音乐 。", "他 在 北 京 大学 学习 。")
    before = jufa.Model([default]).to_bytes()
    model = train(corrections, base=default)
    assert f_score(default, corrections) < f_score(model, corrections) == 100
    assert model.cut("今天的天气非常好。") == default.cut("今天的天气非常好。")
    assert jufa.Model([default]).to_bytes() == before


def test_a_plain_crf_is_continued_with_its_own_templates():
    base, more = train(treebank(), templates=WIDE), spaced("熊猫 爱吃 竹子") * 3
    assert f_score(train(more, base=base), more + treebank()[:2]) == 100
    with pytest.raises(UsageError, match="its own templates"):
        train(more, base=base, templates=Templates.parse(["U0:%x[0,0]"]))


def test_marked_words_are_learnt_and_the_rest_is_left_alone(default):
    text = "他们在这里种植金叶女贞已经很多年了。"
    assert "金叶女贞" not in default.cut(text)
    model = train(base=default, partial=[partly_marked(text, [(7, 11)])])
    assert model.cut(text) == jufa.load(user_words=["金叶女贞"]).cut(text)
    assert model.cut(UNRELATED) == default.cut(UNRELATED)


def test_marks_add_to_a_corpus_without_a_base():
    marked = [partly_marked("我喜欢大熊猫咪。", [(3, 7)])] * 3
    assert "大熊猫咪" not in train(treebank()).cut("老师看大熊猫咪。")
    assert "大熊猫咪" in train(treebank(), partial=marked).cut("老师看大熊猫咪。")


@pytest.mark.parametrize("raw", [[], ["路边的蓝花楹树开了。", "没有这个词。"]])
def test_listed_words_are_learnt(default, raw):
    words = [Entry("蓝花楹树"), Entry("加速度"), Entry("明天去", 0)]
    model = train(base=default, words=words, raw=raw)
    assert {"蓝花楹树", "加速度"} <= set(model.cut("我们测量了蓝花楹树的加速度。"))
    assert model.cut(UNRELATED) == default.cut(UNRELATED)


def test_a_listed_word_is_not_marked_across_a_sure_word(default):
    lines = ["她穿着和服参加婚礼。", "我们提供商品和服务。"]
    marked = in_raw_text(["和服"], lines, default)
    assert [list(s.fixed_cells("words").values()) for s in marked] == [["和服"], []]


@pytest.mark.parametrize(
    ("options", "error", "message"),
    [
        ({"sentences": (), "words": [Entry("书")]}, UsageError, "--from default"),
        ({"base": True, "tags": 6}, UsageError, "has 4 tags"),
        ({"base": True, "templates": WIDE}, UsageError, "narrow it"),
        ({"base": True, "raw": ["你好。"]}, DataError, "no new words"),
        ({"templates": WIDE, "words": [Entry("书")]}, UsageError, "two near symbols"),
        ({"templates": Templates.parse(["U:%x[0,3]"])}, DataError, "templates:1"),
        ({"templates": Templates.parse(["B:%x[0,0]"])}, DataError, "bare B"),
    ],
)
def test_what_cannot_work_is_refused(default, options, error, message):
    options = {"sentences": treebank()} | options | ({"base": default} if "base" in options else {})
    with pytest.raises(error, match=message):
        train(**options)


@pytest.fixture(scope="module")
def news(corpora):
    return train(list(read_sentences(corpora / "pd1998/train.txt")))


def test_peoples_daily_gives_the_peking_standard(news, corpora):
    assert f_score(news, list(read_sentences(corpora / "pd1998/dev.txt"))) > 97


def test_continuing_beats_either_corpus_alone(news, corpora):
    forum = corpora / "domains/medical-forum"
    gold, dev = (list(read_sentences(forum / name)) for name in ("train.txt", "dev.txt"))
    alone = max(f_score(news, dev), f_score(train(gold), dev))
    assert f_score(train(gold, base=news), dev) > alone + 0.3
    assert f_score(train(base=news, raw=[s.text for s in gold]), dev) > f_score(news, dev) + 1
