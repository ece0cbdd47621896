"""Turn dictionary matches into constraints on the edges between units."""

import cython
from cython.cimports.jufa.features.kernels.matcher import Match
from cython.cimports.jufa.text.kernels.units import CUT, GAP, JOIN
from cython.cimports.libc.stdint import int32_t, uint8_t
from cython.cimports.libc.stdlib import calloc, free


def keep_whole(units, matches):
    """Force the longest matches first, then the leftmost. None may split a unit or a number."""
    if not matches.count:
        return 0
    # By character offset: 1 + the unit that starts, or ends, there; 0 once it is taken.
    starting = cython.cast(cython.pointer[int32_t], calloc(2 * (units.length + 1), 4))
    if not starting:
        raise MemoryError
    ending: cython.pointer[int32_t] = starting + units.length + 1
    edges: cython.pointer[uint8_t] = units.edges
    unit: int32_t
    i: cython.Py_ssize_t
    for unit in range(units.count):
        starting[units.starts[unit]] = ending[units.ends[unit]] = unit + 1
    last: cython.Py_ssize_t = matches.count
    while last:
        first: cython.Py_ssize_t = last - 1
        while first and _length(matches.items[first - 1]) == _length(matches.items[first]):
            first -= 1
        for i in range(first, last):
            # What is taken is no shorter than this match, so an overlap covers one of its ends.
            begin: int32_t = starting[matches.items[i].start] - 1
            end: int32_t = ending[matches.items[i].end]
            if begin >= 0 and end > 0 and not (edges[begin] | edges[end]) & JOIN:
                for unit in range(begin, end):
                    edges[unit] = edges[unit] & GAP | (CUT if unit == begin else JOIN)
                    starting[units.starts[unit]] = ending[units.ends[unit]] = 0
                edges[end] |= CUT
        last = first
    free(starting)
    return 0


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _length(match: Match) -> int32_t:
    return match.end - match.start
