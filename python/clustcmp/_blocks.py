"""Arrays that are not in memory, such as those of h5py, Zarr, Dask and xarray, which are sliced block by block."""

import math
from typing import Any

import numpy as np

from . import _core
from ._arrays import Array, as_array

_LEAST_BLOCK = 1 << 20  # items, for which a call into Python is worth while


def is_stored_array(values: Any) -> bool:
    dtype = getattr(values, "dtype", None)
    if not (hasattr(values, "chunks") and isinstance(dtype, np.dtype) and dtype.kind in "biufSU" and dtype.itemsize):
        return False
    return len(values.shape) > 0 and all(length > 0 for length in values.shape)


def block_column(values: Any, name: str) -> _core.Column:
    dtype = as_array(np.empty(0, values.dtype)).dtype.newbyteorder("=")

    def load(start: list[int], lengths: list[int]) -> Array:
        block = values[tuple(slice(first, first + length) for first, length in zip(start, lengths, strict=True))]
        block = block.compute() if hasattr(block, "compute") else block
        if np.ma.is_masked(block):
            raise ValueError(f"{name} has masked items, which blocks cannot have; fill them, and give mask=")
        return np.ascontiguousarray(block, dtype).reshape(-1).view(np.uint8)

    return _core.blocks(values.shape, _block_shape(values), dtype.kind, dtype.itemsize, name, load)


def _block_shape(values: Any) -> list[int]:
    """Whole chunks. Dask lists the length of each."""
    chunk = [
        max(lengths) if isinstance(lengths, tuple) else lengths for lengths in values.chunks or [1] * len(values.shape)
    ]
    for axis in reversed(range(len(chunk))):
        chunk[axis] = min(values.shape[axis], chunk[axis] * max(1, _LEAST_BLOCK // math.prod(chunk)))
    return chunk
