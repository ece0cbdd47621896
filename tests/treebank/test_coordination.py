import pytest

from jufa.formats import read_sentences
from jufa.text.tree import tree_fault
from jufa.treebank import head_coordination, stats

FIRST_AND_LAST = {
    "a subject and the full stop are shared, an object is not": (
        "他/X/2/nsubj 唱/X/0/root 歌/X/2/obj 并/X/5/cc 跳/X/2/conj 舞/X/5/obj 。/X/2/punct",
        "他/X/5/nsubj 唱/X/5/conj 歌/X/2/obj 并/X/5/cc 跳/X/0/root 舞/X/5/obj 。/X/5/punct",
    ),
    "each conjunct has its own subject": (
        "他/X/2/nsubj 来/X/0/root 我/X/4/nsubj 去/X/2/conj",
        "他/X/2/nsubj 来/X/4/conj 我/X/4/nsubj 去/X/0/root",
    ),
    "three conjuncts under a preposition": (
        "在/X/3/case 大/X/3/amod 江/X/6/obl 河/X/3/conj 湖/X/3/conj 游/X/0/root",
        "在/X/5/case 大/X/3/amod 江/X/5/conj 河/X/5/conj 湖/X/6/obl 游/X/0/root",
    ),
    "a chain": ("甲/n/0/HED 乙/n/1/COO 丙/n/2/COO", "甲/n/2/COO 乙/n/3/COO 丙/n/0/HED"),
    "COS shares the object": (
        "讨论/v/0/HED 并/c/3/LAD 通过/v/1/COS 决议/n/1/VOB",
        "讨论/v/3/COS 并/c/3/LAD 通过/v/0/HED 决议/n/3/VOB",
    ),
}


@pytest.mark.parametrize("case", FIRST_AND_LAST)
def test_both_ways(tree, case):
    first, last = map(tree, FIRST_AND_LAST[case])
    for given in first, last:
        assert head_coordination(given, "last") == last
        assert head_coordination(given, "first") == first
    assert first == tree(FIRST_AND_LAST[case][0])


def test_a_treebank_stays_projective_and_comes_back(corpora):
    gold = list(read_sentences(corpora / "ud/gsdsimp/dev.conllu"))
    last = [head_coordination(sentence, "last") for sentence in gold]
    assert not any(map(tree_fault, last))
    assert all(token.head > token.id for s in last for token in s if token.deprel == "conj")
    assert stats(last).crossing_trees <= stats(gold).crossing_trees
    back = [head_coordination(sentence, "first") for sentence in last]
    pairs = zip(gold, back, strict=True)
    same = [a == b for old, new in pairs for a, b in zip(old.heads, new.heads, strict=True)]
    assert sum(same) > 0.99 * len(same)
