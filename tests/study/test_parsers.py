import json

import pytest
from toy_treebank import treebank
from typer.testing import CliRunner

from jufa.cli import app
from jufa.errors import UsageError
from jufa.formats import format_sentence
from jufa.parsers import ALGORITHMS
from jufa.study.parsers import PARSERS, study_parsers


def test_the_command_runs_every_parser_and_resumes(tmp_path):
    assert {algorithm for _, algorithm, _ in PARSERS.values()} == {*ALGORITHMS, "joint"}
    trees = (format_sentence(s, "conllu", n) for n, s in enumerate(treebank()[::3], 1))
    (tmp_path / "trees.conllu").write_text("".join(trees), encoding="utf-8")
    call = ["study", "parsers", str(tmp_path / "trees.conllu"), "-o", str(tmp_path), "--json"]
    first, again = (json.loads(CliRunner().invoke(app, call).stdout) for _ in range(2))
    assert first == again
    rows = {row["parser"]: row for row in first["rows"]}
    assert list(rows) == list(PARSERS)
    assert rows["beam"]["LAS"] == 100
    assert min(row["UAS"] for row in rows.values()) > 50
    assert (tmp_path / "report.html").read_text("utf-8").count("<img") == 3


def test_an_unknown_parser_is_refused(tmp_path):
    with pytest.raises(UsageError, match="choose from"):
        study_parsers(treebank(), None, tmp_path, parsers=["malt"])
