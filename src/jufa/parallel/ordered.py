"""The one ordered parallel map."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from typing import TypeVar

from jufa.errors import UsageError

Item = TypeVar("Item")
Result = TypeVar("Result")


def ordered_map(
    function: Callable[[Item], Result],
    items: Iterable[Item],
    workers: int = 1,
    executor: Executor | None = None,
) -> Iterator[Result]:
    """Lazy `map` on `workers` threads, or on `executor`, reading at most 2 items a worker ahead."""
    if workers < 1:
        raise UsageError(f"the number of workers must be 1 or more, not {workers}")
    if executor is not None:
        return _submit(function, items, executor, 2 * workers)
    return map(function, items) if workers == 1 else _on_threads(function, items, workers)


def _on_threads(
    function: Callable[[Item], Result], items: Iterable[Item], workers: int
) -> Iterator[Result]:
    with ThreadPoolExecutor(workers) as executor:
        yield from _submit(function, items, executor, 2 * workers)


def _futures(
    function: Callable[[Item], Result], items: Iterable[Item], executor: Executor
) -> Iterator[Future[Result]]:
    try:
        for item in items:
            yield executor.submit(function, item)
    except Exception as error:  # It waits its turn, so what came before it is still delivered.
        failed: Future[Result] = Future()
        failed.set_exception(error)
        yield failed


def _submit(
    function: Callable[[Item], Result], items: Iterable[Item], executor: Executor, ahead: int
) -> Iterator[Result]:
    pending: deque[Future[Result]] = deque()
    try:
        for future in _futures(function, items, executor):
            pending.append(future)
            while pending and (len(pending) >= ahead or pending[0].done()):
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()
    finally:
        for future in pending:
            future.cancel()
