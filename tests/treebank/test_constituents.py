"""These trees were written for the tests, from the rules in PMT's paper."""

import re

import pytest

from jufa.errors import DataError
from jufa.formats import sentences_from_blocks
from jufa.text import Sentence
from jufa.treebank import to_brackets

PHRASES = {
    "好/a/0/HED": "(ADJP 好)",
    "我/r/3/SBV 常/d/3/ADV 看/v/0/HED 书/n/3/VOB 。/w/3/PUN": "(IP (IP 我 (VP 常 (VP 看 书))) 。)",
    "在/p/3/ADV 家/n/1/POB 吃/v/0/HED": "(VP (PP 在 家) 吃)",
    "买/v/2/DE 的/u/3/ATT 书/n/0/HED": "(NP (CP 买 的) 书)",
    "我/r/2/DE 的/u/3/ATT 书/n/0/HED": "(NP (DNP 我 的) 书)",
    "讨论/v/3/COS 并/c/3/LAD 通过/v/0/HED 决议/n/3/VOB": "(VP (VP 讨论 (VP 并 通过)) 决议)",
    "来/v/3/COO 并/c/3/LAD 通过/v/0/HED 决议/n/3/VOB": "(VP 来 (VP 并 (VP 通过 决议)))",
    "甲/n/2/COO 乙/n/0/HED 等/u/2/RAD": "(NP (NP 甲 乙) 等)",
    "甲/n/2/COO 乙/n/0/HED 等/u/2/RADC": "(NP 甲 (NP 乙 等))",
    "他/r/3/SBV 来/v/3/IC 走/v/0/HED 吧/y/3/RAD 。/w/3/PUS": "(IP (IP 他 (IP 来 (VP 走 吧))) 。)",
}


@pytest.mark.parametrize("items", PHRASES)
def test_the_order_of_absorption_and_the_categories(tree, items):
    assert re.sub(r"\([a-z]+ (\S+?)\)", r"\1", to_brackets(tree(items))) == PHRASES[items]


def test_words_that_look_like_brackets_read_back():
    words = ["(", "New York", ":)"]
    columns = {"xpos": ["w", "ns", "w"], "heads": [2, 0, 2], "deprels": ["PUN", "HED", "PUN"]}
    (back,) = sentences_from_blocks(
        [to_brackets(Sentence.from_words(words, **columns)) + "\n"], "a"
    )
    assert (back.words, back.xpos) == (words, columns["xpos"])


@pytest.mark.parametrize(
    ("items", "problem"),
    [
        ("我/r/2/nsubj 来/v/0/root", "relation 'nsubj'"),
        ("甲/n/3/ATT 乙/n/4/ATT 丙/n/4/ATT 丁/n/0/HED", "crosses"),
        ("甲/n/1/ATT", "own head"),
    ],
)
def test_trees_that_give_no_phrases(tree, items, problem):
    with pytest.raises(DataError, match=problem):
        to_brackets(tree(items))
