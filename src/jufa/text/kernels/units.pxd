from libc.stdint cimport int32_t, uint8_t, uint32_t


cdef extern from "Python.h":
    Py_UCS4* PyUnicode_AsUCS4(object text, Py_UCS4* buffer, Py_ssize_t size, int null) except NULL


# In the order of KINDS in unicode_tables.py.
cdef enum Kind:
    OTHER, LETTER, UPPER, HAN, DIGIT, EMOJI, FLAG_HALF, MARK, PREPEND, SPACE


# What is known of the place before a unit; with no bit set, the model decides.
cdef enum Edge:
    CUT = 1
    JOIN = 2
    GAP = 4


# Below this many characters, letting go of the GIL costs more than it gives other threads.
cdef enum:
    LONG_TEXT = 256


cdef class Units:
    cdef readonly str text
    cdef readonly Py_ssize_t count
    cdef Py_ssize_t length
    cdef uint32_t* codes
    cdef uint32_t* symbols
    cdef int32_t* starts
    cdef int32_t* ends
    cdef uint8_t* edges


cdef class Scanner:
    cdef const uint32_t[::1] _folded

    cpdef Units scan(self, str text)
    cdef void _scan(self, Units units) noexcept nogil


cdef uint32_t* code_points(str text, Py_ssize_t spare) except NULL
cdef uint8_t kind_of(uint32_t code) noexcept nogil
