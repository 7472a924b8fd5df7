"""Objects, groups, samples, tables, many clusterings and stored arrays, from Python."""

import html
import pickle
from collections import Counter

import dask.array
import h5py
import numpy as np
import pandas as pd
import polars as pl
import program
import pyarrow as pa
import pytest
import questions_oracle
import zarr
from questions import assert_indices, assert_objects, cells_of, related_labels
from results import figures

import clustcmp

LABELS = related_labels(np.random.default_rng(1))


@pytest.mark.parametrize("seed", range(40))
def test_changes_and_objects_agree_with_the_oracle(seed):
    rng = np.random.default_rng(seed)
    labels = related_labels(rng, items=int(rng.integers(1, 200)), clusters=int(rng.integers(1, 40)))
    thresholds = np.arange(0.1, 1, 0.1)
    result = clustcmp.compare(*labels, objects=True, iou=thresholds)
    assert_objects(result.objects, cells_of(*labels), thresholds.round(1))
    table = result.clusters().to_pandas()
    changes = tuple(dict(table[table.side == side].set_index("label").change) for side in ("reference", "candidate"))
    assert changes == questions_oracle.changes(cells_of(*labels))


@pytest.mark.parametrize("how", ["uniform", "by-size"])
def test_the_intervals_cover_the_truth_95_times_in_100(how):
    rng = np.random.default_rng(2)
    sizes = rng.geometric(0.35, 20_000)
    reference = np.repeat(np.arange(len(sizes)), sizes)
    candidate = np.cumsum((np.diff(reference, prepend=-1) > 0) ^ (rng.random(len(reference)) < 0.08))
    truth, draws, covered = clustcmp.compare(reference, candidate).indices, 400, Counter()
    for _ in range(draws):
        drawn = rng.choice(len(sizes), 400, replace=False, p=sizes / sizes.sum() if how == "by-size" else None)
        sample = np.ma.array(reference, mask=~np.isin(reference, drawn))
        for name, estimate in clustcmp.compare(sample, candidate, reference_sample=how).estimates.items():
            covered[name] += abs(estimate.value - truth[name]) <= 1.96 * estimate.standard_error
    assert len(covered) == 5 and all(0.91 < times / draws < 0.98 for times in covered.values()), covered


def test_a_majority_names_a_cluster_where_its_partner_would_not():
    types = pd.Series(["B"] * 130 + ["Naive T"] * 2)
    clusters = pd.Series([0] * 100 + [1] * 32, name="leiden")
    result = clustcmp.compare(types, clusters)
    assert result.relabel(clusters, "paired").iloc[-1] == "Naive T"
    pd.testing.assert_series_equal(result.relabel(clusters), pd.Series(["B"] * 132, name="leiden"))
    assert result.relabel([1, 7]).tolist() == ["B", None]


def test_tables_are_those_of_the_program_in_any_library(tmp_path):
    path = program.write_hdf5(tmp_path / "a.h5", reference=LABELS[0], candidate=LABELS[1])
    program.run("compare", path, "--clusters", tmp_path / "c.parquet", "--plot", tmp_path / "p.svg")
    result = clustcmp.compare(path)
    table = result.clusters()
    assert pl.DataFrame(table).equals(pl.read_parquet(tmp_path / "c.parquet"))
    assert pa.table(table).to_pydict() == table.to_pandas().to_dict("list")
    assert result.plot()._repr_svg_() == (tmp_path / "p.svg").read_text()


def test_a_notebook_shows_labels_as_text(tmp_path):
    result = clustcmp.compare(["<em>", "x"], ["<em>", "y"], by=["<em>", "<em>"])
    result.report(tmp_path / "page.html")
    for page in result._repr_html_(), result.clusters()._repr_html_(), (tmp_path / "page.html").read_text():
        assert "<em>" in html.unescape(page) and "<em>" not in page


def test_groups_masks_and_maps_in_memory():
    reference, candidate = LABELS
    frame = pd.DataFrame({"reference": reference, "candidate": candidate, "batch": np.arange(len(reference)) % 3})
    kept = np.arange(len(reference)) % 7 > 0
    result = clustcmp.compare(frame, by="batch", mask=kept, map_candidate={label: label // 2 for label in range(50)})
    assert result.left_out.masked == (~kept).sum() and result.by_group()["group"] == [0, 1, 2]
    for group, (_, rows) in zip(result.groups, frame[kept].groupby("batch"), strict=True):
        assert_indices(group.indices, cells_of(rows.reference, rows.candidate // 2))


def test_a_sweep_and_a_matrix_of_a_frames_columns():
    obs = pd.DataFrame({f"leiden{step}": LABELS[1] // step for step in (1, 3, 9)})
    sweep = clustcmp.sweep(LABELS[0], obs, indices="ari")
    assert sweep.best["adjusted_rand"] == "leiden1" and "<svg" in sweep.plot()
    for result, name in zip(sweep.candidates, list(obs)[::-1], strict=True):
        assert_indices(result.indices, cells_of(LABELS[0], obs[name]))
    purity = clustcmp.matrix(obs, indices="purity").to_pandas()
    assert purity.loc["leiden9", "leiden1"] == 1
    assert_indices({"purity": purity.loc["leiden1", "leiden9"]}, cells_of(obs.leiden1, obs.leiden9))


class Watched:
    def __init__(self, values):
        self.values, self.largest = values, 0
        self.shape, self.dtype, self.chunks = values.shape, values.dtype, values.chunks

    def __getitem__(self, block):
        found = self.values[block]
        self.largest = max(self.largest, found.size)
        return found


@pytest.mark.parametrize("library", ["h5py", "zarr", "dask"])
def test_stored_arrays_are_read_in_blocks(tmp_path, library):
    reference, candidate = np.random.default_rng(3).integers(9, size=(2, 70, 300, 310), dtype=np.uint8)
    with h5py.File(tmp_path / "a.h5", "w") as file:
        store = {
            "h5py": lambda values, chunks: file.create_dataset(str(chunks), data=values, chunks=chunks),
            "zarr": lambda values, chunks: zarr.create_array({}, data=values, chunks=chunks),
            "dask": dask.array.from_array,
        }[library]
        sides = Watched(store(reference, (16, 64, 64))), store(candidate, (8, 100, 310))
        result = clustcmp.compare(*sides, objects=True)
    assert 0 < sides[0].largest < reference.size / 4
    assert figures(result) == figures(clustcmp.compare(reference, candidate))


@pytest.mark.parametrize("spell", [np.asarray, lambda labels: [f"c{label}" for label in labels]])
def test_accumulators_pickle_and_merge(spell):
    parts = []
    for batch in np.array_split(np.array(LABELS), 4, axis=1):
        part = clustcmp.Accumulator(ignore_reference=spell([3]))
        part.update(*map(spell, batch))
        parts.append(pickle.loads(pickle.dumps(part)))
    merged = clustcmp.Accumulator.merge([clustcmp.Accumulator(ignore_reference=spell([3])), *parts])
    assert_indices(merged.result().indices, cells_of(*np.array(LABELS)[:, LABELS[0] != 3]))
    with pytest.raises(ValueError, match="differ in ignore_reference"):
        clustcmp.Accumulator.merge([merged, clustcmp.Accumulator()])


def test_maps_may_be_files_or_dicts_and_are_never_replaced(tmp_path):
    path = tmp_path / "map.csv"
    path.write_text("from,to\n2,1\n")
    for maps in [{2: 0}, path], [path, {2: 0}]:
        assert len(clustcmp.sweep([0, 1, 1], [0, 1, 2], map_candidate=maps).candidates) == 2
        with pytest.raises(ValueError, match="one of the inputs"):
            clustcmp.sweep([0, 1, 1], [0, 1, 2], map_candidate=maps, csv=path)


def test_what_would_mislead_is_refused():
    sample = np.ma.masked_equal([1, 1, 2, 2, 0], 0)
    with pytest.raises(ValueError, match="masked items"):
        clustcmp.compare(dask.array.from_array(sample), sample.data)
    with pytest.raises(ValueError, match="only estimates"):
        clustcmp.compare(sample, sample.data, reference_sample="uniform").clusters()


def test_a_map_meets_whole_numbers_however_they_are_spelled(tmp_path):
    candidate = ["007", "8.0", "9"]
    pd.DataFrame({"k": candidate}).to_parquet(tmp_path / "a.parquet")
    for source in candidate, tmp_path / "a.parquet":
        for table in {7: 9, 8: 9}, {"007": 9, "8.0": 9}:
            result = clustcmp.compare([5, 5, 5], source, map_candidate=table)
            assert result.candidate.clusters == 1 and result.relabel(candidate).tolist() == [5, 5, 5]


def test_an_index_alone_gives_the_matrix_that_it_does_among_all():
    """Alone, a symmetric index is computed for one triangle."""
    runs = {"a": LABELS[0], "b": LABELS[1] // 4}
    for name, values in clustcmp.matrix(runs, indices="all").indices.items():
        assert clustcmp.matrix(runs, indices=name).indices[name] == pytest.approx(values), name
