"""Pairings of any matrix."""

from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from . import _core
from ._arrays import as_array, as_weights, is_sparse


def pair(
    matrix: Any, method: Literal["optimal", "smbp", "mmm"] = "optimal", *, threads: int | None = None
) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    """Pairs the rows of a non-negative matrix with its columns, one to one, preferring large cells.

    The matrix is an array, a tensor, nested lists or SciPy sparse. Returns the paired rows, ascending,
    and their columns. A cell of 0 is never a pair, so rows and columns may be left over.
    """
    sparse = is_sparse(matrix)
    if not sparse:
        matrix = as_array(matrix)
    if len(matrix.shape) != 2:
        raise ValueError(f"matrix must have two dimensions, but its shape is {matrix.shape}")
    if not sparse:
        return _core.pair_dense(as_weights(matrix, "matrix"), method, threads)
    rows = matrix.tocsr(copy=True)
    rows.check_format()
    rows.sum_duplicates()
    rows.eliminate_zeros()
    starts, columns = rows.indptr.astype(np.uint64), rows.indices.astype(np.uint32)
    return _core.pair_sparse(starts, columns, as_weights(rows.data, "matrix"), rows.shape[1], method, threads)
