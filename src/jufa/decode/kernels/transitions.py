"""The arc-hybrid transition system (Kuhlmann, Gómez-Rodríguez and Satta 2011), root last.

SHIFT moves the front of the queue to the stack. LEFT hangs the top of the stack on the front, and
RIGHT hangs it on the word below. Word n + 1 ends the queue and takes the one word that is left, so
any 2n legal actions build a projective tree with a single root.

A configuration never changes. It points to the one whose top lies below its own, so hypotheses
share their stacks and an action takes constant time.
"""

import cython
import numpy as np
from cython.cimports.libc.stdint import int32_t, uint64_t

OPEN_HEADS = FREE, NOT_ROOT


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _leaf(tree: cython.pointer[Subtree], word: int32_t) -> cython.void:
    tree.head = word
    tree.left = Side(NOBODY, NOBODY, 0, 0)
    tree.right = tree.left


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _attach(side: cython.pointer[Side], word: int32_t, mark: int32_t) -> cython.void:
    side[0] = Side(word, side.outer, side.count + 1, side.marks | mark)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _hashed(before: uint64_t, tree: cython.pointer[Subtree]) -> uint64_t:
    base: uint64_t = 0x9E3779B97F4A7C15
    return ((before * base + tree.head) * base + tree.left.outer) * base + tree.right.outer


def start(config):
    """The empty stack has word 0 on top, and lies below itself."""
    _leaf(cython.address(config.top), 0)
    _leaf(cython.address(config.front), 1)
    config.below = config
    config.previous = cython.NULL
    config.action = SHIFT
    config.cost = 0
    config.stack = 0
    config.score = 0


def is_legal(config, action, size):
    if action == SHIFT:
        return config.front.head <= size
    if action == RIGHT:
        return config.below.top.head != 0
    return config.top.head != 0 and (config.front.head <= size or config.below.top.head == 0)


def advance(config, action, mark, result):
    """`mark` is that of the top word: a head collects the marks of its dependents."""
    result[0] = config[0]
    result.previous = config
    result.action = action
    if action == SHIFT:
        result.top = config.front
        result.below = config
        _leaf(cython.address(result.front), config.front.head + 1)
    else:
        result.top = config.below.top
        result.below = config.below.below
        side: cython.pointer[Side] = cython.address(result.front.left)
        _attach(side if action == LEFT else cython.address(result.top.right), config.top.head, mark)
    result.stack = _hashed(result.below.stack, cython.address(result.top))


def outline(config):
    """A hash of the open words and their outermost dependents, which mostly decide the future."""
    return _hashed(config.stack, cython.address(config.front))


def read_heads(config, size):
    """int32 [n + 1]: the head of each word in a final configuration. Cell 0 is unused."""
    result = np.zeros(size + 1, np.int32)
    heads: int32_t[::1] = result
    while config.previous:
        if config.action == RIGHT:
            heads[config.previous.top.head] = config.top.head
        elif config.action == LEFT and config.front.head <= size:
            heads[config.previous.top.head] = config.front.head
        config = config.previous
    return result


@cython.cclass
class Policy:
    """What a search needs of a model: scores for the three actions in a sentence of `size`."""

    def score(self, config, scores):
        scores[SHIFT] = scores[LEFT] = scores[RIGHT] = 0

    def mark(self, word):
        return 0


@cython.final
@cython.cclass
class Goal:
    """Arcs to aim for: a gold tree, or the few that a caller fixed. `heads` is int32 [n + 1]."""

    def __init__(self, heads):
        self.heads = heads
        size: int32_t = len(heads) - 1
        # Each word's outermost dependents, and from each dependent the next one inward.
        self._leftmost, self._rightmost, self._inward = np.zeros((3, size + 2), np.int32)
        word: int32_t
        for word in range(1, size + 1):
            head: int32_t = self.heads[word]
            if head > size:
                raise ValueError(f"head {head} is outside the sentence")
            if 0 <= head < word:
                self._inward[word] = self._rightmost[head]
                self._rightmost[head] = word
            elif head > word and not self._leftmost[head]:
                self._leftmost[head] = word

    def costs(self, config, costs):
        """How many wanted arcs each action puts out of reach (Goldberg and Nivre 2013)."""
        size: int32_t = cython.cast(int32_t, self.heads.shape[0]) - 1
        top: int32_t = config.top.head
        front: int32_t = config.front.head
        below: int32_t = config.below.top.head
        orphans: int32_t = 0
        word: int32_t = self._rightmost[top]
        while word >= front:
            orphans += 1
            word = self._inward[word]
        head: int32_t = self.heads[top]
        costs[RIGHT] = orphans + (head >= front)
        if front > size:
            costs[LEFT] = head == NOT_ROOT
            costs[SHIFT] = 0
            return
        costs[LEFT] = orphans + (head == below or head > front)
        costs[SHIFT] = 0
        head = self.heads[front]
        deepest: int32_t = min(self._leftmost[front] or front, head if head >= 0 else front)
        while config.top.head >= deepest:
            word = config.top.head
            costs[SHIFT] += word == head and word != top
            if word == 0:
                break
            costs[SHIFT] += self.heads[word] == front
            config = config.below

    def next_action(self, config):
        """The action that builds a whole projective tree, attaching each word as soon as it can."""
        top: int32_t = config.top.head
        if top == 0 or self._rightmost[top] >= config.front.head:
            return SHIFT
        if self.heads[top] == config.front.head:
            return LEFT
        if self.heads[top] == config.below.top.head and self.heads[top]:
            return RIGHT
        return SHIFT if config.front.head < self.heads.shape[0] else LEFT
