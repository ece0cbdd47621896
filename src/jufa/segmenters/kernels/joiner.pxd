from libc.stdint cimport int8_t, int32_t, uint8_t, uint32_t, uint64_t

from jufa.features.kernels.index cimport KeyIndex
from jufa.text.kernels.units cimport LONG_TEXT, Units


cdef enum:
    MAX_JOINED = 31
    PREFIXES = MAX_JOINED + 2
    SMALL_WORK = 4 * LONG_TEXT
    FILTER_BITS = 15


# What the vocabulary says of a word. All but the last are stored, so they must never change.
cdef enum Role:
    JOINED = 1  # It is one coarse word.
    COMMON = 2  # It is too common to be taken for part of a name.
    NO_STEM = 4  # It takes no suffix.
    SUFFIX = 8
    NAME_DOT = 16
    ORDINARY = 32  # It is tagged as a name, but has another sense too.
    BEGINNING = 128  # A joined word begins with it.


# The words of a text, and the hash of each of the text's beginnings.
cdef struct Text:
    const uint32_t* codes
    const int32_t* starts
    const int32_t* ends
    uint8_t* edges
    Py_ssize_t count
    uint64_t* hashes


cdef class Joiner:
    cdef const uint32_t[::1] _folded
    cdef const int8_t[:, ::1] _name_odds
    cdef const uint8_t[::1] _character_roles
    cdef KeyIndex _index
    cdef uint8_t[::1] _roles
    cdef uint64_t[::1] _filter
    cdef uint64_t _powers[MAX_JOINED + 1]

    cdef int mark(self, Units words) except -1
    cdef void _mark(self, Units words, uint64_t* work) noexcept nogil
    cdef Py_ssize_t _join_listed(self, Text* text, Py_ssize_t first, uint8_t role) noexcept nogil
    cdef inline bint _takes_suffix(self, Text* text, Py_ssize_t first) noexcept nogil
    cdef void _join_name(self, Text* text, Py_ssize_t surname) noexcept nogil
    cdef void _join_suffix(self, Text* text, Py_ssize_t suffix) noexcept nogil
    cdef void _join_at_dot(self, Text* text, Py_ssize_t dot) noexcept nogil
    cdef inline uint64_t _key(self, Text* text, Py_ssize_t first, Py_ssize_t last) noexcept nogil
    cdef inline bint _may_be_listed(self, uint64_t key) noexcept nogil
    cdef inline uint8_t _role(self, Text* text, Py_ssize_t first, Py_ssize_t last) noexcept nogil
    cdef int _add(self, uint64_t key, uint8_t role) except -1
