import json
import xml.etree.ElementTree as xml

import h5py
import numpy as np
import pandas as pd
import pytest
from program import compare, failure, run
from scipy.optimize import linear_sum_assignment
from scipy.stats.contingency import crosstab
from sklearn.datasets import load_iris


def reproduce(*words, **options):
    rows = json.loads(run("reproduce", *words, "--json", **options).stdout)["rows"]
    return [{key: value for key, value in row.items() if not key.endswith("seconds")} for row in rows]


def row_of(rows, table, kinds, method):
    (row,) = (row for row in rows if (row["table"], row["kinds"], row["method"]) == (table, kinds, method))
    return row


@pytest.fixture(scope="module")
def data(tmp_path_factory):
    folder = tmp_path_factory.mktemp("uci")
    features, classes = load_iris(return_X_y=True)
    table = pd.DataFrame(features, columns=list("abcd")).assign(**{"class": [f"iris {c}" for c in classes]})
    table.to_csv(folder / "iris.csv", index=False)
    return folder


@pytest.fixture(scope="module")
def rows(data):
    return reproduce(2, 4, 9, 10, "--data", data)


def test_accuracies_are_close_to_the_papers(rows):
    close = [row for row in rows if row["method"] in ("smbp", "mmm")]
    assert len(close) == 2 * (2 + 3 + 3)
    for row in close:
        assert row["accuracy"] == pytest.approx(
            row["paper"]["accuracy"], abs={4: 0.018, 9: 0.007, 10: 0.004}[row["table"]]
        )
        assert row["normalized_accuracy"] == 1


def test_cluster_sizes_spread_as_in_the_paper(rows):
    sizes = [row for row in rows if row["table"] == 2]
    assert len(sizes) == 6
    for row in sizes:
        # Balanced sizes are noise alone, and two samples' deviations differ by about 1 / sqrt(clusters).
        tolerance = 3 / row["clusters"] ** 0.5 if row["kinds"] == "balanced" else 0.02
        assert row["size_std"] == pytest.approx(row["paper"]["size_std"], rel=tolerance)


def test_results_do_not_depend_on_ranks_or_threads(rows, data):
    assert reproduce(4, 9, 10, "--data", data, "--threads", 1, ranks=3) == [row for row in rows if row["table"] != 2]


def test_a_single_draw_is_what_generate_writes(rows, tmp_path):
    run("generate", tmp_path / "ub.h5", "--items", "10M", "--clusters", 500, "--reference", "unbalanced")
    for method, pairing in compare(tmp_path / "ub.h5")["pairings"].items():
        row = row_of(rows, 10, "ub", method)
        assert (row["weight"], row["accuracy"]) == (pairing["weight"], pairing["of_optimal"])


def test_further_draws_follow_the_first(rows, tmp_path):
    run("generate", tmp_path / "a.h5", "--items", "20M", "--clusters", 500)
    second = compare(f"{tmp_path}/a.h5:reference[10000000:]", f"{tmp_path}/a.h5:candidate[10000000:]")
    accuracies = row_of(rows, 10, "bb", "smbp")["accuracy"], second["pairings"]["smbp"]["of_optimal"]
    row = row_of(reproduce(10, "--draws", 2, ranks=2), 10, "bb", "smbp")
    assert (row["draws"], row["accuracy"], row["accuracy_std"]) == pytest.approx(
        (2, np.mean(accuracies), np.std(accuracies))
    )
    assert "Tables 10 to 14" in failure("reproduce", 9, "--draws", 2, code=2)


def greedy_weight(table, costs):
    costs, weight = costs.astype(float), 0
    for _ in range(min(table.shape)):
        row, column = np.unravel_index(costs.argmin(), costs.shape)
        costs[row], costs[:, column] = np.inf, np.inf
        weight += table[row, column]
    return weight


def test_many_draws_agree_with_numpy(data, tmp_path):
    run("generate", tmp_path / "a.h5", "--items", 100 * 150, "--clusters", 3, "--candidate", "unbalanced", "--seed", 7)
    with h5py.File(tmp_path / "a.h5") as file:
        draws = file["candidate"][:].reshape(100, 150)
    features, classes = load_iris(return_X_y=True)
    accuracies = {"smbp": [], "centroid": []}
    for clusters in draws:
        table = crosstab(classes, clusters).count
        left, right = (pd.DataFrame(features).groupby(side).mean().to_numpy() for side in (classes, clusters))
        best = table[linear_sum_assignment(table, maximize=True)].sum()
        accuracies["smbp"].append(greedy_weight(table, -table) / best)
        accuracies["centroid"].append(greedy_weight(table, np.linalg.norm(left[:, None] - right, axis=2)) / best)
    rows = reproduce(4, "--data", data, "--seed", 7)
    for method, values in accuracies.items():
        row = row_of(rows, 4, "unbalanced", method)
        assert (row["accuracy"], row["accuracy_std"]) == pytest.approx((np.mean(values), np.std(values)))


def test_runs_add_up_in_one_folder(data, tmp_path):
    out = tmp_path / "new/results"
    printed = run("reproduce", 9, 4, "--data", data, "--out", out).stdout
    legend = printed[printed.index("Kinds are") :]
    assert printed == (out / "table-9.md").read_text().removesuffix(legend) + (out / "table-4.md").read_text()
    assert f"{run('--version').stdout.split()[1]} with the seed 1" in legend and "15.0 ms" in printed
    assert "0.9823 ± 0.0044" in printed
    saved = json.loads((out / "table-9.json").read_text())
    saved["rows"] = [row | {"table": 10, "clusters": 500} for row in saved["rows"]]
    (out / "table-10.json").write_text(json.dumps(saved))
    (out / "table-11.json").write_text("damaged")
    run("reproduce", 4, "--data", data, "--out", out)
    for plot, points in ("times.svg", [2] * 7), ("times-uci.svg", [1] * 9):
        curves = xml.parse(out / plot).iterfind(".//{*}polyline")
        assert [len(curve.get("points").split()) for curve in curves] == points


def test_bad_requests_fail_before_any_work(data, tmp_path):
    assert "from 2 to 14" in failure("reproduce", code=2)
    assert "not '15'" in failure("reproduce", 14, 15, code=2)
    assert "Table 4 needs --data" in failure("reproduce", 14, 4, code=2)
    assert "dry_bean.csv" in failure("reproduce", "all", "--data", data, ranks=2)
    pd.read_csv(data / "iris.csv")[:120].to_csv(tmp_path / "iris.csv", index=False)
    assert "120 items" in failure("reproduce", 14, 4, "--data", tmp_path)
    done = run("reproduce", "all", "--out", tmp_path / "iris.csv", code=1)
    assert "skipping Tables 4 to 8" in done.stderr and "cannot make the folder" in done.stderr
