"""What `compare` was given, as the engine's sources."""

import math
import os
from functools import partial
from typing import Any

from . import _core
from ._arrays import as_array, is_instance, whole_counts
from ._frame import Frame
from ._labels import array_column, hold, only_column, read_labels

_SIDES = "reference", "candidate"
_COUNTS = "(counts)"  # the column that counts become in a side's frame


class Sources:
    """The arguments that hold data, by keyword, and the ids to join them by."""

    def __init__(self, given: dict[str, Any], label: Any, options: _core.Options) -> None:
        self._given = {role: values for role, values in given.items() if values is not None or role == "reference"}
        self._options = options
        self._held: dict[str, bytes | _core.Column | Frame] = {}
        self._names: dict[str, str] = {}
        for role, values in self._given.items():
            same = [held for other, held in self._held.items() if given[other] is values and isinstance(held, Frame)]
            self._held[role] = same[0] if same else _hold(role, values)
        self._name_labels(label)
        indexes = self._indexes_in_use()
        self._frame_series(indexes.keys() - {"counts"})
        self._place_counts()
        self._frame_series(indexes.keys() & {"counts"})
        self._check_rows()
        self._stores = self._open_frames(indexes)

    def read(self, threads: int | None) -> _core.Reading:
        sizes = [math.prod(held.shape) for held in self._held.values() if not isinstance(held, bytes)]
        size = sum(sizes) if len(sizes) == len(self._held) else None
        others = [self._source(role) if role in self._held else None for role in ("candidate", "counts", "features")]
        return _core.read_sources(
            self._source("reference"), others[0], others[1], others[2], self._options, size, threads
        )

    def _name_labels(self, label: Any) -> None:
        is_alone = "candidate" not in self._held
        if is_alone and isinstance(self._held["reference"], _core.Column):
            raise TypeError("reference is one set of labels; give the candidate too")
        if label is None:
            return
        if isinstance(label, list | tuple):
            if len(label) != len(_SIDES):
                raise ValueError(f"label must be one name, or the reference's and the candidate's, not {label!r}")
            self._held.setdefault("candidate", self._held["reference"])
            self._names = {side: str(name) for side, name in zip(_SIDES, label, strict=True) if name is not None}
        elif is_alone:
            raise ValueError("with one source, label must name two columns: the reference and the candidate")
        else:
            tables = [side for side in _SIDES if not isinstance(self._held[side], _core.Column)]
            self._names = dict.fromkeys(tables or _SIDES, str(label))

    def _indexes_in_use(self) -> dict[str, Any]:
        """The pandas indexes that may be ids. Columns alone go by position, if their indexes agree."""
        options = self._options
        indexes = {role: values.index for role, values in self._given.items() if _is_pandas(values)}
        if options.by_position or not indexes:
            return {}
        sides = [self._held[side] for side in _SIDES if side in self._held]
        frames = [side for side in sides if isinstance(side, Frame)]
        has_file = any(isinstance(held, bytes) for held in self._held.values())
        if not (options.id or has_file or any(len(frame.columns) > 1 for frame in frames)):
            if have_same_index(*self._given.values()):
                return {}
            if not frames and not options.common_items:
                raise ValueError(
                    "the pandas columns have different indexes; give common_items=True to join them by index,"
                    " or by_position=True"
                )
            if all(side in indexes for side in _SIDES):
                options.id = ["index"]
        # Rows that were numbered anew tell nothing, except to a partner that kept its numbers.
        telling = {role for role, index in indexes.items() if not _is_default(index) or "index" in options.id}
        return {
            role: index
            for role, index in indexes.items()
            if role in telling or ("candidate" if role == "reference" else "reference") in telling
        }

    def _frame_series(self, roles: set[str]) -> None:
        """Makes frames of columns, so that they can have an index."""
        for role in roles:
            if isinstance(held := self._held[role], _core.Column):
                self._held[role] = Frame(role, held.size, [(role, partial(only_column, held))])

    def _place_counts(self) -> None:
        """Counts that go with a side's rows become a column of its frame, and so share its ids."""
        counts, held = self._given.get("counts"), self._held.get("counts")
        for side in _SIDES:
            if not isinstance(frame := self._held.get(side), Frame):
                continue
            if isinstance(counts, str) and counts in frame.names:
                name = counts
            elif isinstance(held, _core.Column) and self._counts_follow(side):
                check_lines_up((frame.rows,), held.shape, "counts")
                self._name_only_column(side)
                frame.columns.append((name := _COUNTS, lambda: held))
            else:
                continue
            self._held["counts"], self._names["counts"] = frame, name
            return

    def _counts_follow(self, side: str) -> bool:
        counts, labels = self._given["counts"], self._given.get(side)
        if self._options.by_position or not _is_pandas(counts):
            return side == "reference"
        return _is_pandas(labels) and have_same_index(labels, counts)

    def _check_rows(self) -> None:
        reference, features = self._held["reference"], self._held.get("features")
        for role in "candidate", "counts":
            if isinstance(reference, _core.Column) and isinstance(other := self._held.get(role), _core.Column):
                check_lines_up(reference.shape, other.shape, role)
        # Their rows may be the frame's, or be numbered by its ids.
        if self._options.id and isinstance(reference, Frame) and isinstance(features, _core.Column | Frame):
            known = features.names if isinstance(features, Frame) else []
            if _is_pandas(given := self._given["features"]):
                known += ["index", *map(str, given.index.names)]
            if lacking := [name for name in self._options.id if name not in known]:
                raise ValueError(f"features must be a data frame with the ids in '{lacking[0]}' too")

    def _name_only_column(self, role: str) -> None:
        if isinstance(frame := self._held[role], Frame) and len(frame.columns) == 1:
            self._names.setdefault(role, frame.names[0])

    def _open_frames(self, indexes: dict[str, Any]) -> dict[str, _core.Store]:
        """By the frame's name, which is that of the first argument to hold it."""
        for role in self._held:
            self._name_only_column(role)
        stores = {}
        for role, frame in self._held.items():
            if isinstance(frame, Frame) and frame.name == role:
                if role in indexes:
                    _add_index(frame, indexes[role], self._options.id)
                stores[role] = frame.store(role in indexes, self._options.id)
        return stores

    def _source(self, role: str) -> _core.Source:
        held, name = self._held[role], self._names.get(role)
        if isinstance(held, bytes):
            return _core.Source(held, name, None)
        store = self._stores[held.name] if isinstance(held, Frame) else _core.array_store(held)
        return _core.Source(role.encode(), name, store)


def read_counts(counts: Any) -> _core.Column | Frame:
    if hasattr(counts, "__arrow_c_stream__") or _is_pandas(counts):
        return hold(counts, "counts")
    array = as_array(counts)
    return array_column(whole_counts(array, "counts").reshape(array.shape or 1), "counts")


def have_same_index(*columns: Any) -> bool:
    indexes = [column.index for column in columns if _is_pandas(column)]
    return all(index.equals(indexes[0]) for index in indexes[1:])


def check_lines_up(reference: tuple[int, ...], other: tuple[int, ...], name: str) -> None:
    if reference == other:
        return
    first, second = ([length for length in shape if length != 1] for shape in (reference, other))
    one_is_flat = min(len(first), len(second)) <= 1
    if first != second and not (one_is_flat and math.prod(first) == math.prod(second)):
        raise ValueError(f"reference has shape {reference} but {name} has shape {other}; each needs an entry per item")


def _hold(role: str, values: Any) -> bytes | _core.Column | Frame:
    if isinstance(values, str | os.PathLike):
        return os.fsencode(values)
    if role == "features" and isinstance(values, list | tuple):
        values = as_array(values)
    held = read_counts(values) if role == "counts" else hold(values, role)
    if role == "counts" and isinstance(held, Frame) and len(held.columns) == 1:
        return only_column(held)
    if isinstance(held, Frame) and not held.columns:
        raise ValueError(f"{role} has no columns")
    return held


def _is_pandas(values: Any) -> bool:
    return is_instance(values, "pandas", "Series", "DataFrame")


def _is_default(index: Any) -> bool:
    return index.name is None and is_instance(index, "pandas", "RangeIndex") and (index.start, index.step) == (0, 1)


def _add_index(frame: Frame, index: Any, ids: list[str]) -> None:
    """A MultiIndex gives the levels that `ids` name, and then all of them as one."""

    def add(name: str, values: Any) -> None:
        frame.columns.append((name, lambda: read_labels(values(), f"the index of {frame.name}")))

    for level, name in enumerate(index.names if index.nlevels > 1 else []):
        if str(name) in ids and str(name) not in frame.names:
            add(str(name), partial(index.get_level_values, level))
    add("index" if index.name is None or str(index.name) in frame.names else str(index.name), index.to_flat_index)
