"""Tensors and matrices as NumPy arrays, without importing the libraries that made them."""

import sys
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Array: TypeAlias = NDArray[Any]


def is_instance(value: object, module: str, *classes: str) -> bool:
    """Nothing is an instance of a module's class until someone has imported that module."""
    loaded = sys.modules.get(module)
    return loaded is not None and isinstance(value, tuple(getattr(loaded, name) for name in classes))


def is_sparse(matrix: object) -> bool:
    return "scipy.sparse" in sys.modules and bool(sys.modules["scipy.sparse"].issparse(matrix))


def as_array(values: Any) -> Array:
    """Shares the memory of arrays and of tensors on the CPU."""
    if is_instance(values, "torch", "Tensor"):
        lacks_numpy_type = values.is_floating_point() and values.element_size() < 4
        values = (values.float() if lacks_numpy_type else values).numpy(force=True)
    array: Array = values if isinstance(values, np.ma.MaskedArray) else np.asarray(values)
    if array.dtype.kind in "fV" and array.dtype.name in ("float16", "bfloat16"):
        return array.astype(np.float32)
    return array


def non_negative(values: Array, name: str) -> Array:
    """Contiguous uint64 for integers and booleans, and float64 for floats."""
    if values.dtype.kind not in "biuf":
        raise TypeError(f"{name} must hold real numbers, not {values.dtype}")
    values = np.ma.filled(values, 0)
    for extreme in (values.min(initial=0), values.max(initial=0)):
        if not 0 <= extreme < np.inf:
            raise ValueError(f"{name} must hold finite numbers, 0 or more, but holds {extreme}")
    if values.dtype == np.int64:
        values = values.view(np.uint64)
    return np.ascontiguousarray(values, np.float64 if values.dtype.kind == "f" else np.uint64)


def whole_counts(values: Any, name: str) -> Array:
    """Flat uint64."""
    counts = non_negative(as_array(values), name).reshape(-1)
    if counts.dtype.kind == "f" and (wrong := counts[(counts % 1 != 0) | (counts >= 2.0**64)]).size:
        raise ValueError(f"{name} must hold whole numbers of 64 bits, but holds {wrong[0]}")
    return counts.astype(np.uint64, copy=False)
