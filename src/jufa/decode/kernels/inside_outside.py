"""Arc marginals over projective trees: the inside pass of Eisner's algorithm, and its gradient."""

import cython
import numpy as np
from cython.cimports.libc.math import INFINITY, exp, log


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _log_sum(terms: cython.double[::1], count: cython.Py_ssize_t) -> cython.double:
    """Also turns each term into its share of the sum."""
    best: cython.double = -INFINITY
    total: cython.double = 0
    i: cython.Py_ssize_t
    for i in range(count):
        best = max(best, terms[i])
    for i in range(count):
        terms[i] = exp(terms[i] - best) if best > -INFINITY else 0
        total += terms[i]
    for i in range(count):
        terms[i] /= max(total, 1.0)
    return best + log(total)


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _sum_span(
    complete: cython.double[:, ::1],
    incomplete: cython.double[:, ::1],
    head: cython.Py_ssize_t,
    end: cython.Py_ssize_t,
    whole: cython.bint,
    terms: cython.double[::1],
) -> cython.double:
    """The log sum over the splits of a complete span if `whole`, else of an incomplete one."""
    step: cython.Py_ssize_t = 1 if end > head else -1
    i: cython.Py_ssize_t
    for i in range((end - head) * step):
        near: cython.Py_ssize_t = head + i * step
        if whole:
            terms[i] = incomplete[head, near + step] + complete[near + step, end]
        else:
            terms[i] = complete[head, near] + complete[end, near + step]
    return _log_sum(terms, (end - head) * step)


def arc_marginals(arcs: cython.const[cython.double][:, ::1]):
    """float64 [n + 1, n + 1], or None if the allowed arcs make no tree."""
    size: cython.Py_ssize_t = arcs.shape[0] - 1
    complete: cython.double[:, ::1]
    incomplete: cython.double[:, ::1]
    complete_mass: cython.double[:, ::1]
    marginals: cython.double[:, ::1]
    complete, incomplete, complete_mass, marginals = np.zeros((4, size + 1, size + 1))
    terms: cython.double[::1] = np.empty(size + 1)
    width: cython.Py_ssize_t
    head: cython.Py_ssize_t
    end: cython.Py_ssize_t
    step: cython.Py_ssize_t
    i: cython.Py_ssize_t
    with cython.nogil:
        for width in range(1, size):
            for head in range(1, size + 1):
                for step in range(-1, 2, 2):
                    end = head + step * width
                    if 1 <= end <= size:
                        incomplete[head, end] = arcs[head, end] + _sum_span(
                            complete, incomplete, head, end, False, terms
                        )
                        complete[head, end] = _sum_span(
                            complete, incomplete, head, end, True, terms
                        )
        for head in range(1, size + 1):
            terms[head - 1] = arcs[0, head] + complete[head, 1] + complete[head, size]
        total: cython.double = _log_sum(terms, size)
        for head in range(1, size + 1):
            marginals[0, head] = complete_mass[head, 1] = terms[head - 1]
            complete_mass[head, size] = terms[head - 1]
        for width in range(size - 1, 0, -1):
            for head in range(1, size + 1):
                for step in range(-1, 2, 2):
                    end = head + step * width
                    if not 1 <= end <= size:
                        continue
                    _sum_span(complete, incomplete, head, end, True, terms)
                    for i in range(width):
                        mass: cython.double = complete_mass[head, end] * terms[i]
                        marginals[head, head + (i + 1) * step] += mass
                        complete_mass[head + (i + 1) * step, end] += mass
                    _sum_span(complete, incomplete, head, end, False, terms)
                    for i in range(width):
                        mass = marginals[head, end] * terms[i]
                        complete_mass[head, head + i * step] += mass
                        complete_mass[end, head + (i + 1) * step] += mass
    return np.array(marginals) if total > -INFINITY else None
