"""Vector arithmetic whose result, unlike BLAS's, is the same at any number of threads."""

import cython

BLOCK = cython.declare(cython.Py_ssize_t, 1024)


def dot(a: cython.const[cython.float][::1], b: cython.const[cython.float][::1]) -> float:
    """Summed in float32 within a block, for speed, and in float64 across blocks."""
    if a.shape[0] != b.shape[0]:
        raise ValueError("the vectors differ in length")
    lanes = cython.declare(cython.float[16])
    total: cython.double = 0
    block: cython.Py_ssize_t
    i: cython.Py_ssize_t
    lane: cython.Py_ssize_t
    with cython.nogil:
        for block in range(a.shape[0] // BLOCK):
            for lane in range(16):
                lanes[lane] = 0
            for i in range(block * BLOCK, (block + 1) * BLOCK, 16):
                for lane in range(16):
                    lanes[lane] += a[i + lane] * b[i + lane]
            for lane in range(16):
                total += lanes[lane]
        for i in range(a.shape[0] // BLOCK * BLOCK, a.shape[0]):
            total += a[i] * b[i]
    return total


def add_scaled(
    target: cython.float[::1], factor: cython.float, source: cython.const[cython.float][::1]
) -> None:
    if target.shape[0] != source.shape[0]:
        raise ValueError("the vectors differ in length")
    i: cython.Py_ssize_t
    with cython.nogil:
        for i in range(target.shape[0]):
            target[i] += factor * source[i]
