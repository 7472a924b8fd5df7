"""Whatever holds labels, as a column that the core can read."""

import numbers
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence, Set
from functools import partial
from typing import Any

import numpy as np

from . import _core
from ._arrays import Array, as_array, is_instance
from ._blocks import block_column, is_stored_array
from ._frame import Frame


def hold(values: Any, name: str) -> _core.Column | Frame:
    """`name` is the argument's, for messages."""
    if type(values) is not np.ndarray:
        if (held := _column_or_frame(values, name)) is not None:
            return held
        values = _plain_array(values, name)
    if values.ndim == 0:
        raise TypeError(f"{name} must hold a label per item, but is a single {type(values.item()).__name__}")
    return array_column(values, name)


def read_labels(values: Any, name: str) -> _core.Column:
    return only_column(hold(values, name))


def only_column(held: _core.Column | Frame) -> _core.Column:
    if not isinstance(held, Frame):
        return held
    if len(held.columns) != 1:
        raise ValueError(f"{held.name} has {len(held.columns)} columns; pass one alone: {', '.join(held.names)}")
    return held.columns[0][1]()


def as_bytes(label: object) -> bytes:
    """A label as a text file would hold it."""
    if isinstance(label, bytes):
        return label
    return (label if isinstance(label, str) else str(_simplest(label))).encode(errors="surrogateescape")


def _column_or_frame(values: Any, name: str) -> _core.Column | Frame | None:
    """Of a plain list, pandas, polars or Arrow. None for what is better read through NumPy."""
    if isinstance(values, list | tuple | range):
        return _core.objects(tuple(values), (len(values),), name)
    if is_instance(values, "pandas", "Series", "Index"):
        return None if isinstance(values.dtype, np.dtype) else _pandas_column(values.array, name)
    if is_instance(values, "pandas.api.extensions", "ExtensionArray"):
        return _pandas_column(values, name)
    if is_instance(values, "pandas", "DataFrame"):
        return _frame(name, len(values), values.columns, lambda place, own: read_labels(values.iloc[:, place], own))
    if hasattr(values, "__arrow_c_stream__"):
        return _arrow_stream(values, name)
    if is_stored_array(values):
        return block_column(values, name)
    if hasattr(values, "__arrow_c_array__"):
        schema, array = values.__arrow_c_array__()
        return _core.arrow_array(schema, array, name)
    return None


def _frame(name: str, rows: int, headers: Iterable[object], read: Callable[[int, str], _core.Column]) -> Frame:
    columns = enumerate(headers)
    return Frame(name, rows, [(str(header), partial(read, place, f"{name}[{header!r}]")) for place, header in columns])


def _arrow_stream(values: Any, name: str) -> _core.Column | Frame | None:
    chunks = _core.ArrowChunks(values.__arrow_c_stream__(), name)
    if not chunks.is_table:
        return chunks.column(0, name)

    def read(place: int, own_name: str) -> _core.Column:
        if (column := chunks.column(place, own_name)) is not None:
            return column
        if not (is_instance(values, "polars", "DataFrame") or is_instance(values, "pyarrow", "Table", "RecordBatch")):
            raise TypeError(f"{own_name} must hold whole numbers or text")
        return read_labels(values[chunks.names()[place]], own_name)

    return _frame(name, chunks.size, chunks.names(), read)


def _pandas_column(values: Any, name: str) -> _core.Column | Frame | None:
    if is_instance(values, "pandas", "Categorical"):
        return _core.coded(array_column(values.codes, name), read_labels(values.categories, name))
    if is_instance(values, "pandas.arrays", "ArrowExtensionArray"):
        return _arrow_stream(values.__arrow_array__(), name)
    if is_instance(values, "pandas.arrays", "BooleanArray", "FloatingArray", "IntegerArray"):
        filled = values.to_numpy(values.dtype.numpy_dtype, na_value=values.dtype.type(0))
        return _masked(filled, values.isna(), name)
    return None


def _plain_array(values: Any, name: str) -> Array:
    if isinstance(values, str | bytes | Set | Mapping | Iterator):
        raise TypeError(f"{name} must be an array, a column or a list of labels, not a {type(values).__name__}")
    # Left to choose a list's type, NumPy would round large integers and turn NaN into text.
    return np.array(values, dtype=object) if isinstance(values, Sequence) else as_array(values)


def array_column(values: Array, name: str) -> _core.Column:
    if isinstance(values, np.ma.MaskedArray):
        return _masked(values.data, np.ma.getmaskarray(values), name)
    dtype = values.dtype
    if dtype.kind in "biufSU":
        # The engine swaps no extended floats, and takes no elements of no bytes.
        if (not dtype.isnative and dtype.char == "g") or dtype.itemsize == 0:
            return array_column(values.astype(np.longdouble if dtype.kind == "f" else "S1"), name)
        return _core.array(values, dtype.kind, dtype.isnative, name)
    if dtype.kind in "Mm":
        return _masked(values.astype(str), np.isnat(values), name)
    if dtype.kind in "OT":
        return _object_column(tuple(np.ravel(values).tolist()), values.shape, name)
    raise TypeError(f"{name} must hold whole numbers or text, not {dtype}")


def _masked(values: Array, missing: Array, name: str) -> _core.Column:
    return _core.masked(array_column(values, name), array_column(missing, name))


def _object_column(items: tuple[object, ...], shape: tuple[int, ...], name: str) -> _core.Column:
    """Objects other than plain numbers or plain strings are looked at once for each distinct one."""
    if (column := _core.objects(items, shape, name)) is not None:
        return column
    try:
        codes, distinct = _core.factorize(items)
    except TypeError as error:
        raise TypeError(f"{name} must hold one label per item: {error}") from None
    return array_column(_simple_array([_simplest(label) for label in distinct])[codes].reshape(shape), name)


def _simple_array(labels: list[Any]) -> Array:
    filled = [0 if label is None else label for label in labels]
    kinds = set(map(type, filled))
    for limits in (np.iinfo(np.int64), np.iinfo(np.uint64)) if kinds == {int} else ():
        if limits.min <= min(filled) and max(filled) <= limits.max:
            return np.ma.array(filled, limits.dtype, mask=[label is None for label in labels])
    if kinds - {int} == {float}:
        return np.array(labels, np.float64)
    return np.array([None if label is None else as_bytes(label) for label in labels], object)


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
