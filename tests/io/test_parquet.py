"""Parquet and Arrow IPC files, as pyarrow, DuckDB, polars and pandas write them."""

import struct
import subprocess
import sys
import uuid
from decimal import Decimal
from pathlib import Path

import duckdb
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from cells import counted, draw, expected, write_npy
from program import command, compare, failure
from pyarrow import feather

CODES, OTHER = draw(70_000, clusters=4)
UUIDS = [uuid.UUID(int=number) for number in (0, 2**127 + 32, 0x0123456789ABCDEF << 60)]


def same(labels, kind):
    return pa.array([*labels, None], kind), labels


def decimals(labels, kind):
    return pa.array([*map(Decimal, labels), None], kind), labels


TYPES = {  # three labels and a null as written, and the labels as read
    "int8": same([-128, 0, 127], pa.int8()),
    "uint16": same([0, 1, 65535], pa.uint16()),
    "uint32": same([0, 2**31, 2**32 - 1], pa.uint32()),
    "int64": same([-(2**63), 7, 2**63 - 1], pa.int64()),
    "uint64": same([0, 2**63, 2**64 - 1], pa.uint64()),
    "half": same([1, 2, 2048], pa.float16()),
    "double": same([-1, 2, 2**53], pa.float64()),
    "bool": (pa.array([True, False, True, None]), [1, 0, 1]),
    "date": (pa.array([19_782, -1, 2**31 - 1, None], pa.date32()), ["2024-02-29", "1969-12-31", "day 2147483647"]),
    "time": same([0, 1, 2**50], pa.timestamp("us")),
    "string": same(["NA", "é", "more than twelve bytes"], pa.string()),
    "large": same(["a", "b", "c"], pa.large_string()),
    "binary": (pa.array([b"a", b" a", b"a ", None]), ["a", " a", "a "]),
    "fixed": (pa.array([b"ab", b"a ", b" a", None], pa.binary(2)), ["ab", "a ", " a"]),
    "uuid": (pa.array([*(u.bytes for u in UUIDS), None], pa.uuid()), list(map(str, UUIDS))),
    "decimal": decimals([-5, 0, 10**8], pa.decimal128(9, 0)),
    "scaled": decimals([-5, 0, 10**15], pa.decimal128(18, 2)),
    "wide": decimals(["-1" + "0" * 60, "0", str(2**64 + 1)], pa.decimal256(70, 3)),
    "fraction": decimals(["-0.05", "1.5", "10"], pa.decimal128(5, 2)),
    "category": (pa.array(["1", "01", "2", None]).dictionary_encode(), ["1", "01", "2"]),
}
TABLE = pa.table({name: values.take(CODES) for name, (values, _) in TYPES.items()} | {"other": OTHER})


def write_ipc(table, path, new=pa.ipc.new_stream, **options):
    with new(path, table.schema, options=pa.ipc.IpcWriteOptions(**options)) as writer:
        writer.write_table(table, max_chunksize=9_000)


def write_duckdb(table, path, options=""):
    duckdb.sql(f"COPY (FROM \"table\") TO '{path}' (FORMAT parquet{options})")


def parquet(**options):
    return lambda table, path: pq.write_table(table, path, **options)


WRITERS = {
    "pyarrow": parquet(row_group_size=9_000, data_page_size=1_000),
    "plain": parquet(use_dictionary=False, data_page_version="2.0", store_decimal_as_integer=True),
    "feather": feather.write_feather,
    "stream": write_ipc,
}


@pytest.fixture(scope="module", params=WRITERS)
def typed(request, tmp_path_factory):
    path = tmp_path_factory.mktemp("typed") / "table"
    WRITERS[request.param](TABLE, path)
    return path


@pytest.mark.parametrize("name", TYPES)
def test_types(typed, name):
    labels = [*TYPES[name][1], None]
    assert counted(f"{typed}:{name}", f"{typed}:other") == expected([labels[code] for code in CODES], OTHER)


RANDOM = np.random.default_rng(0)
NUMBERS = pa.array(RANDOM.integers(50, size=len(CODES)), mask=np.arange(len(CODES)) % 30_000 > 25_000)
WORDS = pa.array([f"w{number}" for number in RANDOM.integers(3_000, size=len(CODES))], mask=CODES[::-1] == 0)
PAIR = pa.table({"nested": pa.array([[1]] * len(CODES)), "reference": NUMBERS, "candidate": WORDS})
PAIR_CELLS = expected(NUMBERS.to_pylist(), WORDS.to_pylist())


def encoded(numbers, words):
    return parquet(use_dictionary=False, column_encoding={"reference": numbers, "candidate": words})


LAYOUTS = WRITERS | {
    **{codec: parquet(compression=codec) for codec in ["none", "gzip", "brotli", "lz4", "zstd"]},
    "delta": encoded("DELTA_BINARY_PACKED", "DELTA_BYTE_ARRAY"),
    "split": encoded("BYTE_STREAM_SPLIT", "DELTA_LENGTH_BYTE_ARRAY"),
    "dictionary-overflows": parquet(dictionary_pagesize_limit=8_000, row_group_size=30_000),
    "checksums": parquet(write_page_checksum=True, write_page_index=True, version="1.0"),
    "duckdb": write_duckdb,
    "duckdb-2": lambda table, path: write_duckdb(table, path, ", PARQUET_VERSION v2, ROW_GROUP_SIZE 10000"),
    "polars": lambda table, path: pl.from_arrow(table).write_parquet(path),
    "polars-ipc": lambda table, path: pl.from_arrow(table).write_ipc(path, compression="zstd"),
    "polars-stream": lambda table, path: pl.from_arrow(table).write_ipc_stream(path),
    "polars-categories": lambda table, path: pl.from_arrow(table).cast({"candidate": pl.Categorical}).write_ipc(path),
    "pandas": lambda table, path: table.to_pandas().astype({"candidate": "category"}).to_parquet(path),
    "ipc-legacy": lambda table, path: write_ipc(table, path, pa.ipc.new_file, use_legacy_format=True),
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_layouts(tmp_path, layout):
    if layout == "ipc-legacy" and Path(sys.prefix, "lib/libarrow.so.2400").exists():
        pytest.skip("a build with Arrow 24 refuses this framing")
    LAYOUTS[layout](PAIR, tmp_path / "a")
    assert counted(tmp_path / "a", ranks=3 if layout in WRITERS else None) == PAIR_CELLS


@pytest.mark.parametrize("ranks", [None, 3])
@pytest.mark.parametrize("version", ["1.0", "2.0"])
def test_one_large_row_group_is_shared(tmp_path, ranks, version):
    a, b = draw(1_700_000)
    table = pa.table({"reference": pa.array(a, mask=a == 0), "candidate": pa.array(b).cast(pa.string())})
    pq.write_table(table, tmp_path / "a", row_group_size=len(a), data_page_version=version)
    assert counted(tmp_path / "a", ranks=ranks) == expected(a[a != 0], b[a != 0])


@pytest.mark.parametrize("deltas", [False, True])
def test_a_stream_may_change_its_dictionary(tmp_path, deltas):
    names = [["a", "b"], ["a", "b", "c"], ["c", "a", "b"]]
    parts = [pa.DictionaryArray.from_arrays(CODES % len(part), part) for part in names]
    table = pa.table({"reference": pa.chunked_array(parts), "candidate": np.tile(OTHER, 3)})
    write_ipc(table, tmp_path / "a", emit_dictionary_deltas=deltas)
    assert counted(tmp_path / "a", ranks=3) == expected(*table.to_pydict().values())


IDS = {
    "integers": lambda number: number * 7 + 2**40,
    "text": lambda number: f"record-{number}",
    "uuids": lambda number: uuid.UUID(int=number << 70),
    "decimals": lambda number: Decimal(number * 10**19 + 1),
}


@pytest.mark.parametrize("kind", IDS)
def test_ids_join_with_csv(tmp_path, kind):
    ids = [IDS[kind](number) for number in range(len(CODES))]
    stored = pa.array([u.bytes for u in ids], pa.uuid()) if kind == "uuids" else ids
    pq.write_table(pa.table({"record_id": stored, "cluster": CODES}), tmp_path / "a", row_group_size=20_000)
    pd.DataFrame({"record_id": ids, "cluster": OTHER}).sample(frac=1, random_state=0).to_csv(
        tmp_path / "b.csv", index=False
    )
    assert counted(tmp_path / "a", tmp_path / "b.csv", ranks=3) == expected(CODES, OTHER)


@pytest.mark.parametrize("index", [None, [f"c{row}" for row in range(100)], pd.date_range("2020", periods=100)])
@pytest.mark.parametrize("reorder", [lambda frame: frame[::-1], lambda frame: frame.sort_values("label")])
def test_the_index_of_pandas_holds_the_ids(tmp_path, index, reorder):
    pd.DataFrame({"label": CODES[:100]}, index).to_parquet(tmp_path / "a")
    reorder(pd.DataFrame({"label": OTHER[:100]}, index)).to_parquet(tmp_path / "b")
    assert counted(tmp_path / "a", tmp_path / "b") == expected(CODES[:100], OTHER[:100])


def test_a_saved_table_may_be_parquet(tmp_path):
    pd.DataFrame({"reference": [1, 2], "candidate": [3, 3], "count": [5, 7]}).to_parquet(tmp_path / "a")
    assert counted(tmp_path / "a") == {(1, 3): 5, (2, 3): 7}


GROUPS = [["a/b=c", "50% é", "x", None][code] for code in CODES]
PARTITIONED = {
    "pyarrow": lambda table, path: pq.write_to_dataset(table, path, ["group", "day"]),
    "duckdb": lambda table, path: write_duckdb(table, path, ', PARTITION_BY ("group", day)'),
    "polars": lambda table, path: pl.from_arrow(table).write_parquet(path, partition_by=["group", "day"]),
}


@pytest.mark.parametrize("writer", PARTITIONED)
@pytest.mark.parametrize(("pattern", "ranks"), [("", 3), ("/*/*/*.parquet", None)])
def test_partitions_are_columns(tmp_path, writer, pattern, ranks):
    run = tmp_path / "run=1"
    PARTITIONED[writer](pa.table({"group": GROUPS, "day": CODES[::-1], "label": OTHER}), run)
    for name in ["_SUCCESS", "_metadata", "_common_metadata", "_committed_1", "_started_1", "group=x/.a.crc"]:
        (run / name).write_text("{}")
    assert counted(f"{run}{pattern}:group", f"{run}{pattern}:label", ranks=ranks) == expected(GROUPS, OTHER)
    assert "no column 'run'" in failure("compare", f"{run}:run", f"{run}:day")


def test_partitions_do_not_line_up_by_position(tmp_path):
    frame = pd.DataFrame({"cluster": [2, 1, 2, 1], "day": 7})
    write_npy(tmp_path / "a.npy", frame["cluster"].to_numpy())
    frame.to_parquet(tmp_path / "several", partition_cols=["cluster"])
    frame.to_parquet(tmp_path / "one", partition_cols=["day"])
    frame.assign(id=list("abcd")).to_parquet(tmp_path / "named", partition_cols=["cluster"])
    frame.assign(id=list("abcd")).to_parquet(tmp_path / "flat")
    features = ["a.npy", "a.npy", "--pairing", "centroid", "--features", "several:day"]
    for sources in ["a.npy", "several:cluster"], ["named:cluster", "a.npy"], features:
        assert "is partitioned" in failure("compare", *sources, cwd=tmp_path)
    for sources in ["a.npy", "one:cluster"], ["flat:cluster", "named:cluster"]:
        assert counted(*sources, cwd=tmp_path) == {(1, 1): 2, (2, 2): 2}
    assert counted("a.npy", "several:cluster", "--by-position", cwd=tmp_path) == expected([2, 1, 2, 1], [1, 1, 2, 2])


def test_other_formats_have_no_partitions(tmp_path):
    (tmp_path / "k=3").mkdir()
    write_npy(tmp_path / "k=3/a.npy", OTHER)
    assert counted(tmp_path, write_npy(tmp_path / "a.npy", CODES)) == expected(CODES, CODES)


def test_files_match_by_column_name(tmp_path):
    pq.write_table(pa.table({"reference": [1, 2], "candidate": [3, 4], "early": [0, 0]}), tmp_path / "1")
    no_rows = pa.DictionaryArray.from_arrays([0], pa.array([[1]]))[:0]  # of a type that holds no labels
    feather.write_feather(pa.table({"other": pa.array([], pa.int8()), "candidate": no_rows}), tmp_path / "2")
    feather.write_feather(
        pa.table({"candidate": ["x", "3"], "reference": pa.array([1, 1], pa.uint8())}), tmp_path / "3"
    )
    feather.write_feather(pa.table({"candidate": pa.nulls(1), "reference": [1]}), tmp_path / "4")
    assert counted(tmp_path, ranks=3) == {(1, "3"): 2, (2, "4"): 1, (1, "x"): 1}
    assert "only 1 of the 3 files" in failure("compare", f"{tmp_path}:early", f"{tmp_path}:candidate")


@pytest.mark.parametrize(("log", "name"), [("_delta_log/0.json", "Delta"), ("metadata/v1.metadata.json", "Iceberg")])
@pytest.mark.parametrize("source", ["", "/data", "/data/*/*.parquet"])
def test_tables_with_dead_files_are_refused(tmp_path, log, name, source):
    for path in (tmp_path / log, tmp_path / "data/day=1/a.parquet"):
        path.parent.mkdir(parents=True)
        pq.write_table(PAIR, path)
    assert f"{name} table" in failure("compare", f"{tmp_path}{source}")


def test_columns_that_are_no_labels(tmp_path):
    columns = [pa.array([[1]]), pa.array([0.5]), pa.array([1]), pa.array([2])]
    pq.write_table(pa.table(columns, ["list", "real", "twice", "twice"]), tmp_path / "a")
    for name, problem in {"list": "type", "real": "whole number", "twice": "several columns"}.items():
        assert problem in failure("compare", f"{tmp_path}/a:{name}", f"{tmp_path}/a:{name}")


@pytest.mark.parametrize("writer", WRITERS)
def test_cut_files(tmp_path, writer):
    WRITERS[writer](PAIR, tmp_path / "a")
    whole = (tmp_path / "a").read_bytes()
    for size in [9, len(whole) // 2, len(whole) - 8, len(whole) - 1]:
        (tmp_path / "a").write_bytes(whole[:size])
        assert "truncated" in failure("compare", tmp_path / "a")


def test_page_checksums_are_verified(tmp_path):
    options = {"compression": "none", "use_dictionary": False, "write_page_checksum": True}
    pq.write_table(pa.table({"reference": CODES, "candidate": OTHER}), tmp_path / "a", **options)
    damaged = bytearray((tmp_path / "a").read_bytes())
    damaged[len(damaged) * 3 // 4] ^= 1
    (tmp_path / "a").write_bytes(damaged)
    assert "checksum" in failure("compare", tmp_path / "a", ranks=3)


@pytest.mark.parametrize("magic", [b"PAR1", b"ARROW1"])
def test_a_huge_footer_is_refused(write, magic):
    assert "limit is 256 MiB" in failure("compare", write("a", magic + bytes(99) + struct.pack("<I", 2**30) + magic))


@pytest.mark.parametrize("writer", WRITERS)
def test_damage_never_crashes(tmp_path, writer):
    WRITERS[writer](PAIR.slice(24_980, 40).append_column("category", TABLE["category"][:40]), tmp_path / "a")
    whole, random = (tmp_path / "a").read_bytes(), np.random.default_rng(1)
    for place in random.integers(8, len(whole), size=40):
        (tmp_path / "b").write_bytes(whole[:place] + random.bytes(1) + whole[place + 1 :])
        done = subprocess.run(
            command("compare", "b:candidate", "a:reference", "--quiet"), cwd=tmp_path, capture_output=True
        )
        assert done.returncode == 0 or (done.returncode, done.stderr.count(b"\n")) == (1, 1), done.stderr


def test_features(tmp_path):
    frame = pd.DataFrame(RANDOM.random((100, 2)), columns=["x", "y"])
    frame.to_parquet(tmp_path / "features")
    sides = write_npy(tmp_path / "a.npy", CODES[:100]), write_npy(tmp_path / "b.npy", OTHER[:100])
    ours, theirs = (
        compare(*sides, "--pairing", "centroid", "--features", features)["pairings"]
        for features in (tmp_path / "features", write_npy(tmp_path / "features.npy", frame.to_numpy()))
    )
    assert ours == theirs
