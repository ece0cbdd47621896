from libc.stdint cimport int32_t, uint64_t

cdef enum:
    MAX_TEMPLATES = 512
    MAX_ATOMS = 128  # different atoms in one group
    WIDTH = 6  # atoms in one template

cdef enum:
    CELL, NUMBER, DIFFERENCE, EQUALITY

cdef struct Atom:
    int32_t kind, slot, other, offset

cdef struct Group:
    int32_t first_atom, atoms, first_template, templates, first_slot, slots


cdef class SlotTable:
    cdef int32_t[:, ::1] _groups, _atoms, _members
    cdef const int32_t[::1] _slots
    cdef const uint64_t[::1] _salts
    cdef Py_ssize_t _columns
    cdef readonly Py_ssize_t groups, size

    cdef uint64_t signature(self, Py_ssize_t group, const int32_t* slots) noexcept nogil
    cdef Py_ssize_t keys(
        self, Py_ssize_t group, const uint64_t* cells, const int32_t* slots, uint64_t* keys
    ) noexcept nogil
    cdef void all_keys(self, const uint64_t* cells, const int32_t* slots, uint64_t* keys) noexcept nogil
