"""The centroid pairing, and the features that it needs."""

from pathlib import Path

import anndata
import h5py
import numpy as np
import pandas as pd
import pytest
from program import compare, failure, run, write_hdf5

ITEMS = 600
FEATURES = ["x", "y", "z"]


def centroid_pairing(items):
    """The plain method, on a frame that has the columns truth, found, n and FEATURES."""
    items = items.dropna(subset=["truth", "found"]).query("n > 0")
    columns = items.columns.drop(["id", "truth", "found", "n"], errors="ignore")
    sums = items[columns].mul(items.n, axis=0)
    left, right = (
        sums.groupby(side).sum().div(items.n.groupby(side).sum(), axis=0) for side in (items.truth, items.found)
    )
    distances = np.linalg.norm(left.to_numpy()[:, None] - right.to_numpy(), axis=2)
    table = pd.crosstab(items.truth, items.found, items.n, aggfunc="sum").fillna(0).to_numpy()
    cells = []
    for _ in range(min(table.shape)):
        row, column = np.unravel_index(distances.argmin(), distances.shape)
        distances[row], distances[:, column] = np.inf, np.inf
        cells.append(table[row, column])
    return {"weight": sum(cells), "pairs": np.count_nonzero(cells)}


def centroid(*words, **options):
    return compare(*words, "--pairing", "centroid", **options)["pairings"]["centroid"]


@pytest.fixture
def items(tmp_path, monkeypatch):
    """Unrelated labels and features, so that any slip in lining them up changes the pairing."""
    monkeypatch.chdir(tmp_path)
    random = np.random.default_rng(1)
    items = pd.DataFrame(random.normal(size=(ITEMS, 3)), columns=FEATURES)
    items["truth"] = [f"class {label}" for label in random.integers(20, size=ITEMS)]
    items["found"] = random.integers(-3, 22, size=ITEMS)
    items["n"] = 1
    items["id"] = random.permutation(ITEMS) * 7 + 1000
    items[[*FEATURES, "truth", "found"]].to_csv("all.csv", index=False)
    items[["truth", "found"]].to_csv("labels.csv", index=False)
    return items


def save_chunked(values):
    with h5py.File("f.h5", "w") as file:
        file.create_dataset("X", data=values.astype(">f8"), chunks=(64, 2), compression="gzip")


def save_parts(values):
    for number, part in enumerate(np.split(values.to_numpy(), [1, 250])):
        np.save(f"part-{number}.npy", part)


@pytest.mark.parametrize(
    "source, save",
    [
        ("f.npy", lambda values: np.save("f.npy", np.ascontiguousarray(values, np.float32))),
        ("f.npy", lambda values: np.save("f.npy", np.asfortranarray(values))),
        ("part-*.npy", save_parts),
        ("f.h5", save_chunked),
        ("f.csv", lambda values: values.to_csv("f.csv")),
        ("f.csv", lambda values: values.to_csv("f.csv", header=False, index=False)),
        ("f.csv", lambda values: pd.DataFrame(values.to_numpy()).to_csv("f.csv", index=False)),
        ("f.csv", lambda values: pd.DataFrame(values.to_numpy()).to_csv("f.csv")),
        ("f.csv", lambda values: values.to_csv("f.csv", sep=";", decimal=",", index=False)),
        ("f.txt", lambda values: np.savetxt("f.txt", values)),
        ("f.csv:[xyz]", lambda values: values.assign(other=values.x**3).to_csv("f.csv", index=False)),
        ("all.csv", lambda values: None),
    ],
)
def test_features_in_every_format(items, source, save):
    save(items[FEATURES])
    assert centroid("labels.csv:truth", "labels.csv:found", "--features", source) == centroid_pairing(items)


def test_features_add_to_the_default_pairings_and_name_their_columns(items):
    words = ("all.csv:truth", "all.csv:found", "--features", "all.csv")
    assert list(compare(*words)["pairings"]) == ["smbp", "mmm", "optimal", "centroid"]
    done = run("compare", *words)
    assert "centroid" in done.stdout and "columns of all.csv: x, y, z\n" in done.stderr


@pytest.mark.parametrize(
    "named, listed, shown",
    [
        ("centroid,smbp", "centroid,smbp", "centroid"),
        ("smbp", "smbp,centroid", "smbp"),
        ("none", "centroid", "centroid"),
        ("centroid,optimal", "centroid,optimal", "optimal"),
    ],
)
def test_the_centroid_pairing_keeps_its_place_in_every_output(items, named, listed, shown):
    words = ("all.csv:truth", "all.csv:found", "--features", "all.csv", "--pairing", named)
    pairings = compare(*words, "--pairs", "pairs.csv", "--report", "report.html")["pairings"]
    assert list(pairings) == listed.split(",")
    assert len({pairing["weight"] for pairing in pairings.values()}) == len(pairings)
    assert pd.read_csv("pairs.csv").overlap.sum() == pairings[shown]["weight"]
    assert f"one to one ({shown}," in Path("report.html").read_text()


def test_anndata_embedding(items):
    obs = items[["truth", "found"]].set_index("cell " + items.id.astype(str))
    cells = anndata.AnnData(obs=obs, obsm={"X_pca": items[FEATURES].to_numpy()})
    cells.write_h5ad("a.h5ad")
    cells[::-1].copy().write_h5ad("b.h5ad")
    for file in "a.h5ad", "b.h5ad":
        assert centroid("a.h5ad:truth", "a.h5ad:found", "--features", f"{file}:obsm/X_pca") == centroid_pairing(items)


@pytest.mark.parametrize("ranks", [None, 3])
def test_counts_and_missing_and_ignored_labels(items, ranks):
    items["n"] = np.arange(ITEMS) % 5
    items.loc[::9, ["truth", "x"]] = np.nan
    items.loc[::11, "found"] = np.nan
    items.drop(columns="id").to_csv("all.csv", index=False)
    options = ("--counts", "all.csv:n", "--ignore-candidate=-1", "--ignore-reference", "class 3")
    expected = centroid_pairing(items.query("found != -1 and truth != 'class 3'"))
    assert centroid("all.csv:truth", "all.csv:found", "--features", "all.csv", *options, ranks=ranks) == expected


@pytest.mark.parametrize("holder, ranks", [("truth", None), ("found", 2), ("own", 3)])
def test_features_follow_a_join(items, holder, ranks):
    for seed, (name, rows) in enumerate({"truth": items[:-40], "found": items[25:], "own": items}.items()):
        columns = ["id", *items.columns.intersection([name]), *(FEATURES if name == holder else [])]
        rows[columns].rename(columns={"id": "key"}).sample(frac=1, random_state=seed).to_csv(f"{name}.csv", index=False)
    words = ("truth.csv:truth", "found.csv:found", "--features", f"{holder}.csv", "--common-items")
    assert centroid(*words, ranks=ranks) == centroid_pairing(items[25:-40])


def test_threads_share_the_features(tmp_path):
    random = np.random.default_rng(2)
    features = random.normal(size=(9000, 40))
    items = pd.DataFrame(features).assign(
        truth=random.integers(30, size=9000), found=random.integers(30, size=9000), n=1
    )
    path = write_hdf5(tmp_path / "a.h5", reference=items.truth.astype(np.uint64), candidate=items.found, X=features)
    assert centroid(path, "--features", f"{path}:X", "--threads", 3) == centroid_pairing(items)


def test_what_cannot_be_honoured_is_refused(items):
    labels = ("compare", "labels.csv:truth", "labels.csv:found")
    assert "--features" in failure(*labels, "--pairing", "centroid", code=2)
    assert "--singletons" in failure(*labels, "--features", "all.csv", "--singletons-candidate", 1, code=2)
    assert "no numeric column" in failure(*labels, "--features", "labels.csv")

    values = items[FEATURES].to_numpy(copy=True)
    np.save("f.npy", values[1:])
    assert "599 rows" in failure(*labels, "--features", "f.npy")
    values[-1, 1] = np.nan
    np.save("f.npy", values)
    assert "feature 2 of item 600 (both from 1) is missing" in failure(*labels, "--features", "f.npy", ranks=2)
    items[FEATURES].assign(y=[*items.y[:-1], "?"]).to_csv("f.csv", index=False)
    assert "row 600: '?' is not a number" in failure(*labels, "--features", "f.csv")

    items[["id", "truth"]].to_csv("truth.csv", index=False)
    items[["id", "found"]][::-1].to_csv("found.csv", index=False)
    joined = ("compare", "truth.csv:truth", "found.csv:found", "--features")
    assert "either order" in failure(*joined, "f.npy")
    items[["id", *FEATURES]][5:].to_csv("f.csv", index=False)
    assert "5 of the items" in failure(*joined, "f.csv", "--common-items")
