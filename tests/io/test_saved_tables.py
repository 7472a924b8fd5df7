"""--counts and --save-table."""

import resource
import signal

import h5py
import numpy as np
import pandas as pd
import pytest
from cells import counted, draw, expected, write_npy
from program import compare, failure, run, write_hdf5

ODD_TEXT = ["=1+1", "'a", "-x", "a,b", 'say "hi"', "two\nlines", "cr\rlf", "NA", "#3", "é", "a;b\tc", "T cell"]
LABELS = {  # the labels, and options
    "int32": (np.arange(-3, 9), []),
    "int64": (np.array([-(2**63), -1, 0, 2**63 - 1]), []),
    "uint64": (np.array([0, 2**63, 2**64 - 1], "u8"), []),
    "both signs": (np.array(["-1", "5", str(2**64 - 1)], "S"), []),
    "odd text": (np.array(ODD_TEXT, h5py.string_dtype()), []),
    "odd bytes": (np.array([b"\xff", b"\xe9t\xe9", b"\x01"]), []),
    "long text": (np.array([b"a" * 300, b"b"]), []),
    "text that looks like numbers": (np.array(["1", "01", "10", "9", "NA", "x"], "S"), ["--ignore", "x"]),
    "singletons": (np.arange(-1, 4), ["--singletons", "-1", "--singletons", "2"]),
    "singletons with no number left": (np.array([0, 9, 10, 2**64 - 2], "u8"), ["--singletons", "0"]),
    "text singletons": (np.array(["a", "noise", "z"], "S"), ["--singletons", "noise"]),
    "text singletons after é": (np.array(["a", "noise", "é"], h5py.string_dtype()), ["--singletons", "noise"]),
}


def scores(result):
    """All but what tells of the sources."""
    sides = [{**result[side], "source": None} for side in ("reference", "candidate")]
    return sides, result["items"], result["cells"], result["pairings"], result["indices"]


@pytest.mark.parametrize("ending", ["h5", "csv"])
@pytest.mark.parametrize("kind", LABELS)
def test_a_saved_table_gives_the_same_again(tmp_path, kind, ending):
    labels, rules = LABELS[kind]
    reference, candidate = labels[draw(90, clusters=len(labels))]
    path = write_hdf5(tmp_path / "a.h5", reference=reference, candidate=candidate)
    options = [
        f"{rule}-{side}={label}"
        for rule, label in zip(rules[::2], rules[1::2], strict=True)
        for side in ("reference", "candidate")
    ]
    first, second = tmp_path / f"first.{ending}", tmp_path / f"second.{ending}"
    result = compare(path, *options, "--save-table", first)
    assert scores(compare(first, "--save-table", second)) == scores(result)
    assert second.read_bytes() == first.read_bytes()


@pytest.mark.parametrize("ending", ["h5", "csv"])
def test_spaces_at_the_ends_of_labels_survive(tmp_path, ending):
    arrays = {"type/codes": [0, 1, 2, 3], "type/categories": ["1", "01", " 1", "1 "]}
    source = f"{write_hdf5(tmp_path / 'a.h5', **arrays)}:type"
    run("compare", source, source, "--save-table", tmp_path / f"table.{ending}")
    assert counted(tmp_path / f"table.{ending}") == {(name, name): 1 for name in arrays["type/categories"]}


@pytest.mark.parametrize("ending", ["h5", "csv"])
def test_a_large_table_on_several_ranks(tmp_path, ending):
    reference, candidate = draw(300_000, clusters=400)
    reference[:1000] = candidate[:1000] = 7
    path = write_hdf5(tmp_path / "a.h5", reference=reference, candidate=candidate)
    run("compare", path, "--save-table", tmp_path / f"table.{ending}")
    assert counted(tmp_path / f"table.{ending}", ranks=3) == expected(reference, candidate)


def test_other_tools_read_the_csv(tmp_path):
    path = write_hdf5(tmp_path / "a.h5", reference=["=1+1", 'a,"b"', "=1+1"], candidate=[-2, 5, -2])
    run("compare", path, "--save-table", tmp_path / "table.csv")
    cells = {"reference": ["'=1+1", 'a,"b"'], "candidate": [-2, 5], "count": [2, 1]}
    assert pd.read_csv(tmp_path / "table.csv").to_dict("list") == cells


def test_a_zero_byte_needs_hdf5(tmp_path):
    path = write_npy(tmp_path / "a.npy", np.array([b"a\0b", b"a\0" + b"c" * 300]))
    assert counted(path, path) == expected(np.load(path), np.load(path))
    assert "as .h5" in failure("compare", path, path, "--save-table", tmp_path / "table.csv")


def test_a_later_format_version_is_refused(tmp_path):
    table = tmp_path / "table.h5"
    run("compare", write_hdf5(tmp_path / "a.h5", reference=[1], candidate=[2]), "--save-table", table)
    with h5py.File(table, "r+") as file:
        assert file.attrs["clustcmp_table_version"] == 1
        file.attrs["clustcmp_table_version"] = 2
    assert "later version" in failure("compare", table)


def test_bad_names_for_the_table(tmp_path):
    path = write_hdf5(tmp_path / "a.h5", reference=[1], candidate=[2])
    assert ".csv or .h5" in failure("compare", path, "--save-table", tmp_path / "table.txt", code=2)
    assert "one of the inputs" in failure("compare", path, "--save-table", path)


@pytest.mark.parametrize("ending", ["h5", "csv"])
def test_a_failed_write_leaves_the_earlier_table(tmp_path, ending):
    path = write_npy(tmp_path / "a.npy", np.arange(2000))
    table = tmp_path / f"table.{ending}"
    table.write_text("earlier")

    def limit():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (10_000, 10_000))

    assert "File too large" in failure("compare", path, path, "--save-table", table, preexec_fn=limit)
    assert table.read_text() == "earlier" and sorted(tmp_path.iterdir()) == [path, table]


def with_counts(folder, counts, reference=(1, 1, 2, 3)):
    path = write_hdf5(folder / "a.h5", reference=reference, candidate=[5, 5, 6, 7], weight=counts)
    return path, "--counts", f"{path}:weight"


@pytest.mark.parametrize("dtype", ["u1", "i4", "i8", "u8", "f8"])
def test_counts_add_up_and_zero_is_no_item(tmp_path, dtype):
    assert counted(*with_counts(tmp_path, np.array([200, 100, 0, 1], dtype))) == {(1, 5): 300, (3, 7): 1}


def test_counts_apply_unasked_only_in_a_saved_table(tmp_path):
    columns = {"reference": [1, 2], "candidate": [1, 2], "count": [3, 4]}
    assert compare(write_hdf5(tmp_path / "a.h5", **columns))["items"] == 7
    assert compare(write_hdf5(tmp_path / "b.h5", **columns, more=[0, 0]))["items"] == 2


@pytest.mark.parametrize("ending", ["csv", "parquet"])
def test_the_columns_of_a_saved_table_in_capitals(tmp_path, ending):
    cells = pd.DataFrame({"Reference": [1, 1, 2], "Candidate": [1, 2, 2], "Count": [5, 3, 9]})
    getattr(cells, f"to_{ending}")(tmp_path / f"table.{ending}", index=False)
    assert compare(tmp_path / f"table.{ending}")["items"] == 17


@pytest.mark.parametrize("index", [["reference", "candidate"], "reference", "count", pd.interval_range(0, 3)])
def test_a_saved_table_with_an_index_from_pandas(tmp_path, index):
    cells = pd.DataFrame({"reference": [1, 1, 2], "candidate": [1, 2, 2], "count": [5, 3, 9]})
    cells.set_index(index).to_parquet(tmp_path / "table.parquet")
    assert counted(tmp_path / "table.parquet") == {(1, 1): 5, (1, 2): 3, (2, 2): 9}


def test_saved_tables_add_up_but_do_not_mix_with_labels(tmp_path):
    for name in ["1.h5", "2.h5"]:
        write_hdf5(tmp_path / name, reference=[1], candidate=[2], count=[3])
    assert counted(tmp_path) == {(1, 2): 6}
    write_hdf5(tmp_path / "0.h5", reference=[1], candidate=[2])
    assert "mixes saved tables" in failure("compare", tmp_path)


def test_counts_of_items_that_are_left_out(tmp_path):
    words = with_counts(tmp_path, [10, np.nan, 200, 3000], [np.nan, np.nan, 2, 3])
    assert compare(*words, "--ignore-reference", 2, ranks=3)["ignored_items"] == 210
    assert "left out 10 items" in run("compare", *words, "--ignore-reference", 2).stderr


def test_counts_reach_the_limit(tmp_path):
    assert counted(*with_counts(tmp_path, np.array([0, 0, 2**63, 0], "u8"))) == {(2, 6): 2**63}


@pytest.mark.parametrize(
    ("counts", "problem"),
    [
        ([1, 1, -4, 1], "at index 2: the count is -4"),
        ([1, 1, 0.5, 1], "at index 2: 0.5"),
        ([1, 1, np.nan, 1], "at index 2: the count is missing"),
        ([1, 1, 1], "weight has 3"),
        (["a", "b", "c", "d"], "text"),
        ([0, 0, 0, 0], "no items"),
        (np.array([2**63, 1, 0, 0], "u8"), "2^63"),
        (np.array([2**64 - 1, 2, 0, 0], "u8"), "2^63"),
    ],
)
def test_bad_counts(tmp_path, counts, problem):
    assert problem in failure("compare", *with_counts(tmp_path, counts)).replace(str(tmp_path), "")


def test_marked_labels_in_a_later_csv_table_stay_apart(write, tmp_path):
    write("1.csv", "reference,candidate,count\n2,1,1\n")
    write("2.csv", "reference,candidate,count\n'01,2,1\n'1,1,1\n")
    assert compare(tmp_path)["reference"]["clusters"] == 3
