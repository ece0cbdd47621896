"""Apply templates to hashed cells, giving the hash that each spelt-out feature would have."""

import cython
import numpy as np
from cython.cimports.jufa.features.kernels.hashing import Hash, hash_text
from cython.cimports.libc.stdint import int64_t, uint64_t

from jufa.features.kernels.hashing import hash_cells

REACH = 8
OUTSIDE = cython.declare(Hash[17])


def outside_text(distance: int) -> str:
    """What a macro reads this many rows before (negative) or after its sequence."""
    return f"_B{distance:+}"


for _distance in range(-REACH, REACH + 1):
    OUTSIDE[REACH + _distance] = hash_text(outside_text(_distance))


@cython.final
@cython.cclass
class Expander:
    def __init__(self, templates):
        self.count = len(templates)
        self._prefixes = hash_cells([t.literals[0] for t in templates])
        self._literals = hash_cells([literal for t in templates for literal in t.literals[1:]])
        references = [reference for t in templates for reference in t.references]
        self._references = np.array(references, np.int32).reshape(-1, 2)
        self._firsts = np.cumsum([0, *[len(t.references) for t in templates]], dtype=np.int32)

    def expand(self, cells, length, columns, keys):
        """Fill `keys` [length, templates] for one sequence."""
        count: cython.Py_ssize_t = self.count
        template: cython.Py_ssize_t
        piece: cython.Py_ssize_t
        i: cython.Py_ssize_t
        for template in range(count):
            key: cython.pointer[uint64_t] = keys + template
            for i in range(length):
                key[i * count] = self._prefixes[template, 0]
            for piece in range(self._firsts[template], self._firsts[template + 1]):
                row: cython.Py_ssize_t = self._references[piece, 0]
                column: cython.Py_ssize_t = self._references[piece, 1]
                literal: Hash = Hash(self._literals[piece, 0], self._literals[piece, 1])
                for i in range(length):
                    at: cython.Py_ssize_t = row + i
                    if 0 <= at < length:
                        cell: Hash = cells[at * columns + column]
                    else:
                        cell = OUTSIDE[8 + (at if at < 0 else at - length + 1)]
                    value: uint64_t = key[i * count] * cell.shift + cell.value
                    key[i * count] = value * literal.shift + literal.value

    def expand_all(
        self,
        cells: cython.const[uint64_t][:, :, ::1],
        offsets: cython.const[int64_t][::1],
        keys: uint64_t[:, ::1],
    ) -> None:
        columns: cython.Py_ssize_t = cells.shape[1]
        hashes: cython.pointer[Hash] = cython.NULL
        if columns:
            hashes = cython.cast(cython.pointer[Hash], cython.address(cells[0, 0, 0]))
        i: cython.Py_ssize_t
        with cython.nogil:
            for i in range(offsets.shape[0] - 1):
                at: cython.Py_ssize_t = offsets[i]
                length: cython.Py_ssize_t = offsets[i + 1] - at
                target: cython.pointer[uint64_t] = cython.address(keys[0, 0]) + at * self.count
                self.expand(hashes + at * columns, length, columns, target)
