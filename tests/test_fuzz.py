"""A short, seeded run of each target in fuzz/. Only a JufaError may come of any input."""

import random

import pytest
from model_files import USES, fields, whole_models
from targets import TARGETS

from jufa.model_file import write_state

RUNS = {
    "models": 250,
    "conllu": 150,
    "arpa": 500,
    "templates": 40,
    "brackets": 150,
    "crf-text": 300,
}


@pytest.mark.parametrize("name", TARGETS)
def test_damaged_input_is_used_or_refused(name, tmp_path):
    target = TARGETS[name]
    for seed in range(RUNS[name]):
        target.run(target.random_input(random.Random(seed)), tmp_path)


@pytest.mark.parametrize("name", [name for name, target in TARGETS.items() if target.samples])
def test_the_samples_are_accepted(name, tmp_path):
    for sample in TARGETS[name].samples:
        TARGETS[name].use(sample.encode(), tmp_path)


def test_models_of_every_kind_work_until_they_are_damaged(tmp_path):
    assert {field.kind for field in fields()} == set(USES)
    for kind, state in whole_models():
        write_state(tmp_path / "model.jufa", kind, state)
        USES[kind](tmp_path / "model.jufa")
