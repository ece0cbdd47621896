import random

import pytest
from toy_treebank import tree

from jufa import Model, Sentence
from jufa.text.tree import tree_fault
from jufa.treebank import Explanation, Scheme, load_scheme, sentence_faults
from jufa.workbench.assistant import Assistant
from jufa.workbench.edits import Edit, apply
from jufa.workbench.errors import RuleError
from jufa.workbench.pmt_draft import pmt_tags, pmt_tree

UD, PMT = load_scheme("ud"), load_scheme("pmt")


def settled():
    sentence = tree(
        "我/PRON/2/nsubj 喜欢/VERB/0/root 古典/ADJ/4/amod 音乐/NOUN/2/obj 。/PUNCT/2/punct"
    )
    sentence.fix_known("words", "upos", "heads", "deprels")
    return sentence


@pytest.mark.parametrize("scheme", [UD, PMT], ids=["ud", "pmt"])
def test_any_run_of_edits_keeps_the_text_the_newest_edit_and_a_tree(scheme):
    chance, assistant = random.Random(0), Assistant(Model.load(), scheme)
    text = "他在 New York 的𠮷野家买了3份牛肉饭和汤，都很好吃。"
    sentence = assistant.complete(assistant.cut(text))
    for _ in range(400):
        word, other = chance.sample(range(len(sentence) + 1), 2)
        word, other = (word, other) if word else (other, 0)
        tag, label = chance.choice([*scheme.tags]), chance.choice([*scheme.relations])
        edits = [("head", other)] * 4 + [("tag", tag), ("label", label)]
        edits += [("confirm", None), ("free", None)]
        if (size := len(sentence.words[word - 1])) > 1:
            edits.append(("split", chance.randrange(1, size)))
        if word < len(sentence) > 5:
            edits.append(("join", None))
        kind, value = chance.choice(edits)
        edited = apply(Edit(kind, word, value), sentence, scheme)
        sentence = assistant.complete(edited, confidence=False)

        assert tree_fault(sentence) is None
        assert [text[t.start : t.end] for t in sentence] == sentence.words
        assert "".join(sentence.words).replace(" ", "") == text.replace(" ", "")
        assert all(sentence.fixed_cells(name) == edited.fixed_cells(name) for name in edited.fixed)
        column = {"head": "heads", "tag": scheme.tag_column, "label": "deprels"}.get(kind)
        assert column is None or sentence.column(column)[word - 1] == value


def test_turning_an_arc_round_frees_only_that_arc():
    edited = apply(Edit("head", 4, 3), settled(), UD)
    assert edited.fixed_cells("heads") == {0: 2, 1: 0, 3: 3, 4: 2}


def test_a_new_root_frees_the_old_one_and_takes_its_label():
    edited = Assistant(Model.load(), UD).complete(apply(Edit("head", 4, 0), settled(), UD))
    assert (edited.heads[3], edited.deprels[3]) == (0, "root")
    assert not sentence_faults(edited, UD)


def test_a_joined_word_keeps_the_arc_that_left_the_pair():
    edited = apply(Edit("join", 3), settled(), UD)
    assert edited.words == ["我", "喜欢", "古典音乐", "。"]
    assert edited.fixed_cells("heads") == {0: 2, 1: 0, 2: 2, 3: 2}
    assert edited.fixed_cells("deprels")[2] == "obj"
    assert 2 not in edited.fixed["upos"]


def test_a_split_renumbers_the_arcs_after_it_and_frees_those_into_it():
    edited = apply(Edit("split", 2, 1), settled(), UD)
    assert edited.words == ["我", "喜", "欢", "古典", "音乐", "。"]
    assert edited.fixed_cells("heads") == {3: 5}


@pytest.mark.parametrize(
    "edit",
    [
        Edit("head", 1, 1),
        Edit("head", 1, 6),
        Edit("head", 1, "2"),
        Edit("tag", 0, "NOUN"),
        Edit("tag", 1, "n"),
        Edit("label", 1, "SBV"),
        Edit("label", 1, "obj\t_"),
        Edit("split", 1, 1),
        Edit("join", 5),
    ],
    ids=repr,
)
def test_an_impossible_edit_is_refused(edit):
    with pytest.raises(RuleError):
        apply(edit, settled(), UD)


def test_an_own_scheme_gets_arcs_its_root_and_no_foreign_label():
    names = [dict.fromkeys(each, Explanation()) for each in (["名", "动"], ["核心", "punct"])]
    sentence = Sentence.from_words(["我", "喜欢", "音乐", "。"])
    draft = Assistant(Model.load(), Scheme("own", *names, root="核心")).complete(sentence)
    assert draft.heads == [2, 0, 2, 2]
    assert draft.deprels == [None, "核心", None, "punct"]
    assert draft.upos == draft.xpos == [None] * 4


@pytest.mark.parametrize(
    ("ud", "pmt"),
    [
        (
            "他/PRON/5/nsubj 在/ADP/3/case 桌/NOUN/5/obl 上/ADP/3/case 写/VERB/0/root 了/AUX/5/aux",
            "他/r/5/SBV 在/p/5/ADV 桌/n/4/ATT 上/f/2/POB 写/v/0/HED 了/v/5/MT",
        ),
        (
            "这/PRON/5/nsubj 是/AUX/5/cop 我/PRON/5/nmod 的/PART/3/case 书/NOUN/0/root"
            " 。/PUNCT/5/punct",
            "这/r/2/SBV 是/v/0/HED 我/r/4/DE 的/u/5/ATT 书/n/2/VOB 。/w/2/PUN",
        ),
        (
            "买/VERB/0/root 书/NOUN/1/obj 笔/NOUN/2/conj 和/CCONJ/5/cc 纸/NOUN/2/conj",
            "买/v/0/HED 书/n/5/COO 笔/n/5/COO 和/c/5/LAD 纸/n/1/VOB",
        ),
    ],
)
def test_ud_becomes_a_pmt_draft(ud, pmt):
    wanted = tree(pmt)
    assert pmt_tags(tree(ud)) == wanted.upos
    assert pmt_tree(tree(ud)) == (wanted.heads, wanted.deprels)
