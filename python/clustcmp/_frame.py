"""A data frame of any library, as a table for the engine."""

from collections.abc import Callable, Collection
from dataclasses import dataclass
from functools import cache

import numpy as np

from . import _core


@dataclass
class Frame:
    """Its columns are read only when the engine asks for them."""

    name: str  # the argument's
    rows: int
    columns: list[tuple[str, Callable[[], _core.Column]]]

    @property
    def names(self) -> list[str]:
        return [name for name, _ in self.columns]

    @property
    def shape(self) -> tuple[int, int]:
        return self.rows, len(self.columns)

    def store(self, has_index: bool, ids: Collection[str]) -> _core.Store:
        """The index is the last column."""

        @cache
        def read(place: int) -> _core.Column:
            return self.columns[place][1]()

        def open_column(place: int, is_needed: bool) -> _core.Column:
            try:
                return read(place)
            except TypeError:
                if is_needed or self.columns[place][0] in ids:
                    raise
            # A column that cannot hold labels reads as blank, so that the guesses pass over it.
            return _core.array(np.broadcast_to(np.nan, self.rows), "f", True, self.name)

        return _core.frame_store(self.name, self.names, has_index, open_column)
