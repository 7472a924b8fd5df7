"""Arrays that are stored in a random way."""

import numpy as np
from cells import write_dataset, write_npy

SHAPES = [(90_001,), (50_000, 1), (150, 1100), (41, 53, 67), (1, 300, 1, 400), (3, 20, 30, 70)]


def write_somehow(folder, labels, rng):
    """In one to three files of a random format, type and layout."""
    folder.mkdir()
    is_npy = rng.random() < 0.4
    cuts = np.sort(rng.integers(len(labels) + 1, size=rng.integers(3)))
    for number, part in enumerate(np.split(labels, cuts)):
        part = part.astype(rng.choice(["u1", "i2", ">i4", "i8", "f4", "u8", "S3"]))
        if is_npy:
            write_npy(folder / f"{number}.npy", np.asarray(part, order=rng.choice(["C", "F"])))
        elif part.size == 0 or rng.random() < 0.2:
            write_dataset(folder / f"{number}.h5", part)
        else:
            chunks = tuple(rng.integers(length // 9 + 1, length + 3) for length in part.shape)
            layout = {"chunks": chunks, "maxshape": (None,) * part.ndim, "fletcher32": rng.random() < 0.3}
            write_dataset(folder / f"{number}.h5", part, compression="lzf", **layout)
    return folder
