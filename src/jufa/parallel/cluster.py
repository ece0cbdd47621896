"""The ordered map on the workers of a Dask scheduler."""

import asyncio
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import CancelledError, ThreadPoolExecutor
from contextlib import contextmanager, suppress
from functools import partial
from typing import Any, Self
from uuid import uuid4

from jufa.errors import JufaError
from jufa.extras import needing_extra
from jufa.parallel.ordered import Item, Result, ordered_map

with needing_extra("cluster", "--scheduler"):
    import cloudpickle
    import distributed

PATIENCE_SECONDS = 4


class Cluster:
    """A connection to a running scheduler. It and its workers need the same jufa as here."""

    def __init__(self, address: str) -> None:
        self.address = address
        try:
            with ThreadPoolExecutor(1) as thread:  # In a notebook, this thread has a loop already.
                thread.submit(asyncio.run, _greet(address)).result()
            self._client = distributed.Client(address, set_as_default=False)
        except Exception:  # Other kinds of server make Dask fail in all sorts of ways.
            raise JufaError(
                f"no Dask scheduler answers at {address}; give the address that `dask scheduler` "
                "printed, or leave --scheduler out"
            ) from None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._client.close()

    def map(self, function: Callable[[Item], Result], items: Iterable[Item]) -> Iterator[Result]:
        """Each worker gets `function` once. Dask gives a dead worker's items to the others."""
        client, name = self._client, f"jufa-{uuid4()}"
        with self._reporting():
            client.wait_for_workers(1, PATIENCE_SECONDS)
            workers = sum(client.nthreads().values())
            # Unlike scattered data, a plugin also reaches workers that join or restart later.
            client.register_plugin(_Holder(cloudpickle.dumps(function)), name)
            try:
                executor = client.get_executor(pure=False)
                yield from ordered_map(partial(_call, name), items, workers, executor)
            finally:
                with suppress(Exception):
                    client.unregister_worker_plugin(name)

    @contextmanager
    def _reporting(self) -> Iterator[None]:
        try:
            yield
        except distributed.exceptions.WorkerStartTimeoutError:
            raise JufaError(
                f"the scheduler has no workers; start some with `dask worker {self.address}`"
            ) from None
        except distributed.KilledWorker:
            raise JufaError("one task killed worker after worker; give them more memory") from None
        except ModuleNotFoundError as error:
            raise JufaError(f"the cluster lacks {error.name}; install it on every node") from None
        except Exception as error:
            lost = isinstance(error, CancelledError | distributed.comm.CommClosedError)
            if not lost and self._client.status == "running":
                raise
            raise JufaError(
                f"lost the scheduler at {self.address}; repeat the command to resume"
            ) from None


async def _greet(address: str) -> None:
    """A `Client` would wait for good on a port that accepts and then says nothing."""
    security = distributed.Security().get_connection_args("client")
    async with asyncio.timeout(PATIENCE_SECONDS):
        connection = await distributed.comm.connect(address, **security)
        await connection.close()


class _Holder(distributed.WorkerPlugin):  # type: ignore[misc]
    def __init__(self, pickled: bytes) -> None:
        self.pickled = pickled

    def setup(self, worker: Any) -> None:
        self.function = cloudpickle.loads(self.pickled)
        del self.pickled


def _call(name: str, item: Any) -> Any:
    return distributed.get_worker().plugins[name].function(item)
