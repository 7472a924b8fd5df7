"""The contingency table as the program counts it, and as plain Python does."""

import tempfile
from collections import Counter
from pathlib import Path

import h5py
import numpy as np
from program import run


def counted(*words, **options):
    """Maps each pair of labels to its count, by way of a saved table."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "table.h5"
        run("compare", *words, "--pairing", "none", "--index", "none", "--save-table", path, **options)
        with h5py.File(path) as file:
            pairs = zip(plain(file["reference"][:]), plain(file["candidate"][:]), strict=True)
            return dict(zip(pairs, plain(file["count"][:]), strict=True))


def expected(reference, candidate):
    """Items with the label None are left out."""
    pairs = zip(plain(reference), plain(candidate), strict=True)
    return dict(Counter(pair for pair in pairs if None not in pair))


def plain(labels):
    values = labels.ravel().tolist() if isinstance(labels, np.ndarray) else labels
    return [value.decode() if isinstance(value, bytes) else value for value in values]


def draw(shape, seed=0, clusters=20):
    """A reference and a candidate, as int32."""
    return np.random.default_rng(seed).integers(clusters, size=(2, *np.atleast_1d(shape)), dtype=np.int32)


def write_dataset(path, data, **layout):
    with h5py.File(path, "w") as file:
        file.create_dataset("labels", data=data, **layout)
    return path


def write_npy(path, data):
    np.save(path, data)
    return path
