"""Keys of slot templates. Stored models depend on this arithmetic: it must never change."""

import cython
from cython.cimports.libc.stdint import int32_t, int64_t, uint64_t

BASE = cython.declare(uint64_t, 0xA0761D6478BD642F)
LIMITS = MAX_TEMPLATES, MAX_ATOMS, WIDTH
KINDS = {"cell": CELL, "number": NUMBER, "difference": DIFFERENCE, "equality": EQUALITY}


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _bucket(difference: int64_t) -> int64_t:
    """0 to 4 as they are, then one value each for 5-6, 7-10, 11-20 and more, with the sign."""
    size: int64_t = max(difference, -difference)
    size = min(size, 5) + (size > 6) + (size > 10) + (size > 20)
    return size if difference > 0 else -size


@cython.final
@cython.cclass
class SlotTable:
    """Made by `jufa.features.slots.Slots`, which checks what it passes."""

    def __init__(self, tables, salts, columns):
        self._groups, self._atoms, self._members, self._slots = tables
        self._salts = salts
        self._columns = columns
        self.groups = len(self._groups)
        self.size = len(salts)

    def signature(self, group, slots):
        """A hash of the slots that a group reads: equal signatures give equal keys."""
        span = cython.cast(cython.pointer[Group], cython.address(self._groups[group, 0]))
        result: uint64_t = group + 1
        i: cython.Py_ssize_t
        for i in range(span.first_slot, span.first_slot + span.slots):
            result = result * BASE + slots[self._slots[i]]
        return result * BASE

    def keys(self, group, cells, slots, keys):
        """Write the keys of one group, and return how many."""
        span = cython.cast(cython.pointer[Group], cython.address(self._groups[group, 0]))
        atom = cython.cast(cython.pointer[Atom], cython.address(self._atoms[span.first_atom, 0]))
        values = cython.declare(uint64_t[MAX_ATOMS])
        i: cython.Py_ssize_t
        j: cython.Py_ssize_t
        for i in range(span.atoms):
            value: uint64_t = slots[atom.slot]
            if atom.kind != NUMBER:
                value = cells[slots[atom.slot] * self._columns + atom.offset]
                if atom.kind != CELL:
                    value = cells[slots[atom.other] * self._columns + atom.offset] - value
                    value = _bucket(value) if atom.kind == DIFFERENCE else value == 0
            values[i] = value
            atom += 1
        member: cython.pointer[int32_t] = cython.address(self._members[span.first_template, 0])
        for i in range(span.templates):
            key: uint64_t = self._salts[span.first_template + i]
            for j in range(member[0]):
                key = key * BASE + values[member[j + 1]]
            keys[i] = key
            member += WIDTH + 1
        return span.templates

    def all_keys(self, cells, slots, keys):
        """Write the keys of every group: `size` in all."""
        group: cython.Py_ssize_t
        for group in range(self.groups):
            keys += self.keys(group, cells, slots, keys)
