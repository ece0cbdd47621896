import pickle

import pytest
from toy_treebank import treebank

from jufa.errors import DataError
from jufa.evaluate import evaluate
from jufa.formats import read_sentences
from jufa.text import Sentence
from jufa.treebank import Conversion, agree, pair_sentences


def in_other_scheme(sentence):
    """Punctuation moves to the word before it, relations are renamed, and XPOS goes."""
    other = sentence.copy(without=["xpos"])
    other.heads = [t.id - 1 if t.deprel == "punct" and t.index else t.head for t in sentence]
    other.deprels = [relation.upper() for relation in sentence.deprels]
    return other


def test_it_learns_a_scheme_and_survives_saving(tmp_path):
    trees = treebank()
    known, unseen = trees[::3], trees[1::3]
    conversion = Conversion.learn(pair_sentences(known * 3, map(in_other_scheme, known[::-1])))
    converted = list(map(conversion, unseen))
    assert evaluate(map(in_other_scheme, unseen), converted).las > 98
    assert converted[0].upos == unseen[0].upos and not converted[0].has("xpos")
    assert unseen == treebank()[1::3]
    conversion.save(tmp_path / "c.jufa")
    for copy in Conversion.load(tmp_path / "c.jufa"), pickle.loads(pickle.dumps(conversion)):
        assert list(map(copy, unseen)) == converted
    with pytest.raises(DataError, match="limit of 1,000"):
        conversion(Sentence.from_words(["字"] * 1001, heads=list(range(1001))))


def test_one_unlabelled_word_is_enough_to_run(tree):
    word = tree("好/ADJ/0/_")
    assert Conversion.learn([(word, word)])(word) == word


def test_pairs_match_up_to_script_and_width(tree):
    source = [tree("書/X/0/root ./X/1/p"), tree("环/X/1/p"), tree("没有/X/0/root")]
    target = [tree("环/X/0/root"), tree("书/X/0/root 。/X/1/p")]
    errors = []
    assert pair_sentences(source, target, errors.append) == [(source[0], target[1])]
    assert len(errors) == 2
    with pytest.raises(DataError, match="own head"):
        pair_sentences(source, target)
    with pytest.raises(DataError, match="no sentence"):
        Conversion.learn([])


def test_ud_1_to_ud_2(corpora):
    old, new = (list(read_sentences(corpora / f"ud/{n}/dev.conllu")) for n in ("gsd-v1", "gsd"))
    conversion = Conversion.learn(pair_sentences(old[:100], new))
    assert agree(new[400:], old[400:]).scores["las"] < 65
    assert agree(new[400:], map(conversion, old[400:])).scores["las"] > 92
