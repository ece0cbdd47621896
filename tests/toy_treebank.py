"""A tiny model-written treebank, and every tree over a few words, for the parsers' tests."""

from functools import cache
from itertools import product

from jufa.text import Sentence
from jufa.text.tree import tree_fault

PATTERNS = [
    "{s}/PRON/2/nsubj {v}/VERB/0/root {o}/NOUN/2/obj 。/PUNCT/2/punct",
    "{s}/PRON/3/nsubj 也/ADV/3/advmod {v}/VERB/0/root 新/ADJ/5/amod {o}/NOUN/3/obj",
    "{s}/PRON/2/nsubj {v}/VERB/4/acl 的/PART/2/mark {o}/NOUN/6/nsubj 很/ADV/6/advmod 好/ADJ/0/root",
    "{v}/VERB/0/root {s}/PRON/4/nmod 的/PART/2/case {o}/NOUN/1/obj ！/PUNCT/1/punct",
]


def tree(text):
    """A sentence from cells of the form word/tag/head/label."""
    words, tags, heads, labels = zip(*(cell.split("/") for cell in text.split()), strict=True)
    return Sentence.from_words(
        words, upos=list(tags), heads=list(map(int, heads)), deprels=list(labels)
    )


def treebank():
    fillers = product("我你他", "买看写", ["书", "报纸", "小说"], PATTERNS)
    return [tree(pattern.format(s=s, v=v, o=o)) for s, v, o, pattern in fillers]


def bare(sentence):
    return sentence.copy(without=("heads", "deprels"))


def is_projective(heads):
    spans = [sorted(arc) for arc in enumerate(heads, 1)]
    return not any(a < c < b < d for a, b in spans for c, d in spans)


@cache
def all_trees(size, projective=False):
    """Every single-rooted tree, as the heads of words 1 to `size`."""
    return [
        heads
        for heads in product(range(size + 1), repeat=size)
        if (not projective or is_projective(heads))
        and not tree_fault(Sentence.from_words("x" * size, heads=list(heads)))
    ]
