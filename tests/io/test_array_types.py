"""Every element type gives its labels unchanged, in HDF5 and in npy."""

import h5py
import numpy as np
import pytest
from cells import counted, draw, expected, write_dataset, write_npy
from program import compare, failure, run, write_hdf5

OTHER = draw(60)[0]
INTEGERS = [order + kind + size for order in "<>" for kind in "iu" for size in "1248"]


@pytest.fixture(params=["h5", "npy"])
def sides(request, tmp_path):
    """Saves a reference, and gives the sources that compare it with OTHER."""
    write = write_dataset if request.param == "h5" else write_npy
    return lambda labels: (write(tmp_path / f"a.{request.param}", labels), write_npy(tmp_path / "b.npy", OTHER))


@pytest.mark.parametrize("dtype", INTEGERS)
def test_integers_keep_their_extreme_values(sides, dtype):
    limits = np.iinfo(dtype)
    labels = np.array([limits.min, limits.min + 1, 2, limits.max - 1, limits.max] * 12, dtype)
    assert counted(*sides(labels)) == expected(labels, OTHER)


@pytest.mark.parametrize("dtype", ["<f2", ">f2", "<f4", ">f4", "<f8", ">f8"])
def test_floats_are_whole_numbers_or_missing(sides, dtype):
    labels = np.array([-3, -0.0, 0, 2047, np.nan, 60000] * 10, dtype)
    assert counted(*sides(labels)) == expected([-3, 0, 0, 2047, None, 60000] * 10, OTHER)
    assert compare(*sides(labels))["ignored_items"] == 10
    assert "left out 10 items with a missing label" in run("compare", *sides(labels)).stderr


@pytest.mark.parametrize(
    ("value", "problem"), [(2.5, "2.5 is not a whole"), (np.inf, "inf is beyond"), (2.0**63, "beyond")]
)
def test_other_floats_are_refused(sides, value, problem):
    labels = np.zeros(60)
    labels[41] = value
    message = failure("compare", *sides(labels))
    assert "at index 41" in message and problem in message


def test_booleans(sides):
    assert counted(*sides(OTHER > 7)) == expected((OTHER > 7).astype(int), OTHER)


@pytest.mark.parametrize("dtype", ["<U9", ">U9", "S9"])
def test_npy_text(tmp_path, dtype):
    names = ["T cell", "", "é𝄞", "123456789", "NA"] * 12
    labels = np.array([name.encode() for name in names] if dtype == "S9" else names, dtype)
    sources = write_npy(tmp_path / "a.npy", labels), write_npy(tmp_path / "b.npy", OTHER)
    assert counted(*sources) == expected([name or None for name in names], OTHER)


def write_with_type(path, stored, data):
    with h5py.File(path, "w") as file:
        dataset = h5py.h5d.create(file.id, b"reference", stored, h5py.h5s.create_simple(data.shape))
        dataset.write(h5py.h5s.ALL, h5py.h5s.ALL, data, mtype=stored if data.dtype.kind == "S" else None)
        file["candidate"] = OTHER
    return path


@pytest.mark.parametrize(
    ("padding", "stored"),
    [
        (h5py.h5t.STR_NULLTERM, [b"ab\0x", b"ab\0y", b"abcd"]),
        (h5py.h5t.STR_SPACEPAD, [b"ab  ", b"ab  ", b"abcd"]),
        (h5py.h5t.STR_NULLPAD, [b"ab", b"ab", b"abcd"]),
    ],
)
def test_hdf5_padding_is_no_part_of_a_label(tmp_path, padding, stored):
    text = h5py.h5t.C_S1.copy()
    text.set_size(4)
    text.set_strpad(padding)
    path = write_with_type(tmp_path / "a.h5", text, np.array(stored * 20))
    assert counted(path) == expected(["ab", "ab", "abcd"] * 20, OTHER)


def test_hdf5_integers_of_an_odd_width(tmp_path):
    three_bytes = h5py.h5t.STD_I32LE.copy()
    three_bytes.set_precision(24)
    three_bytes.set_size(3)
    labels = np.array([-(2**23), -1, 2**23 - 1] * 20)
    assert counted(write_with_type(tmp_path / "a.h5", three_bytes, labels)) == expected(labels, OTHER)


@pytest.mark.parametrize("dtype", [h5py.enum_dtype({f"kind {i}": i for i in range(20)}, ">i2"), np.longdouble])
def test_hdf5_enums_and_long_doubles(tmp_path, dtype):
    path = write_hdf5(tmp_path / "a.h5", reference=OTHER[::-1].astype(dtype), candidate=OTHER)
    assert counted(path) == expected(OTHER[::-1], OTHER)


def test_fields_of_a_compound_dataset(tmp_path):
    records = np.rec.fromarrays([OTHER / 7, OTHER.astype(">u2"), OTHER[::-1].astype("S2")], names="x,truth,found")
    path = write_hdf5(tmp_path / "a.h5", items=records)
    assert counted(f"{path}:items/truth", f"{path}:/items/found") == expected(OTHER, OTHER[::-1])
    assert "items/found, items/truth, items/x" in failure("compare", f"{path}:items", f"{path}:items")


@pytest.mark.parametrize(
    ("labels", "problem"),
    [
        (np.array(["a", 1], object), "astype(str)"),
        (np.zeros(2, "i4,i4"), "structured"),
        (np.zeros(2, complex), "c16"),
        (np.zeros(2, "M8[s]"), "M8[s]"),
        (np.array([65, 0x110000], "<u4").view("<U1"), "at index 1: the text is not valid Unicode"),
        (np.zeros(1, f"S{2**20 + 1}"), "limit"),
    ],
)
def test_npy_types_that_are_no_labels(tmp_path, labels, problem):
    path = write_npy(tmp_path / "a.npy", labels)
    assert problem in failure("compare", path, path)


def test_hdf5_types_that_are_no_labels(tmp_path):
    path = write_dataset(tmp_path / "a.h5", np.zeros(3, "V4"))
    assert "neither numbers" in failure("compare", path, path)
