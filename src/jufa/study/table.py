"""Tables as lists of rows: make a grid of settings, average over seeds, and write CSV."""

import csv
from collections.abc import Iterable, Sequence
from itertools import product
from statistics import fmean, stdev
from typing import Any, TextIO

Row = dict[str, Any]
INTERVAL = " ±"
"""Ends the name of the column that holds half of a figure's 95% interval."""
_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")


def grid(**axes: Iterable[Any]) -> list[Row]:
    """Every combination of the axes' values; the last axis changes fastest."""
    return [dict(zip(axes, values, strict=True)) for values in product(*axes.values())]


def column_names(rows: Iterable[Row]) -> list[str]:
    return list(dict.fromkeys(name for row in rows for name in row))


def grouped(rows: Iterable[Row], by: Sequence[str]) -> dict[tuple[Any, ...], list[Row]]:
    groups: dict[tuple[Any, ...], list[Row]] = {}
    for row in rows:
        groups.setdefault(tuple(map(row.get, by)), []).append(row)
    return groups


def summarise(rows: Iterable[Row], by: Sequence[str], figures: Sequence[str]) -> list[Row]:
    """For each value of the `by` columns, each figure's mean and, of several runs, its interval."""
    from scipy.special import stdtrit

    summary = []
    for key, runs in grouped(rows, by).items():
        row: Row = dict(zip(by, key, strict=True))
        for name in figures:
            values = [run[name] for run in runs if run.get(name) is not None]
            row[name] = round(fmean(values), 2) if values else None
            if len(values) > 1:
                error = stdev(values) / len(values) ** 0.5
                row[name + INTERVAL] = round(float(stdtrit(len(values) - 1, 0.975)) * error, 2)
        summary.append(row)
    return summary


def write_csv(rows: Sequence[Row], file: TextIO) -> None:
    """With a byte-order mark, without which Excel does not read UTF-8."""
    names = column_names(rows)
    file.write("\ufeff")
    lines: list[Iterable[Any]] = [names, *(map(row.get, names) for row in rows)]
    csv.writer(file).writerows(map(_inert, line) for line in lines)


def _inert(cell: Any) -> Any:
    return f"'{cell}" if isinstance(cell, str) and cell.startswith(_FORMULA_STARTS) else cell
