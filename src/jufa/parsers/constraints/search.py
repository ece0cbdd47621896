"""The cheapest trees of a constraint network, by branch and bound.

A tree decoder gives the bound, counting the rules over pairs only where one arc of the pair is
settled. A branch settles an arc, or forbids it.
"""

import heapq
from bisect import insort
from collections.abc import Callable
from itertools import count
from typing import NamedTuple

import numpy as np

from jufa.decode.trees import Heads, NoTreeError, Scores
from jufa.parsers.constraints.network import HARD, Network
from jufa.parsers.constraints.scope import Numbers

ROUNDING = 1e-9


class Branch(NamedTuple):
    bound: float
    age: int
    costs: Scores
    open_words: Numbers
    tree: Heads


class Search:
    def __init__(self, network: Network, decode: Callable[[Scores], Heads], costs: Scores) -> None:
        """`costs` is the network's, with infinity for the arcs that are ruled out."""
        self.network, self.decode, self.costs = network, decode, costs
        self.found: list[tuple[float, list[int]]] = []
        """Every tree met so far with its whole cost, cheapest first."""
        self._clashes: dict[bytes, Scores] = {}
        self._rivals: dict[tuple[int, int], Scores] = {}
        self._ages = count()

    def run(self, wanted: int, steps: int) -> bool:
        """Whether `steps` branchings proved that the first trees found are the `wanted` best.

        If the best breaks no hard rule, the search also goes on until it has a second such tree.
        """
        waiting = self._branch(self.costs, self.network.words > 0)
        while waiting:
            branches = [heapq.heappop(waiting)]
            # Following one branch to its end finds good trees long before the bounds meet.
            while branches and branches[0].bound < self._worth_having(wanted) - ROUNDING:
                if (steps := steps - 1) < 0:
                    return False
                branches = sorted(self._split(branches[0]))
                if branches[1:]:
                    heapq.heappush(waiting, branches[1])
        return True

    def _worth_having(self, wanted: int) -> float:
        costs = [cost for cost, _ in self.found[: max(wanted, 2)]] + [np.inf]
        last = costs[min(wanted, len(costs)) - 1]
        return max(last, HARD) if costs[0] < HARD <= costs[1] else last

    def _split(self, branch: Branch) -> list[Branch]:
        _, _, costs, open_words, tree = branch
        if not open_words.any():
            return []
        unpaid = self._clashes[tree.tobytes()] @ open_words
        word = int(np.where(open_words, unpaid, -1).argmax())
        head = int(tree[word])
        if (head, word) not in self._rivals:
            arc = np.array(head), np.array(word)
            self._rivals[head, word] = self.network.pair_costs(arc, self.network.grid)
        still_open = open_words & (self.network.words != word)
        without, settled = costs.copy(), costs + self._rivals[head, word] * still_open
        settled[:, word], without[head, word] = np.inf, np.inf
        settled[head, word] = costs[head, word]
        return self._branch(settled, still_open) + self._branch(without, open_words)

    def _branch(self, costs: Scores, open_words: Numbers) -> list[Branch]:
        """The branch of these arcs, unless they make no tree."""
        try:
            tree = self.decode(-costs)
        except NoTreeError:
            return []
        words = self.network.words
        if tree.tobytes() not in self._clashes:
            clashes = self.network.pair_costs((tree[:, None], words[:, None]), (tree, words))
            self._clashes[tree.tobytes()] = clashes
            cost = self.costs[tree, words][1:].sum() + clashes.sum() / 2
            insort(self.found, (float(cost), tree.tolist()))
        bound = float(costs[tree, words][1:].sum())
        return [Branch(bound, next(self._ages), costs, open_words, tree)]
