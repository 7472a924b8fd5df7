"""Whatever holds labels, as a column that the core can read."""

import numbers
import sys
from collections.abc import Iterator, Mapping, Sequence, Set
from typing import Any, NamedTuple, cast

import numpy as np

from . import _core
from ._arrays import Array, as_array, is_instance


class Labels(NamedTuple):
    column: _core.Column
    shape: tuple[int, ...]


def read_labels(values: Any, name: str) -> Labels:
    """`name` is the argument's, for messages."""
    if type(values) is not np.ndarray:
        if (column := _flat_column(values, name)) is not None:
            return Labels(column, (column.size,))
        values = _plain_array(values, name)
    if values.ndim == 0:
        raise TypeError(f"{name} must hold a label per item, but is a single {type(values.item()).__name__}")
    return Labels(_array_column(values, name), values.shape)


def as_bytes(label: object) -> bytes:
    """A label as a text file would hold it."""
    if isinstance(label, bytes):
        return label
    return (label if isinstance(label, str) else str(_simplest(label))).encode(errors="surrogateescape")


def _flat_column(values: Any, name: str) -> _core.Column | None:
    """A plain list, or a column of pandas, polars or Arrow. None for what is better read through NumPy."""
    if isinstance(values, list | tuple | range):
        return _core.objects(tuple(values))
    if is_instance(values, "pandas", "Series", "Index"):
        return None if isinstance(values.dtype, np.dtype) else _pandas_column(values.array, name)
    if is_instance(values, "pandas.api.extensions", "ExtensionArray"):
        return _pandas_column(values, name)
    if is_instance(values, "pandas", "DataFrame"):
        return None
    if hasattr(values, "__arrow_c_array__"):
        return _core.arrow_array(*values.__arrow_c_array__())
    if hasattr(values, "__arrow_c_stream__"):
        return _core.arrow_stream(values.__arrow_c_stream__())
    return None


def _pandas_column(values: Any, name: str) -> _core.Column | None:
    if is_instance(values, "pandas", "Categorical"):
        names = values.categories
        if names.dtype.kind == "f" and not (names % 1 == 0).all():
            names = [as_bytes(category) for category in names]
        return _core.coded(_array_column(values.codes, name), read_labels(names, name).column)
    if is_instance(values, "pandas.arrays", "ArrowExtensionArray"):
        return _flat_column(values.__arrow_array__(), name)
    if is_instance(values, "pandas.arrays", "BooleanArray", "FloatingArray", "IntegerArray"):
        filled = values.to_numpy(values.dtype.numpy_dtype, na_value=values.dtype.type(0))
        return _core.masked(_array_column(filled, name), values.isna())
    return None


def _plain_array(values: Any, name: str) -> Array:
    if isinstance(values, str | bytes | Set | Mapping | Iterator):
        raise TypeError(f"{name} must be an array, a column or a list of labels, not a {type(values).__name__}")
    # Left to choose a list's type, NumPy would round large integers and turn NaN into text.
    return np.array(values, dtype=object) if isinstance(values, Sequence) else as_array(values)


def _array_column(values: Array, name: str) -> _core.Column:
    if isinstance(values, np.ma.MaskedArray):
        return _core.masked(_array_column(values.data, name), np.ma.getmaskarray(values).ravel())
    dtype = values.dtype
    if not (dtype.isnative and values.flags.aligned):
        values = values.astype(dtype.newbyteorder("="))
    if dtype.kind in "biuf":
        if dtype.kind == "f" and dtype.itemsize not in (4, 8):
            values = values.astype(np.float64)
        return _core.numbers(values.ravel() if values.ndim > 1 and values.flags.c_contiguous else values)
    if dtype.kind in "SU":
        return _core.padded_texts(np.ravel(values)[:, None].view(np.uint8 if dtype.kind == "S" else np.uint32))
    if dtype.kind in "Mm":
        return _core.masked(_array_column(values.astype(str), name), np.isnat(values).ravel())
    if dtype.kind in "OT":
        return _object_column(tuple(np.ravel(values).tolist()), name)
    raise TypeError(f"{name} must hold whole numbers or text, not {dtype}")


def _object_column(items: tuple[object, ...], name: str) -> _core.Column:
    """Objects other than plain numbers or plain strings are looked at once for each distinct one."""
    if (column := _core.objects(items)) is not None:
        return column
    try:
        codes, distinct = _core.factorize(items)
    except TypeError as error:
        raise TypeError(f"{name} must hold one label per item: {error}") from None
    return _core.coded(_core.numbers(codes), _simple_column([_simplest(label) for label in distinct]))


def _simple_column(labels: list[Any]) -> _core.Column:
    if (column := _core.objects(tuple(labels))) is not None:
        return column
    filled = [0 if label is None else label for label in labels]
    kinds = set(map(type, filled))
    if kinds == {int} and min(filled) >= 0 and max(filled) < 2**64:
        return _core.masked(_core.numbers(np.array(filled, np.uint64)), np.array([label is None for label in labels]))
    if kinds - {int} == {float}:
        return _core.numbers(np.array(labels, np.float64))
    return cast(_core.Column, _core.objects(tuple(None if label is None else as_bytes(label) for label in labels)))


def _simplest(label: Any) -> Any:
    """None for a missing label, an int for a whole number, and a float for any other real number."""
    if isinstance(label, np.datetime64 | np.timedelta64):
        return None if np.isnat(label) else str(label)
    if isinstance(label, int | numbers.Integral):
        return int(label)
    if isinstance(label, np.generic) or is_instance(label, "torch", "Tensor"):
        label = label.item()
    if label is None or label is getattr(sys.modules.get("pandas"), "NA", None) or label != label:
        return None
    if isinstance(label, numbers.Real):
        return int(float(label)) if float(label).is_integer() else float(label)
    return label
