"""Scoring a configuration of the transition system, and the global perceptron that trains it."""

import cython
import numpy as np
from cython.cimports.jufa.decode.kernels.beam import Beam
from cython.cimports.jufa.decode.kernels.transitions import (
    ACTION_COUNT,
    Config,
    Goal,
    Policy,
    Side,
    advance,
    start,
)
from cython.cimports.jufa.features.kernels.slots import SlotTable
from cython.cimports.jufa.parsers.kernels.scorer import Scorer
from cython.cimports.jufa.parsers.kernels.words import COLUMN_COUNT, MARK, Words
from cython.cimports.libc.stdint import int32_t

# s0 tops the stack and b0 fronts the queue. For each side (l, r) of a word: its outermost
# dependent, the second outermost, how many it has, and the set of their tags.
SIDES = "s0l", "s0r", "s1l", "s1r", "b0l"
WORD_SLOTS = "s0", "s1", "s2", "b0", *(side + rank for side in SIDES for rank in ("", "2"))
NUMBER_SLOTS = tuple(f"{side}_{number}" for side in SIDES for number in ("count", "tags"))
ACTIONS = ACTION_COUNT


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _fill_side(side: Side, slots: cython.pointer[int32_t]) -> cython.void:
    slots[0] = side.outer
    slots[1] = side.second
    slots[10] = side.count
    slots[11] = side.marks


def fill_slots(config, slots):
    slots[0] = config.top.head
    slots[1] = config.below.top.head
    slots[2] = config.below.below.top.head
    slots[3] = config.front.head
    _fill_side(config.top.left, slots + 4)
    _fill_side(config.top.right, slots + 6)
    _fill_side(config.below.top.left, slots + 8)
    _fill_side(config.below.top.right, slots + 10)
    _fill_side(config.front.left, slots + 12)


@cython.cclass
class WordPolicy(Policy):
    """The base of the policies that read templates."""

    def __init__(self, templates: SlotTable, words: Words):
        self.templates = templates
        self.words = words
        self.size = words.size

    def mark(self, word):
        return cython.cast(int32_t, self.words.cells[word * COLUMN_COUNT + MARK])

    def keys(self, config, keys):
        slots = cython.declare(int32_t[SLOT_COUNT])
        fill_slots(config, slots)
        self.templates.all_keys(self.words.cells, slots, keys)


@cython.cclass
class LinearPolicy(WordPolicy):
    def __init__(self, scorer: Scorer):
        super().__init__(scorer.templates, scorer.words)
        self.scorer = scorer

    def score(self, config, scores):
        slots = cython.declare(int32_t[SLOT_COUNT])
        fill_slots(config, slots)
        self.scorer.score(slots, scores)

    def learn_globally(self, heads, width: int, margin: cython.double) -> None:
        """One max-violation update (Huang, Fayong and Guo 2012) towards a projective tree.

        The gold path must win by `margin` for each arc that its rival loses.
        """
        goal: Goal = Goal(heads)
        beam: Beam = Beam(self, width)
        memory: cython.uchar[::1] = np.empty((2 * self.size + 1) * cython.sizeof(Config), np.uint8)
        path = cython.cast(cython.pointer[Config], cython.address(memory[0]))
        scores = cython.declare(cython.float[ACTION_COUNT])
        worst: cython.Py_ssize_t = 0
        violation: cython.double = 0
        step: cython.Py_ssize_t
        with cython.nogil:
            beam.search(goal, margin)
            start(path)
            for step in range(1, 2 * self.size + 1):
                gold: cython.pointer[Config] = path + step - 1
                action: int32_t = goal.next_action(gold)
                self.score(gold, scores)
                advance(gold, action, self.mark(gold.top.head), gold + 1)
                path[step].score += scores[action]
                rival: cython.pointer[Config] = beam.best(step)
                if rival.cost and rival.score - path[step].score >= violation:
                    violation = rival.score - path[step].score
                    worst = step
            shared: cython.Py_ssize_t = worst
            rival = beam.best(worst)
            for step in range(worst, 0, -1):
                if rival.action != path[step].action:
                    shared = step - 1
                rival = rival.previous
            rival = beam.best(worst)
            for step in range(worst, shared, -1):
                self._reward(path + step, 1)
                self._reward(rival, -1)
                rival = rival.previous

    def _reward(self, config, amount):
        """Add `amount` to the weights of the action that led to `config`."""
        slots = cython.declare(int32_t[SLOT_COUNT])
        gradient = cython.declare(cython.float[ACTION_COUNT], [0, 0, 0])
        gradient[config.action] = amount
        fill_slots(config.previous, slots)
        return self.scorer.update(slots, gradient, amount > 0)
