"""A table in memory, on its way to the program and back. It goes as Parquet, which keeps its types."""

from __future__ import annotations

import collections
import os
import re
import zoneinfo
from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from .messages import Error

PART_ROWS = 1 << 19


def parts_of(reader: pa.RecordBatchReader) -> Iterator[pa.Table]:
    """At least one, so that an empty table still has its columns."""
    waiting, given = pa.Table.from_batches([], reader.schema), False  # empty_table() would import pandas
    for batch in reader:
        waiting = pa.Table.from_batches([*waiting.to_batches(), batch], reader.schema)
        while waiting.num_rows >= PART_ROWS:
            yield waiting.slice(0, PART_ROWS)
            waiting, given = waiting.slice(PART_ROWS), True
    if waiting.num_rows or not given:
        yield waiting


def storable(kind: pa.DataType) -> pa.DataType:
    """pyarrow cannot write the categories of Polars as they come."""
    if pa.types.is_dictionary(kind) and pa.types.is_string_view(kind.value_type):
        return pa.dictionary(kind.index_type, pa.large_string())
    return kind


def write_part(part: pa.Table, path: Path) -> None:
    part = part.cast(pa.schema(field.with_type(storable(field.type)) for field in part.schema))
    coded = [field.name for field in part.schema if pa.types.is_dictionary(field.type)]
    pq.write_table(part, path, compression="none", use_dictionary=coded, write_statistics=False, store_schema=False)


def part_name(rows_before: int) -> str:
    """These sort in the table's order, and the first gives the report its title."""
    return f"table+{rows_before:015}" if rows_before else "table"


def write(frame: Any, folder: Path) -> pa.Schema:
    """All cores write files."""
    folder.mkdir()
    cores = len(os.sched_getaffinity(0))
    try:
        with pa.RecordBatchReader.from_stream(frame) as reader, ThreadPoolExecutor(cores) as pool:
            writing: collections.deque[Future[None]] = collections.deque()
            for number, part in enumerate(parts_of(reader)):
                writing.append(pool.submit(write_part, part, folder / part_name(number * PART_ROWS)))
                if len(writing) > cores:  # so that a stream need not fit in memory
                    writing.popleft().result()
            for future in writing:
                future.result()
            return reader.schema
    except (pa.ArrowException, OSError, ValueError, TypeError) as error:
        raise Error(f"cannot hand over the table: {error}") from error


def reword(message: str, folder: Path) -> str:
    """Speaks of the table and its rows, where the program named those files."""

    def place(match: re.Match[str]) -> str:
        return f"the table, row {int(match[1] or 0) + int(match[2])}" if match[2] else "the table"

    return re.sub(rf"{re.escape(str(folder))}(?:/table(?:\+(\d+))?(?:,? row (\d+))?)?", place, message)


def zone_of(schema: pa.Schema) -> str | None:
    """The named zone that all times bear, if there is one."""
    zones = {kind.tz for kind in schema.types if pa.types.is_timestamp(kind)}
    zone = zones.pop() if len(zones) == 1 else None
    try:
        return zoneinfo.ZoneInfo(zone).key if zone and zone != "UTC" else None
    except (zoneinfo.ZoneInfoNotFoundError, ValueError):  # such as +01:00
        return None


def retyped(column: pa.ChunkedArray, kind: pa.DataType) -> pa.ChunkedArray:
    """A column of texts in the type that it came in, if they still fit that."""
    try:
        if pa.types.is_dictionary(kind):
            return retyped(column, kind.value_type).dictionary_encode()
        if pa.types.is_timestamp(kind) and not kind.tz:
            return column.cast(pa.timestamp("us"))
        return column if pa.types.is_string_view(kind) or pa.types.is_null(kind) else column.cast(kind)
    except (pa.ArrowInvalid, pa.ArrowNotImplementedError):
        return column
