"""Reports on stdout, and progress on stderr."""

import json
import sys
import warnings
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any

from jufa.component import Progress
from jufa.files import atomic_write
from jufa.formats.terminal import printable


def print_json(report: Any) -> None:
    with atomic_write(None) as out:
        out.write(json.dumps(report, ensure_ascii=False, indent=2) + "\n")


class JsonList:
    """A JSON report whose one long list is printed as it is found, so that it is never held."""

    def __init__(self, name: str) -> None:
        self._opening = f"{{{json.dumps(name)}: ["
        self._started = False

    def add(self, item: Any) -> None:
        before = "," if self._started else self._opening
        self._started = True
        _print(f"{before}\n  {json.dumps(item, ensure_ascii=False)}")

    def finish(self, fields: Mapping[str, Any]) -> None:
        """Close the list, and add the report's other fields."""
        rest = json.dumps(fields, ensure_ascii=False, indent=2).removeprefix("{")
        _print(f"{'' if self._started else self._opening}],{rest}\n")


def print_lines(lines: Iterable[str]) -> None:
    """Lines that hold a file's own text."""
    for line in lines:
        _print(printable(line) + "\n")


def _print(text: str) -> None:
    sys.stdout.flush()
    sys.stdout.buffer.write(text.encode("utf-8", "backslashreplace"))
    sys.stdout.buffer.flush()


def print_table(header: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
    """The first column is text; numbers with a fraction get two decimals."""
    from rich.console import Console
    from rich.table import Column, Table

    columns = (
        Column(h, justify="right" if i else "left", overflow="fold") for i, h in enumerate(header)
    )
    table = Table(*columns, box=None, pad_edge=False)
    for row in rows:
        table.add_row(*map(_cell, row))
    with atomic_write(None) as out:
        width = None if out.isatty() else 200
        Console(file=out, markup=False, emoji=False, highlight=False, width=width).print(table)


def _cell(value: Any) -> str:
    if isinstance(value, float):  # A small p-value must not read as zero.
        return f"{value:.2f}" if value == 0 or abs(value) >= 0.01 else f"{value:.1g}"
    return "" if value is None else str(value)


def print_rows(title: str, rows: Mapping[str, Mapping[str, Any]]) -> None:
    """A table with a row for each name, and a column for each key of any row."""
    keys = list(dict.fromkeys(key for row in rows.values() for key in row))
    print_table([title, *keys], ([name, *map(row.get, keys)] for name, row in rows.items()))


def note(message: str) -> None:
    print(f"jufa: {message}", file=sys.stderr)


@contextmanager
def noting_warnings() -> Iterator[None]:
    """Python's warnings as one-line notes."""
    with warnings.catch_warnings():
        warnings.simplefilter("default", UserWarning)
        warnings.showwarning = lambda message, *_, **__: note(str(message))
        yield


@contextmanager
def progress_bars() -> Iterator[Progress]:
    """A bar for each stage, with the time left."""
    from rich import progress as bars
    from rich.console import Console

    display = bars.Progress(
        bars.TextColumn("{task.description}", markup=False),
        bars.BarColumn(),
        bars.MofNCompleteColumn(),
        bars.TimeRemainingColumn(elapsed_when_finished=True),
        console=Console(stderr=True),
        redirect_stdout=False,
    )
    tasks: dict[str, bars.TaskID] = {}

    def progress(stage: str, done: int, total: int) -> None:
        if stage not in tasks:
            display.start()
            tasks[stage] = display.add_task(stage, total=total)
        display.update(tasks[stage], completed=done, total=total)

    try:
        yield progress
    finally:
        if tasks:
            display.stop()
