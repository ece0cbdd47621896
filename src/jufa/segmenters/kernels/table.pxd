from libc.stdint cimport int8_t, int16_t, int32_t, uint32_t

from jufa.features.kernels.index cimport KeyIndex


cdef enum:
    COMMON = 3072
    WINDOW = 192
    MAX_TAGS = 6
    MAX_VOTES = WINDOW * 5 * MAX_TAGS


cdef class TableScorer:
    cdef Py_ssize_t _tags
    cdef float _scale
    cdef const float[::1] _bias
    cdef const int32_t[::1] _ranks
    cdef uint32_t[:, ::1] _groups
    cdef KeyIndex _pair_index, _skip_index
    cdef const int16_t[:, ::1] _singles
    cdef const int8_t[:, ::1] _pairs
    cdef const int8_t[:, ::1] _skips

    cdef void score(self, const uint32_t* symbols, Py_ssize_t length, float* scores) noexcept nogil
    cdef inline void _score_tile(
        self, const uint32_t* window, Py_ssize_t length, Py_ssize_t tags, float* scores
    ) noexcept nogil
    cdef inline void _find_pairs(
        self, const uint32_t* window, const int32_t* ranks, Py_ssize_t count, int32_t* rows
    ) noexcept nogil
    cdef inline int32_t _rank(self, uint32_t symbol) noexcept nogil
