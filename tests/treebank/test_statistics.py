from itertools import product

from jufa.formats import read_sentences
from jufa.text import Sentence
from jufa.text.tree import tree_fault
from jufa.treebank import stats
from jufa.treebank.forest import Forest


def test_counts(tree):
    broken = []
    sentences = [
        tree("我/PRON/2/nsubj 看/VERB/0/root 新/ADJ/4/amod 书/NOUN/2/obj"),
        tree("环/NOUN/2/dep 路/NOUN/1/dep"),
        Sentence.from_words(["没有", "树", "啊"]),
    ]
    found = stats(iter(sentences), on_broken=broken.append)
    assert (found.sentences, found.words, found.characters) == (3, 9, 10)
    assert (found.trees, found.broken_trees, broken) == (1, 1, [sentences[1]])
    assert (found.mean_sentence_length, found.mean_dependency_distance) == (3, 4 / 3)
    assert found.upos == {"NOUN": 3, "PRON": 1, "VERB": 1, "ADJ": 1}
    assert stats([]).to_dict()["mean_dependency_distance"] is None


def test_script_and_width_are_folded_but_not_case_or_digits():
    reference = [Sentence.from_words(["书", "A1", ","])]
    found = stats([Sentence.from_words(["書", "Ａ１", "，", "a1", "A2"])], {"mine": reference})
    assert found.unseen_rate == {"mine": 40}


def test_crossings_and_extents_match_enumeration():
    every = (Sentence.from_words("一二三四五", heads=list(h)) for h in product(range(6), repeat=5))
    trees = [s for s in every if not tree_fault(s)]
    crossing, extents = [], []
    for number, s in enumerate(trees):
        arcs = [sorted(arc) for arc in enumerate(s.heads, 1)]
        crossing += [
            a > 0 and any(a < c < b < d or c < a < d < b for c, d in arcs) for a, b in arcs
        ]
        below = [[] for _ in s]
        for start in range(5):
            word = start + 1
            while word:
                below[word - 1].append(5 * number + start)
                word = s.heads[word - 1]
        extents += [(min(words), max(words)) for words in below]
    forest = Forest([s.heads for s in trees])
    assert forest.crossing().tolist() == crossing
    assert list(zip(*forest.extents(), strict=True)) == extents
    assert stats(trees).crossing_arcs == sum(crossing)


def test_traditional_script_is_not_unseen(corpora):
    reference = {"train": read_sentences(corpora / "ud/gsdsimp/train.conllu")}
    assert (
        11
        < stats(read_sentences(corpora / "ud/gsd/test.conllu"), reference).unseen_rate["train"]
        < 13
    )
