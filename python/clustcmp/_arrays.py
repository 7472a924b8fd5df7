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
    if array.itemsize == 2 and array.dtype.name in ("float16", "bfloat16"):
        return array.astype(np.float32)
    return array


def as_weights(values: Array, name: str) -> Array:
    """Contiguous uint64 for integers, which must not be negative, and float64 for floats."""
    kind = values.dtype.kind
    if kind not in "biuf":
        raise TypeError(f"{name} must hold real numbers, not {values.dtype}")
    if isinstance(values, np.ma.MaskedArray):
        values = values.filled(0)
    if kind == "i":
        if (least := values.min(initial=0)) < 0:
            raise ValueError(f"{name} must hold numbers that are 0 or more, but holds {least}")
        values = values.astype(np.int64, copy=False).view(np.uint64)
    return np.ascontiguousarray(values, np.float64 if kind == "f" else np.uint64)


def whole_counts(values: Any, name: str) -> Array:
    """Flat uint64."""
    counts = as_weights(as_array(values), name).reshape(-1)
    if counts.dtype.kind == "f" and (wrong := counts[counts != np.floor(counts).clip(0, 2.0**63)]).size:
        raise ValueError(f"{name} must hold whole numbers from 0 to 2^63, but holds {wrong[0]}")
    return counts.astype(np.uint64, copy=False)
