#!/usr/bin/env python3
"""Write a benchmark input in the form that its field stores.

columns       200M rows in one Parquet file; 1,000 clusters a side.
records       Two runs of a record linkage over 50M records, as two Parquet directories in different
              orders. About three records an entity; each run has 1% that the other lacks.
records-text  The same for 20M records, with text for ids and labels.
records-csv   records-text, as two directories of CSV.
connectome    Two segmentations of 537M voxels with 64-bit ids: Zarr 3 with Zstandard, and Zarr 2 with
              Blosc in chunks of another shape.
masks         100 pairs of 1,024 x 1,024 TIFF masks, with about 1,000 objects each.
runs          100 clusterings of 1M cells, with 8 to 60 clusters, as the columns of one Parquet file.
"""

import argparse
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import numcodecs
import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv
import pyarrow.parquet as pq
import tifffile
import zarr
from numpy.typing import NDArray
from workloads import scatter

Array = NDArray[Any]


def columns(rng: np.random.Generator, out: Path, scale: float) -> None:
    with pq.ParquetWriter(
        out / "items.parquet", pa.schema({"reference": pa.int32(), "candidate": pa.int32()})
    ) as writer:
        for _ in range(20):
            n = int(10_000_000 * scale)
            a = rng.integers(0, 1000, n, dtype=np.int32)
            b = np.where(rng.random(n) < 0.1, rng.integers(0, 1000, n, dtype=np.int32), a * 7 % 1000)
            writer.write_table(pa.table({"reference": a, "candidate": b}))


def as_number(ids: Array) -> pa.Array:
    return pa.array((scatter(ids, 1) >> np.uint64(1)).astype(np.int64))


def as_text(ids: Array) -> pa.Array:
    return pc.binary_join_element_wise(
        "crm",
        pc.cast(pa.array(scatter(ids, 1) >> np.uint64(20)), pa.string()),
        pc.cast(pa.array(ids % 97), pa.string()),
        "-",
    )


def write_csv(table: pa.Table, path: Path) -> None:
    pyarrow.csv.write_csv(table, path, pyarrow.csv.WriteOptions(quoting_style="none"))


def records(
    n: int, spell: Callable[[Array], pa.Array], ending: str, rng: np.random.Generator, out: Path, scale: float
) -> None:
    """An entity is named after its first record. The candidate drops 2% of the borders and adds as many."""
    n = int(n * scale)
    starts = rng.random(n) < 1 / 3
    for side, first in (("reference", starts), ("candidate", starts ^ (rng.random(n) < np.where(starts, 0.02, 0.01)))):
        entity = np.maximum.accumulate(np.where(first, np.arange(n), 0))
        (out / side).mkdir()
        for part, rows in enumerate(np.array_split(rng.permutation(n)[: n - n // 100], 8)):
            table = pa.table({"record_id": spell(rows), "cluster_id": spell(entity[rows])})
            (write_csv if ending == "csv" else pq.write_table)(table, out / side / f"part-{part:05}.{ending}")
        (out / side / "_SUCCESS").touch()


def wave(places: Array, period: int) -> Array:
    return np.asarray(6 + 6 * np.sin(places / period), np.int32)


def connectome(rng: np.random.Generator, out: Path, scale: float) -> None:
    """Boxes of about 24 voxels a side, bent by waves. The candidate is shifted, and merges some neighbours."""
    shape = (max(64, int(512 * scale) // 64 * 64), 1024, 1024)
    a = zarr.create_array(out / "reference.zarr", shape=shape, chunks=(64, 64, 64), dtype="u8")
    b = zarr.create_array(
        out / "candidate.zarr",
        shape=shape,
        chunks=(32, 128, 128),
        dtype="u8",
        zarr_format=2,
        compressors=numcodecs.Blosc("lz4", 5, numcodecs.Blosc.SHUFFLE),
    )
    boxes = np.arange(64**3)
    names = scatter(boxes, int(rng.integers(1, 1 << 30))), scatter(boxes - (rng.random(64**3) < 0.1), 2)
    for top in range(0, shape[0], 64):
        for array, name, shift in zip((a, b), names, (0, 1), strict=True):
            z, y, x = (axis + shift for axis in np.ogrid[top : top + 64, :1024, :1024])
            array[top : top + 64] = name[
                (z + wave(y, 17)) // 24 * 4096 + (y + wave(x, 23)) // 24 * 64 + (x + wave(z, 13)) // 24
            ]


def masks(rng: np.random.Generator, out: Path, scale: float) -> None:
    """Discs on a grid. The candidate's are moved and resized a little, and each side lacks a few."""
    y, x = np.ogrid[:1024, :1024]
    tile = y // 32 * 32 + x // 32
    for image in range(max(1, int(100 * scale))):
        disc = np.stack([rng.uniform(12, 20, 1024), rng.uniform(12, 20, 1024), rng.uniform(6, 14, 1024)])
        for side, (cy, cx, radius) in (("reference", disc), ("candidate", disc + rng.normal(0, 1.2, disc.shape))):
            names = (rng.permutation(1024) + 1) * (rng.random(1024) > 0.04)
            inside = (y % 32 - cy[tile]) ** 2 + (x % 32 - cx[tile]) ** 2 < radius[tile] ** 2
            (out / side).mkdir(exist_ok=True)
            labels = (names[tile] * inside).astype(np.uint16)
            tifffile.imwrite(out / side / f"image-{image:03}.tif", labels, compression="zlib")


def runs(rng: np.random.Generator, out: Path, scale: float) -> None:
    place = rng.random(int(1_000_000 * scale))

    def cut(clusters: int) -> Array:
        borders = np.sort(rng.random(clusters - 1))
        return np.searchsorted(borders, place + rng.normal(0, 0.004, len(place))).astype(np.int32)

    pq.write_table(pa.table({f"run{i:02}": cut(8 + i * 53 // 100) for i in range(100)}), out / "runs.parquet")


WORKLOADS: dict[str, Callable[[np.random.Generator, Path, float], None]] = {
    "columns": columns,
    "records": partial(records, 50_000_000, as_number, "snappy.parquet"),
    "records-text": partial(records, 20_000_000, as_text, "snappy.parquet"),
    "records-csv": partial(records, 20_000_000, as_text, "csv"),
    "connectome": connectome,
    "masks": masks,
    "runs": runs,
}


def write(name: str, out: Path, seed: int = 1, scale: float = 1.0) -> None:
    out.mkdir(parents=True)
    WORKLOADS[name](np.random.default_rng(seed), out, scale)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("name", choices=WORKLOADS)
    parser.add_argument("out", type=Path)
    parser.add_argument("seed", type=int, nargs="?", default=1)
    parser.add_argument("scale", type=float, nargs="?", default=1.0)
    write(**vars(parser.parse_args()))
