"""One set of labels gives one table, whatever holds it."""

import datetime
import tracemalloc
from collections import Counter

import h5py
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

import clustcmp

ITEMS = 70_001  # several blocks, on a thread of their own
RANDOM = np.random.default_rng(1)
OTHER = RANDOM.integers(3, size=ITEMS)
NUMBERS = RANDOM.choice(np.array([0, 3, 7, 100], object), ITEMS).tolist()
TEXTS = RANDOM.choice(
    np.array(["<script>", "=1+1", 'a,"b"', "é", "𝄞 longer than twelve bytes"], object), ITEMS
).tolist()


def cells(labels, other=OTHER):
    result = clustcmp.compare(labels, other, pairings="none", indices="none")
    assert result.items + result.ignored_items == other.size
    rows, columns, counts = result.table.cells()
    return dict(
        zip(zip(result.table.reference[rows], result.table.candidate[columns], strict=True), counts, strict=True)
    )


def plain_cells(labels):
    return Counter(cell for cell in zip(labels, OTHER.tolist(), strict=True) if cell[0] is not None)


def with_gaps(labels):
    return [None if place % 7 == 3 else label for place, label in enumerate(labels)]


def chunked(labels, kind=None, encode=False):
    """Chunks that are empty, or start inside their buffers."""
    parts = [pa.array(labels[:3] + part, kind) for part in (labels[:11], [], labels[11:40_000], labels[40_000:])]
    return pa.chunked_array([(part.dictionary_encode() if encode else part)[3:] for part in parts])


ANY_LABELS = {
    "list": list,
    "tuple": tuple,
    "objects": lambda x: np.array(x, object),
    "pandas": pd.Series,
    "pandas index": pd.Index,
    "pandas array": pd.array,
    "pandas frame": lambda x: pd.DataFrame({"label": x}),
    "pandas categories": lambda x: pd.Series(x, dtype="category"),
    "pandas arrow": lambda x: pd.Series(pd.arrays.ArrowExtensionArray(pa.array(x))),
    "polars": pl.Series,
    "polars slice": lambda x: pl.Series(x[:5] + x)[5:],
    "polars frame": lambda x: pl.DataFrame({"label": x}),
    "arrow": pa.array,
    "arrow chunks": chunked,
    "arrow dictionaries": lambda x: chunked(x, encode=True),
    "arrow null in dictionary": lambda x: pa.array(x).dictionary_encode(null_encoding="encode"),
}
NUMBER_LABELS = {
    "floats": lambda x: np.array(x, float),
    "numpy scalars": lambda x: list(np.array(x, np.float32)),
    "float list": lambda x: np.array(x, float).tolist(),
    "masked": lambda x: np.ma.masked_invalid(np.array(x, float)),
    "pandas UInt64": lambda x: pd.Series(x, dtype="UInt64"),
    "pandas Float32": lambda x: pd.Series(x, dtype="Float32"),
    "arrow uint16": lambda x: chunked(x, pa.uint16()),
    "arrow float": lambda x: chunked(x, pa.float64()),
}
TEXT_LABELS = {
    "unicode": lambda x: np.array([label or "" for label in x]),
    "bytes": lambda x: np.array([(label or "").encode() for label in x]),
    "variable width": lambda x: np.array(x, np.dtypes.StringDType(na_object=None)),
    "nan in list": lambda x: [label or float("nan") for label in x],
    "pandas arrow strings": lambda x: pd.Series(x, dtype="string[pyarrow]"),
    "polars categories": lambda x: pl.Series(x, dtype=pl.Categorical),
    "polars enum": lambda x: pl.Series(x, dtype=pl.Enum(["unused", *set(TEXTS)])),
    "arrow large": lambda x: chunked(x, pa.large_string()),
}
CASES = [(name, hold, NUMBERS) for name, hold in (ANY_LABELS | NUMBER_LABELS).items()]
CASES += [(f"text {name}", hold, TEXTS) for name, hold in (ANY_LABELS | TEXT_LABELS).items()]


@pytest.mark.parametrize("hold, labels", [pytest.param(hold, labels, id=name) for name, hold, labels in CASES])
def test_every_holder_gives_the_plain_count(hold, labels):
    for values in labels, with_gaps(labels):
        assert cells(hold(values)) == plain_cells(values)


@pytest.mark.parametrize(
    "dtype", ["i1", "i2", ">i4", "i4", "i8", "u1", "u2", "u4", ">u8", "f2", "f4", ">f8", "g", ">g"]
)
def test_every_number_type(dtype):
    assert cells(np.array(NUMBERS, dtype)) == plain_cells(NUMBERS)


@pytest.mark.parametrize("hold", [list, pd.array, pl.Series, chunked])
def test_booleans(hold):
    labels = with_gaps([number > 3 for number in NUMBERS])
    assert cells(hold(labels)) == plain_cells(labels)


def packed_field(values):
    records = np.zeros(values.shape, [("flag", "u1"), ("label", values.dtype)])
    records["label"] = values
    return records["label"]


@pytest.mark.parametrize("labels", [NUMBERS, TEXTS], ids=["numbers", "texts"])
@pytest.mark.parametrize(
    "view",
    [
        lambda x: x.ravel()[::-3],
        lambda x: x[:, ::2, 5:],
        lambda x: np.broadcast_to(x[:1], x.shape),
        np.transpose,
        np.asfortranarray,
        packed_field,
    ],
)
def test_any_layout_is_read_in_c_order(labels, view):
    values = view(np.array(labels[:70_000]).reshape(7, 100, 100))
    other = OTHER[: values.size]
    assert cells(values, other.reshape(values.shape)) == cells(values.ravel().tolist(), other)


@pytest.mark.parametrize(
    "hold",
    [
        lambda x: x,
        lambda x: x.astype(np.uint8)[::-1],
        lambda x: x.astype(np.float32).reshape(1000, -1).T,
        lambda x: x.astype("U3"),
        lambda x: pd.Series(x).astype("category"),
        lambda x: pl.Series(x).cast(pl.String),
    ],
)
def test_columns_are_not_copied(hold):
    labels = hold(np.arange(300_000) % 100)
    tracemalloc.start()
    clustcmp.compare(labels, labels)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 100_000


@pytest.mark.parametrize(
    "labels, expected",
    [
        (np.array([2**64 - 1, 2**63, 1], np.uint64), [1, 2**63, 2**64 - 1]),
        ([2**64 - 1, 2**64 - 2, None], [2**64 - 2, 2**64 - 1]),
        ([2**60 + 1, 2**60, float("nan")], [2**60, 2**60 + 1]),
        ([2**64 - 1, -1, 2**64 - 2], ["-1", str(2**64 - 2), str(2**64 - 1)]),
        ([np.int8(1), 1.0, True], [1]),
        (["10", "9", "007"], ["007", "9", "10"]),
        (["3.0", "3", "NA"], ["3"]),
        (["NA", " b ", ""], ["NA", "b"]),
        ([1, "a", 1.5], ["1", "1.5", "a"]),
        ([b"\xff", b"a", "a"], ["a", "\udcff"]),
        (["\udcff", pd.NA, "a"], ["a", "\udcff"]),
        (pd.Categorical([0.5, None, 2.0]), ["0.5", "2"]),
        (pd.Categorical(["1", "01", "1"]), ["01", "1"]),
        (pl.Series(["1", "01", "1"], dtype=pl.Categorical), ["01", "1"]),
        ([b"1", "01", np.int8(1)], ["01"]),
        (pl.DataFrame({"day": [datetime.date(2020, 1, 2)] * 3}), ["2020-01-02"]),
        (pd.Categorical(range(100))[[70, 5, 70]], [5, 70]),
        (pl.Series([datetime.date(2020, 1, 2), None, None]), ["2020-01-02"]),
    ],
)
def test_labels_come_back_in_order(labels, expected):
    assert clustcmp.compare(labels, [0, 0, 0]).table.reference.tolist() == expected


@pytest.mark.parametrize(
    "labels, error, message",
    [
        ([1, 2.5], ValueError, "reference holds 2.5"),
        (np.array([1, np.inf]), ValueError, "reference holds inf"),
        (pa.array([1, 1e19]), ValueError, "reference holds 1e"),
        ([None, None], ValueError, "no item is left"),
        (pl.Series([None, None]), ValueError, "no item is left"),
        ([1, 2, 3], ValueError, r"reference has shape \(3,\) but candidate has shape \(2,\)"),
        ("ab", FileNotFoundError, "cannot open ab.*labels go in a list"),
        (b"ab", TypeError, "not a bytes"),
        ({1, 2}, TypeError, "not a set"),
        (None, TypeError, "a single NoneType"),
        ([[1], [2, 3]], TypeError, "one label per item"),
        (np.array([1j, 2]), TypeError, "not complex128"),
        (pa.DictionaryArray.from_arrays([0, 5], ["a"], safe=False), ValueError, "code beyond its categories"),
    ],
)
def test_what_is_not_labels_is_refused(labels, error, message):
    with pytest.raises(error, match=message):
        clustcmp.compare(labels, [0, 1])


def test_any_layout_follows_the_chunks_of_a_file(tmp_path):
    volume = RANDOM.integers(5, size=(40, 300, 700))
    with h5py.File(path := tmp_path / "volume.h5", "w") as file:
        file.create_dataset("labels", data=volume, chunks=(8, 32, 32))
    for same in volume, np.asfortranarray(volume), volume[::-1].copy()[::-1], np.repeat(volume, 2)[::2]:
        assert clustcmp.compare(path, same).cells == 5


def test_items_that_may_not_line_up_are_refused():
    volume = np.arange(6).reshape(2, 3)
    assert clustcmp.compare(volume, volume[:, None]).items == clustcmp.compare(volume, volume.ravel()).items == 6
    with pytest.raises(ValueError, match=r"\(2, 3\) but candidate has shape \(3, 2\)"):
        clustcmp.compare(volume, volume.T)
    column = pd.Series([1, 1, 2])
    with pytest.raises(ValueError, match="different indexes"):
        clustcmp.compare(column, column[::-1])
