#!/usr/bin/env python3
"""Times the exact pairing against counting, on tables whose weights make augmenting paths long.

So do the two indices that pair shares of clusters, on unrelated labelings with five items a cluster.
"""

import argparse
import json
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
from measure import PROGRAM, print_head, print_row, run
from pairings import save_table
from peers import Array

Draw = tuple[Array, Array, Array]


def raster(rng: np.random.Generator, scale: float) -> Draw:
    """Tiles of 2 x 2 pixels against the same tiles moved by one, over a smooth hump of density."""
    side = int(1000 * scale**0.5)
    a, b = (((x // 2)[:, None] * side + x // 2).ravel() for x in (np.arange(side), np.arange(side) + 1))
    hump = np.exp(-(np.linspace(-1.5, 1.5, side) ** 2))
    return a, b, (np.outer(hump, hump).ravel() * rng.uniform(9e4, 11e4)).astype(int) + 1


def unrelated(weights: str, rng: np.random.Generator, scale: float) -> Draw:
    clusters = int(500_000 * scale)
    a, b = rng.integers(0, clusters, (2, 5 * clusters))
    if weights == "sums":
        return a, b, rng.integers(1, 1000, clusters)[a] + rng.integers(1, 1000, clusters)[b]
    side = a if weights == "row-shares" else b
    return a, b, 1_000_000 // np.bincount(side)[side]


def triangle(rng: np.random.Generator, scale: float) -> Draw:
    clusters = int(4000 * scale**0.5)
    a, b = np.triu_indices(clusters)
    return rng.permutation(clusters)[a], rng.permutation(clusters)[b], np.ones(len(a), int)


TABLES: dict[str, Callable[[np.random.Generator, float], Draw]] = {
    "raster": raster,
    **{name: partial(unrelated, name) for name in ("row-shares", "column-shares", "sums")},
    "triangle": triangle,
}
INDICES = ("normalized_clustering_accuracy", "pair_sets_index")


def measure(name: str, seed: int, scale: float, path: Path) -> tuple[float, float]:
    """The seconds of counting, and of the pairing."""
    rng = np.random.default_rng(seed)
    if name in INDICES:
        a, b = rng.integers(0, int(200_000 * scale), (2, int(1_000_000 * scale)))
        counts, options, step = np.ones(len(a)), ("--pairing", "none", "--index", name), "indices"
    else:
        a, b, counts = TABLES[name](rng, scale)
        options, step = ("--pairing", "optimal", "--index", "none"), "optimal"
    keys, cell = np.unique(a << 32 | b, return_inverse=True)
    save_table({"a": keys >> 32, "b": keys & 0xFFFFFFFF, "count": np.bincount(cell, counts).astype(np.int64)}, path)
    seconds = json.loads(run(PROGRAM, "compare", path, "--json", "--quiet", *options).output)["run"]["seconds"]
    return seconds["count"], seconds[step]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    names = [*TABLES, *INDICES]
    parser.add_argument("names", nargs="*", default=names, help=f"any of {', '.join(names)}")
    parser.add_argument("--seeds", type=int, default=8)
    parser.add_argument("--scale", type=float, default=1, help="times as many cells")
    arguments = parser.parse_args()

    print_head("Table", "Counting, s", "Fastest, s", "Slowest, s", "Slowest over counting")
    for name in arguments.names:
        with tempfile.TemporaryDirectory(dir=PROGRAM.parent) as scratch:
            seeds = range(1, arguments.seeds + 1)
            times = np.array([measure(name, seed, arguments.scale, Path(scratch, "table.h5")) for seed in seeds])
        counting, optimal = float(np.median(times[:, 0])), times[:, 1].tolist()
        print_row(name, counting, min(optimal), max(optimal), max(optimal) / counting)


if __name__ == "__main__":
    main()
