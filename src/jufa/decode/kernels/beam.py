"""Beam search over the transition system (Zhang and Clark 2008). A width of 1 is greedy."""

import cython
from cython.cimports.jufa.decode.kernels.transitions import (
    ACTION_COUNT,
    Config,
    Goal,
    Policy,
    advance,
    is_legal,
    outline,
    read_heads,
    start,
)
from cython.cimports.libc.stdint import int32_t
from cython.cimports.libc.stdlib import free, malloc

FIXED_ARC = cython.declare(cython.double, 1e9)


def best_heads(policy: Policy, width: int, fixed):
    """int32 [n + 1]: the best tree found, holding all `fixed` heads if a projective tree can."""
    beam: Beam = Beam(policy, width)
    goal: Goal = None if fixed is None else Goal(fixed)
    if fixed is not None and len(fixed) != policy.size + 1:
        raise ValueError("the fixed heads are not those of this sentence")
    with cython.nogil:
        beam.search(goal, -FIXED_ARC)
    return read_heads(beam.best(2 * policy.size), policy.size)


@cython.final
@cython.cclass
class Beam:
    def __init__(self, policy: Policy, width: int):
        if width < 1:
            raise ValueError("a beam holds at least one hypothesis")
        self._policy = policy
        self._width = width
        self._configs = cython.cast(
            cython.pointer[Config], malloc((2 * policy.size + 1) * width * cython.sizeof(Config))
        )
        self._candidates = cython.cast(
            cython.pointer[Candidate], malloc(ACTION_COUNT * width * cython.sizeof(Candidate))
        )
        if not self._configs or not self._candidates:
            raise MemoryError

    def __dealloc__(self):
        free(self._configs)
        free(self._candidates)

    def search(self, goal, cost_weight):
        """Each arc of `goal`, if there is one, adds `cost_weight` to a path that loses it."""
        scores = cython.declare(cython.float[ACTION_COUNT])
        costs = cython.declare(int32_t[ACTION_COUNT], [0, 0, 0])
        size: int32_t = self._policy.size
        alive: cython.Py_ssize_t = 1
        step: cython.Py_ssize_t
        i: cython.Py_ssize_t
        action: int32_t
        start(self._configs)
        for step in range(2 * size):
            count: cython.Py_ssize_t = 0
            for i in range(alive):
                config: cython.pointer[Config] = self.best(step) + i
                self._policy.score(config, scores)
                if goal is not None:
                    goal.costs(config, costs)
                for action in range(ACTION_COUNT):
                    if is_legal(config, action, size):
                        score = config.score + scores[action] + cost_weight * costs[action]
                        cost: int32_t = config.cost + costs[action]
                        self._offer(Candidate(config, action, cost, score), count)
                        count += 1
            alive = self._keep_best(count, self.best(step + 1))

    def best(self, step):
        """The best hypothesis after `step` actions. The others follow it in order."""
        return self._configs + step * self._width

    def _offer(self, candidate, count):
        """Insert a candidate among the `count` that are already in order."""
        while count and self._candidates[count - 1].score < candidate.score:
            self._candidates[count] = self._candidates[count - 1]
            count -= 1
        self._candidates[count] = candidate

    def _keep_best(self, count, kept):
        """Of hypotheses with one outline only the best is kept, which leaves room for rivals."""
        alive: cython.Py_ssize_t = 0
        i: cython.Py_ssize_t
        for i in range(count):
            chosen: cython.pointer[Candidate] = self._candidates + i
            if alive == self._width:
                break
            mark: int32_t = self._policy.mark(chosen.config.top.head)
            advance(chosen.config, chosen.action, mark, kept + alive)
            kept[alive].score = chosen.score
            kept[alive].cost = chosen.cost
            twin: cython.Py_ssize_t = 0
            while outline(kept + twin) != outline(kept + alive):
                twin += 1
            alive += twin == alive
        return alive
