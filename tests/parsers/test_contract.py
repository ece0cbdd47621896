"""What every statistical parser promises."""

import pickle
from concurrent.futures import ThreadPoolExecutor
from functools import cache, partial
from itertools import islice, product
from pkgutil import resolve_name

import numpy as np
import pytest
from toy_treebank import all_trees, bare, tree, treebank

from jufa.component import Training
from jufa.errors import DataError, ModelError, Place
from jufa.evaluate import evaluate
from jufa.formats import read_sentences
from jufa.parsers import ALGORITHMS
from jufa.text import Sentence
from jufa.text.tree import tree_fault

SETTINGS = {
    **{name: (name, {}) for name in ("beam", "greedy", "mst", "mate")},
    **{name: ("greedy", {"variant": name}) for name in ("root-first", "two-phase")},
    **{name: ("greedy", {"classifier": name}) for name in ("svm", "tree", "memory")},
    **{name: (name, {}) for name in ("eisner-a", "eisner-b", "eisner-c", "constraint")},
    "tree in two phases": ("greedy", {"classifier": "tree", "variant": "two-phase"}),
}
UNSEEN = "她/PRON/3/nsubj 也/ADV/3/advmod 卖/VERB/0/root 旧/ADJ/5/amod 车/NOUN/3/obj"


@pytest.fixture(params=SETTINGS)
def train(request):
    return trainer(request.param)


@cache
def trainer(name):
    algorithm, options = SETTINGS[name]
    return partial(resolve_name(ALGORITHMS[algorithm]).train, training=Training(), **options)


@cache
def trained(train):
    return train(treebank())


@pytest.fixture
def parser(train):
    return trained(train)


def parsed(parser, sentence):
    result = bare(sentence)
    parser.annotate(result)
    result.extras.pop("notes", None)
    return result


def test_parses_unseen_words(parser):
    assert parsed(parser, tree(UNSEEN)) == tree(UNSEEN)


def test_any_words_give_a_tree_with_the_root_label_on_the_root_alone(parser):
    random = np.random.default_rng(0)
    words = ["，", "的", "看看", "“", "\0", "\ud800", "", "x" * 100, "😀"]
    for size in [1, 2, 3, 7, 30, 200]:
        tags = [["VERB", "NOUN", "NEW", None][i] for i in random.integers(4, size=size)]
        chosen = [words[i] for i in random.integers(len(words), size=size)]
        result = parsed(parser, Sentence.from_words(chosen, upos=tags))
        assert tree_fault(result) is None
        assert [label == "root" for label in result.deprels] == [h == 0 for h in result.heads]
    assert parsed(parser, Sentence.from_words([])).heads == []


def test_every_set_of_fixed_heads_is_kept_or_named(parser):
    stride = 1 if parser.algorithm == "beam" else 7
    for wanted in islice(product([None, 0, 1, 2, 3, 4], repeat=4), 0, None, stride):
        sentence = bare(treebank()[0])
        sentence.heads = list(wanted)
        sentence.fix_known("heads")
        possible = [
            heads
            for heads in all_trees(4)
            if all(w in (None, h) for w, h in zip(wanted, heads, strict=True))
        ]
        if possible:
            parser.annotate(sentence)
            assert tuple(sentence.heads) in possible
        else:
            with pytest.raises(DataError, match=r"admit no tree.*word \d '.' with head \d"):
                parser.annotate(sentence)


def test_fixed_labels_are_kept_and_decide_the_root(parser):
    for index, label in [(0, "root"), (2, "conj"), (4, "brand-new")]:
        sentence = bare(tree(UNSEEN))
        sentence.fix("deprels", index, label)
        parser.annotate(sentence)
        assert tree_fault(sentence) is None
        assert sentence.deprels[index] == label
        assert [x == "root" for x in sentence.deprels] == [h == 0 for h in sentence.heads]


def test_a_sentence_past_the_limit_is_refused(parser):
    with pytest.raises(DataError, match="split it"):
        parser.annotate(Sentence.from_words(["好"] * (parser.max_words + 1)))


def test_pickled_and_shared_by_threads(parser):
    copy = pickle.loads(pickle.dumps(parser))
    with ThreadPoolExecutor(4) as pool:
        results = list(pool.map(partial(parsed, copy), treebank()))
    assert results == [parsed(parser, sentence) for sentence in treebank()]


def test_a_damaged_state_is_refused(parser):
    for name in parser.to_state().arrays:
        state = parser.to_state()
        state.arrays[name] = state.arrays[name].astype(np.complex64)
        with pytest.raises(ModelError):
            type(parser).from_state(state)


def test_learns_from_xpos_alone_and_without_labels(train):
    sentences = [sentence.copy(without=("deprels",)) for sentence in [tree(UNSEEN), *treebank()]]
    for sentence in sentences:
        sentence.upos, sentence.xpos = sentence.xpos, sentence.upos
    result = parsed(train(sentences[1:]), sentences[0])
    assert result.heads == sentences[0].heads
    assert result.deprels == ["dep", "dep", "root", "dep", "dep"]


def test_learns_from_crossing_trees_and_any_labels(train):
    crossing = tree("书/N/4/受事 我/R/3/施事 想/V/0/核心 买/V/3/内容")
    result = parsed(train([crossing] * 30), crossing)
    assert result.heads in ([4, 3, 0, 3], [3, 3, 0, 3])
    assert result.deprels[1:] == crossing.deprels[1:]


def test_bad_treebanks_are_refused(train, caplog):
    broken = tree("我/R/2/a 来/V/1/b")
    broken.place = Place("trees.conllu", 7)
    with pytest.raises(DataError, match=r"trees.conllu:7: broken tree"):
        train([*treebank(), broken])
    with pytest.raises(DataError, match="no trees"):
        train([])
    train([tree(UNSEEN), broken, Sentence.from_words([])], skip_broken=True)
    assert "skipped 1 broken trees of 3; the first: trees.conllu:7" in caplog.text


def test_a_treebank_that_leaves_nothing_to_choose(train):
    assert tree_fault(parsed(train([tree("好/ADJ/0/root")]), tree(UNSEEN))) is None


@pytest.mark.parametrize("name", ["weibo", "thu"])
def test_other_treebanks(corpora, name):
    sentences = read_sentences(min((corpora / "treebanks" / name).glob("*.conll*")))
    sound = [sentence for sentence in islice(sentences, 400) if not tree_fault(sentence)]
    parser = trainer("greedy")(sound[50:])
    assert evaluate(sound[:50], [parsed(parser, sentence) for sentence in sound[:50]]).uas > 50
