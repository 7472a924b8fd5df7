#!/usr/bin/env python3
"""Times the Python package beside scikit-learn and SciPy, and checks that they agree.

Usage: PYTHONPATH=build/python bench/python_package.py [WORD...]

Runs the cases whose names hold every WORD. Each time is the least of the calls that fit in half a second,
or one call if it takes longer. scikit-learn needs minutes and several GB for the 100M cases.
"""

import sys
import time
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
import polars as pl
from measure import print_head, print_row
from numpy.typing import NDArray
from scipy.optimize import linear_sum_assignment
from sklearn import metrics

import clustcmp

Call = Callable[[], float]
Case = Callable[[], tuple[Call, Call]]  # makes the input, and gives our call and the peer's

SCORES = {"ari": "adjusted_rand_score", "nmi": "normalized_mutual_info_score", "ami": "adjusted_mutual_info_score"}
HOLDERS: dict[str, Callable[[NDArray[Any]], Any]] = {
    "list": lambda labels: labels.tolist(),
    "numpy-text": lambda labels: np.char.add("type ", labels.astype("U3")),
    "pandas-text": lambda labels: pd.Series(labels).map("type {}".format),
    "pandas-category": lambda labels: pd.Series(labels).map("type {}".format).astype("category"),
    "polars-text": lambda labels: "type " + pl.Series(labels).cast(pl.String),
}


def score_case(score: str, items: int, clusters: int, hold: Callable[..., Any] = np.asarray) -> tuple[Call, Call]:
    """The candidate keeps half of the reference's labels and draws the rest anew."""
    random = np.random.default_rng(1)
    reference, candidate = random.integers(clusters, size=(2, items))
    np.copyto(candidate, reference, where=random.integers(2, size=items, dtype=bool))
    labels = hold(reference), hold(candidate)
    return partial(getattr(clustcmp.metrics, SCORES[score]), *labels), partial(getattr(metrics, SCORES[score]), *labels)


def pair_case(size: int, count: int) -> tuple[Call, Call]:
    """Small matrices differ much, and the processor learns the branches of one that is repeated."""
    matrices = np.random.default_rng(1).random((count, size, size))
    return (
        lambda: sum(matrix[clustcmp.pair(matrix, method="optimal")].sum() for matrix in matrices),
        lambda: sum(matrix[linear_sum_assignment(matrix, maximize=True)].sum() for matrix in matrices),
    )


def cases() -> Iterator[tuple[str, Case]]:
    for size, items, clusters in ("1k", 1000, 10), ("1M", 10**6, 1000), ("100M", 10**8, 1000):
        for score in "ari", "nmi":
            yield f"{score} {size} items {clusters} clusters", partial(score_case, score, items, clusters)
    yield "ami 1M items 1000 clusters", partial(score_case, "ami", 10**6, 1000)
    for name, hold in HOLDERS.items():
        yield f"ari 100k items 100 clusters {name}", partial(score_case, "ari", 10**5, 100, hold)
    for side, count in (100, 50), (2000, 2):
        yield f"pair {count} matrices of {side} x {side}", partial(pair_case, side, count)


def timed(call: Call) -> tuple[float, float]:
    """The least time, and the value."""
    times: list[float] = []
    while sum(times) < 0.5:
        began = time.perf_counter()
        value = call()
        times.append(time.perf_counter() - began)
    return min(times), value


def main(words: list[str]) -> None:
    print_head("Case", "clustcmp, ms", "Peer, ms", "Ratio")
    for name, case in cases():
        if set(words) <= set(name.split()):
            (ours, value), (theirs, expected) = map(timed, case())
            np.testing.assert_allclose(value, expected, rtol=1e-8, err_msg=name)
            print_row(name, ours * 1e3, theirs * 1e3, theirs / ours)


if __name__ == "__main__":
    main(sys.argv[1:])
