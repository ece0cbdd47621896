import os
import socket
import time

import pytest

from jufa import DataError, JufaError
from jufa.parallel.processes import process_map


@pytest.fixture
def connect():
    pytest.importorskip("distributed", reason='needs pip install ".[cluster]"')
    from jufa.parallel.cluster import Cluster

    return Cluster


def test_an_item_that_kills_every_worker_is_given_up():
    with pytest.raises(JufaError, match="workers died"):
        list(process_map(os._exit, [1], 2))


def test_a_death_loses_neither_an_item_nor_an_error_in_reading_them(tmp_path):
    (once := tmp_path / "once").touch()
    code = f"(os := __import__('os')).path.exists(p := {str(once)!r})"

    def items():
        yield from ["1", f"{code} and (os.remove(p), os._exit(1)) or 2"]
        raise DataError("unreadable")

    results = []
    with pytest.raises(DataError, match="unreadable"):
        results.extend(process_map(eval, items(), 2))
    assert results == [1, 2] and not once.exists()


def test_a_cluster_keeps_the_order_and_passes_errors_on(connect, dask_cluster, tmp_path):
    def double(number):
        (tmp_path / str(os.getpid())).touch()
        deadline = time.monotonic() + 60  # One quick worker must not take every item.
        while number == 0 and len(list(tmp_path.iterdir())) < 2 and time.monotonic() < deadline:
            time.sleep(0.02)
        if number == 20:
            raise DataError("twenty")
        return 2 * number, os.getpid()

    dask_cluster.wait_for_workers(2)
    results = []
    with connect(dask_cluster.scheduler_address) as cluster, pytest.raises(DataError):
        results.extend(cluster.map(double, range(30)))
    assert [number for number, _ in results] == list(range(0, 40, 2))
    assert len({pid for _, pid in results} - {os.getpid()}) == 2


@pytest.mark.parametrize("listening", [False, True], ids=["refusing", "silent"])
def test_an_unreachable_scheduler_is_an_error(connect, listening, monkeypatch):
    monkeypatch.setattr("jufa.parallel.cluster.PATIENCE_SECONDS", 0.5)
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        if listening:
            held.listen()
        with pytest.raises(JufaError, match="no Dask scheduler answers"):
            connect(f"tcp://127.0.0.1:{held.getsockname()[1]}")
