"""What a comparison gives, under the names of the program's JSON."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _core
from ._table import Table


@dataclass(frozen=True)
class Side:
    clusters: int
    size_mean: float
    size_std: float  # of the population


@dataclass(frozen=True, eq=False)
class Pairing:
    """Reference clusters matched with candidate clusters, one to one."""

    weight: int  # the items in the matched cells
    pairs: int
    of_optimal: float | None  # None unless the optimal pairing was computed too
    rows: NDArray[np.int64] = field(repr=False)  # of the table
    columns: NDArray[np.int64] = field(repr=False)
    _table: Table = field(repr=False)

    @cached_property
    def mapping(self) -> dict[Any, Any]:
        """The candidate label of each paired reference label. Singletons have no label of their own."""
        reference, candidate = self._table.reference, self._table.candidate
        named = ~(_repeats(reference)[self.rows] | _repeats(candidate)[self.columns])
        reference, candidate = reference[self.rows[named]], candidate[self.columns[named]]
        return dict(zip(reference.tolist(), candidate.tolist(), strict=True))


@dataclass(frozen=True, eq=False)
class Result:
    items: int
    ignored_items: int  # left out by a rule, for a missing label, or for an id that one side lacks
    cells: int
    reference: Side
    candidate: Side
    pairings: dict[str, Pairing]
    indices: dict[str, float | None]  # None where an index is undefined
    table: Table
    notes: list[str]  # what the program would say about the input
    aligned_by: str = "position"  # or "id"


def score(reading: _core.Reading, request: _core.ScoreRequest, threads: int | None) -> Result:
    items, cells, reference, candidate, found, indices = _core.score(reading, request, threads)
    table = Table(reading)
    pairings = {
        name: Pairing(weight, len(rows), of_optimal, rows, columns, table)
        for name, (weight, of_optimal, (rows, columns)) in found.items()
    }
    sides = Side(*reference), Side(*candidate)
    return Result(
        items, reading.ignored_items(), cells, *sides, pairings, indices, table, reading.notes(), reading.aligned_by()
    )


def _repeats(labels: NDArray[Any]) -> NDArray[np.bool_]:
    """True for the labels that equal a neighbour."""
    same: NDArray[np.bool_] = labels[1:] == labels[:-1]
    return np.concatenate((same, [False])) | np.concatenate(([False], same))
