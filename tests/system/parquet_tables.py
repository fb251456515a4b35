"""Random tables in every type that Parquet has, and the cells that a CSV export of them would have.

As a script, it writes the seeds of the Parquet fuzzer again.
"""

import datetime
import decimal
import math
import random
import struct
import uuid
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from conversions import HARD_NAMES

CODECS = ["none", "snappy", "gzip", "brotli", "zstd", "lz4"]
EPOCH = datetime.datetime(1970, 1, 1)
NANOSECONDS = {"s": 10**9, "ms": 10**6, "us": 1000, "ns": 1}
DAY = 86_400 * 10**9


def integer_in(bits, signed):
    least = -(1 << bits - 1) if signed else 0
    return lambda draw: draw.choice(
        [least, least + (1 << bits) - 1, draw.randrange(100), least + draw.getrandbits(bits)]
    )


def float_in(code):
    def make(draw):
        any_bits = struct.unpack(code, draw.randbytes(struct.calcsize(code)))[0]
        return draw.choice([any_bits, draw.randrange(-999, 999), draw.randrange(10**5) / 100, math.nan, -math.inf])

    return make


def decimal_in(digits, scale):
    return lambda draw: decimal.Decimal(f"{draw.choice('+-')}{draw.randrange(10 ** draw.randint(1, digits))}e-{scale}")


def time_in(unit, nanoseconds, signed=True):
    most = nanoseconds // NANOSECONDS[unit]
    return lambda draw: draw.randrange(-most if signed else 0, most)


def text(draw):
    return draw.choice([*HARD_NAMES, "", f"order {draw.randrange(10**6)}", "é" * draw.randrange(200)])


# Arrow's type, Parquet's, and what makes a value.
TYPES = [
    (pa.bool_(), "BOOLEAN", lambda draw: draw.random() < 0.5),
    *((pa.type_for_alias(f"int{bits}"), "INT", integer_in(bits, True)) for bits in (8, 16, 32, 64)),
    *((pa.type_for_alias(f"uint{bits}"), "INT", integer_in(bits, False)) for bits in (8, 16, 32, 64)),
    (pa.float16(), "FIXED", lambda draw: np.float16(float_in("e")(draw))),
    (pa.float32(), "FLOAT", float_in("f")),
    (pa.float64(), "FLOAT", float_in("d")),
    (pa.decimal128(9, 2), "DECIMAL", decimal_in(9, 2)),
    (pa.decimal128(18, 0), "DECIMAL", decimal_in(18, 0)),
    (pa.decimal128(38, 38), "FIXED", decimal_in(38, 38)),
    (pa.decimal256(76, 10), "FIXED", decimal_in(76, 10)),
    (pa.date32(), "INT", lambda draw: draw.randrange(-719_162, 2_932_897)),
    (pa.time32("ms"), "INT", time_in("ms", DAY, signed=False)),
    (pa.time64("us"), "INT", time_in("us", DAY, signed=False)),
    (pa.time64("ns"), "INT", time_in("ns", DAY, signed=False)),
    *((pa.timestamp(unit, zone), "INT", time_in(unit, 2**62)) for unit in ("ms", "us", "ns") for zone in (None, "UTC")),
    (pa.string(), "BYTES", text),
    (pa.binary(), "BYTES", lambda draw: draw.choice([text(draw).encode(), b"\xff" + draw.randbytes(5)])),
    (pa.binary(3), "FIXED", lambda draw: draw.choice([b"abc", b"\xff" + draw.randbytes(2)])),
    (pa.uuid(), "FIXED", lambda draw: draw.randbytes(16)),
    (pa.null(), "NULL", lambda draw: None),
]
ENCODINGS = {
    "BOOLEAN": ["PLAIN", "RLE"],
    "INT": ["PLAIN", "DELTA_BINARY_PACKED", "BYTE_STREAM_SPLIT"],
    "FLOAT": ["PLAIN", "BYTE_STREAM_SPLIT"],
    "DECIMAL": ["PLAIN", "BYTE_STREAM_SPLIT"],
    "FIXED": ["PLAIN", "DELTA_BYTE_ARRAY", "BYTE_STREAM_SPLIT"],
    "BYTES": ["PLAIN", "DELTA_LENGTH_BYTE_ARRAY", "DELTA_BYTE_ARRAY"],
    "NULL": ["PLAIN"],
}


def random_values(draw, make, count, nulls):
    """With runs, which the encodings treat apart."""
    values = []
    while len(values) < count:
        values += [None if draw.random() < nulls else make(draw)] * draw.choice([1] * 20 + [2, 9, 70])
    return values[:count]


def random_table(seed, count):
    """A table with a column for each type in each encoding, and pyarrow's options that write it so."""
    draw = random.Random(seed)
    fields, arrays = [pa.field("id", pa.int64(), nullable=False)], [pa.array(range(count))]
    options = {"use_dictionary": [], "column_encoding": {}}
    for kind, stored, make in TYPES:
        for encoding in [*ENCODINGS[stored], "dictionary"]:
            name, nulls = f"{kind} {encoding}".replace(".", " "), draw.choice([0, 0, 0.1, 0.9])
            arrays.append(pa.array(random_values(draw, make, count, nulls), kind))
            fields.append(pa.field(name, kind, nullable=bool(arrays[-1].null_count) or draw.random() < 0.5))
            if encoding == "dictionary":
                options["use_dictionary"].append(name)
            else:
                options["column_encoding"][name] = encoding

    def nested(draw):
        return {"name": text(draw), "inner": draw.choice([None, {"n": None}, {"n": draw.randrange(9)}]), "tags": ["x"]}

    arrays.append(pa.array(random_values(draw, nested, count, 0.2)))
    fields.append(pa.field("nested", arrays[-1].type))
    return pa.Table.from_arrays(arrays, schema=pa.schema(fields)), options


def spell_float(value, kind):
    if math.isnan(value):
        return ""
    number = np.float64(value) if kind == pa.float64() else np.float32(value)
    if math.isinf(value) or value == 0 or 1e-6 <= abs(float(str(number))) < 1e21:
        return np.format_float_positional(number + 0, trim="-")
    return np.format_float_scientific(number, trim="-", exp_digits=1)


def spell_moment(microseconds):
    try:
        moment = EPOCH + datetime.timedelta(microseconds=microseconds)
    except OverflowError:
        return "infinity" if microseconds > 0 else "-infinity"
    return moment.isoformat(timespec="microseconds").removesuffix("000").removesuffix(".000")


def spell(value, kind):
    if pa.types.is_floating(kind):
        return spell_float(float(value), kind)
    if pa.types.is_timestamp(kind):
        moment = spell_moment(value * NANOSECONDS[kind.unit] // 1000)
        return moment + "Z" if kind.tz and "infinity" not in moment else moment
    if pa.types.is_time(kind):
        return spell_moment(value * NANOSECONDS[kind.unit] // 1000).partition("T")[2]
    if isinstance(value, bytes):
        return value.decode() if value.decode(errors="ignore").encode() == value else "0x" + value.hex()
    if isinstance(value, decimal.Decimal):
        return format(value.copy_abs() if value == 0 else value, "f")
    return str(value).lower() if isinstance(value, bool | uuid.UUID) else str(value)


def cells_of(table):
    """{name: cells}, with the fields of structs, and without lists and maps."""
    while any(pa.types.is_struct(kind) for kind in table.schema.types):
        table = table.flatten()
    cells = {}
    for name, column in zip(table.column_names, table.columns):
        kind = column.type
        if pa.types.is_timestamp(kind) or pa.types.is_time(kind):
            column = column.cast(f"int{kind.bit_width}")
        if not pa.types.is_nested(kind):
            cells[name] = ["" if value is None else spell(value, kind) for value in column.to_pylist()]
    return cells


def write_seeds(folder, count=12):
    """Together they have every column once. Most are not compressed, so that a changed byte reaches a decoder."""
    table, options = random_table(1, 12)
    folder.mkdir(exist_ok=True)
    for seed in range(count):
        codec = CODECS[seed] if seed < len(CODECS) else "none"
        layout = {"data_page_version": f"{1 + seed % 2}.0", "data_page_size": 1, "write_batch_size": 7}
        types = {"store_decimal_as_integer": seed % 3 == 0, "use_deprecated_int96_timestamps": seed == count - 1}
        lean = {"write_statistics": seed == 0, "store_schema": False, "row_group_size": 8 if seed == 0 else None}
        part = table.select(range(seed, table.num_columns, count))
        pq.write_table(part, folder / f"{seed}.parquet", compression=codec, **options, **layout, **types, **lean)


if __name__ == "__main__":
    write_seeds(Path(__file__).parents[1] / "fuzz/parquet")
