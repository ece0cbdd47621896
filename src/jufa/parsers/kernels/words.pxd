from libc.stdint cimport int32_t, uint64_t

cdef enum:
    WORD, UPOS, XPOS, TAG, FIRST, LAST, LENGTH, SHAPE, MARK
    POSITION, VERBS, COMMAS, PUNCTS, DES, JOINS, DEPTH
    BEHIND, OPENER, AHEAD, CLOSER, REST, VERB, PATTERN
    COLUMN_COUNT


cdef class Words:
    cdef object _array
    cdef uint64_t* cells
    cdef readonly int32_t size

    cdef void _look_behind(self) noexcept nogil
    cdef void _look_ahead(self) noexcept nogil
