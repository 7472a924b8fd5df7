#!/usr/bin/env python3
"""Do a workload of field_workloads.py with today's libraries, on every core: field_peers.py PEER NAME DIR.

duckdb, polars  For columns and the records: the join and the table alone. The faster one counts.
tensorstore     For connectome: TensorStore reads, numba finds the runs and DuckDB sums them. The table alone.
stardist        For masks: its matching at ten thresholds, pooled over the images.
numba           For runs: a dense table for each of the 4,950 pairs, and its ARI.

Prints one JSON object, with figures to check against. `seconds` leaves out imports and compilation.
"""

import json
import os
import sys
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import duckdb
import numba
import numpy as np
import pandas as pd
import polars as pl
import pyarrow.parquet as pq
import tensorstore
import tifffile
from numpy.typing import NDArray
from stardist.matching import matching_dataset

CORES = len(os.sched_getaffinity(0))


def figures(counts: Any) -> dict[str, int]:
    return {"items": int(counts.sum()), "cells": len(counts)}


def with_duckdb(name: str, root: Path) -> dict[str, int]:
    files = "*.csv" if name == "records-csv" else "*.parquet"
    rows = (
        f"'{root}/items.parquet'"
        if name == "columns"
        else (
            f"(SELECT a.cluster_id AS reference, b.cluster_id AS candidate FROM '{root}/reference/{files}' a"
            f" JOIN '{root}/candidate/{files}' b USING (record_id))"
        )
    )
    duckdb.sql("SET enable_progress_bar = false")
    duckdb.sql(f"CREATE TABLE cells AS SELECT reference, candidate, count(*) AS n FROM {rows} GROUP BY ALL")
    return figures(duckdb.table("cells").select("n").fetchnumpy()["n"])


def with_polars(name: str, root: Path) -> dict[str, int]:
    if name == "columns":
        rows = pl.scan_parquet(root / "items.parquet")
    else:
        scan, files = (pl.scan_csv, "*.csv") if name == "records-csv" else (pl.scan_parquet, "*.parquet")
        a, b = (scan(f"{root}/{side}/{files}").rename({"cluster_id": side}) for side in ("reference", "candidate"))
        rows = a.join(b, on="record_id")
    return figures(rows.group_by("reference", "candidate").len().collect(engine="streaming")["len"].to_numpy())


def find_equal_runs(a: NDArray[np.uint64], b: NDArray[np.uint64]) -> NDArray[np.uint64]:
    found, runs, start = np.empty((len(a), 3), np.uint64), 0, 0
    for i in range(1, len(a) + 1):
        if i == len(a) or a[i] != a[start] or b[i] != b[start]:
            found[runs] = a[start], b[start], np.uint64(i - start)
            runs, start = runs + 1, i
    return found[:runs].copy()


equal_runs = numba.njit("uint64[:, ::1](uint64[::1], uint64[::1])", nogil=True)(find_equal_runs)


def with_tensorstore(name: str, root: Path) -> dict[str, int]:
    a, b = (
        tensorstore.open({"driver": driver, "kvstore": f"file://{root}/{side}.zarr"}).result()
        for driver, side in (("zarr3", "reference"), ("zarr", "candidate"))
    )
    boxes = [
        np.s_[z : z + 64, y : y + 128, x : x + 128]
        for z in range(0, a.shape[0], 64)
        for y in range(0, 1024, 128)
        for x in range(0, 1024, 128)
    ]
    with ThreadPoolExecutor(CORES) as pool:
        found = np.concatenate(
            list(pool.map(lambda box: equal_runs(*(side[box].read().result().ravel() for side in (a, b))), boxes))
        )
    return figures(
        duckdb.from_df(pd.DataFrame(found, columns=["a", "b", "n"]))
        .aggregate("a, b, sum(n)::BIGINT AS n")
        .fetchnumpy()["n"]
    )


def with_stardist(name: str, root: Path) -> dict[str, list[int]]:
    a, b = ([tifffile.imread(path) for path in sorted((root / side).iterdir())] for side in ("reference", "candidate"))
    scores = matching_dataset(a, b, thresh=[t / 100 for t in range(50, 100, 5)], show_progress=False, parallel=True)
    return {"true_positives": [int(score.tp) for score in scores]}


def score_pairs(labels: NDArray[np.uint8], left: NDArray[np.int64], right: NDArray[np.int64]) -> NDArray[np.float64]:
    scores, n = np.empty(len(left)), labels.shape[1]
    for pair in numba.prange(len(left)):
        a, b, table = labels[left[pair]], labels[right[pair]], np.zeros((64, 64), np.int64)
        for i in range(n):
            table[a[i], b[i]] += 1
        both, p, q = (table**2).sum() - n, (table.sum(1) ** 2).sum() - n, (table.sum(0) ** 2).sum() - n
        chance = p / (n * (n - 1.0)) * q
        scores[pair] = (both - chance) / ((p + q) / 2 - chance)
    return scores


all_pairs = numba.njit("float64[::1](uint8[:, ::1], int64[::1], int64[::1])", parallel=True)(score_pairs)


def with_numba(name: str, root: Path) -> dict[str, float]:
    labels = np.stack([column.to_numpy().astype(np.uint8) for column in pq.read_table(root / "runs.parquet").columns])
    pairs = map(np.ascontiguousarray, np.triu_indices(len(labels), 1))
    return {"mean_adjusted_rand": round(all_pairs(labels, *pairs).mean(), 9)}


PEERS: dict[str, Callable[[str, Path], dict[str, Any]]] = {
    "duckdb": with_duckdb,
    "polars": with_polars,
    "tensorstore": with_tensorstore,
    "stardist": with_stardist,
    "numba": with_numba,
}

if __name__ == "__main__":
    if len(sys.argv) != 4 or sys.argv[1] not in PEERS:
        sys.exit(__doc__)
    matching_dataset(*[[np.ones((2, 2), np.uint16)]] * 2, show_progress=False)  # compiles it
    began = time.perf_counter()
    result = PEERS[sys.argv[1]](sys.argv[2], Path(sys.argv[3]).resolve())
    print(json.dumps(result | {"seconds": time.perf_counter() - began}))
