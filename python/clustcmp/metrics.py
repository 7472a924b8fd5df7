"""scikit-learn's external clustering scores, under the same names and arguments."""

import warnings
from typing import Any, Literal, TypeAlias, cast, get_args

import numpy as np
from numpy.typing import DTypeLike, NDArray

from . import _core
from ._arrays import Array, as_array, is_sparse, whole_counts
from ._labels import array_column, hold
from ._table import Table

__all__ = [
    "adjusted_mutual_info_score",
    "adjusted_rand_score",
    "completeness_score",
    "contingency_matrix",
    "expected_mutual_information",
    "fowlkes_mallows_score",
    "homogeneity_completeness_v_measure",
    "homogeneity_score",
    "mutual_info_score",
    "normalized_mutual_info_score",
    "pair_confusion_matrix",
    "rand_score",
    "v_measure_score",
]

Average: TypeAlias = Literal["min", "geometric", "arithmetic", "max"]
_AVERAGES = get_args(Average)


def rand_score(labels_true: Any, labels_pred: Any) -> float:
    """The share of the pairs of items on which the two clusterings agree."""
    return _index(_tabulate(labels_true, labels_pred), "rand", if_empty=1.0)


def adjusted_rand_score(labels_true: Any, labels_pred: Any) -> float:
    """The Rand index, rescaled so that chance gives 0."""
    return _index(_tabulate(labels_true, labels_pred), "adjusted_rand", if_empty=1.0)


def fowlkes_mallows_score(labels_true: Any, labels_pred: Any) -> float:
    """The geometric mean of the precision and recall of pairs of items."""
    table = _tabulate(labels_true, labels_pred)
    # With singletons on both sides scikit-learn gives 0, although the partitions are the same.
    if table is not None and min(table.shape()) == len(labels_true):
        return 0.0
    return _index(table, "fowlkes_mallows", if_empty=0.0)


def pair_confusion_matrix(labels_true: Any, labels_pred: Any) -> NDArray[np.int64]:
    """Ordered pairs of items, by [together in labels_true, together in labels_pred]."""
    table = _tabulate(labels_true, labels_pred)
    return np.array([0] * 4 if table is None else _core.ordered_pairs(table), np.int64).reshape(2, 2)


def mutual_info_score(labels_true: Any, labels_pred: Any, *, contingency: Any = None) -> float:
    """The mutual information in nats, of `contingency` if it is given and else of the labels."""
    table = _tabulate(labels_true, labels_pred) if contingency is None else _from_contingency(contingency)
    return _index(table, "mutual_information", if_empty=0.0)


def expected_mutual_information(contingency: Any, n_samples: int) -> float:
    """The mean mutual information over all shuffles of the items that `contingency` counts."""
    table = _from_contingency(contingency)
    if n_samples != (items := 0 if table is None else int(table.row_sizes().sum())):
        raise ValueError(f"n_samples is {n_samples}, but contingency counts {items} items")
    return 0.0 if table is None else _core.expected_information(table)


def normalized_mutual_info_score(
    labels_true: Any, labels_pred: Any, *, average_method: Average = "arithmetic"
) -> float:
    """The mutual information over an average of the two entropies."""
    _check_average(average_method)
    table = _tabulate(labels_true, labels_pred)
    return 1.0 if table is None else _core.normalized_information(table, average_method)


def adjusted_mutual_info_score(labels_true: Any, labels_pred: Any, *, average_method: Average = "arithmetic") -> float:
    """The normalized mutual information, rescaled so that chance gives 0."""
    _check_average(average_method)
    table = _tabulate(labels_true, labels_pred)
    return 1.0 if table is None else _core.adjusted_information(table, average_method)


def homogeneity_completeness_v_measure(
    labels_true: Any, labels_pred: Any, *, beta: float = 1.0
) -> tuple[float, float, float]:
    """Both scores and their harmonic mean, in which completeness has the weight `beta`."""
    if not 0 <= beta < np.inf:
        raise ValueError(f"beta must be a finite number, 0 or more, not {beta!r}")
    table = _tabulate(labels_true, labels_pred)
    homogeneity, completeness, v_measure = [1.0] * 3 if table is None else _core.v_measure(table, float(beta))
    return homogeneity, completeness, v_measure


def homogeneity_score(labels_true: Any, labels_pred: Any) -> float:
    """1 if no predicted cluster mixes true classes."""
    return homogeneity_completeness_v_measure(labels_true, labels_pred)[0]


def completeness_score(labels_true: Any, labels_pred: Any) -> float:
    """1 if no true class is split."""
    return homogeneity_completeness_v_measure(labels_true, labels_pred)[1]


def v_measure_score(labels_true: Any, labels_pred: Any, *, beta: float = 1.0) -> float:
    """The harmonic mean of homogeneity and completeness, which has the weight `beta`."""
    return homogeneity_completeness_v_measure(labels_true, labels_pred, beta=beta)[2]


def contingency_matrix(
    labels_true: Any, labels_pred: Any, *, eps: float | None = None, sparse: bool = False, dtype: DTypeLike = np.int64
) -> Any:
    """The items of each true class (row) in each predicted cluster (column), plus `eps` if it is given."""
    if eps is not None and sparse:
        raise ValueError("Cannot set 'eps' when sparse=True")
    if eps is not None and not 0 <= eps < np.inf:
        raise ValueError(f"eps must be a finite number, 0 or more, not {eps!r}")
    table = _tabulate(labels_true, labels_pred)
    if table is not None:
        true, predicted = _ranked(labels_true), _ranked(labels_pred)
        if true is not labels_true or predicted is not labels_pred:
            table = _tabulate(true, predicted)
    if sparse:
        from scipy.sparse import csr_matrix

        return csr_matrix((0, 0) if table is None else Table(table).to_sparse(), dtype=dtype)
    counts = np.empty((0, 0), dtype) if table is None else np.asarray(Table(table), dtype)
    return counts if eps is None else counts + eps


def _ranked(labels: Any) -> Any:
    """Intervals, durations and the like are counted as text, which sorts otherwise, so they become their ranks."""
    values = np.asarray(labels, object if isinstance(labels, list | tuple) else None)
    if values.dtype.kind not in "Omf" or isinstance(values.flat[0], str | bytes):
        return labels
    return np.unique(values, return_inverse=True)[1]


def _check_average(method: str) -> None:
    if method not in _AVERAGES:
        raise ValueError(f"average_method must be one of {_AVERAGES}, not {method!r}")


def _index(table: _core.Reading | None, name: str, if_empty: float) -> float:
    return if_empty if table is None else cast(float, _core.index(table, name))


def _tabulate(labels_true: Any, labels_pred: Any) -> _core.Reading | None:
    """None if there are no items."""
    true, predicted = _flat_column(labels_true, "labels_true"), _flat_column(labels_pred, "labels_pred")
    if true.size != predicted.size:
        raise ValueError(f"Found input variables with inconsistent numbers of samples: {[true.size, predicted.size]}")
    if true.size == 0:
        return None
    try:
        return _core.read_verbatim(true, predicted, None)
    except _core.NotWholeNumber:
        pass
    true, predicted = _ranks_if_continuous(labels_true, "labels_true"), _ranks_if_continuous(labels_pred, "labels_pred")
    return _core.read_verbatim(true, predicted, None)


def _flat_column(values: Any, name: str) -> _core.Column:
    labels = hold(values, name)
    if not isinstance(labels, _core.Column) or labels.ndim != 1:
        raise ValueError(f"{name} must be 1D: shape is {labels.shape}")
    return labels


def _ranks_if_continuous(values: Any, name: str) -> _core.Column:
    """scikit-learn takes any finite floats as labels, with a warning."""
    array: Array = as_array(values)
    if array.dtype.kind == "O":
        array = np.array(array.tolist())
    if array.dtype.kind != "f":
        return _flat_column(values, name)
    if not np.isfinite(array).all():
        raise ValueError(f"Input {name} contains {'NaN' if np.isnan(array).any() else 'infinity'}.")
    if (array % 1 != 0).any():
        message = f"Clustering metrics expects discrete values but received continuous values for {name}"
        warnings.warn(message, UserWarning, stacklevel=4)
    return array_column(np.unique(array, return_inverse=True)[1], name)


def _from_contingency(contingency: Any) -> _core.Reading | None:
    """None if there are no items."""
    matrix: Any = contingency if is_sparse(contingency) else as_array(contingency)
    if len(matrix.shape) != 2:
        raise ValueError(f"contingency must have two dimensions, but its shape is {matrix.shape}")
    if is_sparse(matrix):
        listed = matrix.tocoo()
        rows, columns, cells = listed.row, listed.col, listed.data
    else:
        rows, columns = np.nonzero(matrix)
        cells = matrix[rows, columns]
    # scikit-learn drops the fractions too, which undoes a small eps.
    counts = whole_counts(np.trunc(cells) if cells.dtype.kind == "f" else cells, "contingency")
    if counts.any():
        return _core.read_verbatim(*(array_column(values, "a table") for values in (rows, columns, counts)))
    if cells.any():
        raise ValueError("contingency must hold numbers of items, not shares")
    return None
