"""Comparing two clusterings, at once or batch by batch."""

from collections.abc import Iterable
from typing import Any, TypeAlias

import numpy as np

from . import _core
from ._arrays import Array, as_array, is_instance, whole_counts
from ._labels import as_bytes, read_labels
from ._result import Result, score

Names: TypeAlias = str | Iterable[str] | None


def compare(
    reference: Any,
    candidate: Any,
    *,
    pairings: Names = None,
    indices: Names = None,
    counts: Any = None,
    ignore_reference: Any = None,
    ignore_candidate: Any = None,
    singletons_reference: Any = None,
    singletons_candidate: Any = None,
    threads: int | None = None,
) -> Result:
    """Compares two clusterings, each given as a label per item.

    The labels are arrays, tensors, lists, or columns of pandas, polars or Arrow, and line up by position.
    An item with a missing label is left out.

    `pairings` and `indices` name what to compute; "all" and "none" are names too. `counts` says how many
    items each entry stands for. `ignore_*` leaves out the items with a label or labels, and
    `singletons_*` makes each of them a cluster. `threads` defaults to every core the process may use.
    """
    request = _request(pairings, indices)
    rules = _rules(ignore_reference, singletons_reference, ignore_candidate, singletons_candidate)
    return score(_core.tabulate(*_batch(reference, candidate, counts), rules, threads), request, threads)


class Accumulator:
    """Compares two clusterings that arrive in batches. It keeps the table, not the items.

    The arguments of it and of its methods are those of `compare`.
    """

    def __init__(
        self,
        *,
        ignore_reference: Any = None,
        ignore_candidate: Any = None,
        singletons_reference: Any = None,
        singletons_candidate: Any = None,
        threads: int | None = None,
    ) -> None:
        self._rules = _rules(ignore_reference, singletons_reference, ignore_candidate, singletons_candidate)
        self._threads = threads
        self.reset()

    def update(self, reference: Any, candidate: Any, *, counts: Any = None) -> None:
        """Counts a batch: all of it or, after an error, none."""
        self._counts.add(*_batch(reference, candidate, counts), self._threads)

    def result(self, *, pairings: Names = None, indices: Names = None) -> Result:
        """Compares all batches so far. More may follow."""
        request = _request(pairings, indices)
        return score(self._counts.tabulate(self._rules, self._threads), request, self._threads)

    def reset(self) -> None:
        """Forgets all batches."""
        self._counts = _core.Accumulator()


def _request(pairings: Names, indices: Names) -> _core.Request:
    def listed(names: Names) -> list[str] | None:
        if isinstance(names, str):
            return [name.strip() for name in names.split(",")]
        return None if names is None else list(names)

    return _core.Request(listed(pairings), listed(indices))


def _rules(*arguments: Any) -> _core.Rules:
    def listed(labels: Any) -> list[Any]:
        if hasattr(labels, "__array__"):
            return list(as_array(labels).ravel())
        if isinstance(labels, str | bytes) or not isinstance(labels, Iterable):
            return [] if labels is None else [labels]
        return list(labels)

    return _core.Rules(*([as_bytes(label) for label in listed(labels)] for labels in arguments))


def _batch(reference: Any, candidate: Any, counts: Any) -> tuple[_core.Column, _core.Column, Array | None]:
    _check_same_index(reference, candidate, counts)
    rows, columns = read_labels(reference, "reference"), read_labels(candidate, "candidate")
    _check_lines_up(rows.shape, columns.shape, "candidate")
    if counts is None:
        return rows.column, columns.column, None
    counts = as_array(counts)
    _check_lines_up(rows.shape, counts.shape, "counts")
    return rows.column, columns.column, whole_counts(counts, "counts")


def _check_same_index(*columns: Any) -> None:
    indexes = [column.index for column in columns if is_instance(column, "pandas", "Series", "DataFrame")]
    if not all(index.equals(indexes[0]) for index in indexes[1:]):
        raise ValueError(
            "the pandas columns have different indexes; line them up by index with"
            " candidate.reindex(reference.index), or by position with candidate.to_numpy()"
        )


def _check_lines_up(reference: tuple[int, ...], other: tuple[int, ...], name: str) -> None:
    if reference == other:
        return
    first, second = ([length for length in shape if length != 1] for shape in (reference, other))
    one_is_flat = min(len(first), len(second)) <= 1
    if first != second and not (one_is_flat and np.prod(first) == np.prod(second)):
        raise ValueError(f"reference has shape {reference} but {name} has shape {other}; each needs an entry per item")
