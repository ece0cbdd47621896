"""The neighbours of each arc in a finished tree, which the labeller reads."""

import cython
import numpy as np
from cython.cimports.jufa.decode.kernels.transitions import NOBODY
from cython.cimports.jufa.parsers.kernels.words import COLUMN_COUNT, MARK, Words
from cython.cimports.libc.stdint import int32_t

# A dependent, its head and grandparent; its siblings before and after; its outermost and
# innermost left dependent and outermost right one; and the outermost dependents of its head.
WORD_SLOTS = "d", "h", "g", "before", "after", "dl", "dl2", "dr", "hl", "hr"
NUMBER_SLOTS = "dl_tags", "dr_tags", "hl_tags", "hr_tags", "side"


def tree_slots(words: Words, heads: cython.const[int32_t][::1]) -> np.ndarray:
    """int32 [n, slots], for a tree."""
    size: int32_t = words.size
    slots: int32_t[:, ::1] = np.zeros((size + 1, SLOT_COUNT), np.int32)
    latest: int32_t[::1] = np.zeros(size + 1, np.int32)
    word: int32_t
    slot: cython.int
    for word in range(size + 1):
        for slot in range(DL_TAGS):
            slots[word, slot] = NOBODY
    for word in range(1, size + 1):
        head: int32_t = heads[word]
        mark: int32_t = cython.cast(int32_t, words.cells[word * COLUMN_COUNT + MARK])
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
    return np.asarray(slots)[1:]
