from libc.stdint cimport int32_t, uint64_t


cdef enum:
    UNKNOWN = 0
    BEGIN = 1
    END = 2
    TILE = 512
    FEW = 8


cdef struct Node:
    int32_t word
    float score


cdef struct Context:
    int32_t start
    float backoff


cdef class Trie:
    cdef object _arrays, _suffix_array
    cdef int32_t[::1] guide
    cdef uint64_t scale
    cdef Node* nodes
    cdef Context* contexts
    cdef int32_t[::1] suffixes
    cdef int32_t context_count, order

    cdef int32_t child(self, int32_t node, int32_t word) noexcept nogil
    cdef float step(self, int32_t* state, int32_t word) noexcept nogil
    cdef int32_t _bucket(self, int32_t first, int32_t length, int32_t word) noexcept nogil
    cdef int _make_guide(self) except -1
    cdef void _score_tile(self, const int32_t* tokens, int32_t count, float* out) noexcept nogil
