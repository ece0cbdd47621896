"""Viterbi and forward-backward over a linear chain.

Transitions are [states, labels]. With a `stride` of 0 all positions share them; otherwise those
into position t start at `t * stride`. A score of `FORBIDDEN` or less masks its cell.
"""

import cython
from cython.cimports.libc.math import expf, log
from cython.cimports.libc.stdint import int32_t, int64_t

FORBIDDEN = -1e30
MAX_LABELS = 1024
_FORBIDDEN = cython.declare(cython.float, FORBIDDEN)


def viterbi(scores, length, states, labels, transitions, stride, beam, path):
    """Write the best states to `path`, and each cell's best prefix score over `scores`.

    `scores` is [length, states]. In a first-order chain `states` equals `labels`; in a second-order
    one a state is `previous * labels + label`. States over `beam` behind the best are not extended.
    """
    if states == 4 and labels == 2:  # Constant sizes let the compiler unroll the segmenter's case.
        _viterbi(scores, length, 4, 2, transitions, stride, beam, path)
    else:
        _viterbi(scores, length, states, labels, transitions, stride, beam, path)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _viterbi(
    scores: cython.p_float,
    length: cython.Py_ssize_t,
    states: cython.Py_ssize_t,
    labels: cython.Py_ssize_t,
    transitions: cython.p_const_float,
    stride: cython.Py_ssize_t,
    beam: cython.float,
    path: cython.pointer[int32_t],
) -> cython.void:
    incoming = cython.declare(cython.float[1024])
    histories: cython.Py_ssize_t = states // labels
    t: cython.Py_ssize_t
    history: cython.Py_ssize_t
    oldest: cython.Py_ssize_t
    label: cython.Py_ssize_t
    if not length:
        return
    for t in range(1, length):
        before: cython.p_float = scores + (t - 1) * states
        # Scores are kept relative to the best, or float32 would drift on a long chain.
        best: cython.float = _maximum(before, states) if labels > 2 or t % 32 == 0 else 0
        for history in range(histories):
            for label in range(labels):
                incoming[label] = _FORBIDDEN
            for oldest in range(labels):
                source: cython.Py_ssize_t = oldest * histories + history
                prefix: cython.float = before[source] - best
                if labels <= 2 or prefix >= -beam:
                    row: cython.p_const_float = transitions + t * stride + source * labels
                    for label in range(labels):
                        incoming[label] = max(incoming[label], prefix + row[label])
            for label in range(labels):
                before[states + history * labels + label] += incoming[label]
    state: cython.Py_ssize_t = 0
    last: cython.p_float = scores + (length - 1) * states
    best = _maximum(last, states)
    while state < states - 1 and last[state] != best:
        state += 1
    path[length - 1] = cython.cast(int32_t, state)
    for t in range(length - 1, 0, -1):
        before = scores + (t - 1) * states
        if states == 4 and labels == 2:
            # Choose for all four states: no load then waits for the step before, and none branches.
            row = transitions + t * stride
            choices: cython.Py_ssize_t = 0
            for source in range(4):
                prefix = before[2 + source // 2] + row[4 + source]
                choices |= (prefix > before[source // 2] + row[source]) << source
            state = (choices >> state & 1) << 1 | state >> 1
        else:
            history = 0 if histories == 1 else state // labels
            row = transitions + t * stride + (state - history * labels)
            state = history
            best = before[history] + row[history * labels]
            for oldest in range(1, labels):
                source = oldest * histories + history
                prefix = before[source] + row[source * labels]
                if prefix > best:
                    state, best = source, prefix
        path[t - 1] = cython.cast(int32_t, state)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _maximum(values: cython.p_const_float, count: cython.Py_ssize_t) -> cython.float:
    lanes = cython.declare(cython.float[8])  # separate maxima, which become vector code
    best: cython.float = values[0]
    i: cython.Py_ssize_t
    lane: cython.Py_ssize_t
    if count >= 8:
        for lane in range(8):
            lanes[lane] = values[count - 8 + lane]
        for i in range(count // 8):
            for lane in range(8):
                lanes[lane] = max(lanes[lane], values[8 * i + lane])
        values, count = lanes, 8
    for i in range(count):
        best = max(best, values[i])
    return best


def forward_backward(scores, length, labels, factors, stride, work, marginals, pairs, sign):
    """Return log Z, and add `sign` times the marginals to `marginals` and, unless NULL, `pairs`.

    `factors` is exp(transitions), and `pairs` has its shape and stride. `work` holds
    `2 * (length + 1) * labels` doubles.
    """
    if labels == 4:
        return _forward_backward(scores, length, 4, factors, stride, work, marginals, pairs, sign)
    return _forward_backward(scores, length, labels, factors, stride, work, marginals, pairs, sign)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _forward_backward(
    scores: cython.p_const_float,
    length: cython.Py_ssize_t,
    labels: cython.Py_ssize_t,
    factors: cython.p_const_double,
    stride: cython.Py_ssize_t,
    work: cython.p_double,
    marginals: cython.p_float,
    pairs: cython.p_double,
    sign: cython.double,
) -> cython.double:
    """Probabilities, rescaled to sum to 1 at each position (Rabiner 1989), so no logs per cell."""
    emissions: cython.p_double = work + length * labels
    beta: cython.p_double = emissions + length * labels
    ahead: cython.p_double = beta + labels
    log_z: cython.double = 0
    scale: cython.double = 1
    t: cython.Py_ssize_t
    source: cython.Py_ssize_t
    label: cython.Py_ssize_t
    for t in range(length):
        alpha: cython.p_double = work + t * labels
        emission: cython.p_double = emissions + t * labels
        best: cython.float = _maximum(scores + t * labels, labels)
        for label in range(labels):
            behind: cython.float = scores[t * labels + label] - best
            # A floor on all but masked cells keeps some path alive when scores are extreme.
            emission[label] = expf(max(behind, -80)) if behind > _FORBIDDEN / 2 else 0
            alpha[label] = t == 0
        for source in range(labels if t else 0):
            weight: cython.double = alpha[source - labels]
            row: cython.p_const_double = factors + t * stride + source * labels
            for label in range(labels):
                alpha[label] += weight * row[label]
        total: cython.double = 1e-300
        for label in range(labels):
            total += alpha[label] * emission[label]
        inverse: cython.double = 1 / total
        for label in range(labels):
            emission[label] *= inverse
            alpha[label] *= emission[label]
        log_z += best
        if 1e-100 < scale < 1e100 and total > 1e-100:
            scale *= total
        else:
            log_z, scale = log_z + log(scale) + log(total), 1
    for label in range(labels):
        beta[label] = 1
    for t in range(length - 1, -1, -1):
        alpha = work + t * labels
        for label in range(labels):
            marginals[t * labels + label] += sign * alpha[label] * beta[label]
            ahead[label] = beta[label] * emissions[t * labels + label]
        for source in range(labels if t else 0):
            row = factors + t * stride + source * labels
            beta[source] = _dot(row, ahead, labels)
            weight = sign * alpha[source - labels]
            if pairs and weight * weight * beta[source] * beta[source] > 1e-20:
                counts: cython.p_double = pairs + t * stride + source * labels
                for label in range(labels):
                    counts[label] += weight * row[label] * ahead[label]
    return log_z + log(scale)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _dot(a: cython.p_const_double, b: cython.p_const_double, n: cython.Py_ssize_t) -> cython.double:
    sums = cython.declare(cython.double[4], [0, 0, 0, 0])  # four chains of additions overlap
    i: cython.Py_ssize_t
    lane: cython.Py_ssize_t
    for i in range(n // 4):
        for lane in range(4):
            sums[lane] += a[4 * i + lane] * b[4 * i + lane]
    for i in range(n - n % 4, n):
        sums[0] += a[i] * b[i]
    return (sums[0] + sums[1]) + (sums[2] + sums[3])


def best_paths(
    scores: cython.float[:, ::1],
    transitions: cython.const[cython.float][:, :, ::1],
    offsets: cython.const[int64_t][::1],
    beam: cython.float,
    paths: int32_t[::1],
) -> None:
    """`viterbi` on each sequence. `jufa.decode.chain` checks the shapes."""
    states: cython.Py_ssize_t = scores.shape[1]
    labels: cython.Py_ssize_t = transitions.shape[2]
    stride: cython.Py_ssize_t = states * labels * (transitions.shape[0] > 1)
    i: cython.Py_ssize_t
    with cython.nogil:
        for i in range(offsets.shape[0] - 1):
            at: cython.Py_ssize_t = offsets[i]
            viterbi(
                cython.address(scores[0, 0]) + at * states,
                offsets[i + 1] - at,
                states,
                labels,
                cython.address(transitions[0, 0, 0]) + at * stride,
                stride,
                beam,
                cython.address(paths[0]) + at,
            )


def add_marginals(
    scores: cython.const[cython.float][:, ::1],
    factors: cython.const[cython.double][:, :, ::1],
    offsets: cython.const[int64_t][::1],
    work: cython.double[::1],
    marginals: cython.float[:, ::1],
    log_z: cython.double[::1],
) -> None:
    """`forward_backward` on each sequence."""
    labels: cython.Py_ssize_t = scores.shape[1]
    stride: cython.Py_ssize_t = labels * labels * (factors.shape[0] > 1)
    i: cython.Py_ssize_t
    with cython.nogil:
        for i in range(offsets.shape[0] - 1):
            at: cython.Py_ssize_t = offsets[i]
            log_z[i] = forward_backward(
                cython.address(scores[0, 0]) + at * labels,
                offsets[i + 1] - at,
                labels,
                cython.address(factors[0, 0, 0]) + at * stride,
                stride,
                cython.address(work[0]),
                cython.address(marginals[0, 0]) + at * labels,
                cython.NULL,
                1,
            )
