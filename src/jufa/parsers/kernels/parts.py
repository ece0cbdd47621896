"""Sibling and grandchild parts scored by linear models, on the projective decoder's demand."""

import cython
from cython.cimports.jufa.decode.kernels.projective import Parts
from cython.cimports.jufa.decode.kernels.transitions import NOBODY
from cython.cimports.jufa.parsers.kernels.scorer import Scorer
from cython.cimports.libc.stdint import int32_t

# x is the inner sibling or the grandparent. The end of a side is a sibling part without a d.
WORD_SLOTS = "h", "x", "d"
NUMBER_SLOTS = ("side",)


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _score(scorer: Scorer, h: int32_t, x: int32_t, d: int32_t, side: int32_t) -> cython.double:
    slots = cython.declare(int32_t[4], [h, x, d, side])
    score: cython.float = 0
    scorer.score(slots, cython.address(score))
    return score


@cython.final
@cython.cclass
class LinearParts(Parts):
    siblings: Scorer
    grandchildren: Scorer

    def __init__(self, siblings, grandchildren):
        self.siblings = siblings
        self.grandchildren = grandchildren
        self.grandparents = True

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def sibling(self, head: int32_t, inner: int32_t, word: int32_t) -> cython.double:
        return _score(self.siblings, head, NOBODY if inner == head else inner, word, word > head)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def stop(self, head: int32_t, outermost: int32_t, right: cython.bint) -> cython.double:
        return _score(
            self.siblings, head, NOBODY if outermost == head else outermost, NOBODY, right
        )

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def grandchild(self, grandparent: int32_t, head: int32_t, word: int32_t) -> cython.double:
        side: int32_t = (head > grandparent) * 2 + (word > head)
        return _score(self.grandchildren, head, grandparent, word, side)


def tree_parts(heads: list) -> tuple:
    """The slots of a tree's sibling parts and of its grandchild parts, as two sets of tuples."""
    siblings, grandchildren = set(), set()
    size: cython.int = len(heads)
    word: cython.int
    side: cython.int
    for side in range(2):
        outermost = [NOBODY] * size
        for word in range(1, size) if side else range(size - 1, 0, -1):
            head = heads[word]
            if (word > head) == side:
                siblings.add((head, outermost[head], word, side))
                outermost[head] = word
                if head:
                    grandchildren.add((head, heads[head], word, (head > heads[head]) * 2 + side))
        siblings.update([(word, outermost[word], NOBODY, side) for word in range(1 - side, size)])
    return siblings, grandchildren
