import inspect

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn.metrics import cluster as theirs

from clustcmp import metrics as ours

AVERAGES = ["min", "geometric", "arithmetic", "max"]
CALLS = [(name, {}) for name in ours.__all__ if name != "expected_mutual_information"]
CALLS += [(f"{kind}_mutual_info_score", {"average_method": a}) for kind in ("adjusted", "normalized") for a in AVERAGES]
CALLS += [("v_measure_score", {"beta": 3}), ("contingency_matrix", {"eps": 0.5, "dtype": np.int32})]


def assert_same(reference, candidate):
    for name, options in CALLS:
        got, expected = (getattr(module, name)(reference, candidate, **options) for module in (ours, theirs))
        assert type(got) is type(expected), name
        np.testing.assert_allclose(got, expected, atol=1e-11, rtol=0, strict=True, err_msg=f"{name} {options}")


@pytest.mark.parametrize("name", sorted(set(ours.__all__) - {"expected_mutual_information"}))
def test_the_arguments_are_the_same(name):
    def arguments(module):
        return [(p.name, p.kind, p.default) for p in inspect.signature(getattr(module, name)).parameters.values()]

    assert arguments(ours) == arguments(theirs)


@pytest.mark.parametrize("items, rows, columns", [(9, 2, 3), (300, 1, 7), (300, 40, 5), (500, 200, 300), (9000, 9, 9)])
def test_random_labels_score_the_same(items, rows, columns):
    random = np.random.default_rng(items + rows)
    reference = random.integers(rows, size=items)
    assert_same(reference, np.where(random.random(items) < 0.5, reference, random.integers(columns, size=items)))


@pytest.mark.parametrize(
    "labels",
    [
        ["1", "01", "1.0", "1", "NA", "10"],
        ["", " ", "a", "a ", "A", ""],
        pd.Series(["2", "10", "2", "1", "10", "1"], dtype="category"),
        np.array([2**64 - 1, 2**64 - 2, 0, 0, 2**63, 2**63], np.uint64),
        np.array(["2020-01-02", "2020-01-01"] * 3, "datetime64[D]"),
        [True, False, True, True, False, True],
    ],
)
def test_every_distinct_value_is_a_label(labels):
    assert_same(labels, [0, 0, 1, 1, 2, 0])


@pytest.mark.filterwarnings("ignore:Clustering metrics expects")
@pytest.mark.parametrize("holder", [list, np.array, pd.Series])
def test_fractions_are_labels_with_a_warning(holder):
    labels = holder([0.5, 0.25, 0.5, 2.0, 0.25])
    assert_same(labels, list("aabbb"))
    with pytest.warns(UserWarning, match="continuous values for labels_pred"):
        ours.rand_score(list("aabbb"), labels)


@pytest.mark.parametrize("labels", [[], [5], [1, 2, 3], [4, 4, 4]])
def test_trivial_clusterings_score_the_same(labels):
    for name in "fowlkes_mallows_score", "pair_confusion_matrix", "homogeneity_completeness_v_measure":
        np.testing.assert_allclose(getattr(ours, name)(labels, labels), getattr(theirs, name)(labels, labels))


@pytest.mark.parametrize("average", AVERAGES)
def test_nothing_beats_chance_against_singletons(average):
    assert ours.adjusted_mutual_info_score([0, 0, 1, 1, 2], range(5), average_method=average) == 0


@pytest.mark.parametrize("holder", [np.array, sparse.csc_array, sparse.coo_matrix, lambda cells: np.add(cells, 1e-9)])
def test_a_given_contingency_table_is_used(holder):
    cells = [[3, 0, 1], [0, 0, 0], [2, 0, 9]]
    expected = theirs.mutual_info_score(None, None, contingency=cells)
    assert ours.mutual_info_score(None, None, contingency=holder(cells)) == pytest.approx(expected)
    expected = theirs.expected_mutual_information(np.array([[3, 1], [2, 9]]), 15)
    assert ours.expected_mutual_information(holder(cells), 15) == pytest.approx(expected)


def test_the_sparse_contingency_matrix_is_the_same():
    got, expected = (module.contingency_matrix([3, 1, 3], list("bab"), sparse=True) for module in (ours, theirs))
    assert (type(got), got.dtype, got.toarray().tolist()) == (type(expected), np.int64, expected.toarray().tolist())


@pytest.mark.parametrize(
    "call, message",
    [
        (lambda: ours.rand_score(["a", None], [0, 1]), "missing label"),
        (lambda: ours.normalized_mutual_info_score([0], [0], average_method="mean"), "average_method must be one of"),
        (lambda: ours.v_measure_score([0], [0], beta=-1), "beta must be"),
        (lambda: ours.contingency_matrix([0], [0], eps=-1), "eps must be"),
        (lambda: ours.mutual_info_score(None, None, contingency=[[1, -1]]), "holds -1"),
        (lambda: ours.mutual_info_score(None, None, contingency=[[0.5, 0], [0, 0.5]]), "not shares"),
        (lambda: ours.expected_mutual_information([[1, 2]], 4), "counts 3 items"),
    ],
)
def test_bad_arguments_are_refused(call, message):
    with pytest.raises(ValueError, match=message):
        call()


@pytest.mark.parametrize(
    "labels",
    [
        pd.cut([15, 5, 15], [2, 10, 20]),
        pd.Categorical([10.5, 2.5, 10.5]),
        np.array([10, 2, 10], "m8[s]"),
        [10**21, 2, 10**21],
    ],
)
def test_contingency_rows_follow_the_order_of_the_values(labels):
    assert ours.contingency_matrix(labels, [0, 1, 1]).tolist() == [[0, 1], [1, 1]]
