import json
import re

import numpy as np
import pytest
from typer.testing import CliRunner

from jufa import crfpp
from jufa.cli import app
from jufa.errors import DataError, ModelError, UsageError

TEMPLATE = "# words and tags\nU0:%x[0,0]\nU1:%x[-1,1]/%x[0,1]\n\nB\nB1:%x[0,1]\n"
TRAIN = "我 r B-NP\n爱 v O\n北京 ns B-NP\n烤鸭 n I-NP\n\n他\tr\tB-NP\n走\tv\tO\n\n# w O\n"
NUMBER = re.compile(r"\d\.\d{6}")


def crf(*arguments, input=None):
    result = CliRunner().invoke(app, ["crf", *map(str, arguments)], input, catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result.stdout


@pytest.fixture
def files(tmp_path):
    (tmp_path / "template").write_text(TEMPLATE, encoding="utf-8")
    (tmp_path / "train").write_text(TRAIN, encoding="utf-8")
    return tmp_path / "template", tmp_path / "train", tmp_path / "model"


@pytest.fixture
def oracle(corpora):
    return corpora.parent / "oracles" / "crfpp"


def assert_same_output(found, expected, tolerance):
    assert NUMBER.sub("p", found) == NUMBER.sub("p", expected)
    ours, theirs = (np.array(NUMBER.findall(text), float) for text in (found, expected))
    assert np.abs(ours - theirs).max() <= tolerance


@pytest.mark.parametrize(("flag", "name"), [("-v2", "test.v2.txt"), ("-n3", "test.n3.txt")])
def test_crfpps_model_gives_crfpps_output(oracle, flag, name):
    found = crf("test", flag, "-m", oracle / "model.txt", oracle / "test.txt")
    assert_same_output(found, (oracle / name).read_text(encoding="utf-8"), 2e-6)


def test_training_gives_crfpps_model(oracle, tmp_path):
    files = oracle / "template", oracle / "train.txt", tmp_path / "model"
    figures = json.loads(crf("learn", "-c", 4, "-e", "0.0000001", "-t", "--json", *files))
    assert figures["features"] == 28396
    assert figures["objective"] == pytest.approx(95.293, abs=0.001)
    (ours, _, weights), (theirs, _, expected) = (
        (folder / "model.txt").read_text(encoding="utf-8").rpartition("\n\n")
        for folder in (tmp_path, oracle)
    )
    assert ours == theirs
    assert np.allclose(np.array(weights.split(), float), np.array(expected.split(), float), 0, 0.01)
    found = crf("test", "-v2", "-m", tmp_path / "model", oracle / "test.txt")
    assert_same_output(found, (oracle / "test.v2.txt").read_text(encoding="utf-8"), 0.001)


@pytest.mark.parametrize("algorithm", ["CRF", "CRF-L2", "CRF-L1", "MIRA", "online"])
def test_every_algorithm_fits_its_data_and_every_form_of_model_agrees(files, algorithm):
    _, train, model = files
    crf("learn", "-a", algorithm, "--cost=10", "-p2", "-t", *files)
    crf("learn", "-C", f"{model}.txt", f"{model}.again")
    rows = [line.split("\t") for line in crf("test", "-m", model, train).splitlines()]
    assert [row[:-1] for row in rows] == [line.split() for line in (TRAIN + "\n").splitlines()]
    assert all(row[-1] == row[-2] for row in rows if any(row))
    forms = [
        crf("test", "-n4", "-v2", "-m", f"{model}{end}", train) for end in ("", ".txt", ".again")
    ]
    assert forms[0] == forms[1] == forms[2]


def test_a_text_model_worked_by_hand(tmp_path):
    """With labels x and y, a pair's weight is at its id + 2 * previous + label."""
    head = "version: 100\ncost-factor: 1\nmaxid: 6\nxsize: 1\n\nx\ny\n\nU:%x[0,0]\nB:%x[0,0]\n\n"
    weights = "\n".join(map(str, np.log([1, 2, 3, 4, 1, 10])))
    (model := tmp_path / "model.txt").write_text(f"{head}0 B:b\n4 U:a\n\n{weights}\n")
    best = f"# {40 / 73:.6f}\na\ty/{70 / 73:.6f}\nb\ty/{42 / 73:.6f}\n\n"
    assert crf("test", "-v1", "-m", model, input="a\nb") == best
    ranked = crf("test", "-n9", "-c2", "-m", model, input="a\nb")
    assert NUMBER.findall(ranked) == [f"{n / 2505:.6f}" for n in (1600, 900, 4, 1)]


@pytest.mark.parametrize(
    ("name", "text", "problem"),
    [
        ("template", "U0:%x[0,0]\nU1:%x[0,2]\n", "template:2: .*2 input column"),
        ("template", "U0:%x[0,0]\n\nU1:%x[0,0\n", "template:3: "),
        ("train", TRAIN + "多 a\n", "train:10: 2 columns"),
        ("train", "\n\n", "train:1: holds no sentences"),
        ("train", "我\n们\n", "train:1: .*label"),
        ("train", "".join(f"a b {n}\n\n" for n in range(1100)), "train:2049: over 1024 labels"),
    ],
    ids=range(6),
)
def test_bad_input_is_placed_and_the_old_model_kept(files, tmp_path, name, text, problem):
    (tmp_path / name).write_text(text, encoding="utf-8")
    files[2].write_text("old")
    with pytest.raises(DataError, match=problem):
        crfpp.learn(*files, text_model=True)
    assert files[2].read_text() == "old"
    assert sorted(tmp_path.iterdir()) == sorted(files)


def test_an_interrupted_run_leaves_the_old_model(files, tmp_path):
    def interrupt(stage, done, total):
        if done == 2:
            raise KeyboardInterrupt

    files[2].write_text("old")
    with pytest.raises(KeyboardInterrupt):
        crfpp.learn(*files, text_model=True, progress=interrupt)
    assert files[2].read_text() == "old"
    assert sorted(tmp_path.iterdir()) == sorted(files)


def test_no_input_is_overwritten(files, tmp_path):
    data = files[1].rename(tmp_path / "model.txt")
    for model in data, files[2]:
        with pytest.raises(UsageError, match="is an input"):
            crfpp.learn(files[0], data, model, text_model=True)


@pytest.mark.parametrize(
    ("damage", "problem"),
    [
        (lambda text: text[: text.rindex("\n", 0, -1)], "weights, but maxid"),
        (lambda text: text + "nan\n", "expected a weight"),
        (lambda text: text.replace("\n0 U", "\n9999 U"), "id below maxid"),
        (lambda text: text.replace("maxid: ", "maxid: " + "9" * 5000), "not a CRF model"),
        (lambda text: TRAIN, "not a CRF model"),
        (lambda text: "d\0\0\0" + text, "crf_learn -t"),
    ],
)
def test_a_damaged_model_is_refused(files, tmp_path, damage, problem):
    crfpp.learn(*files, text_model=True)
    path = tmp_path / "model.txt"
    path.write_text(damage(path.read_text(encoding="utf-8")), encoding="utf-8")
    with pytest.raises(ModelError, match=problem):
        crfpp.load_crf(path)


def test_test_data_needs_the_columns_that_the_templates_read(files):
    crf("learn", *files)
    assert crf("test", "-m", files[2], input="他 r\n") == "他\tr\tB-NP\n\n"
    with pytest.raises(DataError, match=r"<stdin>:2: 1 column.* reads 2"):
        crf("test", "-m", files[2], input="\n他\n")
