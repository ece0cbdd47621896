import random
from collections import Counter, defaultdict

from jufa.text import Sentence
from jufa.treebank import forest, variations


def test_the_shortest_phrase_that_differs_is_given_once(tree):
    usual = "著名/ADJ/3/amod 北京/PROPN/3/nmod 大学/NOUN/4/nsubj 开学/VERB/0/root"
    elsewhere = "去/VERB/0/root 北京/PROPN/3/compound 大学/NOUN/1/obj"
    sentences = [tree(usual), tree(usual), tree(usual.replace("nmod", "compound")), tree(usual)]
    (found,) = variations([*sentences, tree(elsewhere)])
    assert [(each.count, str(each)) for each in found.analyses] == [
        (3, "北京/PROPN/2/nmod 大学/NOUN"),
        (2, "北京/PROPN/2/compound 大学/NOUN"),
    ]


def test_words_cut_differently(tree):
    (found,) = variations(
        [tree("北京/PROPN/2/nmod 大学/NOUN/0/root"), tree("北京大学/PROPN/0/root")]
    )
    assert [each.words for each in found.analyses] == [["北京", "大学"], ["北京大学"]]


def test_a_phrases_role_and_a_lone_words_tag_may_vary(tree):
    subject = tree("新/ADJ/2/amod 书/NOUN/3/nsubj 发展/VERB/0/root")
    assert variations([subject, tree("发展/NOUN/0/root 新/ADJ/3/amod 书/NOUN/1/obj")]) == []
    assert variations([]) == variations([tree("环/NOUN/1/dep")]) == []


def test_counts_across_batches_match_plain_counting(monkeypatch):
    monkeypatch.setattr(forest, "BATCH_WORDS", 50)
    choose = random.Random(0)
    expected, sentences = defaultdict(Counter), []
    for _ in range(600):
        words = [choose.choice("甲乙丙丁戊己庚辛壬癸"), choose.choice("子丑寅卯辰巳午未申酉")]
        relation = choose.choice(["nmod"] * 6 + ["amod", "det"])
        sentences.append(Sentence.from_words(words, heads=[2, 0], deprels=[relation, "root"]))
        expected["".join(words)][relation] += 1
    found = variations(sentences, 100)
    counted = {v.text: {each.deprels[0]: each.count for each in v.analyses} for v in found}
    assert counted == {text: counts for text, counts in expected.items() if len(counts) > 1}
    totals = [sum(counts.values()) for counts in counted.values()]
    assert totals == sorted(totals, reverse=True)
    assert variations(sentences, 2) == found[:2]
