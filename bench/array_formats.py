#!/usr/bin/env python3
"""Times `clustcmp compare` on one pair of segmented volumes in each array format, at two sizes."""

import json
import sys
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path

import h5py
import numpy as np
from measure import PROGRAM, median_run, print_head, print_row
from numpy.typing import NDArray

Volume = NDArray[np.uint32]
DEPTHS = (64, 640)
WIDTH = 400


def segmentation(depth: int, shift: int) -> Volume:
    """Cubes 20 voxels wide, with random labels."""
    z, across = (np.arange(depth) + shift) // 20, (np.arange(WIDTH) + shift) // 20
    shape = (z[-1] + 1, across[-1] + 1, across[-1] + 1)
    return np.random.default_rng(shift).integers(1000, size=shape, dtype=np.uint32)[np.ix_(z, across, across)]


def write_hdf5(path: Path, labels: Volume, **layout: object) -> None:
    with h5py.File(path, "w") as file:
        file.create_dataset("labels", data=labels, **layout)


def write_npy(path: Path, labels: Volume, fortran: bool = False) -> None:
    with path.open("wb") as file:
        np.save(file, np.asfortranarray(labels) if fortran else labels)


FORMATS: dict[str, Callable[[Path, Volume], None]] = {
    "HDF5, contiguous": write_hdf5,
    "npy": write_npy,
    "npy, Fortran order": partial(write_npy, fortran=True),
    "HDF5, gzip cubes": partial(write_hdf5, chunks=(64, 64, 64), compression="gzip", compression_opts=1),
    "HDF5, LZF and shuffle": partial(write_hdf5, chunks=True, compression="lzf", shuffle=True),
}


def main() -> None:
    print_head("Format", "Items", "Seconds", "MB", "Against contiguous HDF5")
    for depth in DEPTHS:
        volumes = segmentation(depth, 0), segmentation(depth, 3)
        runs = []
        for name, write in FORMATS.items():
            with tempfile.TemporaryDirectory(dir=PROGRAM.parent) as scratch:
                paths = Path(scratch, "reference"), Path(scratch, "candidate")
                for path, labels in zip(paths, volumes, strict=True):
                    write(path, labels)
                runs.append(done := median_run(PROGRAM, "compare", *paths, "--json", "--quiet"))
            if json.loads(done.output)["indices"] != json.loads(runs[0].output)["indices"]:
                sys.exit(f"{name}: the results differ")
            print_row(name, f"{volumes[0].size:,}", done.seconds, round(done.megabytes), done.seconds / runs[0].seconds)


if __name__ == "__main__":
    main()
