from libc.stdint cimport uint32_t, uint64_t


cdef struct Hash:
    uint64_t value
    uint64_t shift


cdef Hash hash_code(uint32_t code) noexcept nogil
cdef Hash append(Hash prefix, uint32_t code) noexcept nogil
cdef Hash hash_codes(const uint32_t* codes, Py_ssize_t count) noexcept nogil
cdef Hash hash_text(str text) noexcept
