import pickle

import numpy as np
import pytest

from jufa.errors import ModelError
from jufa.features.weights import Weights


def random_weights(width, density=1.0, first=0):
    random = np.random.default_rng(width)
    rows = random.normal(size=(50, width)) * (random.random((50, width)) < density)
    return Weights.of(np.arange(first, first + 50, dtype=np.uint64), rows)


def plain_sum(weights, keys):
    rows = dict(zip(weights.keys.tolist(), weights.rows.astype(float), strict=True))
    zero = np.zeros(weights.values.shape[1])
    return np.array([sum((rows.get(key, zero) for key in own), zero) for own in keys.tolist()])


@pytest.mark.parametrize("features", [0, 1, 7, 256])
@pytest.mark.parametrize("width", [1, 4, 16, 17, 64, 300])
def test_sums_equal_plain_addition(width, features):
    keys = np.random.default_rng(0).integers(0, 60, (9, features), np.uint64)
    for weights in random_weights(width), random_weights(width).compacted():
        assert np.allclose(weights.sum(keys), plain_sum(weights, keys), atol=1e-3)


def test_the_largest_int8_sum_does_not_overflow():
    weights = Weights.of(np.zeros(1, np.uint64), np.array([[1.0, -1.0]])).compacted()
    assert weights.sum(np.zeros((1, 256), np.uint64))[0] == pytest.approx([256, -256])


def test_compacting_drops_weak_keys_and_rounds_the_rest():
    exact = random_weights(4)
    small = exact.compacted(1.0)
    kept = np.abs(exact.rows).max(axis=1) > 1
    assert small.keys.tolist() == exact.keys[kept].tolist()
    assert np.abs(small.rows - exact.rows[kept]).max() <= small.scale * 0.501


def test_adding_joins_keys():
    a, b = random_weights(3), random_weights(3, first=25).compacted()
    keys = np.arange(80, dtype=np.uint64)[:, None]
    assert np.allclose((a + b).sum(keys), a.sum(keys) + b.sum(keys), atol=1e-6)


@pytest.mark.parametrize("density", [0.1, 1.0])
def test_stored_and_pickled_forms_keep_every_weight(density):
    for weights in random_weights(5, density), random_weights(5, density).compacted():
        for copy in Weights.from_state(weights.to_state(), 5), pickle.loads(pickle.dumps(weights)):
            assert (copy.keys == weights.keys).all() and (copy.rows == weights.rows).all()
        with pytest.raises(ModelError):
            Weights.from_state(weights.to_state(), 6)
