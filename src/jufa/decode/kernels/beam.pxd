from libc.stdint cimport int32_t

from jufa.decode.kernels.transitions cimport Config, Goal, Policy

cdef struct Candidate:
    Config* config
    int32_t action, cost
    double score


cdef class Beam:
    cdef Config* _configs
    cdef Candidate* _candidates
    cdef Policy _policy
    cdef Py_ssize_t _width

    cdef void search(self, Goal goal, double cost_weight) noexcept nogil
    cdef Config* best(self, Py_ssize_t step) noexcept nogil
    cdef void _offer(self, Candidate candidate, Py_ssize_t count) noexcept nogil
    cdef Py_ssize_t _keep_best(self, Py_ssize_t count, Config* kept) noexcept nogil
