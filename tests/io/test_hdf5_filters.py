"""The filters that other programs need a plugin for."""

import h5py
import hdf5plugin
import pytest
from cells import counted, draw, expected, write_dataset, write_npy
from program import failure

LABELS, OTHER = draw((50, 900))
FILTERS = {
    "blosc": hdf5plugin.Blosc(),
    "blosc with bit shuffle": hdf5plugin.Blosc("zstd", shuffle=hdf5plugin.Blosc.BITSHUFFLE),
    "blosc with snappy": hdf5plugin.Blosc("snappy"),
    "zstd": hdf5plugin.Zstd(),
    "lz4": hdf5plugin.LZ4(),
    "lz4 in small blocks": hdf5plugin.LZ4(nbytes=20),
}


@pytest.mark.parametrize("name", FILTERS)
@pytest.mark.parametrize("layout", [{}, {"shuffle": True}, {"fletcher32": True}])
def test_no_plugin_is_needed(tmp_path, name, layout):
    """With a checksum, HDF5 runs the filters."""
    path = write_dataset(tmp_path / "a.h5", LABELS, chunks=(16, 256), **FILTERS[name], **layout)
    assert counted(path, write_npy(tmp_path / "b.npy", OTHER)) == expected(LABELS, OTHER)


@pytest.mark.parametrize("name", FILTERS)
def test_a_chunk_that_is_cut_short(tmp_path, name):
    path = write_dataset(tmp_path / "a.h5", LABELS, chunks=(16, 256), **FILTERS[name])
    with h5py.File(path, "r+") as file:
        dataset = file["labels"].id
        dataset.write_direct_chunk((16, 0), dataset.read_direct_chunk((16, 0))[1][:-5])
    assert "is damaged: the chunk at index 14400" in failure("compare", path, path)
