import json
from types import SimpleNamespace

import numpy as np
import pytest
from typer.testing import CliRunner

from jufa.cli import app
from jufa.errors import DataError, UsageError
from jufa.segmenters.tagsets import TagSet
from jufa.segmenters.template_sets import NAMED_SETS
from jufa.study.template_findings import findings
from jufa.study.templates import QUICK, CharacterCorpus, study_templates
from jufa.text import Sentence

LINES = ["我们 喜欢 北京", "北京 欢迎 你们", "我 和 你 都 是 大学生", "大学 在 北京"]
CORPUS = [Sentence.from_words(line.split()) for line in LINES]


def test_the_command_runs_every_set_and_resumes(tmp_path):
    (tmp_path / "train.txt").write_text("\n".join(LINES * 10), encoding="utf-8")
    call = ["study", "templates", str(tmp_path / "train.txt"), "-o", str(tmp_path), "--json"]
    report = json.loads(CliRunner().invoke(app, call).stdout)
    rows = {(row["set"], row["B"]): row for row in report["rows"]}
    assert len(rows) == 2 * len(NAMED_SETS)
    characters = len(set("".join(LINES)) - {" "})
    assert rows["C0", "no"]["features"] == 4 * characters
    assert rows["C0", "yes"]["features"] == 4 * characters + 16
    assert rows["C0", "no"]["F"] < rows["TMPT-10", "yes"]["F"] == 100
    assert all(finding["held"] is not None for finding in report["findings"])
    assert "<img" in (tmp_path / "report.html").read_text(encoding="utf-8")
    written = {path: path.stat().st_mtime_ns for path in (tmp_path / "runs").iterdir()}
    assert json.loads(CliRunner().invoke(app, [*call, "-j2"]).stdout) == report
    assert written == {path: path.stat().st_mtime_ns for path in (tmp_path / "runs").iterdir()}


def test_settings_and_data_are_part_of_a_runs_identity(tmp_path):
    for train, options in (CORPUS, {}), (CORPUS[1:], {}), (CORPUS, {"settings": QUICK}):
        report = study_templates(train, CORPUS, tmp_path, sets=["c0", "C0"], tags=6, **options)
    assert len(list((tmp_path / "runs").iterdir())) == 6
    assert [finding.held for finding in report.findings] == [None] * 5


def test_illegal_tags_still_make_words():
    tagset = TagSet(4)
    corpus = CharacterCorpus.of([Sentence.from_words(["一二三四五六七"])], tagset)
    crf = SimpleNamespace(predict=lambda _: np.array(list(map(tagset.labels.index, "MMBBEEM"))))
    assert corpus.segmented(crf, tagset)[0].words == ["一二", "三", "四五", "六", "七"]


def test_bad_calls(tmp_path):
    with pytest.raises(UsageError, match="choose from"):
        study_templates(CORPUS, None, tmp_path, sets=["T7"])
    with pytest.raises(DataError, match="give more"):
        study_templates(CORPUS[:1], None, tmp_path)


@pytest.mark.parametrize(("slowdown", "held"), [(3, True), (1.2, False), (1, None)])
def test_findings_are_judged_from_the_table(slowdown, held):
    scores = dict(zip(NAMED_SETS, [92, 91, 91, 81, 91, 79, 90.5, 60], strict=True))
    rows = [
        {
            "set": name,
            "B": "yes" if b else "no",
            "features": (features := sum(100 ** len(w) for w in windows) + 16 * b),
            "MB": features / 1e5,
            "iterations": 10 * slowdown if b else 10,
            "seconds": slowdown if b else 1,
            "F": scores[name] + b,
        }
        for name, windows in NAMED_SETS.items()
        for b in (0, 1)
    ]
    assert [finding.held for finding in findings(rows)] == [True] * 4 + [held]
