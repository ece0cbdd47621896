"""What the greedy parser adds: its training examples, and its two policies that are not linear."""

import cython
import numpy as np
from cython.cimports.jufa.decode.kernels.transitions import (
    ACTION_COUNT,
    Config,
    Goal,
    advance,
    is_legal,
    start,
)
from cython.cimports.jufa.features.kernels.index import KeyIndex
from cython.cimports.jufa.features.kernels.slots import MAX_TEMPLATES
from cython.cimports.jufa.parsers.kernels.stack import SLOT_COUNT, WordPolicy, fill_slots
from cython.cimports.libc.stdint import int32_t, uint64_t

BARRED = 1 << 30
SAMPLE = cython.declare(cython.Py_ssize_t, 4096)


def decisions(policy: WordPolicy, tree, fixed, explore: cython.bint):
    """Parse towards a projective `tree`, around the `fixed` heads, and note each real choice.

    Gives the slots [choices, slots], the arcs that each action loses [choices, 3] or BARRED, and
    the action taken [choices]. That is the oracle's or, with `explore`, the policy's.
    """
    goal: Goal = Goal(tree)
    limits: Goal = Goal(fixed)
    steps: cython.Py_ssize_t = 2 * policy.size
    memory: cython.uchar[::1] = np.empty((steps + 1) * cython.sizeof(Config), np.uint8)
    config = cython.cast(cython.pointer[Config], cython.address(memory[0]))
    slots: int32_t[:, ::1] = np.empty((steps, SLOT_COUNT), np.int32)
    costs: int32_t[:, ::1] = np.empty((steps, ACTION_COUNT), np.int32)
    taken: int32_t[::1] = np.empty(steps, np.int32)
    broken = cython.declare(int32_t[ACTION_COUNT])
    scores = cython.declare(cython.float[ACTION_COUNT], [0, 0, 0])
    barred: int32_t = BARRED
    count: cython.Py_ssize_t = 0
    action: int32_t
    start(config)
    for _ in range(steps):
        fill_slots(config, cython.address(slots[count, 0]))
        goal.costs(config, cython.address(costs[count, 0]))
        limits.costs(config, broken)
        if explore:
            policy.score(config, scores)
        best: int32_t = -1
        choices: int32_t = 0
        for action in range(ACTION_COUNT):
            if broken[action] or not is_legal(config, action, policy.size):
                costs[count, action] = barred
            else:
                choices += 1
                best = action if best < 0 or scores[action] > scores[best] else best
        if best < 0:
            raise ValueError("no projective tree holds the fixed heads")
        taken[count] = best if explore else goal.next_action(config)
        advance(config, taken[count], policy.mark(config.top.head), config + 1)
        config += 1
        count += choices > 1
    return np.asarray(slots)[:count], np.asarray(costs)[:count], np.asarray(taken)[:count]


@cython.final
@cython.cclass
class TreePolicy(WordPolicy):
    """A node is a template, the nodes for no and yes (0 at a leaf), and the key it asks about."""

    nodes: cython.const[int32_t][:, ::1]
    questions: cython.const[uint64_t][::1]
    votes: cython.const[cython.float][:, ::1]

    def __init__(self, templates, words, nodes, questions, votes):
        super().__init__(templates, words)
        self.nodes = nodes
        self.questions = questions
        self.votes = votes

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def score(
        self, config: cython.pointer[cython.const[Config]], scores: cython.p_float
    ) -> cython.void:
        keys = cython.declare(uint64_t[MAX_TEMPLATES])
        self.keys(config, keys)
        node: int32_t = 0
        while self.nodes[node, 1]:
            node = self.nodes[node, 2 if keys[self.nodes[node, 0]] == self.questions[node] else 1]
        action: cython.int
        for action in range(ACTION_COUNT):
            scores[action] = self.votes[node, action]


@cython.final
@cython.cclass
class MemoryPolicy(WordPolicy):
    """The stored cases that agree in the first template are searched; if none does, a sample is.

    `cases` [cases, templates] holds rows of `index`. The cases with row r in the first template lie
    from `starts[r]` to `starts[r + 1]`.
    """

    index: KeyIndex
    cases: cython.const[int32_t][:, ::1]
    starts: cython.const[int32_t][::1]
    actions: cython.const[cython.uchar][::1]
    weights: cython.const[int32_t][::1]

    def __init__(self, templates, words, index, cases, starts, actions, weights):
        super().__init__(templates, words)
        self.index = index
        self.cases = cases
        self.starts = starts
        self.actions = actions
        self.weights = weights

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def score(
        self, config: cython.pointer[cython.const[Config]], scores: cython.p_float
    ) -> cython.void:
        keys = cython.declare(uint64_t[MAX_TEMPLATES])
        rows = cython.declare(int32_t[MAX_TEMPLATES])
        # The nearest cases, best first, each as overlap * 4 + action.
        nearest = cython.declare(int32_t[7], [0, 0, 0, 0, 0, 0, 0])
        self.keys(config, keys)
        self.index.find(keys, self.templates.size, rows)
        case: cython.Py_ssize_t = self.starts[rows[0]]
        end: cython.Py_ssize_t = self.starts[rows[0] + 1]
        if case == end:
            case, end = 0, self.cases.shape[0]
        stride: cython.Py_ssize_t = (end - case) // SAMPLE + 1
        i: cython.Py_ssize_t
        while case < end:
            rank: int32_t = 1
            for i in range(self.templates.size):
                rank += self.weights[i] * (self.cases[case, i] == rows[i])
            rank = rank * 4 + self.actions[case]
            if rank > nearest[6]:
                for i in range(7):
                    nearest[i], rank = max(nearest[i], rank), min(nearest[i], rank)
            case += stride
        scores[0] = scores[1] = scores[2] = 0
        for i in range(7):
            if nearest[i]:
                scores[nearest[i] & 3] += 1.0 / (1 + 0.002 * (nearest[0] // 4 - nearest[i] // 4))
