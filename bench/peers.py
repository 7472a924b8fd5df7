#!/usr/bin/env python3
"""Do clustcmp's job with today's libraries: peers.py PEER FILE.h5.

table        The contingency table alone, by the fastest means we found, on every core: a numba
             loop for full tables, DuckDB for sparse ones (polars and NumPy were slower).
duckdb       That table by DuckDB, whatever the labels.
assembled    That table, then SciPy's optimal pairing. No indices.
sklearn      What most people run: ARI and NMI. No pairing.
sklearn-ami  AMI alone.

Prints one JSON object. `seconds` leaves out imports and compilation, in the peers' favour.
"""

import json
import sys
import time
from typing import Any

import duckdb
import h5py
import numba
import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import optimize, sparse
from scipy.sparse import csgraph
from sklearn import metrics

BLOCK = 1 << 22
DENSE_LABELS = 15_000

Array = NDArray[Any]
Cells = dict[str, Array]
Figures = dict[str, float]


def add_block(a: Array, b: Array, tables: Array) -> None:
    parts = len(tables)
    for part in numba.prange(parts):
        for i in range(len(a) * part // parts, len(a) * (part + 1) // parts):
            tables[part, a[i], b[i]] += 1


count_block = numba.njit("void(int32[::1], int32[::1], uint32[:, :, ::1])", parallel=True)(add_block)


def dense_table(a: h5py.Dataset, b: h5py.Dataset, size: int) -> Array:
    """Trusts that no label exceeds those of the first block, which holds for workloads.py."""
    tables = np.zeros((numba.get_num_threads(), size, size), np.uint32)
    for start in range(0, len(a), BLOCK):
        count_block(a[start : start + BLOCK], b[start : start + BLOCK], tables)
    return np.asarray(tables.sum(axis=0, dtype=np.uint32))


def sparse_table(a: h5py.Dataset, b: h5py.Dataset) -> Cells:
    items = duckdb.from_df(pd.DataFrame({"a": a[:], "b": b[:]}, copy=False))
    return dict(items.aggregate("a, b, count(*) AS count").fetchnumpy())


def sparse_optimum(cells: Cells) -> Any:
    """SciPy matches every row, so each row gets a spare column of weight 0, and all weights 1 more."""
    padded = sparse.csr_array((cells["count"] + 1.0, tuple(pd.factorize(cells[side])[0] for side in "ab")))
    padded = sparse.hstack([padded, sparse.eye_array(padded.shape[0])], format="csr")
    rows, columns = csgraph.min_weight_full_bipartite_matching(padded, maximize=True)
    return padded[rows, columns].sum() - len(rows)


def count(a: h5py.Dataset, b: h5py.Dataset) -> Array | Cells:
    size = int(max(a[:BLOCK].max(), b[:BLOCK].max())) + 1
    return dense_table(a, b, size) if a.dtype == np.int32 and size <= DENSE_LABELS else sparse_table(a, b)


def table(a: h5py.Dataset, b: h5py.Dataset) -> Figures:
    count(a, b)
    return {}


def duckdb_table(a: h5py.Dataset, b: h5py.Dataset) -> Figures:
    sparse_table(a, b)
    return {}


def assembled(a: h5py.Dataset, b: h5py.Dataset) -> Figures:
    cells = count(a, b)
    if isinstance(cells, dict):
        return {"optimal_weight": int(sparse_optimum(cells))}
    return {"optimal_weight": int(cells[optimize.linear_sum_assignment(cells, maximize=True)].sum())}


def sklearn(a: h5py.Dataset, b: h5py.Dataset) -> Figures:
    a, b = a[:], b[:]
    return {"adjusted_rand": metrics.adjusted_rand_score(a, b), "nmi": metrics.normalized_mutual_info_score(a, b)}


def sklearn_ami(a: h5py.Dataset, b: h5py.Dataset) -> Figures:
    return {"ami": metrics.adjusted_mutual_info_score(a[:], b[:])}


PEERS = {"table": table, "duckdb": duckdb_table, "assembled": assembled, "sklearn": sklearn, "sklearn-ami": sklearn_ami}

if __name__ == "__main__":
    if len(sys.argv) != 3 or sys.argv[1] not in PEERS:
        sys.exit(__doc__)
    with h5py.File(sys.argv[2]) as labels:
        began = time.perf_counter()
        result = PEERS[sys.argv[1]](labels["reference"], labels["candidate"])
    print(json.dumps(result | {"seconds": time.perf_counter() - began}))
