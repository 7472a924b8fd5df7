"""What a comparison gives, under the names of the program's JSON."""

import os
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from . import _core
from ._arrays import is_instance
from ._labels import read_labels
from ._outputs import Columns, FilePath, Plot, Record, Shown
from ._table import Table

_CAUSES = "missing", "ignored", "masked", "only_in_reference", "only_in_candidate"


@dataclass(frozen=True)
class Side:
    clusters: int
    size_mean: float
    size_std: float  # of the population
    source: str = field(default="", compare=False, repr=False)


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
        """The candidate label of each paired reference label. Singletons have no label of their own.

        A partner need not hold most of a cluster. To name clusters, use `Result.relabel`.
        """
        if self.pairs == 0:
            return {}
        if self._table._reading.has_local_labels():
            raise ValueError("each file has labels of its own, so take the mapping from one of result.groups")
        reference, candidate = self._table.reference, self._table.candidate
        named = ~(_repeats(reference)[self.rows] | _repeats(candidate)[self.columns])
        pairs = zip(reference[self.rows[named]].tolist(), candidate[self.columns[named]].tolist(), strict=True)
        return {row: column for row, column in pairs if row is not None and column is not None}


@dataclass(frozen=True, eq=False)
class Result(Shown):
    items: int
    ignored_items: int  # the sum of left_out
    cells: int
    reference: Side
    candidate: Side
    pairings: dict[str, Pairing]
    indices: dict[str, float | None]  # None where an index is undefined
    table: Table  # None for a group of which no item is left
    notes: list[str]  # what the program would say about the input
    aligned_by: str  # "position" or "id"
    absent_chunks: int  # of Zarr or N5, which were read as the fill value
    left_out: Record  # by cause
    objects: list[Record]  # for each IoU
    estimates: dict[str, Record]
    groups: list["Result"] = field(repr=False)
    group: int | str | None = None  # the label or file, if this is one of another result's groups

    def clusters(self) -> Columns:
        """Each cluster of either side with what became of it, the worst first."""
        return Columns(_core.clusters(self._reading()))

    def pairs(self) -> Columns:
        """Each cluster with its partner."""
        return Columns(_core.pairs(self._reading()))

    def by_group(self) -> Columns:
        """A row for each group, with its items and indices."""
        columns = {"group": [own.group for own in self.groups], "items": [own.items for own in self.groups]}
        return Columns(columns | {name: [own.indices[name] for own in self.groups] for name in self.indices})

    def relabel(self, candidate: Any, by: Literal["majority", "paired"] = "majority") -> Any:
        """Gives items the reference label of most of their candidate cluster, or that of its partner.

        A pandas Series gives a Series, and anything else an array. Where there is no such label, text has None and
        numbers are masked.
        """
        if by not in ("majority", "paired"):
            raise ValueError(f"by must be 'majority' or 'paired', not {by!r}")
        column = read_labels(candidate, "candidate")
        rows = _core.new_rows(self._reading(), column, by == "paired").reshape(column.shape)
        names, lacking = self.table._reference_names()[rows], rows < 0
        if names.dtype == object:
            names[lacking] = None
        needs_mask = names.dtype != object and lacking.any()
        if is_instance(candidate, "pandas", "Series"):
            series = type(candidate)(names, index=candidate.index, name=candidate.name)
            return series.convert_dtypes().mask(lacking) if needs_mask else series
        return np.ma.array(names, mask=lacking) if needs_mask else names

    def plot(self, path: FilePath | None = None) -> Plot:
        """The table as a heat map."""
        return Plot(_core.heat_map(self._reading())).saved(path)

    def report(self, path: FilePath) -> None:
        """Writes a page that shows where the two differ."""
        _core.write(self._reading(), "report", os.fsencode(path))

    def __str__(self) -> str:
        return _core.text(self.table._reading) if self.items > 0 else "No item is left to compare.\n"

    def _reading(self) -> _core.Reading:
        if self.items == 0:
            raise ValueError(f"no item is left in the group {self.group!r}")
        if self.estimates:
            raise ValueError("a sampled reference gives only estimates; compare without reference_sample")
        return self.table._reading


def result_of(reading: _core.Reading) -> Result:
    fields = _core.fields(reading)
    fields["groups"] = [_build(own, _core.group(reading, place)) for place, own in enumerate(fields["groups"])]
    return _build(fields, reading)


def _build(fields: dict[str, Any], reading: _core.Reading | None) -> Result:
    table: Any = reading and Table(reading)
    fields["pairings"] = {
        name: Pairing(weight, len(rows), of_optimal, rows, columns, table)
        for name, (weight, of_optimal, (rows, columns)) in fields["pairings"].items()
    }
    fields["reference"], fields["candidate"] = Side(*fields["reference"]), Side(*fields["candidate"])
    fields["left_out"] = Record(zip(_CAUSES, fields["left_out"], strict=True))
    fields["objects"] = [Record(record) for record in fields["objects"]]
    fields["estimates"] = {
        name: Record(value=value, standard_error=error) for name, (value, error) in fields["estimates"].items()
    }
    return Result(table=table, **fields)


def _repeats(labels: NDArray[Any]) -> NDArray[np.bool_]:
    """True for the labels that equal a neighbour."""
    same: NDArray[np.bool_] = labels[1:] == labels[:-1]
    return np.concatenate((same, [False])) | np.concatenate(([False], same))
