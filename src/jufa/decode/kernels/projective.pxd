from libc.stdint cimport int32_t

cdef enum:
    COMPLETE, INCOMPLETE, BETWEEN, SPAN_KINDS


cdef class Parts:
    cdef readonly bint grandparents

    cdef double sibling(self, int32_t head, int32_t inner, int32_t word) noexcept nogil
    cdef double stop(self, int32_t head, int32_t outermost, bint right) noexcept nogil
    cdef double grandchild(self, int32_t grandparent, int32_t head, int32_t word) noexcept nogil
