"""Many clusterings at once: groups of items, and every source against every other."""

import json
from xml.etree import ElementTree

import numpy as np
import oracle
import pandas as pd
import pytest
from program import compare, failure, run
from questions import assert_indices, assert_objects, cells_of, read_table, related_labels


@pytest.mark.parametrize("ranks", [None, 3])
@pytest.mark.parametrize("spell", [int, "g{:02}".format], ids=["numbers", "text"])
@pytest.mark.parametrize("joined", [False, True])
def test_each_group_is_scored_by_itself(tmp_path, ranks, spell, joined):
    rng = np.random.default_rng(1)
    reference, candidate = related_labels(rng, clusters=8)
    groups = rng.choice([2, 10, 7], len(reference))
    frame = pd.DataFrame({"id": range(len(groups)), "a": reference, "b": candidate, "batch": map(spell, groups)})
    frame.to_csv(tmp_path / "a.csv", index=False)
    frame[["id", "b"]][::-1].to_csv(tmp_path / "b.csv", index=False)
    sources = "a.csv:a", "b.csv:b" if joined else "a.csv:b"
    result = compare(*sources, "--by", "a.csv:batch", "--objects", "--iou", 0.3, ranks=ranks, cwd=tmp_path)
    assert_indices(result["indices"], cells_of(reference, candidate))
    for group, label in zip(result["groups"], (2, 7, 10), strict=True):
        cells = cells_of(reference[groups == label], candidate[groups == label])
        assert (group["group"], group["items"]) == (spell(label), cells.total())
        assert_indices(group["indices"], cells)
        assert_objects(group["objects"], cells, [0.3])


@pytest.fixture
def runs(tmp_path):
    rng = np.random.default_rng(2)
    columns = {f"run{k}": rng.integers(k, size=400) for k in (2, 3, 4, 5, 6, 9, 40, 300)}
    frame = pd.DataFrame(columns).astype("Int64")
    frame["run3"] = frame.run3.mask(rng.random(400) < 0.1)
    frame.to_parquet(tmp_path / "runs.parquet")
    return frame


@pytest.mark.parametrize("ranks", [None, 3])
def test_a_matrix_has_each_pair_with_the_reference_as_its_row(tmp_path, runs, ranks):
    words = "matrix", "runs.parquet:run?", "runs.parquet:run40", "--index", "all", "--json"
    result = json.loads(run(*words, ranks=ranks, cwd=tmp_path).stdout)
    names = [source.partition(":")[2] for source in result["sources"]]
    assert names == list(runs)[:-1]
    for row, column in (0, 0), (0, 1), (1, 0), (2, 3), (5, 2), (4, 6), (6, 1):
        pair = runs[[names[row], names[column]]].dropna().to_numpy(int).T
        assert_indices({name: values[row][column] for name, values in result["indices"].items()}, cells_of(*pair))


def test_a_matrix_of_labels_that_lie_far_apart(tmp_path):
    reference, candidate = related_labels(np.random.default_rng(3))
    pd.DataFrame({"a": reference << 40, "b": candidate * -100_003}).to_parquet(tmp_path / "wide.parquet")
    result = json.loads(run("matrix", "wide.parquet:a", "wide.parquet:b", "--json", cwd=tmp_path).stdout)
    assert_indices({"adjusted_rand": result["indices"]["adjusted_rand"][0][1]}, cells_of(reference, candidate))


def test_a_matrix_as_text_and_as_a_table(tmp_path, runs):
    text = run("matrix", "runs.parquet:run*", "--csv", "m.csv", cwd=tmp_path).stdout
    table = read_table(tmp_path / "m.csv").set_index(["reference", "candidate"]).adjusted_rand
    expected = oracle.evaluate(cells_of(runs.run2, runs.run300))["indices"]["adjusted_rand"]
    assert len(table) == 64 and table["runs.parquet:run2", "runs.parquet:run300"] == pytest.approx(expected)
    assert f"{(table['runs.parquet:run2'].sum() - 1) / 7:.6f}" in text


@pytest.mark.parametrize(
    "words",
    [
        "matrix runs.parquet:run* --index all",
        "sweep runs.parquet:run2 runs.parquet:run?? runs.parquet:run9 --index all",
        "compare runs.parquet:run4 runs.parquet:run5 --by runs.parquet:run300 --objects",
        "compare runs.parquet:run4 runs.parquet:run5 --by runs.parquet:run2 --index all",
    ],
)
def test_text_fits_100_columns(tmp_path, runs, words):
    assert 0 < max(map(len, run(*words.split(), cwd=tmp_path).stdout.splitlines())) <= 100


def test_a_sweep_picks_by_what_was_asked_for(tmp_path, runs):
    words = "sweep", "runs.parquet:run2", "runs.parquet:run9", "runs.parquet:run300", "--index", "purity,vi_split"
    best = json.loads(run(*words, "--json", "--plot", "s.svg", cwd=tmp_path).stdout)["best"]
    assert (best["purity"], best["vi_split"]) == ("runs.parquet:run300", "runs.parquet:run9")
    assert "vi_split" in (tmp_path / "s.svg").read_text()


def test_labels_and_names_stay_text(tmp_path):
    names = ["=1+1", "<script>&", "@x\x1b[2J"]
    pd.DataFrame({"id": names, **dict.fromkeys(names[:2], names)}).to_parquet(tmp_path / "a.parquet")
    sides = [f"a.parquet:{name}" for name in names[:2]]
    outputs = "--clusters", "c.csv", "--items", "i.csv", "--plot", "c.svg", "--report", "r.html"
    text = run("compare", *sides, "--by", sides[0], *outputs, cwd=tmp_path).stdout
    run("matrix", *sides, "--plot", "m.svg", cwd=tmp_path)
    assert "\x1b" not in text and "<script>" not in (tmp_path / "r.html").read_text()
    for picture in "c.svg", "m.svg":
        assert names[1] in "".join(ElementTree.parse(tmp_path / picture).getroot().itertext())
    for table, columns in (
        ("c.csv", ["label", "best"]),
        ("i.csv", ["id", "reference", "candidate", "paired", "majority"]),
    ):
        assert set(read_table(tmp_path / table)[columns].to_numpy().ravel()) == {"'=1+1", names[1], "'" + names[2]}


def test_a_sweep_names_each_candidates_worst_group(tmp_path):
    (tmp_path / "a.csv").write_text("a,b,batch\n1,1,p\n2,2,p\n1,1,q\n2,1,q\n")
    text = run("sweep", "a.csv:a", "a.csv:b", "--by", "a.csv:batch", "--index", "purity", cwd=tmp_path).stdout
    assert ["a.csv:b", "0.750000", "0.500000", "q"] in map(str.split, text.splitlines())


def test_what_a_matrix_refuses(tmp_path):
    (tmp_path / "few.csv").write_text("id,k\na,1\nb,1\n")
    (tmp_path / "all.csv").write_text("id,k\nc,0\nb,1\na,1\n")
    (tmp_path / "saved.csv").write_text("reference,candidate,count\n1,1,3\n1,2,4\n")
    masked = "few.csv:k", "all.csv:k", "--all-items", "--mask", "all.csv:k"
    assert "few.csv:k, which lacks 1" in failure("matrix", *masked, cwd=tmp_path)
    assert "saved table" in failure("matrix", "saved.csv", cwd=tmp_path)
    assert "few.csv:k is one clustering" in failure("matrix", "few.csv:k", cwd=tmp_path)
