"""Let user words compete with a main dictionary's, as in jieba, so that 台中 leaves 平台中 alone.

The words of both make a lattice. A user word stays if the likeliest path through it, by word
frequencies alone, has a cut at both its ends. So it can lose to a word that crosses or holds it,
but never to its own parts.
"""

import cython
from cython.cimports.jufa.features.kernels.matcher import Match, Matches
from cython.cimports.jufa.text.kernels.units import code_points
from cython.cimports.libc.math import log, logf
from cython.cimports.libc.stdint import uint8_t, uint32_t
from cython.cimports.libc.stdlib import calloc, free, malloc

# For user words with no frequency, on the scale of jieba's counts. Two characters often meet by
# chance, and more seldom do.
SHORT_COUNT = cython.declare(cython.float, 100)
LONG_COUNT = cython.declare(cython.float, 20_000)
ON_PATH = cython.declare(uint32_t, 0xFFFFFFFF)
LOG_SCALE = 8
DELETED = 255


@cython.final
@cython.cclass
class Rivals:
    def __init__(self, folding, listed, log_counts, user_counts, total: int):
        """The values of `listed`, whose words are folded, index `log_counts`.

        Those are uint8, to stay in the cache: natural logs times `LOG_SCALE`, or `DELETED`. The
        values of the user's words index `user_counts`, doubles that may grow, with 0 for none.
        """
        self._folded, self._listed = folding.table, listed
        self._log_counts, self._user_counts = log_counts, user_counts
        self._log_total = log(total)

    def drop_beaten(self, units, own):
        """A single character always goes: it would only split the words that the model finds."""
        if not own.count or own.items[own.count - 1].end - own.items[own.count - 1].start == 1:
            own.count = 0
            return 0
        listed: Matches = self._search(units)
        size: cython.Py_ssize_t = units.length + 1
        steps = cython.cast(
            cython.pointer[Step], malloc((listed.count + own.count + 1) * cython.sizeof(Step))
        )
        best = cython.cast(cython.p_double, calloc(size, 12))
        try:
            if not steps or not best:
                raise MemoryError
            # For each place, the last step that ends there, and later the best one's start.
            last = cython.cast(cython.pointer[uint32_t], best + size)
            self._link(listed, own, steps, last)
            self._mark_path(steps, last, best, size)
            kept: cython.Py_ssize_t = 0
            match: Match
            for match in own.items[: own.count]:
                own.items[kept] = match
                ends_cut: cython.bint = (last[match.start] == ON_PATH) & (
                    last[match.end] == ON_PATH
                )
                kept += ends_cut & (match.end - match.start > 1)
            own.count = kept
        finally:
            free(steps)
            free(best)
        return 0

    def _search(self, units):
        codes: cython.pointer[uint32_t] = code_points(units.text, 0)
        i: cython.Py_ssize_t
        for i in range(units.length):
            codes[i] = self._folded[codes[i]] if codes[i] < self._folded.shape[0] else codes[i]
        try:
            return self._listed.search(codes, units.length)
        finally:
            free(codes)

    def _link(self, listed, own, steps, last):
        user_counts: cython.const[cython.double][::1] = self._user_counts
        step: cython.float = 1.0 / LOG_SCALE
        deleted: uint8_t = DELETED
        at: uint32_t = 0
        match: Match
        for match in listed.items[: listed.count]:
            log_count: uint8_t = self._log_counts[match.value]
            if log_count != deleted:
                at += 1
                steps[at] = Step(match.start, log_count * step, last[match.end])
                last[match.end] = at
        for match in own.items[: own.count]:
            if match.end - match.start > 1 and match.value < user_counts.shape[0]:
                usual: cython.float = SHORT_COUNT if match.end - match.start == 2 else LONG_COUNT
                count: cython.float = user_counts[match.value] or usual
                at += 1
                steps[at] = Step(match.start, logf(count), last[match.end])
                last[match.end] = at
        return 0

    def _mark_path(self, steps, last, best, size):
        """A character in no word counts as seen once."""
        end: cython.Py_ssize_t
        for end in range(1, size):
            at: uint32_t = last[end]
            start: uint32_t = end - 1
            top: cython.double = best[start]
            while at:
                score: cython.double = best[steps[at].start] + steps[at].log_count
                start, top = steps[at].start if score > top else start, max(score, top)
                at = steps[at].other
            last[end], best[end] = start, top - self._log_total
        end = size - 1
        while end:
            start = last[end]
            last[end], end = ON_PATH, start
        last[0] = ON_PATH
