#!/usr/bin/env python3
"""Times gzip volumes in HDF5 whose chunks cross, against the slower of the two layouts compared with itself."""

import shutil
import tempfile
from pathlib import Path

import h5py
import numpy as np
from measure import PROGRAM, median_run, print_head, print_row

Chunks = tuple[int, int, int]
CASES: list[tuple[int, Chunks, Chunks]] = [
    (320, (320, 1, 1), (1, 320, 320)),
    (320, (64, 64, 64), (1, 320, 320)),
    (720, (720, 720, 1), (1, 720, 720)),
]


def write(path: Path, side: int, chunks: Chunks) -> None:
    """Cubes of 20 voxels a side, and a copy."""
    z, y, x = (axis.astype(np.uint32) // 20 for axis in np.ogrid[:side, :side, :side])
    with h5py.File(path, "w") as out:
        out.create_dataset("labels", data=(z * side + y) * side + x, chunks=chunks, compression="gzip")
    shutil.copy(path, path.with_suffix(".copy"))


def main() -> None:
    print_head("Side", "Chunks", "Against", "Seconds", "MB", "Over the slower alone")
    for side, *layouts in CASES:
        with tempfile.TemporaryDirectory(dir=PROGRAM.parent) as scratch:
            paths = Path(scratch, "a.h5"), Path(scratch, "b.h5")
            for path, chunks in zip(paths, layouts, strict=True):
                write(path, side, chunks)
            alone = max(median_run(PROGRAM, "compare", path, path.with_suffix(".copy")).seconds for path in paths)
            crossed = median_run(PROGRAM, "compare", *paths)
        print_row(side, *map(str, layouts), crossed.seconds, round(crossed.megabytes), crossed.seconds / alone)


if __name__ == "__main__":
    main()
