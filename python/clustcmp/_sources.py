"""What a function was given, as the engine's sources."""

import math
import os
from collections.abc import Mapping
from functools import partial
from typing import Any

from . import _core
from ._arrays import as_array, is_instance, whole_counts
from ._frame import Frame
from ._labels import array_column, as_bytes, hold, only_column, read_labels
from ._options import InputOptions

_EXTRAS = "counts", "mask", "by"


class Sources:
    """The arguments that hold data, by their roles, and the ids to join them by.

    The first of the `sides` is the reference. With `titles` there are many, and a frame stands for all its columns.
    """

    def __init__(
        self,
        sides: dict[str, Any],
        reading: InputOptions,
        options: _core.Options,
        *,
        by: Any = None,
        features: Any = None,
        titles: dict[str, str] | None = None,
    ) -> None:
        others = {"counts": reading.get("counts"), "mask": reading.get("mask"), "by": by, "features": features}
        self._given = given = sides | {role: values for role, values in others.items() if values is not None}
        self._sides = list(sides)
        self._titles = titles or {}
        self._options = options
        self._held: dict[str, bytes | _core.Column | Frame] = {}
        self._names: dict[str, str] = {}
        for role, values in given.items():
            same = [held for other, held in self._held.items() if given[other] is values and isinstance(held, Frame)]
            self._held[role] = same[0] if same else _hold(role, values)
        self._name_labels(reading.get("label"))
        indexes = self._indexes_in_use()
        self._frame_series(indexes.keys() - set(_EXTRAS))
        for role in _EXTRAS:
            self._place_extra(role)
        self._frame_series(indexes.keys() & set(_EXTRAS))
        self._check_rows()
        self._stores = self._open_frames(indexes)

    @property
    def size(self) -> int | None:
        """About how many values there are, unless some are in files."""
        sizes = [math.prod(held.shape) for held in self._held.values() if not isinstance(held, bytes)]
        return sum(sizes) if len(sizes) == len(self._held) else None

    def command(self, scores: _core.ScoreOptions) -> _core.Command:
        others = [self._source(role) if role in self._held else None for role in (*_EXTRAS, "features")]
        return _core.Command([self._source(role) for role in self._sides], others, self._options, scores)

    def _name_labels(self, label: Any) -> None:
        is_alone = len(self._sides) == 1 and not self._titles
        if is_alone and isinstance(self._held["reference"], _core.Column):
            raise TypeError("reference is one set of labels; give the candidate too")
        if label is None:
            return
        if isinstance(label, list | tuple):
            if len(label) != 2:
                raise ValueError(f"label must be one name, or the reference's and the candidate's, not {label!r}")
            if is_alone:
                self._held["candidate"] = self._held["reference"]
                self._sides.append("candidate")
            wanted = {side: label[side != "reference"] for side in self._sides}
            self._names = {side: str(name) for side, name in wanted.items() if name is not None}
        elif is_alone:
            raise ValueError("with one source, label must name two columns: the reference and the candidate")
        else:
            tables = [side for side in self._sides if not isinstance(self._held[side], _core.Column)]
            self._names = dict.fromkeys(tables or self._sides, str(label))

    def _indexes_in_use(self) -> dict[str, Any]:
        """The pandas indexes that may be ids. Columns alone go by position, if their indexes agree."""
        options = self._options
        indexes = {role: values.index for role, values in self._given.items() if _is_pandas(values)}
        if options.by_position or not indexes:
            return {}
        sides = [self._held[side] for side in self._sides]
        frames = [side for side in sides if isinstance(side, Frame)]
        has_file = any(isinstance(held, bytes) for held in self._held.values())
        if not (options.id or has_file or any(len(frame.columns) > 1 for frame in frames)):
            if have_same_index(*self._given.values()):
                return {}
            if not frames and not options.allows_one_sided():
                raise ValueError(
                    "the pandas columns have different indexes; give all_items=True or common_items=True to join"
                    " them by index, or by_position=True"
                )
            if len(self._sides) > 1 and all(side in indexes for side in self._sides):
                options.id = ["index"]
        # A default index holds no ids, unless the side that it is compared with has some.
        with_ids = {role for role, index in indexes.items() if not _is_default(index) or "index" in options.id}
        return {
            role: index
            for role, index in indexes.items()
            if role in with_ids or not with_ids.isdisjoint(self._sides[1:] if role == "reference" else ["reference"])
        }

    def _frame_series(self, roles: set[str]) -> None:
        """Makes frames of columns, so that they can have an index."""
        for role in roles:
            if isinstance(held := self._held[role], _core.Column):
                self._held[role] = Frame(role, held.size, [(role, partial(only_column, held))])

    def _place_extra(self, role: str) -> None:
        """Values that go with a side's rows become a column of its frame, and so share its ids."""
        values, held = self._given.get(role), self._held.get(role)
        for side in self._sides if held is not None else ():
            if not isinstance(frame := self._held[side], Frame):
                continue
            if isinstance(values, str) and values in frame.names:
                name = values
            elif isinstance(held, _core.Column) and self._follows(values, side):
                check_lines_up((frame.rows,), held.shape, role)
                self._name_only_column(side)
                frame.columns.append((name := f"({role})", lambda: held))
            else:
                continue
            self._held[role], self._names[role] = frame, name
            return

    def _follows(self, values: Any, side: str) -> bool:
        if self._options.by_position or not _is_pandas(values):
            return side == "reference"
        return _is_pandas(labels := self._given.get(side)) and have_same_index(labels, values)

    def _check_rows(self) -> None:
        reference, features = self._held["reference"], self._held.get("features")
        for role in *self._sides[1:], *_EXTRAS:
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
        if role in self._titles and isinstance(held, Frame) and name is None:
            return _core.Source(b"*", "*", store)
        return _core.Source(as_bytes(self._titles.get(role, role)), name, store)


def renaming(table: Any, name: str) -> _core.Source:
    """A dict or a pandas Series is a table of its keys and values."""
    if isinstance(table, Mapping) or is_instance(table, "pandas", "Series"):
        old, new = (list(table), list(table.values())) if isinstance(table, Mapping) else (table.index, table)
        columns = {"from": read_labels(old, name), "to": read_labels(new, name)}
        held: bytes | _core.Column | Frame = Frame(
            name, len(table), [(key, partial(columns.__getitem__, key)) for key in columns]
        )
    else:
        held = _hold(name, table)
    if isinstance(held, bytes):
        return _core.Source(held, None, None)
    return _core.Source(
        name.encode(), None, held.store(False, ()) if isinstance(held, Frame) else _core.array_store(held)
    )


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
    if role in _EXTRAS and isinstance(held, Frame) and len(held.columns) == 1:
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
