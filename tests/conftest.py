import io
import os
import signal
import sys
from pathlib import Path
from typing import NamedTuple

import pytest

from jufa.cli import main


class Result(NamedTuple):
    status: int
    out: str
    err: str


@pytest.fixture
def run(monkeypatch, capsys, tmp_path):
    """Run `jufa` in this process, in an empty folder."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(signal, "signal", lambda *_: None)

    def run(*arguments, stdin=""):
        data = stdin.encode() if isinstance(stdin, str) else stdin
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BufferedReader(io.BytesIO(data))))
        monkeypatch.setattr(sys, "argv", ["jufa", *map(str, arguments)])
        with pytest.raises(SystemExit) as exit:
            main()
        return Result(exit.value.code, *capsys.readouterr())

    return run


@pytest.fixture(scope="session")
def corpora():
    """The folder of public corpora; `oracles` and `text-cases.jsonl` lie beside it."""
    if not os.environ.get("JUFA_CORPORA"):
        pytest.skip("set JUFA_CORPORA to the folder of public corpora")
    return Path(os.environ["JUFA_CORPORA"]).resolve()


@pytest.fixture(scope="session")
def dask_cluster():
    """A real scheduler and two worker processes, which listen on the loopback address only."""
    distributed = pytest.importorskip("distributed", reason='needs pip install ".[cluster]"')
    with distributed.LocalCluster(
        n_workers=2,
        threads_per_worker=1,
        host="127.0.0.1",
        scheduler_port=0,
        dashboard_address="127.0.0.1:0",
        worker_dashboard_address="127.0.0.1:0",
        scheduler_kwargs={"dashboard": False},
        silence_logs=100,
    ) as cluster:
        yield cluster
