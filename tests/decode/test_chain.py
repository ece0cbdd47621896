from itertools import pairwise, product

import numpy as np
import pytest
from scipy.special import logsumexp

from jufa.decode.chain import FORBIDDEN, path_score, posterior, ranked_paths, viterbi

SIZES = [(1, 3), (2, 1), (2, 7), (3, 5), (4, 1), (4, 5), (5, 3), (9, 3), (17, 2)]


def chain(labels, length, own, masked=False, scale=2.0, seed=0):
    random = np.random.default_rng([labels, length, seed])
    scores = random.normal(0, scale, (length, labels)).astype(np.float32)
    transitions = random.normal(0, scale, (length,) * own + (labels, labels)).astype(np.float32)
    if masked:  # Label 0 stays open, so there is always a path.
        scores[:, 1:][random.random((length, labels - 1)) < 0.3] = FORBIDDEN
        transitions[..., 1:][random.random(transitions[..., 1:].shape) < 0.3] = FORBIDDEN
    return scores, transitions


def enumerated(scores, transitions):
    """The score of every path that is not masked."""
    totals = {}
    for path in product(range(scores.shape[1]), repeat=len(scores)):
        total = sum(float(scores[t, label]) for t, label in enumerate(path))
        for t, pair in enumerate(pairwise(path), 1):
            total += float((transitions[t] if transitions.ndim == 3 else transitions)[pair])
        if total > FORBIDDEN / 2:
            totals[path] = total
    return totals


@pytest.mark.parametrize("scale", [2.0, 40.0, 3000.0])
@pytest.mark.parametrize("masked", [False, True])
@pytest.mark.parametrize("own", [False, True])
@pytest.mark.parametrize(("labels", "length"), SIZES)
def test_first_order_equals_enumeration(labels, length, own, masked, scale):
    scores, transitions = chain(labels, length, own, masked, scale)
    totals = enumerated(scores, transitions)
    order = sorted(totals, key=totals.get, reverse=True)
    assert tuple(viterbi(scores, transitions)) == order[0]
    assert path_score(scores, transitions, order[0]) == pytest.approx(totals[order[0]])

    log_z = logsumexp(list(totals.values()))
    expected = np.zeros(scores.shape)
    for path, total in totals.items():
        expected[range(length), path] += np.exp(total - log_z)
    found = posterior(scores, transitions)
    assert found.log_z == pytest.approx([log_z], abs=1e-4)
    assert found.marginals == pytest.approx(expected, abs=1e-4)

    paths, probabilities = zip(*ranked_paths(scores, transitions), strict=True)
    assert sorted(map(tuple, paths)) == sorted(totals)
    ranked = [totals[path] for path in order]
    assert [totals[tuple(path)] for path in paths] == pytest.approx(ranked, abs=1e-5 * scale)
    assert probabilities == pytest.approx(np.exp(np.array(ranked) - log_z), abs=1e-4)


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize(("labels", "length"), [(2, 1), (2, 2), (2, 8), (3, 5), (4, 4)])
def test_second_order_equals_enumeration(labels, length, seed):
    random = np.random.default_rng(seed)
    pairs = random.normal(size=(length, labels, labels))
    triples = random.normal(size=(labels, labels, labels))

    def total(path):  # It begins with the label before the first.
        singles = sum(pairs[t, *path[t : t + 2]] for t in range(length))
        return singles + sum(triples[path[t : t + 3]] for t in range(length - 1))

    best = max(product(range(labels), repeat=length + 1), key=total)
    assert tuple(viterbi(pairs.reshape(length, -1), triples.reshape(-1, labels))) == best[1:]


@pytest.mark.parametrize(("own", "scale"), [(False, 2), (True, 2), (True, 50)])
def test_sequences_end_to_end_are_independent(own, scale):
    scores, transitions = chain(3, 9, own, scale=scale)
    offsets = np.array([0, 0, 1, 5, 5, 9])
    path, both = viterbi(scores, transitions, offsets), posterior(scores, transitions, offsets)
    for i, span in enumerate(slice(a, b) for a, b in pairwise(offsets)):
        alone = scores[span], transitions[span] if own else transitions
        assert path[span].tolist() == viterbi(*alone).tolist()
        assert both.marginals[span] == pytest.approx(posterior(*alone).marginals)
        assert both.log_z[i] == pytest.approx(posterior(*alone).log_z[0])


@pytest.mark.parametrize("labels", [2, 4, 7])
def test_a_long_chain_neither_drifts_nor_overflows(labels):
    scores, _ = chain(labels, 200_000, False)
    scores += 30
    transitions = np.full((labels, labels), 5.0)
    chosen = scores[range(len(scores)), viterbi(scores, transitions)]
    assert (scores.max(axis=1) - chosen).max() < 1e-3
    totals = logsumexp(scores.astype(float), axis=1)
    found = posterior(scores, transitions)
    assert found.log_z[0] == pytest.approx(totals.sum() + 5 * (len(scores) - 1), abs=0.05)
    assert np.abs(found.marginals - np.exp(scores - totals[:, None])).max() < 1e-5


def test_a_beam_drops_only_what_is_far_behind():
    scores = np.array([[5.0, 0, 0], [0, 0, 0]])
    transitions = np.array([[1.0, 0, 0], [0, 0, 0], [0, 9, 0]])
    assert viterbi(scores, transitions, beam=6).tolist() == [2, 1]
    assert viterbi(scores, transitions, beam=4).tolist()[1] == 0


def test_the_callers_scores_are_left_alone():
    scores, transitions = chain(4, 5, False)
    before = scores.copy()
    viterbi(scores, transitions), list(ranked_paths(scores, transitions))
    assert (scores == before).all()


@pytest.mark.parametrize(
    ("transitions", "offsets"),
    [((3, 3), None), ((3, 2, 2), None), ((2, 2), [0, 5]), ((2, 2), [0, 3, 2, 4]), ((2, 2), [])],
)
def test_shapes_that_do_not_fit_are_refused(transitions, offsets):
    for function in viterbi, posterior:
        with pytest.raises(ValueError, match="do not fit"):
            function(np.zeros((4, 2)), np.zeros(transitions), offsets)
