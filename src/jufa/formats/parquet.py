"""Parquet files, read a few rows at a time, and written back with more columns."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import pairwise
from pathlib import PurePath
from typing import Any, BinaryIO
from urllib.parse import unquote

from jufa.errors import DataError
from jufa.extras import needing_extra

with needing_extra("parquet", "Parquet"):
    import pyarrow as pa
    import pyarrow.parquet as pq

ROWS_AT_A_TIME = 128
_NO_VALUE = "__HIVE_DEFAULT_PARTITION__"
_LISTS = {str: pa.list_(pa.string()), int: pa.list_(pa.int32())}


def partition_values(path: str) -> dict[str, str | None]:
    """A partitioned data set keeps some columns only in its folders' names, as in year=2024/."""
    pairs = (folder.split("=", 1) for folder in PurePath(path).parent.parts if "=" in folder[1:])
    return {unquote(name): None if cell == _NO_VALUE else unquote(cell) for name, cell in pairs}


def read_streams(
    file: BinaryIO, size: int, constants: Mapping[str, str | None]
) -> Iterator[tuple[bytes, int]]:
    """Arrow streams of about `size` bytes, each with its number of rows.

    `constants` become columns, unless the file has them.
    """
    held: list[Any] = []
    held_bytes = 0
    try:
        # In nanoseconds, Spark's timestamps outside 1677 to 2262 would wrap round.
        reader = pq.ParquetFile(
            file, buffer_size=1 << 20, pre_buffer=False, coerce_int96_timestamp_unit="us"
        )
        missing = {k: v for k, v in constants.items() if k not in reader.schema_arrow.names}
        for batch in reader.iter_batches(ROWS_AT_A_TIME, use_threads=False):
            for name, cell in missing.items():
                batch = batch.append_column(name, pa.array([cell] * len(batch), pa.string()))
            held.append(batch)
            held_bytes += batch.nbytes
            if held_bytes >= size:
                yield _stream(held)
                held, held_bytes = [], 0
    except (OSError, pa.ArrowException) as error:
        if held:
            yield _stream(held)
        reason = " ".join(str(error).split())[:100]
        raise DataError(f"cannot be read as Parquet ({reason}); check that it is whole") from None
    if held:
        yield _stream(held)


def _stream(batches: list[Any]) -> tuple[bytes, int]:
    sink = pa.BufferOutputStream()
    with pa.ipc.new_stream(sink, batches[0].schema) as writer:
        for batch in batches:
            writer.write_batch(batch)
    return sink.getvalue().to_pybytes(), sum(map(len, batches))


def rows(stream: bytes, wanted: Sequence[str]) -> Iterator[dict[str, Any]]:
    """Every column's name, with a value only if it is wanted."""
    table = pa.ipc.open_stream(stream).read_all()
    names = table.column_names
    columns = {name: table.column(names.index(name)) for name in wanted if name in names}
    for row in range(len(table)):
        yield dict.fromkeys(names) | {name: _value(cells[row]) for name, cells in columns.items()}


def _value(cell: Any) -> Any:
    """Some writers store text as binary. Bytes that are not UTF-8 stay bytes."""
    try:
        value = cell.as_py()
    except UnicodeDecodeError as error:
        return error.object
    with suppress(UnicodeDecodeError):
        return value.decode() if isinstance(value, bytes) else value
    return value


def write_extended(
    file: BinaryIO, stream: bytes, added: dict[int, list[list[Any]]], fields: dict[str, type]
) -> None:
    """Write the stream's rows that are keys of `added`, with its values as the new `fields`."""
    table = pa.ipc.open_stream(stream).read_all()
    if len(added) < len(table):  # By slices, since `take` does not know every type.
        gaps = [-1, *(row for row in range(len(table)) if row not in added), len(table)]
        table = pa.concat_tables(table[a + 1 : b] for a, b in pairwise(gaps) if b > a + 1)
    for column, (name, kind) in enumerate(fields.items()):
        cells = pa.array([values[column] for values in added.values()], _LISTS[kind])
        table = table.append_column(name, cells)
    pq.write_table(table, file, compression="zstd")
