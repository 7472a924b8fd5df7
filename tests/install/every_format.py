"""Has the program of the first argument read each format that needs a library. Writes in the current folder."""

import json
import subprocess
import sys

import h5py
import numpy as np
import pandas as pd
import tifffile
import zarr
from PIL import Image

SIDES = {"reference": np.uint8([[3, 3], [3, 4], [4, 4]]), "candidate": np.uint8([[7, 7], [8, 8], [9, 9]])}


def write_hdf5(path, labels):
    with h5py.File(path, "w") as file:
        file.create_dataset("label", data=labels, compression="gzip")


def frame(labels):
    return pd.DataFrame({"label": labels.ravel()})


WRITERS = {
    "h5": write_hdf5,
    "csv": lambda path, labels: frame(labels).to_csv(path, index=False),
    "csv.bz2": lambda path, labels: frame(labels).to_csv(path, index=False),
    "csv.xz": lambda path, labels: frame(labels).to_csv(path, index=False),
    "npz": np.savez_compressed,
    "parquet": lambda path, labels: frame(labels).to_parquet(path),
    "png": lambda path, labels: Image.fromarray(labels).save(path),
    "tif": lambda path, labels: tifffile.imwrite(path, labels, compression="zlib"),
    "zarr": lambda path, labels: zarr.create_array(path, data=labels, compressors=zarr.codecs.BloscCodec()),
}

for suffix, write in WRITERS.items():
    for side, labels in SIDES.items():
        write(f"{side}.{suffix}", labels)
    command = [sys.argv[1], "compare", *(f"{side}.{suffix}" for side in SIDES), "--json"]
    result = json.loads(subprocess.check_output(command))
    assert (result["items"], result["pairings"]["optimal"]["weight"]) == (6, 4), suffix
