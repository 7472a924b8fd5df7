"""A slice gives what NumPy's does, however the array is stored."""

import anndata
import h5py
import numpy as np
import pandas as pd
import pytest
from cells import counted, draw, expected, write_npy
from layouts import SHAPES, write_somehow
from program import compare, failure, write_hdf5


def random_slice(shape, rng):
    """As it is typed, and as NumPy takes it. It is never empty."""
    parts = []
    for length in shape[: rng.integers(1, len(shape) + 1)]:
        start = int(rng.integers(length))
        stop = int(rng.integers(start, length + 2)) + 1
        parts.append(rng.choice([f"{start}:{stop}", f"{start - length}:", f":{stop}", ":", f" {start}"]))
    typed = f"[{','.join(parts)}]"
    return typed, eval(f"np.s_{typed}")


@pytest.mark.parametrize("seed", range(60))
def test_any_slice_of_any_layout(tmp_path, seed):
    rng = np.random.default_rng(seed)
    shape = SHAPES[seed % len(SHAPES)]
    whole, other = draw(shape, seed)
    typed, taken = random_slice(shape, rng)
    part = np.atleast_1d(other[taken])
    sources = f"{write_somehow(tmp_path / 'a', whole, rng)}:{typed}", write_somehow(tmp_path / "b", part, rng)
    options = {"ranks": 3 if seed % 7 == 0 else None}
    assert counted(*sources, "--threads", 3, "--stack", **options) == expected(np.atleast_1d(whole[taken]), part)


def test_only_the_chunks_of_the_slice_are_read(tmp_path):
    labels = draw((40, 40, 40))[0]
    with h5py.File(tmp_path / "a.h5", "w") as file:
        dataset = file.create_dataset("labels", data=labels, chunks=(10, 10, 10), compression="gzip")
        for corner in np.ndindex(4, 4, 4):
            if corner[0] not in (1, 2) or corner[2] != 3:
                dataset.id.write_direct_chunk([10 * place for place in corner], b"damage")
    source = f"{tmp_path}/a.h5:labels[15:25,...,-10:]"
    assert counted(source, source) == expected(labels[15:25, :, -10:], labels[15:25, :, -10:])


def test_a_slice_says_that_channels_are_labels(tmp_path):
    colours = draw((8, 9, 3))[0].astype("u1")
    path = write_npy(tmp_path / "a.npy", colours)
    assert counted(f"{path}:[...,0]", f"{path}:[:,:,1:2]") == expected(colours[..., 0], colours[..., 1])
    assert compare(f"{path}:[:]", f"{path}:[:]")["items"] == colours.size


def test_ids_are_sliced_with_their_labels(tmp_path, write):
    anndata.AnnData(obs=pd.DataFrame({"k": [9, 1, 1, 2]}, list("wxyz"))).write_h5ad(tmp_path / "a.h5ad")
    assert counted(f"{tmp_path}/a.h5ad:k[1:]", write("b.csv", "id,k\nz,6\nx,5\ny,5\n")) == {(1, 5): 2, (2, 6): 1}


def test_a_name_with_brackets_is_no_slice(tmp_path):
    path = write_hdf5(tmp_path / "a.h5", **{"k": [1, 2, 3], "k[1]": [4, 4, 4]})
    assert counted(f"{path}:k[1]", f"{path}:k") == {(4, 1): 1, (4, 2): 1, (4, 3): 1}


@pytest.mark.parametrize(
    ("name", "problem"),
    [
        ("k[::2]", "no step"),
        ("k[:,:,:]", "which is 4 x 5"),
        ("k[4]", "[4] is no slice"),
        ("k[1.5:]", "no slice"),
        ("k[3:1]", "no items"),
        ("j[1:]", "no dataset j;"),
    ],
)
def test_slices_that_do_not_fit(tmp_path, name, problem):
    path = write_hdf5(tmp_path / "a.h5", k=np.arange(20).reshape(4, 5))
    assert problem in failure("compare", f"{path}:{name}", f"{path}:{name}")
