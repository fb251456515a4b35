"""The tables of a result, read from their CSV files with the types that the program states."""

from __future__ import annotations

import json
from collections.abc import Iterator, Mapping

import pyarrow as pa
import pyarrow.csv

TYPES = {
    "text": pa.string(),
    "variant": pa.string(),  # until its JSON is parsed
    "count": pa.int64(),
    "seconds": pa.float64(),
    "fraction": pa.float64(),
    "time": pa.timestamp("us", "UTC"),
}
# For the tables whose types the program does not state.
USUAL_TYPES = {"activities": "variant", "fitness": "fraction", "token_fitness": "fraction"}
USUAL_TYPES |= dict.fromkeys(["activity", "deviations", "file", "reason"], "text")
LARGEST_BLOCK = (1 << 31) - 1


def in_zone(table: pa.Table, zone: str) -> pa.Table:
    fields = (f.with_type(pa.timestamp("us", zone)) if f.type == TYPES["time"] else f for f in table.schema)
    return table.cast(pa.schema(fields))


def reader_of(content: bytes) -> pa.BufferReader:
    """Of a copy that Arrow owns. A thread of Arrow's that lets go of Python's bytes late can hang the exit."""
    copy = pa.allocate_buffer(len(content))
    pa.FixedSizeBufferWriter(copy).write(content)
    return pa.BufferReader(copy)


def read_csv(content: bytes, types: Mapping[str, str]) -> pa.Table:
    table = pyarrow.csv.read_csv(
        reader_of(content),
        pyarrow.csv.ReadOptions(block_size=min(len(content) + 1, LARGEST_BLOCK)),  # a row may be of any length
        pyarrow.csv.ParseOptions(newlines_in_values=True),
        pyarrow.csv.ConvertOptions(
            column_types={name: TYPES[kind] for name, kind in types.items()}, null_values=[""], strings_can_be_null=True
        ),
    )
    for index, name in enumerate(table.column_names):
        if types.get(name) == "variant":
            variants = [text and json.loads(text) for text in table.column(index).to_pylist()]
            table = table.set_column(index, name, pa.array(variants, pa.list_(pa.string())))
    return table


class Tables(Mapping[str, pa.Table]):
    """Each is parsed when it is first used."""

    def __init__(self, files: Mapping[str, bytes], types: Mapping[str, Mapping[str, str]], zone: str) -> None:
        self._files = {name: ",".join(columns).encode() + b"\n" for name, columns in types.items()}
        self._files |= {path[7:-4]: content for path, content in files.items() if path.startswith("tables/")}
        self._types, self._zone = types, zone
        self._parsed: dict[str, pa.Table] = {}

    def __getitem__(self, name: str) -> pa.Table:
        if name not in self._files:
            raise KeyError(f"there is no table {name!r}; this result has {', '.join(self)}")
        if name not in self._parsed:
            self._parsed[name] = in_zone(read_csv(self._files[name], self._types.get(name, USUAL_TYPES)), self._zone)
        return self._parsed[name]

    def __iter__(self) -> Iterator[str]:
        return iter(sorted(self._files))

    def __len__(self) -> int:
        return len(self._files)

    def __repr__(self) -> str:
        return f"<tables {', '.join(self)}>"
