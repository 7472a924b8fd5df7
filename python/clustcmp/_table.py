"""The contingency table."""

from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import DTypeLike

from . import _core
from ._arrays import Array


class Table:
    """A row per reference cluster and a column per candidate cluster, both in label order.

    It stays in its compact form until a method or `numpy.asarray` asks for the cells.
    """

    def __init__(self, reading: _core.Reading) -> None:
        self._reading = reading

    @property
    def shape(self) -> tuple[int, int]:
        return self._reading.shape()

    @cached_property
    def reference(self) -> Array:
        """The label of each row. None stands for an item that the reference lacks."""
        return _label_array(self._reading.reference(True))

    @cached_property
    def candidate(self) -> Array:
        """The label of each column."""
        return _label_array(self._reading.candidate())

    @cached_property
    def reference_sizes(self) -> Array:
        return _signed(self._reading.row_sizes())

    @cached_property
    def candidate_sizes(self) -> Array:
        return _signed(self._reading.column_sizes())

    def cells(self) -> tuple[Array, Array, Array]:
        """The rows, columns and counts of the non-empty cells, row by row."""
        rows, columns, counts = self._reading.cells()
        return rows, columns, _signed(counts)

    def to_dense(self) -> Array:
        return _signed(self._reading.dense()).reshape(self.shape)

    def to_sparse(self) -> Any:
        """A `scipy.sparse.csr_array`."""
        from scipy import sparse

        rows, columns, counts = self.cells()
        return sparse.csr_array((counts, (rows, columns)), shape=self.shape)

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> Array:
        if copy is False:
            raise ValueError("a Table cannot become an array without a copy")
        return np.asarray(self.to_dense(), dtype)

    def _reference_names(self) -> Array:
        """As `reference`, but numbers stay an array of numbers beside clusters without a name."""
        return _label_array(self._reading.reference(False))

    def __repr__(self) -> str:
        return f"<Table of {self.shape[0]} x {self.shape[1]} clusters>"


def _label_array(labels: Array | list[Any]) -> Array:
    return np.array(labels, dtype=object) if isinstance(labels, list) else labels


def _signed(counts: Array) -> Array:
    """int64 mixes better with other integers, and holds every count but 2^63."""
    return counts.view(np.int64) if counts.max() <= np.iinfo(np.int64).max else counts
