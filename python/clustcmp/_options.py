"""The program's options, as keywords."""

import os
from collections.abc import Iterable
from typing import Any, TypeAlias, TypedDict

import numpy as np

from . import _core
from ._arrays import as_array
from ._labels import as_bytes
from ._outputs import FilePath

Names: TypeAlias = str | Iterable[str] | None

RULES = "ignore_reference", "singletons_reference", "ignore_candidate", "singletons_candidate"
_FLAGS = (
    "by_position",
    "common_items",
    "all_items",
    "stack",
    "allow_unwritten",
    "lists_reference",
    "lists_candidate",
)
_TYPED_DECIMALS = 9  # more than anyone gives a threshold
_ROUNDING_ERROR = 1e-14  # what dozens of sums of doubles below 1 can add up to


class InputOptions(TypedDict, total=False):
    """How to read the labels: the keywords that `compare`, `sweep` and `matrix` share."""

    counts: Any
    mask: Any
    label: Any
    id: Any
    by_position: bool
    common_items: bool
    all_items: bool
    join_memory: int | str | None
    header: bool | None
    no_header: bool
    missing: Names
    stack: bool
    allow_unwritten: bool
    lists_reference: bool
    lists_candidate: bool
    ignore_reference: Any
    ignore_candidate: Any
    singletons_reference: Any
    singletons_candidate: Any


def input_options(given: InputOptions, by_file: bool = False) -> _core.Options:
    if unknown := given.keys() - InputOptions.__annotations__.keys():
        raise TypeError(f"unexpected keyword argument '{min(unknown)}'")
    options = _core.Options(*(typed_labels(given.get(rule)) for rule in RULES))
    options.by_file = bool(by_file)
    for flag in given.keys() & _FLAGS:
        setattr(options, flag, bool(given.get(flag)))
    if not given:
        return options
    if given.get("header") and given.get("no_header"):
        raise ValueError("header cannot be given with no_header")
    if given.get("header") is not None or given.get("no_header"):
        options.header = bool(given.get("header"))
    options.id = [str(name) for name in listed(given.get("id"))]
    if (memory := given.get("join_memory")) is not None:
        options.join_memory = whole_number("join_memory", memory)
    if (words := names(given.get("missing"))) is not None:
        options.set_missing([as_bytes(word) for word in words if word != ""])
    return options


def score_options(
    pairings: Names, indices: Names, bits: bool = False, objects: bool = False, iou: Any = None, background: Any = None
) -> _core.ScoreOptions:
    thresholds = names(iou) if iou is None or isinstance(iou, str) else list(map(_decimal, listed(iou)))
    label = None if background is None else as_bytes(background)
    return _core.ScoreOptions(names(pairings), names(indices), bool(bits), bool(objects), thresholds, label)


def add_outputs(command: _core.Command, **paths: FilePath | None) -> None:
    for keyword, path in paths.items():
        if path is not None:
            command.add_output(keyword.replace("_", "-"), os.fsencode(path))


def whole_number(keyword: str, value: Any) -> int:
    """Text is read as the program reads it, as in "2G"."""
    number = _core.parse_short_count(value) if isinstance(value, str) else value
    if number is None or not 1 <= number < 2**63 or number != int(number):
        raise ValueError(f"{keyword} must be a whole number from 1 on, such as 1500 or '1.5k', not {value!r}")
    return int(number)


def names(given: Names) -> list[str] | None:
    if isinstance(given, str):
        return [name.strip() for name in given.split(",")]
    return None if given is None else list(given)


def typed_labels(labels: Any) -> list[bytes]:
    return [] if labels is None else [as_bytes(label) for label in listed(labels)]


def listed(values: Any) -> list[Any]:
    if hasattr(values, "__array__"):
        return list(as_array(values).ravel())
    if isinstance(values, str | bytes) or not isinstance(values, Iterable):
        return [] if values is None else [values]
    return list(values)


def _decimal(threshold: Any) -> str:
    """Thresholds are compared exactly, so the 0.6000000000000001 of `numpy.arange` has to be 0.6."""
    if isinstance(threshold, str):
        return threshold
    value = float(str(threshold) if isinstance(threshold, np.float32) else threshold)
    meant = round(value, _TYPED_DECIMALS)
    return np.format_float_positional(meant if abs(value - meant) < _ROUNDING_ERROR else value, precision=18)
