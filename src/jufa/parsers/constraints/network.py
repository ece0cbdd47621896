"""The constraint network of one sentence: what every arc, and every pair of arcs, would cost."""

from collections.abc import Iterator, Sequence
from functools import cached_property

import numpy as np

from jufa.decode.trees import Heads, Scores
from jufa.parsers.constraints.rules import Rule, Rules
from jufa.parsers.constraints.scope import Numbers, Scope, Sheet, Texts
from jufa.text import Sentence

HARD = 1e7
"""What a broken hard rule costs: more than the weighted rules come to."""
PAIRS_AT_ONCE = 50_000
Arcs = tuple[Numbers, Numbers]
"""Heads and dependents, which broadcast."""


class Network:
    def __init__(self, rules: Rules, sentence: Sentence, hard_only: bool = False) -> None:
        self.sheet = Sheet(sentence)
        used = [r for r in rules.constraints.values() if r.weight > HARD or not hard_only]
        self.unary = [rule for rule in used if not rule.over_pairs]
        self.binary = [rule for rule in used if rule.over_pairs]
        self.words = np.arange(len(sentence) + 1)
        self.grid: Arcs = self.words[:, None], self.words[None, :]
        self.label_names = ["", *(name for name, _ in rules.labels)]
        self._labels = np.zeros((len(self.words),) * 2, np.intp)
        scope = Scope(self.sheet, head=self.grid[0], dep=self.grid[1])
        for number, (_, holds) in reversed(list(enumerate(rules.labels, 1))):
            np.copyto(self._labels, number, where=holds(scope))
        for index, label in sentence.fixed_cells("deprels").items():
            if label:
                self._labels[:, index + 1] = len(self.label_names)
                self.label_names.append(label)

    def labels(self, heads: Heads) -> list[str]:
        """The label that the rules give each word's arc, or the empty string."""
        return list(self._label((heads[1:], self.words[1:])).spelt())

    @cached_property
    def costs(self) -> Scores:
        """[n + 1, n + 1]: by the rules over one arc, with the head first."""
        return _total(self.broken(self.grid), self._labels.shape)

    def pair_costs(self, arcs: Arcs, others: Arcs, rules: Sequence[Rule] | None = None) -> Scores:
        shape = np.broadcast_shapes(*map(np.shape, (*arcs, *others)))
        return _total(self.broken_by_pairs(arcs, others, rules), shape)

    def broken(self, arcs: Arcs) -> Iterator[tuple[Rule, Numbers]]:
        scope = Scope(self.sheet, head=arcs[0], dep=arcs[1], label=self._label(arcs))
        return ((rule, rule.broken(scope)) for rule in self.unary)

    def broken_by_pairs(
        self, arcs: Arcs, others: Arcs, rules: Sequence[Rule] | None = None
    ) -> Iterator[tuple[Rule, Numbers]]:
        """Two arcs break a rule once, whichever of them comes first in it."""
        one, other = self._pair_scope(arcs, others), self._pair_scope(others, arcs)
        real = (arcs[1] != others[1]) & (arcs[1] > 0) & (others[1] > 0)
        for rule in self.binary if rules is None else rules:
            yield rule, (rule.broken(one) | rule.broken(other)) & real

    def propagated(self, allowed: Numbers) -> Numbers:
        """`allowed` without the arcs that the hard rules leave no place in any tree.

        An arc goes if it breaks one alone, or with every head that is left to some other word; this
        repeats until nothing changes (arc consistency, Mackworth 1977). A long sentence is checked
        only against the words with the fewest heads left, which are those that prune.
        """
        allowed = allowed & (self.costs < HARD)
        hard = [rule for rule in self.binary if rule.weight > HARD]
        while hard and (left := allowed[:, 1:].sum(axis=0)).all():
            order = np.argsort(left, kind="stable")
            narrow = order[left[order].cumsum() * left.sum() <= PAIRS_AT_ONCE]
            if not narrow.size:
                break
            heads, words = np.nonzero(allowed)
            numbers, other_heads = np.nonzero(allowed[:, narrow + 1].T)
            others = other_heads[:, None], narrow[numbers, None] + 1
            clash = self.pair_costs((heads, words), others, hard) > 0
            firsts = np.searchsorted(numbers, np.arange(len(narrow)))
            unsupported = np.logical_and.reduceat(clash, firsts).any(axis=0)
            if not unsupported.any():
                break
            allowed[heads[unsupported], words[unsupported]] = False
        return allowed

    def _label(self, arcs: Arcs) -> Texts:
        return Texts(self.label_names, self._labels[arcs])

    def _pair_scope(self, first: Arcs, second: Arcs) -> Scope:
        return Scope(
            self.sheet,
            **dict(zip(("head", "dep", "head2", "dep2"), (*first, *second), strict=True)),
            label=self._label(first),
            label2=self._label(second),
        )


def _total(breaches: Iterator[tuple[Rule, Numbers]], shape: tuple[int, ...]) -> Scores:
    total = np.zeros(shape)
    for rule, broken in breaches:
        np.add(total, min(rule.weight, HARD), out=total, where=broken)
    return total
