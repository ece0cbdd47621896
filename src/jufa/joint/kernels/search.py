"""Beam search over the transition system, with a lattice in place of the queue.

SHIFT also chooses the next word and its tag. A word that covers k places counts as 2k - 1 steps
and an arc as one, so all analyses take as many steps and compete with those that have come as far
(Hatori, Matsuzaki, Miyao and Tsujii 2012).
"""

import cython
import numpy as np
from cython.cimports.jufa.decode.kernels.transitions import (
    ACTION_COUNT,
    SHIFT,
    Goal,
    advance,
    is_legal,
    outline,
    read_heads,
    start,
)
from cython.cimports.jufa.joint.kernels.rows import PathRows
from cython.cimports.jufa.parsers.kernels.stack import LinearPolicy
from cython.cimports.libc.stdint import int32_t, uint64_t
from cython.cimports.libc.stdlib import calloc, free, malloc


@cython.final
@cython.cclass
class LatticeSearch:
    """Edges are in order of their starts. Places count from 1, and the last edge is the end."""

    policy: LinearPolicy
    rows: PathRows
    goal: Goal
    starts: cython.const[int32_t][::1]
    ends: cython.const[int32_t][::1]
    firsts: cython.const[int32_t][::1]
    scores: cython.const[cython.double][::1]
    costs: cython.const[cython.double][::1]
    cost_weight: cython.double
    size: int32_t
    width: int32_t
    origin: Hypothesis
    kept: cython.pointer[Hypothesis]
    moves: cython.pointer[Move]
    counts: cython.pointer[int32_t]

    def __init__(self, policy, rows, starts, ends, scores, width: int):
        self.policy, self.rows, self.width = policy, rows, width
        self.starts, self.ends, self.scores = starts, ends, scores
        self.size = starts[len(starts) - 1] - 1
        self.firsts = np.searchsorted(starts, np.arange(self.size + 3)).astype(np.int32)
        self.costs = np.zeros(len(starts))
        steps: cython.Py_ssize_t = 2 * self.size + 1
        # A step keeps `width` hypotheses, and after them has room for the gold one.
        self.kept = cython.cast(
            cython.pointer[Hypothesis], malloc(steps * (width + 1) * cython.sizeof(Hypothesis))
        )
        self.moves = cython.cast(
            cython.pointer[Move], malloc(steps * 2 * width * cython.sizeof(Move))
        )
        self.counts = cython.cast(cython.pointer[int32_t], calloc(steps, 4))
        if not self.kept or not self.moves or not self.counts:
            raise MemoryError
        start(cython.address(self.origin.rows))
        start(cython.address(self.origin.places))
        self.origin.rows.front.head = 0

    def __dealloc__(self):
        free(self.kept)
        free(self.moves)
        free(self.counts)

    def best(self, fixed, penalty: float) -> tuple:
        """The best edges, and the head of each place. Each `fixed` head lost costs `penalty`."""
        self.goal = None if fixed is None else Goal(fixed)
        self.cost_weight = -penalty
        with cython.nogil:
            self.search()
        last: cython.pointer[Hypothesis] = self.at(2 * self.size)
        heads = read_heads(cython.address(last.places), self.size)
        edges = []
        while last.previous:
            if last.rows.action == SHIFT:
                edges.append(last.edge)
            last = last.previous
        return edges[:0:-1], heads

    def learn(self, edges: cython.const[int32_t][::1], heads, costs, margin: float) -> None:
        """One max-violation update towards `edges`, the end included, and their tree by place.

        They must win by `margin` for each arc lost, and for each unit of a wrong edge's `costs`.
        """
        self.goal, self.costs, self.cost_weight = Goal(heads), costs, margin
        scores = cython.declare(cython.float[ACTION_COUNT])
        gold: cython.pointer[Hypothesis] = cython.address(self.origin)
        worst: cython.pointer[Hypothesis] = cython.NULL
        violation: cython.double = 0
        shifted: cython.Py_ssize_t = 0
        with cython.nogil:
            self.search()
            while not shifted or gold.step < 2 * self.size:
                move: Move = Move(gold, SHIFT, gold.edge, gold.score, 0)
                if shifted:
                    move.action = self.goal.next_action(cython.address(gold.places))
                    self.policy.score(cython.address(gold.rows), scores)
                    move.score += scores[move.action]
                if move.action == SHIFT:
                    move.edge = edges[shifted]
                    move.score += self.scores[move.edge]
                    shifted += 1
                gold = self.at(self.step_after(move)) + self.width
                self.make(move, gold)
                rival: cython.pointer[Hypothesis] = self.at(gold.step)
                if self.counts[gold.step] and rival.cost and rival.score - gold.score >= violation:
                    violation, worst = rival.score - gold.score, gold
            if worst:
                self.update(worst, self.at(worst.step))

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def update(
        self, gold: cython.pointer[Hypothesis], rival: cython.pointer[Hypothesis]
    ) -> cython.int:
        """Reward one's actions and punish the other's, back to where they parted."""
        while gold.history != rival.history:
            if gold.previous and (gold.step >= rival.step or not rival.previous):
                if gold.previous.previous:
                    self.policy._reward(cython.address(gold.rows), 1)
                gold = gold.previous
            else:
                if rival.previous.previous:
                    self.policy._reward(cython.address(rival.rows), -1)
                rival = rival.previous
        return 0

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def search(self) -> cython.void:
        scores = cython.declare(cython.float[ACTION_COUNT])
        lost = cython.declare(int32_t[ACTION_COUNT], [0, 0, 0])
        step: int32_t
        i: int32_t
        action: int32_t
        self.offer_edges(Move(cython.address(self.origin), SHIFT, 0, 0, 0), 1)
        for step in range(2 * self.size + 1):
            for i in range(self.keep_best(step)):
                source: cython.pointer[Hypothesis] = self.at(step) + i
                self.policy.score(cython.address(source.rows), scores)
                if self.goal is not None:
                    self.goal.costs(cython.address(source.places), lost)
                for action in range(ACTION_COUNT):
                    if is_legal(cython.address(source.places), action, self.size):
                        score = source.score + scores[action] + self.cost_weight * lost[action]
                        cost: cython.double = source.cost + lost[action]
                        move: Move = Move(source, action, source.edge, score, cost)
                        if action == SHIFT:
                            self.offer_edges(move, self.ends[source.edge])
                        else:
                            self.offer(move)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def offer_edges(self, shift: Move, place: int32_t) -> cython.void:
        edge: int32_t
        for edge in range(self.firsts[place], self.firsts[place + 1]):
            score = shift.score + self.scores[edge] + self.cost_weight * self.costs[edge]
            self.offer(Move(shift.source, SHIFT, edge, score, shift.cost + self.costs[edge]))

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def offer(self, move: Move) -> cython.void:
        """Insert a move among the best into its step. Twins drop out, so spares are kept."""
        step: int32_t = self.step_after(move)
        moves: cython.pointer[Move] = self.moves + cython.cast(cython.size_t, step) * 2 * self.width
        rank: int32_t = self.counts[step]
        if rank < 2 * self.width:
            self.counts[step] += 1
        elif move.score > moves[rank - 1].score:
            rank -= 1
        else:
            return
        while rank and moves[rank - 1].score < move.score:
            moves[rank] = moves[rank - 1]
            rank -= 1
        moves[rank] = move

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def keep_best(self, step: int32_t) -> int32_t:
        """Make the best moves into a step, one for each outline, and return how many."""
        moves: cython.pointer[Move] = self.moves + cython.cast(cython.size_t, step) * 2 * self.width
        kept: cython.pointer[Hypothesis] = self.at(step)
        outlines = cython.declare(uint64_t[MAX_WIDTH])
        alive: int32_t = 0
        i: int32_t
        for i in range(self.counts[step]):
            if alive == self.width:
                break
            self.make(moves[i], kept + alive)
            outlines[alive] = outline(cython.address(kept[alive].rows))
            twin: int32_t = 0
            while outlines[twin] != outlines[alive]:
                twin += 1
            alive += twin == alive
        return alive

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def make(self, move: Move, result: cython.pointer[Hypothesis]) -> cython.void:
        source: cython.pointer[Hypothesis] = move.source
        mark: int32_t = self.policy.mark(source.rows.top.head)
        advance(cython.address(source.rows), move.action, mark, cython.address(result.rows))
        advance(cython.address(source.places), move.action, 0, cython.address(result.places))
        if not source.previous:  # The first word comes with nothing to shift.
            result.rows.top = source.rows.top
            result.places.top = source.places.top
        if move.action == SHIFT:
            result.rows.front.head = self.rows.extended(source.rows.front.head, move.edge)
            result.places.front.head = self.starts[move.edge]
        base: uint64_t = 0x9E3779B97F4A7C15
        result.history = source.history * base + move.edge * ACTION_COUNT + move.action + 1
        result.previous, result.edge, result.step = source, move.edge, self.step_after(move)
        result.score, result.cost = move.score, move.cost

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def step_after(self, move: Move) -> int32_t:
        step: int32_t = move.source.step + (move.source.previous != cython.NULL)
        if move.action == SHIFT:
            step += 2 * (self.ends[move.edge] - self.starts[move.edge] - 1)
        return step

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def at(self, step: cython.Py_ssize_t) -> cython.pointer[Hypothesis]:
        """The best hypothesis of a step. The others follow it in order."""
        return self.kept + step * (self.width + 1)
