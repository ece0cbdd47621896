from itertools import combinations, islice
from math import inf

import numpy as np
import pytest
from toy_treebank import all_trees, bare, tree, treebank

from jufa.component import Training
from jufa.errors import DataError
from jufa.evaluate import evaluate
from jufa.formats import read_sentences
from jufa.parsers.beam import BeamParser
from jufa.parsers.constraints import Rules, induce, solve, tally, violations
from jufa.parsers.constraints.network import Network
from jufa.parsers.constraints.parser import ConstraintParser
from jufa.parsers.mst import MstParser
from jufa.text import Sentence

BOOK = tree("他/PRON/3/nsubj 也/ADV/3/advmod 买/VERB/0/root 新/ADJ/5/amod 書/NOUN/3/obj")
CLASSES = 'class verb: word.upos == "VERB"\nclass short: word.upos in ("ADV", "ADJ")\n'

# Each rule beside the same in plain Python: of a head, its dependent, and the tags.
ONE_ARC = {
    'if root then dep.upos == "V"': lambda h, d, t: h == 0 and t[d] != "V",
    'never head.upos == "N" and head < dep': lambda h, d, t: t[h] == "N" and h < d,
    "always distance <= 1": lambda h, d, t: h and abs(h - d) > 1,
    "never head.upos == dep.upos": lambda h, d, t: t[h] == t[d],
}
TWO_ARCS = {
    "never head == head2 and dep.upos == dep2.upos": (
        lambda h, d, h2, d2, t: h == h2 and t[d] == t[d2]
    ),
    'if head == dep2 and dep2.upos == "N" then root2': (
        lambda h, d, h2, d2, t: h == d2 and t[d2] == "N" and h2
    ),
    "never dep2 == dep + 1 and head2 < head": lambda h, d, h2, d2, t: d2 == d + 1 and h2 < h,
}


def cost(heads, tags, weights):
    arcs, broken = [(h, d) for d, h in enumerate(heads, 1)], []
    for text, test in ONE_ARC.items():
        broken += [weights[text] for arc in arcs if test(*arc, tags)]
    for text, test in TWO_ARCS.items():
        pairs = combinations(arcs, 2)
        broken += [weights[text] for a, b in pairs if test(*a, *b, tags) or test(*b, *a, tags)]
    return broken.count("hard"), sum(weight for weight in broken if weight != "hard")


@pytest.mark.parametrize("seed", range(24))
def test_the_search_agrees_with_enumeration(seed):
    random, projective = np.random.default_rng(seed), bool(seed % 2)
    tags = random.choice(list("NVA"), 2 + seed % 4).tolist()
    weights = {text: ["hard", 0.5, 1, 3][random.integers(4)] for text in ONE_ARC | TWO_ARCS}
    lines = [f"{weight} r{i}: {text}" for i, (text, weight) in enumerate(weights.items())]
    rules = Rules("\n".join(lines + ["projective"] * projective))
    sentence = Sentence.from_words(tags, upos=tags)
    outcome = solve(rules, sentence, 3, steps=1000)

    costs = {t: cost(t, ["", *tags], weights) for t in all_trees(len(tags), projective)}
    admitted = [heads for heads, (hard, _) in costs.items() if not hard]
    assert outcome.proven
    assert outcome.solutions == ["none", "one", "several"][min(len(admitted), 2)]
    assert solve(rules, sentence, steps=1000).solutions == outcome.solutions
    found = [(sum(v.weight == inf for v in a.broken), a.penalty) for a in outcome.analyses]
    assert found == sorted(map(costs.get, admitted or costs))[:3]
    assert found == [costs[tuple(a.sentence.heads)] for a in outcome.analyses]

    allowed = Network(rules, sentence).propagated(
        np.tile(np.arange(len(tags) + 1) > 0, (6, 1))[: len(tags) + 1]
    )
    assert all(allowed[h, d] for heads in admitted for d, h in enumerate(heads, 1))


def test_propagation_follows_a_chain_of_pairs():
    rules = Rules(
        "hard a: if dep == 1 then root\nhard b: if dep2 == dep + 1 then head2 == head + 1"
    )
    every = np.ones((6, 6), bool) & (np.arange(6) > 0)
    assert np.argwhere(Network(rules, BOOK).propagated(every)).tolist() == [
        [head, head + 1] for head in range(5)
    ]


@pytest.mark.parametrize(
    ("condition", "words"),
    [
        ('dep.text == "书"', [5]),
        ('"ADV" == (dep - 1).upos', [3]),
        ('head.upos == "ROOT" or (dep + 9).upos != ""', [3]),
        ('dep.first not in ("他", "新") and dep.length == 1', [2, 3, 5]),
        ("between(short) == 1", [1, 5]),
        ("between(short, 0, dep) > 1", [5]),
        ("head == next(verb, dep)", [1, 2]),
        ("head == previous(verb, dep)", [3, 5]),
        ("not verb(head) and distance in (1, 7)", [4]),
        ('dep.text\u3000in\xa0（"书"，"，"）', [5]),
        ("1 < dep < max(head, 3)", [2, 4]),
        ('label == "mod:any"', [2, 4]),
        ('dep.text != "# then"  # a comment', [1, 2, 3, 4, 5]),
    ],
)
def test_terms(condition, words):
    rules = Rules(f"{CLASSES}label mod:any: short(dep)\n1 it: never\n    {condition}")
    assert [violation.words[0] for violation in violations(rules, BOOK)] == words


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("never root", "not a rule"),
        ("hard a: root", "must say"),
        ("0 a: never root", "weight"),
        ("1,5 a: never root", "weight"),
        ('hard a: never dep.upos = "X"', "cannot read"),
        ("hard a: never dep.upos == “X”", "ASCII"),
        ("hard a: never dep.upos == NOUN", "quotes"),
        ('hard a: never dep.pos == "X"', "choose from"),
        ("hard a: never dep.upos", "a condition is needed"),
        ('hard a: never dep.upos < "X"', "cannot be compared"),
        ("hard a: never noun(dep)", "class defined above"),
        ("hard a: never __import__('os').getcwd()", "not part of"),
        ("hard a: never " + "not " * 5000 + "root", "cannot read"),
        ('hard a: never label == "obj"', "no label"),
        ("class verb: root", "used twice"),
        ("class other: root", "unknown here"),
    ],
    ids=lambda value: value[:30],
)
def test_a_bad_rule_is_refused_with_its_line(line, message):
    with pytest.raises(DataError, match=f"^my.rules:3: .*{message}"):
        Rules(CLASSES + line, "my.rules")


@pytest.mark.parametrize("model", [MstParser, BeamParser])
def test_a_model_ranks_the_trees_that_satisfy_all(model):
    rules, ranker = (
        Rules('hard a: if root then dep.upos == "VERB"'),
        model.train(treebank(), Training()),
    )
    outcome = solve(rules, bare(BOOK), 4, rank_by=ranker)
    assert outcome.solutions == "several"
    assert outcome.analyses[0].sentence.heads == BOOK.heads
    assert solve(rules, bare(BOOK)).analyses[0].sentence.heads != BOOK.heads
    assert len({tuple(analysis.sentence.heads) for analysis in outcome.analyses}) == 4


def test_fixed_arcs_outrank_the_rules_that_they_break():
    sentence = bare(BOOK)
    sentence.fix("heads", 0, 4)
    sentence.fix("heads", 1, 5)
    outcome = solve(Rules("projective\nhard near: always distance < 3"), sentence)
    assert outcome.solutions == "none"
    assert outcome.analyses[0].sentence.heads[:2] == [4, 5]
    assert {violation.rule for violation in outcome.analyses[0].broken} == {"near", "projective"}


def test_rules_for_other_tags_are_refused():
    with pytest.raises(DataError, match="XPOS tags, but the treebank has none"):
        ConstraintParser.train(treebank(), Training(), rules=Rules('1 a: never dep.xpos == "v"'))


def test_a_search_cut_short_says_so():
    rules = Rules("1 a: never head == head2 or head == dep2")
    assert not solve(rules, Sentence.from_words("好" * 12), steps=2).proven


def test_the_written_rules(corpora):
    rules, gold = Rules.load(), list(islice(read_sentences(corpora / "ud/gsdsimp/dev.conllu"), 60))
    assert solve(rules, bare(BOOK)).analyses[0] == (BOOK, [])
    assert evaluate(gold, [solve(rules, bare(s)).analyses[0].sentence for s in gold]).uas > 60


def test_a_treebank_keeps_the_hard_rules_induced_from_it(corpora):
    gold = list(islice(read_sentences(corpora / "ud/gsdsimp/train.conllu"), 250))
    rules = Rules(str(induce(gold)))
    hard = Rules("\n".join(x for x in str(rules).splitlines() if x.startswith(("class", "hard"))))
    assert {rule.over_pairs for rule in hard.constraints.values()} == {False, True}
    assert not any(row["broken"] for row in tally(hard, gold).values())
    assert (
        evaluate(gold[:6], [solve(rules, bare(s)).analyses[0].sentence for s in gold[:6]]).uas > 50
    )
