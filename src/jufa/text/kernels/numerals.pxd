from libc.stdint cimport uint8_t, uint32_t


cdef void join_numerals(const uint32_t* symbols, Py_ssize_t count, uint8_t* edges) noexcept nogil
