"""Comparing two clusterings, at once or batch by batch."""

from collections.abc import Iterable
from typing import Any, TypeAlias

from . import _core
from ._arrays import as_array
from ._labels import as_bytes, only_column, read_labels
from ._result import Result, score
from ._sources import Sources, check_lines_up, have_same_index, read_counts

Names: TypeAlias = str | Iterable[str] | None


def compare(
    reference: Any,
    candidate: Any = None,
    *,
    pairings: Names = None,
    indices: Names = None,
    counts: Any = None,
    features: Any = None,
    label: Any = None,
    id: Any = None,
    by_position: bool = False,
    common_items: bool = False,
    join_memory: int | None = None,
    header: bool | None = None,
    no_header: bool = False,
    missing: Names = None,
    stack: bool = False,
    allow_unwritten: bool = False,
    lists_reference: bool = False,
    lists_candidate: bool = False,
    ignore_reference: Any = None,
    ignore_candidate: Any = None,
    singletons_reference: Any = None,
    singletons_candidate: Any = None,
    threads: int | None = None,
) -> Result:
    """Compares two clusterings.

    Each is a label per item in an array, tensor, list or column; a data frame; or a source of the program,
    as in "cells.h5ad:leiden". One frame or source alone holds the columns `reference` and `candidate`.
    An item with a missing label is left out.

    `label` names the labels in a frame or file, or is a pair of names. `id` names the columns to join by.
    `pairings` and `indices` name what to compute; "all" and "none" are names too. `counts` says how many
    items each entry stands for, and `features` adds the centroid pairing. `ignore_*` leaves out the items
    with a label or labels, and `singletons_*` makes each of them a cluster. `threads` defaults to every
    core the process may use. The other keywords are the program's options.
    """
    request = _core.ScoreRequest(_names(pairings), _names(indices), features is not None)
    if by_position and (id is not None or common_items):
        raise ValueError("by_position cannot be given with id or common_items")
    if header and no_header:
        raise ValueError("header cannot be given with no_header")
    if features is not None and (_listed(singletons_reference) or _listed(singletons_candidate)):
        raise ValueError("features cannot be given with singletons_reference or singletons_candidate")
    options = _options(ignore_reference, singletons_reference, ignore_candidate, singletons_candidate)
    options.id = [str(name) for name in _listed(id)]
    options.by_position = bool(by_position)
    options.common_items = bool(common_items)
    options.join_memory = join_memory
    options.stack = bool(stack)
    options.allow_unwritten = bool(allow_unwritten)
    options.lists_reference = bool(lists_reference)
    options.lists_candidate = bool(lists_candidate)
    if header is not None or no_header:
        options.header = bool(header)
    if (words := _names(missing)) is not None:
        options.set_missing([as_bytes(word) for word in words if word != ""])
    given = {"reference": reference, "candidate": candidate, "counts": counts, "features": features}
    return score(Sources(given, label, options).read(threads), request, threads)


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
        self._options = _options(ignore_reference, singletons_reference, ignore_candidate, singletons_candidate)
        self._threads = threads
        self.reset()

    def update(self, reference: Any, candidate: Any, *, counts: Any = None) -> None:
        """Counts a batch: all of it or, after an error, none."""
        if not have_same_index(reference, candidate, counts):
            raise ValueError(
                "the pandas columns have different indexes; line them up by index with"
                " candidate.reindex(reference.index), or by position with candidate.to_numpy()"
            )
        rows, columns = read_labels(reference, "reference"), read_labels(candidate, "candidate")
        check_lines_up(rows.shape, columns.shape, "candidate")
        weights = None if counts is None else only_column(read_counts(counts))
        if weights is not None:
            check_lines_up(rows.shape, weights.shape, "counts")
        self._counts.add(rows, columns, weights, self._threads)

    def result(self, *, pairings: Names = None, indices: Names = None) -> Result:
        """Compares all batches so far. More may follow."""
        request = _core.ScoreRequest(_names(pairings), _names(indices), False)
        return score(self._counts.read(self._options, self._threads), request, self._threads)

    def reset(self) -> None:
        """Forgets all batches."""
        self._counts = _core.Accumulator()


def _names(names: Names) -> list[str] | None:
    if isinstance(names, str):
        return [name.strip() for name in names.split(",")]
    return None if names is None else list(names)


def _listed(values: Any) -> list[Any]:
    if hasattr(values, "__array__"):
        return list(as_array(values).ravel())
    if isinstance(values, str | bytes) or not isinstance(values, Iterable):
        return [] if values is None else [values]
    return list(values)


def _options(*rules: Any) -> _core.Options:
    return _core.Options(*([as_bytes(label) for label in _listed(labels)] for labels in rules))
