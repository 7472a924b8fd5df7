"""Files and data frames, against the program and against pandas' own joins."""

import os
import shlex
import subprocess
import sys
from pathlib import Path

import h5py
import numpy as np
import pandas as pd
import polars as pl
import program
import pyarrow as pa
import pytest
from results import figures, program_figures

import clustcmp

RANDOM = np.random.default_rng(3)
ITEMS = 500
# Ids that are the row numbers in another order are the easiest to mistake.
OLD = pd.DataFrame(
    {
        "record_id": RANDOM.permutation(ITEMS),
        "cluster": RANDOM.choice(["a", "b", "c", "é"], ITEMS),
        "n": RANDOM.integers(1, 9, ITEMS),
        "x": RANDOM.random(ITEMS),
        "y": RANDOM.random(ITEMS),
    }
)
SHUFFLED = OLD[["record_id"]].assign(cluster=RANDOM.integers(5, size=ITEMS)).sample(frac=1, random_state=1)
NEW = SHUFFLED.reset_index(drop=True)
JOINED = OLD.merge(NEW, on="record_id", suffixes=("_old", "_new"))


def joined(rows=JOINED, **options):
    result = clustcmp.compare(rows["cluster_old"].tolist(), rows["cluster_new"].tolist(), **options)
    return figures(result) | {"aligned_by": "id"}


class Stream:
    """Can be read once, in chunks that start inside their buffers."""

    def __init__(self, frame):
        self._reader = pa.Table.from_pandas(frame).to_reader(max_chunksize=70)

    def __arrow_c_stream__(self, requested_schema=None):
        return self._reader.__arrow_c_stream__()


def struct_chunks(frame):
    rows = pa.RecordBatch.from_pandas(frame).to_struct_array()
    return pa.chunked_array([rows[:7], rows[7:]])


FRAMES = [pd.DataFrame, pl.from_pandas, pa.Table.from_pandas, pa.RecordBatch.from_pandas, Stream, struct_chunks]


@pytest.mark.parametrize("frame", FRAMES)
@pytest.mark.parametrize("options", [{}, {"id": "record_id"}])
def test_frames_are_joined_by_id(frame, options):
    old = OLD.assign(tags=[[1, 2]] * ITEMS)
    assert figures(clustcmp.compare(frame(old), frame(NEW), label="cluster", **options)) == joined()


@pytest.mark.parametrize("frame", FRAMES)
def test_a_frame_of_several_columns_is_never_flattened(frame):
    with pytest.raises(ValueError, match="reference has 5 columns.*label=: record_id, cluster, n, x, y"):
        clustcmp.compare(frame(OLD), frame(OLD))
    with pytest.raises(ValueError, match=r"must be 1D: shape is \(500, 5\)"):
        clustcmp.metrics.rand_score(frame(OLD), np.zeros(OLD.size))


def test_a_pandas_index_holds_ids():
    old, new = OLD.set_index("record_id")[["cluster"]], NEW.set_index("record_id")
    pairs = [side.assign(half=side["record_id"] // 2, odd=side["record_id"] % 2) for side in (OLD, NEW)]
    levels = [side.set_index(["half", "odd"])[["cluster"]] for side in pairs]
    for result in (
        clustcmp.compare(old, new),
        clustcmp.compare(old, new, id="record_id"),
        clustcmp.compare(old["cluster"], NEW, id="record_id"),
        clustcmp.compare(OLD[["cluster"]], SHUFFLED[["cluster"]]),
        clustcmp.compare(*levels),
        clustcmp.compare(*levels, id=["half", "odd"]),
    ):
        assert figures(result) == joined()


def test_series_with_different_indexes_need_a_word():
    old, new = OLD["cluster"], SHUFFLED["cluster"]
    with pytest.raises(
        ValueError, match="different indexes; give all_items=True or common_items=True.*by_position=True"
    ):
        clustcmp.compare(old, new)
    by_position = figures(clustcmp.compare(old.to_numpy(), new.to_numpy()))
    assert figures(clustcmp.compare(old, new, by_position=True)) == by_position
    assert figures(clustcmp.compare(old.to_numpy(), new)) == by_position
    assert figures(clustcmp.compare(old, new, common_items=True)) == joined()
    result = clustcmp.compare(old[:400], new.sort_index()[100:], common_items=True)
    assert figures(result) == joined(JOINED[100:400]) | {"ignored_items": 200}


@pytest.mark.parametrize("options", [{}, {"id": "record_id"}])
@pytest.mark.parametrize("counts", ["n", OLD["n"], OLD["n"].to_numpy(), OLD[["n"]], OLD[["record_id", "n"]][::-1]])
def test_counts_go_with_their_rows(counts, options):
    for new in NEW, SHUFFLED:
        result = clustcmp.compare(OLD, new, label="cluster", counts=counts, **options)
        assert figures(result) == joined(counts=JOINED["n"])


def test_one_frame_holds_both_sides():
    expected = joined(counts=JOINED["n"]) | {"aligned_by": "position"}
    cells = JOINED[["cluster_old", "cluster_new", "n"]].set_axis(["reference", "candidate", "count"], axis=1)
    assert figures(clustcmp.compare(cells[::-1])) == expected
    assert figures(clustcmp.compare(JOINED, label=("cluster_old", "cluster_new"), counts="n")) == expected


@pytest.fixture
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    OLD.to_csv("old.csv", index=False)
    NEW.to_csv("new.csv", index=False)
    NEW.to_parquet("new.parquet")
    NEW[50:].to_csv("part.csv.gz", index=False)
    program.write_hdf5("both.h5", reference=OLD["n"], candidate=NEW["cluster"], points=OLD[["x", "y"]])
    Path("words.txt").write_text("p\nq\nNA\n-\nq\n")
    Path("digits.txt").write_text("1\n01\n2\nnoise\n1.0\n")
    Path("masks").mkdir()
    for name in "ab":
        np.save(f"masks/{name}.npy", RANDOM.integers(4, size=(5, 6)))


@pytest.mark.parametrize(
    "sources, options, flags",
    [
        (["both.h5"], {}, ""),
        ([Path("both.h5")], {"counts": "old.csv:n", "by_position": True}, "--counts old.csv:n --by-position"),
        (["both.h5"], {"features": "both.h5:points"}, "--features both.h5:points"),
        (["old.csv:cluster", Path("new.csv")], {"id": "record_id"}, "--id record_id"),
        (["old.csv:cluster", "new.parquet:cluster"], {}, ""),
        (["old.csv:cluster", "new.csv"], {"join_memory": "1.5G"}, "--join-memory 1.5G"),
        (["old.csv:cluster", "part.csv.gz"], {"common_items": True}, "--common-items"),
        (["old.csv:cluster", "new.csv"], {"features": "old.csv:[xy]"}, "--features old.csv:[xy]"),
        (["words.txt", "digits.txt"], {"header": True}, "--header"),
        (["words.txt", "digits.txt"], {"header": False, "missing": "-,p"}, "--no-header --missing=-,p"),
        (["words.txt", "digits.txt"], {"no_header": True, "missing": ""}, "--no-header --missing ''"),
        (["masks", "masks/*.npy"], {"stack": True}, "--stack"),
    ],
)
def test_files_give_what_the_program_gives(files, sources, options, flags):
    assert figures(clustcmp.compare(*sources, **options)) == program_figures(*sources, *shlex.split(flags))


def test_files_meet_what_is_in_memory(files):
    assert figures(clustcmp.compare("old.csv", NEW, label="cluster")) == joined()
    assert figures(clustcmp.compare(OLD.set_index("record_id")["cluster"], Path("new.csv"))) == joined()


def test_features_add_the_centroid_pairing(files):
    expected = program_figures("both.h5", "--features", "both.h5:points")
    assert "centroid" in expected["pairings"]
    points = OLD[["x", "y"]]
    for features in points, pl.from_pandas(points), points.to_numpy(), points.to_numpy().tolist():
        assert figures(clustcmp.compare(OLD["n"], NEW["cluster"], features=features)) == expected
    repeating = OLD.set_axis(OLD.index % 7)
    result = clustcmp.compare(
        repeating.assign(found=NEW["cluster"].to_numpy()), label=("n", "found"), features=repeating[["x", "y"]]
    )
    assert figures(result) == expected
    points = OLD[["record_id", "x", "y"]][::-1]
    result = clustcmp.compare(OLD, NEW, id="record_id", label="cluster", features=points)
    assert figures(result) == joined(features=JOINED[["x", "y"]])


@pytest.mark.parametrize(
    "labels, categorical, ignored, clusters",
    [
        (["1", "01", "2", "1"], True, None, ["01", "1", "2"]),
        (["1", "01", "2", "1"], False, None, ["01", "2"]),
        (["10", "9", "09", "noise"], False, None, ["09", "10", "9", "noise"]),
        (["10", "9", "09", "noise"], False, "noise", ["09", "10"]),
        (["10", "NA", "9", "noise"], False, "noise", ["9", "10"]),
        ([" a", "a", "", "NA"], False, None, ["NA", "a"]),
    ],
)
def test_label_rules_are_those_of_the_program(tmp_path, labels, categorical, ignored, clusters):
    held = pd.Categorical(labels) if categorical else labels
    with h5py.File(path := tmp_path / "labels.h5", "w") as file:
        file["candidate"] = other = [0, 1, 2, 1]
        if categorical:
            file.update({"reference/codes": held.codes, "reference/categories": list(held.categories)})
            file["reference"].attrs["encoding-type"] = "categorical"
        else:
            file["reference"] = labels
    result = clustcmp.compare(held, other, ignore_reference=ignored)
    assert result.table.reference.tolist() == clusters
    assert figures(result) == figures(clustcmp.compare(path, ignore_reference=ignored))
    assert figures(result) == program_figures(path, *(["--ignore-reference", ignored] if ignored else []))


def test_lines_are_read_as_clusters_on_request(tmp_path):
    (path := tmp_path / "clusters.txt").write_text("a b\nc d\n")
    frame = pd.DataFrame({"id": ["d", "a", "c", "b"], "cluster": [2, 1, 2, 1]})
    for result in (
        clustcmp.compare(path, frame, lists_reference=True),
        clustcmp.compare(frame, path, lists_candidate=True),
    ):
        assert result.pairings["optimal"].weight == 4


@pytest.mark.parametrize(
    "sources, options, error, message",
    [
        (["gone.csv:cluster", NEW], {}, FileNotFoundError, "cannot open gone.csv"),
        (["gone/*.csv", NEW], {}, FileNotFoundError, "no file matches"),
        (["old.csv:cluster", "part.csv.gz"], {}, ValueError, "give all_items=True.*or common_items=True"),
        (["masks", "masks/*"], {}, ValueError, "give stack=True"),
        ([[1, 2]], {}, TypeError, "give the candidate too"),
        ([OLD], {"label": "cluster"}, ValueError, "label must name two columns"),
        ([OLD, NEW], {"label": "type"}, ValueError, "reference has no column 'type'"),
        ([[1], [1]], {"label": "type"}, ValueError, "nothing in it named type"),
        ([OLD[["n", "n"]], NEW], {"label": ("n", None)}, ValueError, "several columns named 'n'"),
        ([OLD.assign(z=1j), NEW], {"label": ("z", None)}, TypeError, r"reference\['z'\] must hold"),
        ([OLD, NEW], {"label": ("x", None)}, ValueError, r"reference\['x'\] holds 0\."),
        ([OLD, NEW], {"id": "record_id", "by_position": True}, ValueError, "exclude each other"),
        ([OLD, NEW], {"id": "record_id", "label": "cluster", "features": OLD[["x"]]}, ValueError, "ids in 'record_id'"),
    ],
)
def test_what_cannot_be_read_is_refused(files, sources, options, error, message):
    with pytest.raises(error, match=message):
        clustcmp.compare(*sources, **options)


@pytest.mark.parametrize("imports", ["clustcmp, h5py, pyarrow", "pyarrow, h5py, clustcmp"])
def test_other_libraries_are_left_alone(files, imports):
    script = f"""if True:
        import contextlib, {imports}
        with h5py.File("both.h5") as file:
            assert clustcmp.compare("both.h5:reference", pyarrow.array(file["reference"][:])).indices["rand"] == 1
        with open("cut.h5", "wb") as cut:
            cut.write(open("both.h5", "rb").read(500))
        with contextlib.suppress(ValueError):
            clustcmp.compare("cut.h5")
    """
    package = {"PYTHONPATH": str(Path(clustcmp.__file__).parents[1])}
    done = subprocess.run([sys.executable, "-c", script], env=os.environ | package, capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")
