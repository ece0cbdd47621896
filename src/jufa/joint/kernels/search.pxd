from libc.stdint cimport int32_t, uint64_t

from jufa.decode.kernels.transitions cimport Config

cdef enum:
    MAX_WIDTH = 256

cdef struct Hypothesis:
    Config rows  # Its words are rows of the table that templates read.
    Config places  # The same, with each word named by the place where it starts.
    Hypothesis* previous
    int32_t edge, step
    uint64_t history
    double score, cost

cdef struct Move:
    Hypothesis* source
    int32_t action, edge
    double score, cost
