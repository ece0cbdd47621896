from libc.stdint cimport uint32_t


cdef Py_ssize_t url_end(const uint32_t* codes, Py_ssize_t start) noexcept nogil
cdef Py_ssize_t email_start(const uint32_t* codes, Py_ssize_t at, Py_ssize_t floor) noexcept nogil
cdef Py_ssize_t email_end(const uint32_t* codes, Py_ssize_t at) noexcept nogil
