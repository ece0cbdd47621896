import json

import pytest
from toy_treebank import treebank
from typer.testing import CliRunner

from jufa.cli import app
from jufa.formats import format_sentence

TIMED = ("seconds", "training seconds", "words a second")


@pytest.mark.parametrize(
    "call",
    [
        "templates trees --quick --set C0",
        "parsers trees --parser greedy --parser eisner-a",
        "scale trees --size 10 --seeds 2 --task segmenter",
        "quality trees --size 10 --seeds 1 --rate 10 --algorithm greedy",
        "domains --general trees --domain other --size 5 --general-size 5 --seeds 1",
    ],
    ids=lambda call: call.split()[0],
)
def test_a_cluster_gives_the_local_results(call, dask_cluster, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for start, name in enumerate(["trees", "other"]):
        trees = (format_sentence(s, "conllu", n) for n, s in enumerate(treebank()[start::3], 1))
        (tmp_path / name).write_text("".join(trees), encoding="utf-8")

    def rows(*options):
        result = CliRunner().invoke(app, ["study", *call.split(), "--json", *options])
        assert result.exit_code == 0, result.exception
        return json.loads(result.stdout)["rows"]

    tasks_before = dask_cluster.scheduler.n_tasks
    remote = rows("-o", "remote", "--scheduler", dask_cluster.scheduler_address)
    assert dask_cluster.scheduler.n_tasks > tasks_before
    for there, here in zip(remote, rows("-o", "local"), strict=True):
        assert there | dict.fromkeys(TIMED) == here | dict.fromkeys(TIMED)
