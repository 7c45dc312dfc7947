"""Writes the fixtures in this folder, with pyarrow, pandas, fastparquet, polars and DuckDB.

The tests read the committed files and do not need Python.
"""
import bz2
import datetime as dt
from decimal import Decimal

import duckdb
import fastparquet
import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq

# Three rows in every column, the second null. The prefix of a column's name
# says how it is read, and so what values the tests expect.
whole = [3, None, 100]
number = [1.5, None, -0.25]
decimal = [Decimal("0.1"), None, Decimal("-1234.567")]
text = ["007", None, "a text of more than twelve bytes"]
vector = [[1, 2, 3], None, [4, 5, 6]]
start = dt.datetime(2011, 5, 10, 12, 0, 0, 665000)
instant = [start + dt.timedelta(milliseconds=9), None, start]
span = [dt.timedelta(milliseconds=150), None, dt.timedelta(hours=1)]
payloads = ['{"object": "a", "push": [1, 2]}', None, '{"object": "b"}']

columns = {f"whole_{t}": pa.array(whole, t) for t in
           "int8 int16 int32 int64 uint8 uint16 uint32 uint64 float64".split()}
columns |= {f"number_{t}": pa.array(number).cast(t) for t in "float16 float32 float64".split()}
columns |= {
    "decimal_32": pa.array(decimal, pa.decimal32(9, 3)),
    "decimal_64": pa.array(decimal, pa.decimal64(18, 3)),
    "decimal_128": pa.array(decimal, pa.decimal128(30, 20)),
    "decimal_256": pa.array(decimal, pa.decimal256(60, 40)),
    "text_plain": pa.array(text),
    "text_large": pa.array(text, pa.large_string()),
    "text_view": pa.array(text, pa.string_view()),
    "text_binary": pa.array(text, pa.binary()),
    "text_dictionary": pa.array(text).dictionary_encode(),
    "bool_plain": pa.array([True, None, False]),
    "bool_int": pa.array([1, None, 0], pa.int8()),
    "vector_list": pa.array(vector, pa.list_(pa.float32())),
    "vector_large": pa.array(vector, pa.large_list(pa.int16())),
    "vector_fixed": pa.array(vector, pa.list_(pa.float64(), 3)),
    "vector_decimal": pa.array(vector, pa.list_(pa.decimal128(9, 2))),
    "vector_empty": pa.array([[1, 2, 3], [], [4, 5, 6]]),
    "vector_struct": pa.array([{"Z": 3, "x": 1.0, "y": 2}, None, {"Z": 6, "x": 4.0, "y": 5}]),
    "vector_map": pa.array([v and list(zip("xyz", v)) for v in vector], pa.map_(pa.string(), pa.float64())),
    "instant_ms": pa.array(instant, pa.timestamp("ms")),
    "instant_ns": pa.array(instant, pa.timestamp("ns", "UTC")),
    "seconds_ms": pa.array(span, pa.duration("ms")),
    "seconds_ns": pa.array(span, pa.duration("ns")),
    "seconds_time": pa.array([dt.time(0, 0, 0, 150000), None, dt.time(1)]),
    "json_binary": pa.array(payloads, pa.binary()),
    "json_struct": pa.array([{"object": "a", "push": [1, 2]}, None, {"object": "b", "push": None}]),
    "nested_lists": pa.array([[[1], [], None, [2, None]], None, [[3]]]),
    "large_unsigned": pa.array([2**64 - 1, None, 2**32 - 1], pa.uint64()),
    "large_unsigned32": pa.array([2**32 - 1, None, 0], pa.uint32()),
    "null_all": pa.nulls(3),
}
table = pa.table(columns, metadata={"origin": "pyarrow"})
pq.write_table(table, "types.parquet", compression="zstd", write_statistics=False)
pq.write_table(table, "types-v2.parquet", compression="lz4", row_group_size=2, data_page_version="2.0",
               use_dictionary=False, write_statistics=False, write_page_checksum=True,
               store_decimal_as_integer=True, use_deprecated_int96_timestamps=True)

table = table.append_column("text_runs", pa.RunEndEncodedArray.from_arrays([1, 2, 3], text))
table = table.append_column("vector_view", pa.ListViewArray.from_arrays(
    [3, 0, 0], [3, 0, 3], [4, 5, 6, 1, 2, 3], mask=pa.array([False, True, False])))
table = table.append_column("unsupported_union", pa.UnionArray.from_sparse(
    pa.array([0, 1, 0], pa.int8()), [pa.array(whole), pa.array(text)]))
with pa.ipc.new_file("types.arrow", table.schema, options=pa.ipc.IpcWriteOptions(compression="lz4")) as w:
    w.write_table(table)
with pa.ipc.new_stream("types.arrows", table.schema, options=pa.ipc.IpcWriteOptions(compression="zstd")) as w:
    w.write_table(table, max_chunksize=2)

small = pa.table({"n": [1111, 2222, 3333]})
pq.write_table(small, "checksums.parquet", compression="none", use_dictionary=False,
               write_statistics=False, write_page_checksum=True)
with pa.ipc.new_stream("batches.arrows", small.schema) as w:
    w.write_table(small, max_chunksize=1)

pd.DataFrame({"n": [1, 2, 3]}, index=pd.RangeIndex(10, 16, 2, name="oid")).to_parquet("range-index.parquet", compression="gzip")
duckdb.sql("""copy (select * from (values (interval 150 millisecond, 0.1), (null, null), (interval 1 hour, -1234.567))
              t(seconds_interval, decimal_literal)) to 'types-duckdb.parquet' (parquet_version v2)""")
duckdb.sql("copy (select * from (values (row(1, 2, 3)), (null), (row(4, 5, 6))) t(vector_row)) to 'row-duckdb.parquet'")

for codec in "snappy gzip brotli zstd lz4".split():
    pq.write_table(small, f"codec-{codec}.parquet", compression=codec, row_group_size=1, store_schema=False, write_statistics=False)
small.to_pandas().to_parquet("codec-lz4-old.parquet", engine="fastparquet", compression="lz4", index=False)
fastparquet.writer.DATAPAGE_VERSION = 2
small.to_pandas().to_parquet("codec-lz4-old-v2.parquet", engine="fastparquet", compression="lz4", index=False)
with bz2.open("codec-bzip2.csv.bz2", "wt") as f:
    f.write("n\n1111\n2222\n3333\n")

frame = pl.DataFrame({
    "wide_plain": pl.Series(whole, dtype=pl.Int128),
    "wide_list": pl.Series(vector, dtype=pl.List(pl.Int128)),
    "seconds_us": span,
    "text_categorical": pl.Series(text, dtype=pl.Categorical),
    "text_enum": pl.Series(text, dtype=pl.Enum(text[::2])),
    "vector_array": pl.Series(vector, dtype=pl.Array(pl.Float32, 3)),
})
frame.write_parquet("types-polars.parquet")
frame.write_ipc("types-polars.arrow")
frame.write_ipc_stream("types-polars.arrows")

texts = [None if i % 7 == 0 else "ab" * (i * i % 23) + str(i) for i in range(310)]
for version in ["1.0", "2.0"]:
    pq.write_table(
        pa.table({"prefixed": texts, "lengths": texts, "nested": [[t] if t else [] for t in texts]}),
        f"delta-{version}.parquet", use_dictionary=False, data_page_version=version, compression="zstd",
        column_encoding={"prefixed": "DELTA_BYTE_ARRAY", "lengths": "DELTA_LENGTH_BYTE_ARRAY", "nested.list.element": "DELTA_BYTE_ARRAY"})

day = [dt.date(2024, 1, 2), None, dt.date(2024, 1, 1)]
rare = {
    "instant_date": pa.array(day, pa.date32()),
    "instant_date64": pa.array(day, pa.date64()),
    "seconds": pa.array([dt.time(0, 1, 30), None, dt.time(1)], pa.time32("s")),
    "uuid": pa.array([bytes(range(16)), None, None], pa.uuid()),
    "fixed": pa.array([b"ab\0", None, b"abc"], pa.binary(3)),
    "whole": pa.array([Decimal(3), None, Decimal(-100)], pa.decimal128(5, 0)),
    "json": pa.array(['{"a": 1}', None, "{}"], pa.json_()),
    "number": pa.array([1.0, float("inf"), float("nan")]).cast(pa.float16()),
}
pq.write_table(pa.table(rare), "rare.parquet")
picks = pa.array([1, None, 0])
rare |= {
    "seconds_interval": pa.array([(0, 1, 5 * 10**8), None, (0, 0, 1000)], pa.month_day_nano_interval()),
    "seconds_months": pa.array([(2, 0, 0), None, None], pa.month_day_nano_interval()),
    "vector": pa.DictionaryArray.from_arrays(picks, pa.array([[1.0, 2, 3], [4, 5, 6]])),
    "nested": pa.DictionaryArray.from_arrays(picks, pa.array([{"a": True}, {"a": False}])),
    "outside": pa.DictionaryArray.from_arrays(pa.array([0, 0, 5]), pa.array(["a"]), safe=False),
}
with pa.ipc.new_stream("rare.arrows", pa.schema([(k, v.type) for k, v in rare.items()])) as stream:
    stream.write(pa.record_batch(rare))
pq.write_table(pa.Table.from_pandas(pd.DataFrame({"n": [1, 2, 3]}, pd.RangeIndex(3, name="oid"))).slice(1), "stale-index.parquet")
pd.DataFrame({"n": [1]}, ["crate"]).to_parquet("text-index.parquet")

# One row more than a port takes, in no room.
with pa.ipc.new_stream("many-rows.arrows", pa.schema([("time", pa.null())])) as stream:
    stream.write(pa.record_batch({"time": pa.nulls(2**26 + 1)}))
