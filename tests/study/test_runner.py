import csv
import json
import re
from base64 import b64decode
from concurrent.futures import CancelledError
from threading import Event
from xml.etree import ElementTree

import pytest

from jufa.errors import DataError
from jufa.study import Finding, Plot, Report, Study, fingerprint, grid, summarise
from jufa.text import Sentence

RUNS = grid(size=[1, 2], seed=[0, 1, 2])


def study(calls, context=None, fail_at=None, runs=RUNS):
    def measure(run, progress):
        if run == fail_at:
            raise KeyboardInterrupt
        calls.append(run)
        return {"score": 10 * run["size"] + run["seed"]}

    return Study("toy", runs, measure, context or {})


@pytest.mark.parametrize("workers", [1, 3])
def test_rows_come_in_the_order_of_the_grid(tmp_path, workers):
    rows = study([]).run(tmp_path, workers)
    assert [row["score"] for row in rows] == [10, 11, 12, 20, 21, 22]
    assert rows[4] == {"size": 2, "seed": 1, "score": 21}


def test_a_killed_study_resumes_and_repeats_nothing(tmp_path):
    calls = []
    with pytest.raises(KeyboardInterrupt):
        study(calls, fail_at=RUNS[3]).run(tmp_path)
    assert calls[:3] == RUNS[:3]
    assert study(calls).run(tmp_path) == study([]).run(tmp_path / "fresh")
    assert len(calls) == len(RUNS)


def test_other_data_or_a_damaged_record_is_run_again(tmp_path):
    calls = []
    study([], {"data": "a"}).run(tmp_path)
    next((tmp_path / "runs").iterdir()).write_text("{")
    study(calls, {"data": "a"}).run(tmp_path)
    assert len(calls) == 1
    study(calls, {"data": "b"}).run(tmp_path)
    assert len(calls) == 1 + len(RUNS)


def test_a_failure_stops_the_runs_under_way(tmp_path):
    started, stopped = Event(), Event()

    def measure(run, progress):
        if run["seed"] == 0:
            started.wait(30)
            raise DataError("bad")
        started.set()
        with pytest.raises(CancelledError):
            for _ in range(3000):
                progress("", 0, 1)
                stopped.wait(0.01)
        stopped.set()
        raise CancelledError

    with pytest.raises(DataError):
        Study("toy", RUNS[:2], measure, {}).run(tmp_path, 2)
    assert stopped.is_set()
    assert not list((tmp_path / "runs").iterdir())


def test_a_folder_that_is_a_file_fails_before_any_run(tmp_path):
    calls = []
    (tmp_path / "file").touch()
    with pytest.raises(DataError, match="cannot be written"):
        study(calls).run(tmp_path / "file")
    assert not calls


def test_fingerprints_see_words_and_annotation():
    corpora = [
        [Sentence.from_words(["我们", "走"])],
        [Sentence.from_words(["我", "们走"])],
        [Sentence.from_words(["我们", "走"], heads=[2, 0])],
        [Sentence.from_words(["我们"]), Sentence.from_words(["走"])],
    ]
    assert len(set(map(fingerprint, corpora + corpora))) == len(corpora)


def test_summary_gives_students_interval(tmp_path):
    rows = study([], runs=RUNS[:4]).run(tmp_path)
    assert summarise(rows, ["size"], ["score"]) == [
        {"size": 1, "score": 11, "score ±": round(4.303 / 3**0.5, 2)},
        {"size": 2, "score": 20},
    ]


def test_report_keeps_text_as_text(tmp_path):
    rows = [
        {"name": "=1+1", "size": 10, "gain": -1.5, "gain ±": 0.5},
        {"name": "<b>专利$\\x$", "size": 1000, "gain": 2.0},
    ]
    plots = [Plot("$", "name", "gain"), Plot("b", "size", "gain", ["name"], True, log_x=True)]
    Report("<i>", rows, ["a & b"], [Finding("<u>", False, "<s>")], plots).write(tmp_path)
    with (tmp_path / "results.csv").open(encoding="utf-8-sig", newline="") as file:
        assert list(csv.reader(file))[1] == ["'=1+1", "10", "-1.5", "0.5"]
    assert json.loads((tmp_path / "results.json").read_bytes())["rows"] == rows
    page = (tmp_path / "report.html").read_text(encoding="utf-8")
    assert not re.search("<[bius]>", page)
    assert "did not hold" in page
    images = re.findall('src="data:image/svg.xml;base64,([^"]+)"', page)
    assert len(images) == page.count("src=") == 2
    for image in images:
        assert rows[1]["name"] in ElementTree.fromstring(b64decode(image)).itertext()


def test_without_matplotlib_the_page_names_the_extra(monkeypatch):
    monkeypatch.setattr("jufa.study.report.find_spec", lambda name: None)
    assert ".[plots]" in Report("t", [{"x": 1}], plots=[Plot("p", "x", "x")]).to_html()
