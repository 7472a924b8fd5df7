"""Runs the blocks of docs/recipes.md as they stand, and checks them against answers computed here."""

import json
import os
import re
import subprocess
import sys
from pathlib import Path

import anndata
import numpy as np
import pandas as pd
import pytest
import tifffile
from program import PROGRAM, ROOT, write_hdf5
from pytest import approx
from scipy.optimize import linear_sum_assignment
from scipy.stats import entropy
from sklearn.metrics import adjusted_rand_score, mutual_info_score, pair_confusion_matrix

BLOCKS = re.findall(r"^```(\w+)\n(.*?)^```", (ROOT / "docs/recipes.md").read_text(), re.MULTILINE | re.DOTALL)
# A word of each block, in the page's order.
MARKS = "changes.csv", "estimates", "sys.exit", "--objects", "voi.json", "luts/", "matrix", "relabel", "multinomial"


def block(mark):
    return BLOCKS[MARKS.index(mark)][1]


def shell(mark, code=0):
    path = os.pathsep.join([str(PROGRAM.parent), str(Path(sys.executable).parent), os.environ["PATH"]])
    done = subprocess.run(
        ["bash", "-ec", block(mark)], env=os.environ | {"PATH": path}, capture_output=True, text=True, timeout=120
    )
    assert done.returncode == code and "Traceback" not in done.stderr, done.stderr


def read_json(name):
    return json.loads(Path(name).read_text())


def information_lost(reference, candidate):
    """By splitting and by merging, in nats."""
    shared = mutual_info_score(reference, candidate)
    return [entropy(np.unique(side, return_counts=True)[1]) - shared for side in (candidate, reference)]


def pair_counts(reference, candidate):
    """The pairs that are together on both sides, in the reference and in the candidate."""
    (_, only_candidate), (only_reference, both) = pair_confusion_matrix(reference, candidate)
    return both, both + only_reference, both + only_candidate


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_every_block_has_a_test():
    assert len(BLOCKS) == len(MARKS)
    assert all(mark in block(mark) for mark in MARKS)


def write_runs(moved):
    """Returns every record's cluster in two runs, whose files omit the clusters of one."""
    rng = np.random.default_rng(1)
    old = rng.integers(300, size=900)
    new = np.where(rng.random(900) < moved, rng.integers(400, size=900), old) + 1000
    runs = pd.DataFrame({"yesterday": old, "today": new}, index=pd.Index(np.arange(900) * 7, name="record_id"))
    for day, labels in runs.items():
        Path(day).mkdir()
        linked = labels[labels.duplicated(keep=False)].sample(frac=1, random_state=rng)
        linked.rename("cluster_id").reset_index().to_parquet(f"{day}/part-0.parquet")
    return runs


def members(labels):
    return {label: frozenset(ids) for label, ids in labels.groupby(labels).groups.items()}


def test_changes_and_stable_ids():
    runs = write_runs(moved=0.1)
    shell("changes.csv")
    old, new = members(runs.yesterday), members(runs.today)
    changes = pd.read_csv("changes.csv").dropna(subset="label").query("side == 'reference'")
    assert set(changes.label) == {label for label, ids in old.items() if len(ids) > 1}
    for label, change in zip(changes.label, changes.change, strict=True):
        parts = [ids for ids in new.values() if ids & old[label]]
        is_covered = all(ids <= old[label] for ids in parts)
        assert change == [["mixed", "split"], ["merged", "same"]][len(parts) == 1][is_covered]
    assert set(changes.change) == {"same", "split", "merged", "mixed"}
    located = changes.dropna(subset="at")
    assert len(located) == 20 and list(runs.yesterday[located["at"]]) == list(located.label)

    items = pd.read_parquet("stable-ids.parquet").set_index("id")
    assert set(items.index) == {record for ids in (*old.values(), *new.values()) if len(ids) > 1 for record in ids}
    unchanged = [record for ids in old.values() if len(ids) > 1 and ids in new.values() for record in ids]
    assert list(items.paired[unchanged]) == list(runs.yesterday[unchanged])
    assert items.groupby("paired").candidate.nunique().max() == 1


def test_estimates_see_false_links_to_unlabelled_records():
    runs = write_runs(moved=0.1)
    sample = runs[runs.yesterday % 3 == 0]
    sample.yesterday.rename("entity").to_csv("sample.csv")
    shell("estimates")
    right, true_links, within_sample = pair_counts(sample.yesterday, sample.today)
    links = (sample.today.map(runs.today.value_counts()) - 1).sum()
    estimates = read_json("estimates.json")["estimates"]
    assert links > within_sample
    assert estimates["pair_precision"]["value"] == approx(right / links)
    assert estimates["pair_recall"]["value"] == approx(right / true_links)


@pytest.mark.parametrize(("moved", "code"), [(0.02, 0), (0.1, 1)])
def test_the_gate(moved, code):
    runs = write_runs(moved)
    kept, links, _ = pair_counts(runs.yesterday, runs.today)
    assert (kept / links < 0.9) == code
    shell("sys.exit", code)


def test_objects_by_file():
    rng = np.random.default_rng(2)
    found = {0.5: [], 0.75: []}
    for side in "truth", "predicted":
        Path(side).mkdir()
    for image, width in enumerate([5, 8, 12]):
        truth = np.kron(rng.permutation(16).reshape(4, 4), np.ones((10, width), int))
        predicted = rng.permutation(16)[np.roll(truth, 1, axis=1)]
        tifffile.imwrite(f"truth/{image}.tif", truth.astype(np.uint16))
        tifffile.imwrite(f"predicted/{image}.tif", predicted.astype(np.uint16))
        masks = [[side == label for label in range(1, 16)] for side in (truth, predicted)]
        iou = np.array([[(a & b).sum() / (a | b).sum() for b in masks[1]] for a in masks[0]])
        for threshold, counts in found.items():
            counts.append((iou >= threshold)[linear_sum_assignment(iou >= threshold, maximize=True)].sum())
    shell("--objects")
    result = read_json("objects.json")
    assert found[0.5] != found[0.75]
    for place, counts in enumerate(found.values()):
        assert [group["objects"][place]["true_positives"] for group in result["groups"]] == counts
        assert result["objects"][place]["f1"] == approx(sum(counts) / 45)


def write_volumes():
    """Returns the truth, in slabs of two fragments each, and the fragments, which are a little off."""
    cubes = np.kron(np.arange(18).reshape(2, 3, 3), np.ones((4, 6, 6), int))
    truth, fragments = cubes // 2, np.roll(cubes, 1, axis=2)
    write_hdf5("truth.h5", stack=truth)
    write_hdf5("fragments.h5", stack=fragments)
    return truth, fragments


def test_cremi():
    truth, fragments = write_volumes()
    found = np.where(np.random.default_rng(3).random(truth.shape) < 0.1, 0, fragments // 3)
    write_hdf5("found.h5", stack=found)
    shell("voi.json")
    reference, candidate = truth[truth != 0], found[truth != 0]
    voi = read_json("voi.json")["indices"]
    assert [voi["vi_split"], voi["vi_merge"]] == approx(information_lost(reference, candidate) / np.log(2))
    both, *each = pair_counts(reference, np.where(candidate == 0, -1 - np.arange(len(candidate)), candidate))
    assert read_json("rand.json")["indices"]["pair_f1"] == approx(2 * both / sum(each))
    errors = pd.read_csv("errors.csv").query("parts > 1")
    assert set(errors.side) == {"reference", "candidate"}
    for side, label, at in zip(errors.side, errors.label, errors["at"], strict=True):
        assert (truth if side == "reference" else found)[tuple(json.loads(at))] == label


def test_a_sweep_over_maps():
    truth, fragments = write_volumes()
    Path("luts").mkdir()
    expected = {}
    for size in 1, 2, 6:
        pd.DataFrame({"from": range(18), "to": np.arange(18) // size}).to_csv(f"luts/{size}.csv", index=False)
        expected[f"luts/{size}.csv"] = sum(information_lost(truth[truth != 0], fragments[truth != 0] // size))
    shell("luts/")
    assert pd.read_csv("thresholds.csv", index_col="candidate").variation_of_information.to_dict() == approx(expected)


@pytest.fixture
def obs():
    """Each cluster is mostly of one type, and a tenth of the cells have no type."""
    rng = np.random.default_rng(4)
    fine = rng.integers(6, size=600)
    types = np.array(["B", "NK", "T"], object)[np.where(rng.random(600) < 0.2, rng.integers(3, size=600), fine // 2)]
    types[::10] = None
    columns = {"cell_type": types, "sample": rng.choice(["s1", "s2"], 600)}
    columns |= {"leiden_0.5": (fine // 3).astype(str), "leiden_1.0": fine.astype(str)}
    frame = pd.DataFrame(columns, index=[f"cell-{cell}" for cell in range(600)]).astype("category")
    anndata.AnnData(obs=frame).write_h5ad("cells.h5ad")
    return frame


def majority(obs):
    return list(pd.crosstab(obs["leiden_1.0"], obs.cell_type).idxmax(axis=1)[obs["leiden_1.0"]])


def test_samples_and_stability(obs):
    shell("matrix")
    groups = {group["group"]: group["indices"]["adjusted_rand"] for group in read_json("samples.json")["groups"]}
    samples = obs.dropna().groupby("sample", observed=True)
    assert groups == approx({name: adjusted_rand_score(own.cell_type, own["leiden_1.0"]) for name, own in samples})
    assert list(pd.read_csv("names.csv").majority) == majority(obs)
    between = adjusted_rand_score(obs["leiden_0.5"], obs["leiden_1.0"])
    assert list(pd.read_csv("stability.csv").adjusted_rand) == approx([1, between, between, 1])


def test_names_and_the_bootstrap(obs):
    pytest.importorskip("clustcmp", reason="needs a build with the Python package")
    names = {}
    exec(block("relabel") + block("multinomial"), names)
    assert list(names["obs"]["name"]) == majority(obs)
    for draw, score in zip(names["draws"][:5], names["scores"], strict=False):
        assert score == approx(adjusted_rand_score(np.repeat(names["rows"], draw), np.repeat(names["columns"], draw)))
    typed = obs.dropna()
    assert names["low"] < adjusted_rand_score(typed.cell_type, typed["leiden_1.0"]) < names["high"]
