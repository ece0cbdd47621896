"""Choosing the label of each arc of a finished tree, by multinomial logistic regression."""

import cython
import numpy as np
from cython.cimports.jufa.decode.kernels.transitions import NOBODY
from cython.cimports.jufa.learn.kernels.linear import softmax
from cython.cimports.jufa.parsers.kernels.scorer import Scorer
from cython.cimports.jufa.parsers.kernels.words import COLUMN_COUNT, MARK
from cython.cimports.libc.stdint import int32_t

# A dependent, its head and grandparent; its siblings before and after; its outermost and
# innermost left dependent and outermost right one; and the outermost dependents of its head.
WORD_SLOTS = "d", "h", "g", "before", "after", "dl", "dl2", "dr", "hl", "hr"
NUMBER_SLOTS = "dl_tags", "dr_tags", "hl_tags", "hr_tags", "side"


@cython.cfunc
def _tree_slots(scorer: Scorer, heads: cython.const[int32_t][::1]) -> int32_t[:, ::1]:
    size: int32_t = scorer.words.size
    slots: int32_t[:, ::1] = np.zeros((size + 1, SLOT_COUNT), np.int32)
    latest: int32_t[::1] = np.zeros(size + 1, np.int32)
    word: int32_t
    slot: cython.int
    for word in range(size + 1):
        for slot in range(DL_TAGS):
            slots[word, slot] = NOBODY
    for word in range(1, size + 1):
        head: int32_t = heads[word]
        mark: int32_t = cython.cast(int32_t, scorer.words.cells[word * COLUMN_COUNT + MARK])
        if latest[head]:
            slots[word, BEFORE] = latest[head]
            slots[latest[head], AFTER] = word
        latest[head] = word
        if word > head:
            slots[head, DR] = word
            slots[head, DR_TAGS] |= mark
        else:
            slots[head, DL if slots[head, DL] == NOBODY else DL2] = word
            slots[head, DL_TAGS] |= mark
    for word in range(1, size + 1):
        head = heads[word]
        slots[word, D] = word
        slots[word, H] = head
        slots[word, G] = heads[head]
        slots[word, HL] = slots[head, DL]
        slots[word, HR] = slots[head, DR]
        slots[word, HL_TAGS] = slots[head, DL_TAGS]
        slots[word, HR_TAGS] = slots[head, DR_TAGS]
        slots[word, SIDE] = word > head
    return slots


def best_labels(scorer: Scorer, heads, names: list) -> list:
    """The name of each word's best label. `heads` is a tree, as int32 [n + 1]."""
    slots: int32_t[:, ::1] = _tree_slots(scorer, heads)
    scores: cython.float[::1] = np.empty(scorer.linear.outputs, np.float32)
    word: cython.Py_ssize_t
    label: cython.Py_ssize_t
    with cython.nogil:
        for word in range(1, slots.shape[0]):
            scorer.score(cython.address(slots[word, 0]), cython.address(scores[0]))
            best: cython.Py_ssize_t = 0
            for label in range(scores.shape[0]):
                if scores[label] > scores[best]:
                    best = label
            slots[word, 0] = cython.cast(int32_t, best)
    return [names[slots[word, 0]] for word in range(1, slots.shape[0])]


def learn_labels(scorer: Scorer, heads, labels: cython.const[int32_t][::1]) -> None:
    """One gradient step for each word. `labels` is int32 [n], and negative where unknown."""
    slots: int32_t[:, ::1] = _tree_slots(scorer, heads)
    scores: cython.float[::1] = np.empty(scorer.linear.outputs, np.float32)
    word: cython.Py_ssize_t
    label: cython.Py_ssize_t
    with cython.nogil:
        for word in range(1, slots.shape[0]):
            gold: int32_t = labels[word - 1]
            if gold < 0:
                continue
            scorer.score(cython.address(slots[word, 0]), cython.address(scores[0]))
            softmax(cython.address(scores[0]), scores.shape[0])
            if scores[gold] > 0.98:
                continue
            # Leaving out the unlikely labels keeps the rows sparse.
            for label in range(scores.shape[0]):
                scores[label] = (label == gold) - (scores[label] if scores[label] > 0.01 else 0)
            scorer.update(cython.address(slots[word, 0]), cython.address(scores[0]), True)
