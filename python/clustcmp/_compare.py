"""Comparing two clusterings."""

from typing import Any, Literal, Unpack

from . import _core
from ._options import InputOptions, Names, add_outputs, input_options, score_options, whole_number
from ._outputs import FilePath
from ._result import Result, result_of
from ._sources import Sources, renaming


def compare(
    reference: Any,
    candidate: Any = None,
    *,
    pairings: Names = None,
    indices: Names = None,
    bits: bool = False,
    features: Any = None,
    by: Any = None,
    by_file: bool = False,
    map_candidate: Any = None,
    reference_sample: Literal["uniform", "by-size"] | None = None,
    objects: bool = False,
    iou: Any = None,
    background: Any = None,
    locate: int | None = None,
    pairs: FilePath | None = None,
    clusters: FilePath | None = None,
    items: FilePath | None = None,
    report: FilePath | None = None,
    plot: FilePath | None = None,
    save_table: FilePath | None = None,
    threads: int | None = None,
    **reading: Unpack[InputOptions],
) -> Result:
    """Compares two clusterings.

    Each is a label per item in an array, tensor, list or column; a data frame; or a source of the program,
    as in "cells.h5ad:leiden". One frame or source alone holds the columns `reference` and `candidate`.
    An item with a missing label is left out.

    `label` names the labels in a frame or file, or is a pair of names. `id` names the columns to join by.
    `pairings` and `indices` name what to compute; "all" and "none" are names too. `counts`, `mask` and `by` have a
    value per item, or name a column of a side's frame. `features` adds the centroid pairing. `map_candidate` is a dict
    or a table from labels to new ones. `ignore_reference` and `ignore_candidate` leave out the items with a label or
    labels, and `singletons_reference` and `singletons_candidate` make each of them a cluster. `threads` defaults to
    every core the process may use. The other keywords are the program's options.
    """
    options = input_options(reading, by_file)
    if reference_sample is not None:
        options.set_reference_sample(reference_sample)
    sides = {"reference": reference} | ({} if candidate is None else {"candidate": candidate})
    sources = Sources(sides, reading, options, by=by, features=features)
    command = sources.command(score_options(pairings, indices, bits, objects, iou, background))
    if map_candidate is not None:
        command.set_renamings([renaming(map_candidate, "map_candidate")])
    if locate is not None:
        command.set_locate(whole_number("locate", locate))
    add_outputs(command, pairs=pairs, clusters=clusters, items=items, report=report, plot=plot, save_table=save_table)
    return result_of(_core.compare(command, sources.size, threads))
