"""Runs that omit items, sampled references, and the tables of clusters and items."""

import json
from collections import Counter
from math import log

import numpy as np
import oracle
import pandas as pd
import pytest
import questions_oracle
from program import compare, failure, run, write_hdf5
from questions import assert_indices, cells_of, read_table, related_labels


def write_run(path, ids, labels):
    pd.DataFrame({"id": ids, "cluster": labels}).sample(frac=1, random_state=1).to_csv(path, index=False)
    return path


def test_runs_that_omit_singletons(tmp_path):
    """The new run has lost one member of a cluster of 5, and 2 clusters of 2 altogether."""
    old = np.repeat(np.arange(7), [5, 4, 2, 2, 2, 2, 1])[:-1]
    ids = np.arange(len(old))
    kept = (ids != 0) & (old < 4)
    sides = write_run(tmp_path / "old.csv", ids, old), write_run(tmp_path / "new.csv", ids[kept], old[kept])
    message = failure("compare", *sides)
    assert message.index("--all-items") < message.index("--common-items")
    assert compare(*sides, "--all-items")["indices"]["pair_recall"] == pytest.approx(0.7)

    common = compare(*sides, "--common-items")
    assert common["indices"]["pair_recall"] == 1
    assert Counter(common["left_out"]) == Counter(only_in_reference=5)
    text = run("compare", *sides, "--common-items").stdout
    assert "5 left out" in text and "70.59% of the reference and 100.00% of the candidate" in text


@pytest.mark.parametrize("ranks", [None, 3])
@pytest.mark.parametrize("spell", [int, "c{}".format], ids=["numbers", "text"])
def test_an_id_that_one_side_lacks_is_a_singleton_there(tmp_path, ranks, spell):
    rng = np.random.default_rng(1)
    labels = np.array(related_labels(rng))
    ids, has = np.arange(labels.shape[1]), rng.random(labels.shape) < 0.8
    sides = [
        write_run(tmp_path / f"{side}.csv", ids[has[side]], list(map(spell, labels[side][has[side]])))
        for side in (0, 1)
    ]
    result = compare(*sides, "--all-items", ranks=ranks)
    assert_indices(result["indices"], cells_of(*np.where(has, labels, 1000 + ids)[:, has.any(0)]))


@pytest.mark.parametrize("how", ["uniform", "by-size"])
@pytest.mark.parametrize("seed", range(3))
def test_estimates_agree_with_the_oracle(tmp_path, how, seed):
    reference, candidate = related_labels(np.random.default_rng(seed))
    ids, sampled = np.arange(len(reference)), reference % 3 > 0
    sample = write_run(tmp_path / "sample.csv", ids[sampled], reference[sampled])
    result = compare(sample, write_run(tmp_path / "run.csv", ids, candidate), "--reference-sample", how, ranks=seed + 1)
    expected = questions_oracle.estimates(
        cells_of(reference[sampled], candidate[sampled]), Counter(candidate.tolist()), how == "by-size"
    )
    assert result["estimates"] == {name: pytest.approx(estimate) for name, estimate in expected.items()}


def test_a_sample_sees_the_false_links_to_unsampled_items(tmp_path):
    """25 true pairs; one has a stranger, who makes two false links, of which half count against the sample."""
    ids = np.arange(51)
    sample = write_run(tmp_path / "sample.csv", ids[:50], ids[:50] // 2)
    whole = write_run(tmp_path / "run.csv", ids, ids // 2 % 25)
    assert compare(sample, whole, "--common-items")["indices"]["pair_precision"] == 1
    estimate = compare(sample, whole, "--reference-sample", "uniform")["estimates"]["pair_precision"]
    assert estimate["value"] == pytest.approx(0.962, abs=5e-4)
    assert "'50'" in failure("compare", whole, sample, "--reference-sample", "uniform")


@pytest.mark.parametrize("ending", ["csv", "parquet"])
@pytest.mark.parametrize("seed", range(3))
def test_the_table_of_clusters(tmp_path, seed, ending):
    labels = related_labels(np.random.default_rng(seed))
    path, out = write_hdf5(tmp_path / "a.h5", reference=labels[0], candidate=labels[1]), tmp_path / f"out.{ending}"
    indices = compare(path, "--clusters", out, "--locate", 3, ranks=seed + 1)["indices"]
    table, changes = read_table(out), questions_oracle.changes(cells_of(*labels))
    assert table.vi.is_monotonic_decreasing and set(table.change) == {"same", "split", "merged", "mixed"}
    for side, (name, index) in enumerate([("reference", "vi_split"), ("candidate", "vi_merge")]):
        rows, own, other = table[table.side == name], labels[side], labels[1 - side]
        assert dict(zip(rows.label.astype(int), rows.change, strict=True)) == changes[side]
        assert rows.vi.sum() == pytest.approx(indices[index])
        for place, row in enumerate(rows.itertuples()):
            members = own == int(row.label)
            parts = sorted(Counter(other[members]).items(), key=lambda part: (-part[1], part[0]))
            assert (row.size, row.parts, (int(row.best), row.overlap)) == (members.sum(), len(parts), parts[0])
            assert row.jaccard == pytest.approx(row.overlap / (members | (other == parts[0][0])).sum())
            if place < 3:
                assert np.ravel(json.loads(str(row.at))) == [np.argmax(members & (other == parts[1][0]))]
            else:
                assert pd.isna(row.at)


@pytest.mark.parametrize("ending", ["csv", "parquet"])
@pytest.mark.parametrize("ranks", [None, 3])
def test_the_table_of_items(tmp_path, ranks, ending):
    reference, candidate = related_labels(np.random.default_rng(4))
    ids, out, pairs = 7 * np.arange(len(reference)), tmp_path / f"items.{ending}", tmp_path / "pairs.csv"
    sides = write_run(tmp_path / "a.csv", ids[::-1], reference[::-1]), write_run(tmp_path / "b.csv", ids, candidate)
    run("compare", *sides, "--items", out, "--pairs", pairs, ranks=ranks)
    table = read_table(out).apply(pd.to_numeric).sort_values("id")
    assert (
        table[["id", "reference", "candidate"]].to_numpy().T.tolist() == np.array([ids, reference, candidate]).tolist()
    )
    assert table.majority.tolist() == [np.bincount(reference[candidate == label]).argmax() for label in candidate]
    partners = read_table(pairs).dropna(subset=["reference", "candidate"]).set_index("candidate").reference
    np.testing.assert_array_equal(table.paired.astype(float), table.candidate.map(partners))
    assert (table.paired == table.reference).sum() == oracle.heaviest(cells_of(reference, candidate))


@pytest.mark.parametrize("spelling", ["{}", "{:04}", "{}.0", "c{}"])
def test_thousands_of_items_with_gaps_under_a_partial_map(tmp_path, spelling):
    rng = np.random.default_rng(6)
    labels = np.repeat(rng.integers(300, size=(1500, 2)), rng.integers(1, 4, 1500), axis=0)
    items = pd.DataFrame(labels, columns=["reference", "candidate"]).map(spelling.format)
    items = items.mask(rng.random(labels.shape) < 0.05, "")
    new_names = {spelling.format(label): spelling.format(label // 3) for label in range(0, 300, 2)}
    items.to_csv(tmp_path / "a.csv", index_label="id")
    pd.Series(new_names, name="to").to_csv(tmp_path / "map.csv", index_label="from")
    run("compare", "a.csv", "--map-candidate", "map.csv", "--items", "items.csv", cwd=tmp_path)
    items["candidate"] = items.candidate.replace(new_names)
    listed = pd.read_csv(tmp_path / "items.csv", dtype=str, keep_default_na=False)
    for side in items:
        assert listed[side].tolist() == items[side].str.removesuffix(".0").tolist()


def test_bits(tmp_path):
    labels = related_labels(np.random.default_rng(5))
    path = write_hdf5(tmp_path / "a.h5", reference=labels[0], candidate=labels[1])
    nats, bits = compare(path)["indices"], compare(path, "--bits")["indices"]
    for name in "mutual_information", "variation_of_information", "vi_split", "vi_merge":
        nats[name] /= log(2)
    assert bits == pytest.approx(nats)
    assert "in nats" in run("compare", path).stdout and "in bits" in run("compare", path, "--bits").stdout
    assert compare(path, "--index", "ari,v_measure")["indices"] == {
        name: nats[name] for name in ("adjusted_rand", "nmi")
    }


def test_leading_zeros_stay_in_the_tables(tmp_path):
    pd.DataFrame({"reference": ["0070", "0070", "1200"], "candidate": [1, 1, 2]}).to_parquet(tmp_path / "a.parquet")
    outputs = "--items", "i.parquet", "--clusters", "c.parquet", "--pairs", "p.parquet"
    result = compare("a.parquet", *outputs, "--by", "a.parquet:reference", ranks=2, cwd=tmp_path)
    assert [group["group"] for group in result["groups"]] == ["0070", "1200"]
    assert read_table(tmp_path / "i.parquet").paired.tolist() == ["0070", "0070", "1200"]
    assert read_table(tmp_path / "c.parquet").label.tolist() == ["0070", "1200", "1", "2"]
    assert read_table(tmp_path / "p.parquet").reference.tolist() == ["0070", "1200"]


@pytest.mark.parametrize(
    "words",
    [
        "a.csv packed:cluster --items out.csv",
        "a.csv b.csv --mask packed:cluster --clusters out.csv",
        "a.csv b.csv --by packed:cluster --counts packed:cluster --clusters out.csv --locate 2",
        "a.csv packed:cluster --features a.csv:cluster --pairing centroid --pairs out.csv",
    ],
)
def test_a_rank_can_join_what_others_have_unpacked(tmp_path, words):
    ids = np.arange(2000)
    for name, labels in zip(("a.csv", "b.csv"), related_labels(np.random.default_rng(6), len(ids)), strict=True):
        write_run(tmp_path / name, ids, labels)
    (tmp_path / "packed").mkdir()
    for part, own in enumerate(np.split(ids, 4)):
        write_run(tmp_path / f"packed/{part}.csv.gz", own, own % 5)
    alone, by_ranks = (
        (compare(*words.split(), ranks=ranks, cwd=tmp_path), (tmp_path / "out.csv").read_text()) for ranks in (None, 3)
    )
    assert by_ranks == alone and alone[0]["items"] >= 1600
