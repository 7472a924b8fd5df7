#!/usr/bin/env python3
"""Times the three pairings alone, beside SciPy's exact one, on the workloads and on tables built to hurt."""

import argparse
import json
import statistics
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import h5py
import numpy as np
from measure import PROGRAM, print_head, print_row, run
from peers import Array, Cells, count, sparse_optimum
from scipy import optimize
from workloads import write

PAIRINGS = ("smbp", "mmm", "optimal")
FULL_WORKLOADS = ("paper-bb", "paper-ub", "paper-uu")
SPARSE_WORKLOADS = ("many", "entities", "volume", "thin")  # SciPy takes minutes or more on a million clusters
SIDE = 2_000


def chain(rng: np.random.Generator, clusters: int, shuffled: bool) -> Cells:
    """Each cluster shares one item with the one before it on the other side, and one with the one after."""
    items = np.arange(2 * clusters - 1)
    rows, columns = (rng.permutation(clusters) if shuffled else np.arange(clusters) for _ in range(2))
    return {"a": rows[items // 2], "b": columns[(items + 1) // 2], "count": np.ones_like(items)}


HURTFUL: dict[str, Callable[[np.random.Generator], Array | Cells]] = {
    "chain": lambda rng: chain(rng, 50_000, shuffled=False),
    "shuffled-chain": lambda rng: chain(rng, 50_000, shuffled=True),
    "equal": lambda rng: np.full((SIDE, SIDE), 7),
    "equal-rows": lambda rng: np.tile(np.arange(1, SIDE + 1), (SIDE, 1)),
    "products": lambda rng: np.outer(*(rng.integers(1, 1_000, SIDE) for _ in range(2))),
    "ordered-products": lambda rng: np.outer(np.arange(1, SIDE + 1), np.arange(1, SIDE + 1)),
    "huge-counts": lambda rng: rng.integers(1, 2**40, (SIDE, SIDE)),
    "triangle": lambda rng: np.tri(SIDE, dtype=np.int64),
}


def save_table(table: Array | Cells, path: Path) -> None:
    cells = table.values() if isinstance(table, dict) else (*table.nonzero(), table[table > 0])
    with h5py.File(path, "w") as out:
        for name, values in zip(("reference", "candidate", "count"), cells, strict=True):
            out[name] = values


def time_scipy(table: Array | Cells) -> tuple[float, int]:
    began = time.perf_counter()
    if isinstance(table, dict):
        weight = sparse_optimum(table)
    else:
        weight = table[optimize.linear_sum_assignment(table, maximize=True)].sum()
    return time.perf_counter() - began, int(weight)


def report(name: str, path: Path, table: Array | Cells | None) -> None:
    """Ours is the median of three runs, with all indices left out."""
    results = [
        json.loads(run(PROGRAM, "compare", path, "--json", "--quiet", "--index", "none").output) for _ in range(3)
    ]
    seconds = [statistics.median(result["run"]["seconds"][pairing] for result in results) for pairing in PAIRINGS]
    weight = results[0]["pairings"]["optimal"]["weight"]
    if table is None:
        print_row(name, f"{weight:,}", *seconds, "", "")
        return
    scipy_seconds, scipy_weight = time_scipy(table)
    if scipy_weight != weight:
        sys.exit(f"{name}: SciPy finds the weight {scipy_weight}, and we {weight}")
    print_row(name, f"{weight:,}", *seconds, scipy_seconds, scipy_seconds / seconds[-1])


def main() -> None:
    names = (*FULL_WORKLOADS, *SPARSE_WORKLOADS, *HURTFUL)
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", default=names, help=f"workloads, or any of {', '.join(HURTFUL)}")
    parser.add_argument("--data", type=Path, help="keep the workloads in this folder, and use those already there")
    arguments = parser.parse_args()

    print_head("Table", "Optimal weight", *(f"{pairing}, s" for pairing in PAIRINGS), "SciPy, s", "Ratio")
    for name in arguments.names:
        with tempfile.TemporaryDirectory(dir=PROGRAM.parent) as scratch:
            if name in HURTFUL:
                table = HURTFUL[name](np.random.default_rng(1))
                save_table(table, Path(scratch, "table.h5"))
                report(name, Path(scratch, "table.h5"), table)
                continue
            path = Path(arguments.data or scratch, f"{name}.h5")
            if not path.exists():
                write(name, path)
            with h5py.File(path) as labels:
                report(name, path, count(labels["reference"], labels["candidate"]) if name in FULL_WORKLOADS else None)


if __name__ == "__main__":
    main()
