from libc.stdint cimport int32_t, uint64_t

cdef enum:
    NOBODY = -5  # an empty slot
    FREE = -1  # a word whose head is open
    NOT_ROOT = -2  # the same, if that head must be a word

cdef enum:
    SHIFT, LEFT, RIGHT, ACTION_COUNT

cdef struct Side:
    int32_t outer, second, count, marks

cdef struct Subtree:
    int32_t head
    Side left, right

cdef struct Config:
    Subtree top, front
    Config* below
    Config* previous
    int32_t action, cost
    uint64_t stack
    double score


cdef class Goal:
    cdef const int32_t[::1] heads
    cdef int32_t[::1] _leftmost, _rightmost, _inward

    cdef void costs(self, const Config* config, int32_t* costs) noexcept nogil
    cdef int32_t next_action(self, const Config* config) noexcept nogil


cdef class Policy:
    cdef int32_t size

    cdef void score(self, const Config* config, float* scores) noexcept nogil
    cdef int32_t mark(self, int32_t word) noexcept nogil


cdef void start(Config* config) noexcept nogil
cdef bint is_legal(const Config* config, int32_t action, int32_t size) noexcept nogil
cdef void advance(Config* config, int32_t action, int32_t mark, Config* result) noexcept nogil
cdef uint64_t outline(Config* config) noexcept nogil
cdef object read_heads(const Config* config, int32_t size)
