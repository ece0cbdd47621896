"""The trees that a set of rules gives a tagged sentence, and what they break."""

from collections.abc import Iterable
from dataclasses import dataclass
from math import inf
from typing import Any, Literal, NamedTuple

import numpy as np

from jufa.component import Annotator
from jufa.decode.trees import Heads, Scores, eisner, mask_fixed, spanning_tree
from jufa.errors import UsageError
from jufa.parsers.constraints.network import HARD, Network
from jufa.parsers.constraints.rules import WEIGHT_STEP, Rules
from jufa.parsers.constraints.search import Search
from jufa.parsers.fixed import fixed_heads
from jufa.parsers.mst import MstParser
from jufa.parsers.trees import check_length, gold_trees, lifted
from jufa.text import Sentence

MAX_WORDS = 300
MAX_TREES = 100
STEPS = 50
LEAST_CHANCE = 1e-6


class Violation(NamedTuple):
    rule: str
    weight: float
    """Infinite for a hard rule."""
    words: tuple[int, ...]
    """The 1-based dependent of each arc that takes part."""

    def __str__(self) -> str:
        weight = "hard" if self.weight == inf else f"{self.weight:g}"
        return f"{self.rule} ({weight}) at {'+'.join(map(str, self.words))}"


class Analysis(NamedTuple):
    sentence: Sentence
    broken: list[Violation]

    @property
    def penalty(self) -> float:
        """The sum of the weights of the weighted rules broken."""
        return round(sum((v.weight for v in self.broken if v.weight < inf), 0.0), 2)


@dataclass(frozen=True)
class Outcome:
    analyses: list[Analysis]
    """Best first: by hard rules broken, then by penalty, then by the model or by shorter arcs."""
    solutions: Literal["none", "one", "several"]
    """How many trees satisfy all the hard rules."""
    proven: bool
    """False if the search ran out of steps, so that other trees may have been missed."""

    def noted(self) -> list[Sentence]:
        """Each tree with all this in its notes, which CoNLL-U and JSON Lines then carry."""
        sentences = []
        for rank, analysis in enumerate(self.analyses, 1):
            sentences.append(analysis.sentence.copy())
            sentences[-1].extras["notes"] = {
                "solutions": self.solutions,
                "search": "complete" if self.proven else "cut short",
                "rank": rank,
                "penalty": analysis.penalty,
                "broken": "; ".join(map(str, analysis.broken)) or "nothing",
            }
        return sentences


def solve(
    rules: Rules,
    sentence: Sentence,
    trees: int = 1,
    *,
    rank_by: Annotator | None = None,
    hard_only: bool = False,
    steps: int = STEPS,
    root_label: str = "root",
) -> Outcome:
    """The best `trees` around the fixed cells, in `steps` of search for each and one for a word.

    Trees that break a hard rule are given only if all do. `rank_by` is a statistical parser, which
    orders the trees that the rules hold equal. `hard_only` ignores the weighted rules.
    """
    if not 1 <= trees <= MAX_TREES or steps < 1:
        raise UsageError(f"ask for 1 to {MAX_TREES} trees, and at least one step of search")
    check_length(sentence, MAX_WORDS)
    if not sentence.words:
        return Outcome([Analysis(sentence.copy(), [])], "one", True)
    network = Network(rules, sentence, hard_only)
    allowed = mask_fixed(np.zeros_like(network.costs), fixed_heads(sentence, root_label)) == 0
    allowed &= ~np.eye(len(allowed), dtype=bool) & (network.words > 0)
    doubts = _doubts(sentence, rank_by)
    costs = network.costs + doubts * WEIGHT_STEP / (doubts.max() * len(doubts) + 1)

    decode = eisner if rules.projective else spanning_tree
    attempts = (decode, network.propagated(allowed)), (decode, allowed), (spanning_tree, allowed)
    proven = True
    for attempt, (decode, arcs) in enumerate(attempts):
        search = Search(network, decode, np.where(arcs, costs, inf))
        proven &= search.run(trees, steps * trees + 2 * len(sentence) * (trees - 1))
        # Only fixed arcs that cross can leave the second attempt without a tree.
        admitted = [tree for cost, tree in search.found if cost < HARD and attempt < 2]
        if admitted or (attempt and search.found):
            break
    chosen = (admitted or [tree for _, tree in search.found])[:trees]
    analyses = [_analysis(rules, network, sentence, tree, root_label) for tree in chosen]
    return Outcome(analyses, "several" if admitted[1:] else "one" if admitted else "none", proven)


def violations(rules: Rules, sentence: Sentence) -> list[Violation]:
    """What the sentence's own tree breaks, when the rules label its arcs."""
    (tree,) = gold_trees([sentence], MAX_WORDS)
    return _violations(rules, Network(rules, sentence), tree)


def tally(rules: Rules, treebank: Iterable[Sentence]) -> dict[str, dict[str, Any]]:
    """For each rule, how often the treebank breaks it, and where it first does."""
    treebank = list(treebank)
    rules.require_tags(lambda tags: any(s.has(tags) for s in treebank), "the treebank")
    names = ["projective"] * rules.projective + list(rules.constraints)
    rows: dict[str, dict[str, Any]] = {name: {"broken": 0, "first": None} for name in names}
    for number, sentence in enumerate(treebank, 1):
        for violation in violations(rules, sentence):
            row, place = rows[violation.rule], sentence.place or f"sentence {number}"
            row["broken"] += 1
            row["first"] = row["first"] or f"{place}, word {violation.words[0]}"
    return rows


def _analysis(
    rules: Rules, network: Network, sentence: Sentence, heads: list[int], root_label: str
) -> Analysis:
    tree, parsed = np.array(heads, np.int32), sentence.copy()
    parsed.heads = list(heads[1:])
    kept = sentence.fixed_cells("deprels")
    parsed.deprels = [
        kept.get(index) or ((label or "dep") if heads[index + 1] else root_label)
        for index, label in enumerate(network.labels(tree))
    ]
    parsed.confidence.pop("heads", None)
    return Analysis(parsed, _violations(rules, network, tree))


def _violations(rules: Rules, network: Network, tree: Heads) -> list[Violation]:
    heads, words = tree[1:], network.words[1:]
    found = [
        Violation(rule.name, rule.weight, (int(word),))
        for rule, broken in network.broken((heads, words))
        if broken.any()
        for word in words[broken & (words > 0)]
    ]
    for rule, broken in network.broken_by_pairs((heads[:, None], words[:, None]), (heads, words)):
        pairs = np.argwhere(np.triu(broken)) + 1
        found += [Violation(rule.name, rule.weight, tuple(pair)) for pair in pairs.tolist()]
    if rules.projective:
        crossing = np.flatnonzero(lifted(tree) != tree).tolist()
        found += [Violation("projective", inf, (word,)) for word in crossing]
    return sorted(found, key=lambda violation: (-violation.weight, violation.words))


def _doubts(sentence: Sentence, parser: Annotator | None) -> Scores:
    """[n + 1, n + 1]: minus the log-probability of each arc or, without a parser, its length."""
    heads, words = np.indices((len(sentence) + 1,) * 2)
    lengths = np.abs(heads - words) * (heads > 0)
    if parser is None:
        return lengths.astype(float)
    if isinstance(parser, MstParser):
        return -np.log(parser.marginals(sentence).clip(LEAST_CHANCE))
    # Other parsers give one tree. What each of its arcs lacks goes to the other heads, near first.
    parser.annotate(parsed := sentence.copy(), confidence=True)
    sure = np.array([0, *parsed.confidence.get("heads", [1] * len(parsed))]).clip(0.5, 0.99)
    return -np.log(np.where(heads == [0, *parsed.heads], sure, (1 - sure) / (lengths + 2)))
