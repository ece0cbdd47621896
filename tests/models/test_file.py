import numpy as np
import pytest
from samples import treebank

import jufa
from jufa import model_file
from jufa.models import Model, read_state, write_state
from jufa.pipeline.training import train
from jufa.state import State

TEXT = "我喜欢新电影。"


@pytest.fixture(scope="module")
def model():
    return train("pipeline", treebank())


@pytest.fixture
def path(model, tmp_path):
    model.save(tmp_path / "模型.jufa")
    return tmp_path / "模型.jufa"


def test_a_saved_model_gives_the_same_results_and_bytes(model, path):
    loaded = jufa.load(path)
    assert loaded.parse(TEXT) == jufa.Pipeline(model).parse(TEXT)
    assert loaded.model.to_bytes() == path.read_bytes()


def test_one_seed_gives_one_file(path):
    assert train("pipeline", treebank()).to_bytes() == path.read_bytes()


def test_a_cut_or_altered_file_is_refused(path):
    whole = path.read_bytes()
    places = [0, 3, 9, 40, 200, *np.random.default_rng(0).integers(len(whole), size=60).tolist()]
    for at in places:
        for damaged in (whole[:at], whole[:at] + bytes([whole[at] ^ 1]) + whole[at + 1 :]):
            path.write_bytes(damaged)
            with pytest.raises(jufa.ModelError, match=path.name):
                jufa.load(path)


def test_arrays_of_the_wrong_shape_never_reach_a_kernel(path):
    state = read_state(path, "pipeline")
    for name, array in state.arrays.items():
        for wrong in (array.astype(np.float64), np.stack([array, array])):
            write_state(path, "pipeline", State(state.settings, state.arrays | {name: wrong}))
            with pytest.raises(jufa.ModelError, match="damaged"):
                jufa.load(path).parse(TEXT)


def test_a_missing_file_and_a_folder_are_named(tmp_path):
    for path in (tmp_path / "absent.jufa", tmp_path):
        with pytest.raises(jufa.ModelError, match="cannot be read"):
            Model.load(path)


def test_a_file_of_another_kind_or_from_the_future_says_so(path, monkeypatch):
    with pytest.raises(jufa.ModelError, match="kind 'pipeline'"):
        read_state(path, "other")
    monkeypatch.setattr(model_file, "FORMAT_VERSION", 0)
    with pytest.raises(jufa.ModelError, match="newer jufa"):
        Model.load(path)


def test_the_default_model_is_small_and_credited():
    from jufa.models.model import DEFAULT_PATH

    assert DEFAULT_PATH.stat().st_size <= 30_000_000
    assert "CC BY-SA 4.0" in DEFAULT_PATH.with_name("NOTICE.md").read_text("utf-8")
    assert Model.load().card["sources"]
