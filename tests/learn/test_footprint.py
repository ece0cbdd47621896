import re
import tracemalloc

import numpy as np
import pytest

from jufa.errors import DataError
from jufa.features.kernels.hashing import hash_characters
from jufa.features.templates import Sequences, Templates, offsets_of
from jufa.learn.problem import Examples
from jufa.learn.settings import Settings
from jufa.learn.trainer import train_crf
from jufa.memory import available_memory

PAIRS = ["U0:%x[0,0]", "U1:%x[0,0]%x[1,0]", "U2:%x[-1,0]%x[0,0]%x[1,0]"]


def train_within(budget, monkeypatch, lines, labels, lengths, **changes):
    """The refusal, if any, on a machine with `budget` bytes, which the run must never exceed."""
    random = np.random.default_rng(0)
    codes = random.zipf(1.3, (sum(lengths), 1)) % 5000
    gold = random.integers(0, labels, len(codes), np.int32)
    examples = Examples(Sequences(hash_characters(codes), offsets_of(lengths)), gold)
    settings = Settings().updated(epochs=7, **changes)
    monkeypatch.setattr(
        "jufa.learn.footprint.available_memory", lambda: budget - tracemalloc.get_traced_memory()[0]
    )
    tracemalloc.start()
    try:
        names = list(map(str, range(labels)))
        train_crf(Templates.parse(lines), names, examples, settings, examples.accuracy)
    except DataError as error:
        return str(error)
    finally:
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        assert peak < budget


@pytest.mark.parametrize(
    ("lines", "labels", "changes"),
    [
        (PAIRS, 40, {}),
        (PAIRS, 12, {"optimiser": "lbfgs"}),
        (PAIRS, 12, {"optimiser": "lbfgs", "penalty": "l1"}),
        (["B:%x[0,0]%x[1,0]"], 5, {"optimiser": "lbfgs"}),
    ],
)
def test_the_threshold_named_does_fit(monkeypatch, lines, labels, changes):
    task = 14e6, monkeypatch, lines, labels, [20] * 900
    threshold = int(re.search(r"\(-f (\d+)\) would fit", train_within(*task, **changes))[1])
    assert train_within(*task, **changes, min_count=threshold) is None


@pytest.mark.parametrize("budget", [5e6, 30e6, 50e6])
def test_features_too_many_even_to_count(monkeypatch, budget):
    lines = [f"U{i}:%x[-1,0]%x[0,0]%x[1,0]" for i in range(30)]
    assert "fewer templates" in train_within(budget, monkeypatch, lines, 2, [50] * 2000)


def test_one_endless_sentence_with_a_matrix_at_each_token(monkeypatch):
    assert "shorter" in train_within(50e6, monkeypatch, ["B:%x[0,0]"], 100, [50_000])


def test_a_containers_limit_counts(tmp_path, monkeypatch):
    monkeypatch.setattr("jufa.memory.CONTROL_GROUP", tmp_path)
    (tmp_path / "memory.stat").write_text("anon 300\nfile 600\n")
    (tmp_path / "memory.max").write_text("1000\n")
    assert available_memory() == 700
    (tmp_path / "memory.max").write_text("max\n")
    assert available_memory() > 1000
