from libc.stdint cimport int32_t


cdef void viterbi(
    float* scores, Py_ssize_t length, Py_ssize_t states, Py_ssize_t labels,
    const float* transitions, Py_ssize_t stride, float beam, int32_t* path,
) noexcept nogil

cdef double forward_backward(
    const float* scores, Py_ssize_t length, Py_ssize_t labels,
    const double* factors, Py_ssize_t stride, double* work,
    float* marginals, double* pairs, double sign,
) noexcept nogil
