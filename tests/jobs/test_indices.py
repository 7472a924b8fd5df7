"""Every index, against the stored cases, the slow oracle and other libraries."""

import json

import numpy as np
import oracle
import pytest
from genieclust import compare_partitions
from program import ROOT, compare, failure, run, write_hdf5
from scipy.optimize import linear_sum_assignment
from scipy.stats import chi2_contingency
from sklearn import metrics

CASES = json.loads((ROOT / "tests/support/cases.json").read_text())


@pytest.fixture
def scored(tmp_path):
    def score(cells):
        columns = zip(*((*place, count) for place, count in cells.items()), strict=True)
        columns = (np.array(column, np.int64 if min(column) < 0 else np.uint64) for column in columns)
        path = write_hdf5(tmp_path / "t.h5", **dict(zip(("reference", "candidate", "count"), columns, strict=True)))
        return compare(path, "--index", "all")

    return score


def cells_of(table):
    return {(i, j): int(count) for i, row in enumerate(table) for j, count in enumerate(row) if count}


def assert_close(found, expected):
    for name, value in expected.items():
        scale = max(expected["chi_by_cluster"], expected["chi_by_class"]) if name == "chi_gap" else abs(value or 0)
        assert found[name] == pytest.approx(value, abs=max(1e-12, 1e-9 * scale)), name


def assert_same_result(found, expected):
    assert found["items"] == expected["items"]
    assert {name: {"weight": pairing["weight"]} for name, pairing in found["pairings"].items()} == expected["pairings"]
    assert found["indices"].keys() == expected["indices"].keys()
    assert_close(found["indices"], expected["indices"])


def random_table(rng, rows, columns):
    table = rng.integers(1, rng.choice([2, 5, 40, 600]), (rows, columns), endpoint=True)
    table[rng.random(table.shape) < rng.choice([0, 0.5, 0.9])] = 0
    longer = np.arange(max(rows, columns))
    table[longer % rows, longer % columns] += 1
    return table


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["case"])
def test_stored_cases(scored, case):
    cells = {(i, j): count for i, j, count in case["cells"]}
    whole = {name: float(value) for name, value in oracle.whole_clusters(cells, *oracle.margins(cells)).items()}
    assert_same_result(scored(cells), case | {"indices": case["indices"] | whole})


@pytest.mark.parametrize("shape", [(1, 1), (1, 6), (6, 1), (2, 2), (3, 3), (2, 23), (23, 2), (5, 7), (7, 5)])
@pytest.mark.parametrize("seed", range(2))
def test_random_tables_agree_with_the_oracle(scored, shape, seed):
    cells = cells_of(random_table(np.random.default_rng([seed, *shape]), *shape))
    assert_same_result(scored(cells), oracle.evaluate(cells))


CANCELLING = {
    "one giant cell": [[2**63 - 22, 7], [5, 10]],
    "a giant row": [[2**61, 2**61 + 2**40, 1], [1, 2, 0]],
    "a giant column": [[10**15, 1], [3 * 10**15, 0], [10**14, 2]],
    "singletons against a giant": [[10**17, 1, 1, 1], [1, 0, 0, 0], [0, 1, 0, 0]],
    "a giant that is split": [[10**18, 1, 0], [0, 0, 3]],
}


@pytest.mark.parametrize("name", CANCELLING)
def test_giant_clusters_keep_the_precision(scored, name):
    cells = cells_of(CANCELLING[name])
    with oracle.mp.workdps(80):
        assert_close(scored(cells)["indices"], oracle.evaluate(cells)["indices"])


def test_nearly_all_singletons_keep_the_precision(scored):
    cells = {(i, i): 1 for i in range(20_000)} | {(0, 20_000): 1, (20_000, 1): 1, (2, 2): 2}
    sizes = *oracle.margins(cells), sum(cells.values())
    expected = oracle.information(cells, *sizes) | oracle.pair_counting(cells, *sizes)
    assert_close(scored(cells)["indices"], {name: float(value) for name, value in expected.items()})


@pytest.mark.parametrize("scale", [10**6, 2**55])
@pytest.mark.parametrize("departure", [0, 1, 1000])
def test_nearly_independent_tables_keep_the_precision(scored, scale, departure):
    cells = cells_of([[a * b * scale for b in (1, 3, 7, 11)] for a in (1, 2, 5)])
    cells[1, 2] += departure
    a, b = oracle.margins(cells)
    n = sum(a.values())
    expected = oracle.chi(cells, a, b) | oracle.pair_counting(cells, a, b, n)
    ha, hb, joint = (sum(x * oracle.mp.log(oracle.mpf(n) / x) for x in xs.values()) / n for xs in (a, b, cells))
    chance = oracle.mpf(2 * 3) / (2 * n)  # the degrees of freedom over 2n, to within 1e-12 here
    expected["ami"] = (ha + hb - joint - chance) / ((ha + hb) / 2 - chance)
    assert_close(scored(cells)["indices"], {name: float(value) for name, value in expected.items()})


@pytest.mark.parametrize("shape", [(2, 2), (4, 30), (30, 4), (40, 40)])
def test_scikit_learn_and_scipy_agree(scored, shape):
    table = random_table(np.random.default_rng(shape), *shape)
    a, b = (np.repeat(side.ravel(), table.ravel()) for side in np.indices(shape))
    found = scored(cells_of(table))
    assert_close(
        found["indices"],
        {
            "rand": metrics.rand_score(a, b),
            "adjusted_rand": metrics.adjusted_rand_score(a, b),
            "fowlkes_mallows": metrics.fowlkes_mallows_score(a, b),
            "mutual_information": metrics.mutual_info_score(a, b),
            "nmi": metrics.normalized_mutual_info_score(a, b),
            "homogeneity": metrics.homogeneity_score(a, b),
            "completeness": metrics.completeness_score(a, b),
            "chi_squared": chi2_contingency(table, correction=False).statistic,
            "accuracy": table[linear_sum_assignment(table, maximize=True)].sum() / table.sum(),
        },
    )
    # scikit-learn's own rounding errors are larger here.
    assert found["indices"]["ami"] == pytest.approx(metrics.adjusted_mutual_info_score(a, b), abs=1e-9)
    assert found["candidate"]["size_mean"] == pytest.approx(table.sum(0).mean())
    assert found["candidate"]["size_std"] == pytest.approx(table.sum(0).std())


@pytest.mark.parametrize("clusters", [2, 5, 30])
def test_genieclust_agrees_on_square_tables(scored, clusters):
    rng = np.random.default_rng(clusters)
    table = random_table(rng, clusters, clusters) + np.diag(rng.integers(0, 2000, clusters))
    names = "normalized_clustering_accuracy", "pair_sets_index", "normalized_pivoted_accuracy"
    expected = {name: getattr(compare_partitions, name)(table.astype(float)) for name in names}
    assert_close(scored(cells_of(table))["indices"], expected)


def test_ami_of_a_ring_of_a_million_clusters(tmp_path):
    items = np.arange(2_000_000)
    path = write_hdf5(tmp_path / "ring.h5", reference=items // 2, candidate=(items + 1) % items.size // 2)
    found = compare(path, "--pairing", "none", "--index", "ami")
    assert found["indices"] == {"ami": pytest.approx(-1 / 1_999_998, rel=0, abs=1e-12)}


def test_only_what_is_asked_for_is_shown(tmp_path):
    path = write_hdf5(tmp_path / "t.h5", reference=[0, 0, 1, 1], candidate=[0, 0, 0, 1])
    found = compare(path, "--pairing", "mmm", "--index", "accuracy,rand")
    assert found["pairings"] == {"mmm": {"weight": 3, "pairs": 2}}
    assert list(found["indices"].items()) == [("accuracy", 0.75), ("rand", 0.5)]
    assert "adjusted_rand" in failure("compare", path, "--index", "best", code=2)


def test_every_index_is_documented(tmp_path):
    path = write_hdf5(tmp_path / "t.h5", reference=[0, 1], candidate=[0, 0])
    manual = (ROOT / "docs/indices.md").read_text()
    text = run("compare", path, "--index", "all").stdout
    for name in compare(path, "--index", "all")["indices"]:
        assert f"| `{name}`" in manual
        assert f"\n{name} " in text
