from itertools import product

import pytest

from jufa.errors import DataError
from jufa.formats import read_sentences
from jufa.text import UPOS_TAGS, Sentence
from jufa.text.tree import tree_fault
from jufa.treebank import load_scheme, sentence_faults


def test_built_in_schemes_explain_every_label_in_both_languages():
    ud, pmt = load_scheme("ud"), load_scheme("PMT")
    assert set(ud.tags) == UPOS_TAGS
    assert len({relation.partition(":")[0] for relation in ud.relations}) == 37
    assert len(pmt.relations) == 32
    assert (ud.tag_column, pmt.tag_column) == ("upos", "xpos")
    for labels in ud.tags, ud.relations, pmt.tags, pmt.relations:
        assert all(about.en and not about.zh.isascii() for about in labels.values())


def test_ud_lists_the_subtypes_of_its_chinese_treebanks(corpora):
    paths = [*corpora.glob("ud/gsd/*.conllu"), corpora / "ud/hk/test.conllu"]
    used = {cell for path in paths for s in read_sentences(path) for cell in s.deprels}
    assert used <= set(load_scheme().relations)


def test_a_scheme_of_ones_own(tmp_path, tree):
    path = tmp_path / "mine.toml"
    path.write_text('root = "核心"\ntags = ["n", "v"]\n[relations]\n"核心" = "top"\nS = {en = "x"}')
    scheme = load_scheme(path)
    assert (scheme.name, scheme.relations["核心"].zh) == ("mine", "top")
    assert sentence_faults(tree("猫/n/2/S 跑/v/0/核心"), scheme) == []
    faults = sentence_faults(tree("猫/a/2/S:x 跑/v/0/S"), scheme)
    assert [f.kind for f in faults] == ["unknown-tag", "unknown-relation", "root-relation"]


@pytest.mark.parametrize(
    "text",
    ["", "SBV\nVOB", "tags = 3", "tags = [1]", "tag = []", "tags.n = 1", "root=1\ntags=['n']"],
)
def test_bad_scheme_files_are_named(tmp_path, text):
    (tmp_path / "s.toml").write_text(text)
    with pytest.raises(DataError, match=r"s\.toml: .*; "):
        load_scheme(tmp_path / "s.toml")


def test_every_fault_of_a_sentence_is_found(tree):
    sentence = tree("一/NUM/2/dep 二/_/1/root 三/NUM/3/x 四/NUM/9/dep:x 五/NUM/_/_")
    assert [(f.word, f.kind) for f in sentence_faults(sentence, load_scheme())] == [
        (1, "cycle"),
        (2, "missing-tag"),
        (2, "root-relation"),
        (3, "own-head"),
        (3, "unknown-relation"),
        (4, "unknown-head"),
        (5, "missing-head"),
        (5, "missing-relation"),
    ]


def test_just_the_trees_have_no_fault():
    every = [Sentence.from_words("一二三四", heads=list(h)) for h in product(range(6), repeat=4)]
    sound = [s for s in every if not sentence_faults(s)]
    assert len(sound) == 4**3  # Cayley's formula
    assert not any(map(tree_fault, sound))
