"""Comparing many clusterings: each with one reference, or with every other."""

import os
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Unpack

import numpy as np

from . import _core
from ._arrays import Array
from ._options import InputOptions, Names, add_outputs, input_options, score_options
from ._outputs import Columns, FilePath, Plot, Shown
from ._result import Result, result_of
from ._sources import Sources, renaming


@dataclass(frozen=True, eq=False)
class _Overview(Shown):
    _text: str = field(repr=False)
    _plot: Plot = field(repr=False)

    def plot(self, path: FilePath | None = None) -> Plot:
        return self._plot.saved(path)

    def __str__(self) -> str:
        return self._text


@dataclass(frozen=True, eq=False)
class Sweep(_Overview):
    candidates: list[Result] = field(repr=False)  # by their number of clusters
    best: dict[str, str | None]  # the candidate that each index picks
    table: Columns = field(repr=False)  # a row for each candidate

    def to_pandas(self) -> Any:
        return self.table.to_pandas()


@dataclass(frozen=True, eq=False)
class Matrix(_Overview):
    sources: list[str]
    indices: dict[str, Array]  # with the reference as the row, and NaN where an index is undefined
    notes: list[str]

    @property
    def table(self) -> Columns:
        """A row for each reference and candidate."""
        count = len(self.sources)
        sides = {"reference": [name for name in self.sources for _ in range(count)], "candidate": self.sources * count}
        return Columns(sides | {name: values.ravel() for name, values in self.indices.items()})

    def to_pandas(self, index: str | None = None) -> Any:
        """The square matrix of an index, or of the first one."""
        import pandas as pd

        return pd.DataFrame(self.indices[index or next(iter(self.indices))], index=self.sources, columns=self.sources)


def sweep(
    reference: Any,
    *candidates: Any,
    indices: Names = None,
    bits: bool = False,
    by: Any = None,
    by_file: bool = False,
    map_candidate: Any = None,
    plot: FilePath | None = None,
    csv: FilePath | None = None,
    threads: int | None = None,
    **reading: Unpack[InputOptions],
) -> Sweep:
    """Compares each candidate with the reference, and says which one each index picks.

    A candidate is as for `compare`. A frame without `label`, a dict, a list of columns and a source with a glob stand
    for several. So does a list or a glob in `map_candidate`. `indices` pick too, and are plotted.
    """
    options = input_options(reading, by_file)
    titles, sides = _clusterings(candidates)
    sources = Sources({"reference": reference} | sides, reading, options, by=by, titles=titles)
    command = sources.command(score_options(None, indices, bits))
    if isinstance(map_candidate, list):
        command.set_renamings([renaming(table, f"map {place}") for place, table in enumerate(map_candidate)])
    elif map_candidate is not None:
        command.set_renamings([renaming(map_candidate, "map_candidate")])
    add_outputs(command, plot=plot, csv=csv)
    text, svg, readings, best, table = _core.sweep(command, sources.size, threads)
    results = sorted(map(result_of, readings), key=lambda result: result.candidate.clusters)
    return Sweep(text, Plot(svg), results, best, Columns(table))


def matrix(
    *sources: Any,
    indices: Names = None,
    bits: bool = False,
    plot: FilePath | None = None,
    csv: FilePath | None = None,
    threads: int | None = None,
    **reading: Unpack[InputOptions],
) -> Matrix:
    """Compares every clustering with every other. The sources are as the candidates of `sweep`."""
    titles, sides = _clusterings(sources, first_role="reference")
    held = Sources(sides, reading, input_options(reading), titles=titles)
    command = held.command(score_options(None, indices, bits))
    add_outputs(command, plot=plot, csv=csv)
    text, svg, names, values, notes = _core.matrix(command, held.size, threads)
    return Matrix(
        text, Plot(svg), names, {name: np.reshape(flat, (len(names), -1)) for name, flat in values.items()}, notes
    )


def _clusterings(given: tuple[Any, ...], first_role: str | None = None) -> tuple[dict[str, str], dict[str, Any]]:
    """The title and the values of each clustering, by its role."""
    named: list[tuple[Any, Any]] = []
    for values in given:
        if isinstance(values, Mapping):
            named += values.items()
        elif len(given) == 1 and isinstance(values, list | tuple) and all(map(_holds_labels, values)):
            named += ((_name_of(own), own) for own in values)
        else:
            named.append((_name_of(values), values))
    if not named:
        raise TypeError("there is no clustering to compare")
    roles = [first_role if first_role and place == 0 else f"clustering {place}" for place in range(len(named))]
    titles = {roles[place]: str(place if title in (None, "") else title) for place, (title, _) in enumerate(named)}
    return titles, {role: values for role, (_, values) in zip(roles, named, strict=True)}


def _name_of(values: Any) -> str | None:
    """That of a column, or of a frame's only one."""
    name = getattr(values, "name", None)
    columns = list(getattr(values, "columns", ()))
    name = columns[0] if len(columns) == 1 else name
    return name if isinstance(name, str) else None


def _holds_labels(values: Any) -> bool:
    return isinstance(values, os.PathLike) or hasattr(values, "__len__")
