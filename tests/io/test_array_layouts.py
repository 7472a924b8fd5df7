"""However arrays are stored and cut into files, each item meets its own two labels."""

import resource

import h5py
import numpy as np
import pytest
from cells import counted, draw, expected, write_dataset, write_npy
from layouts import SHAPES, write_somehow
from program import failure, write_hdf5

LAYOUTS = {
    "contiguous": {},
    "plain chunks": {"chunks": (7001,), "maxshape": (None,)},
    "gzip": {"chunks": (50_000,), "compression": "gzip"},
    "shuffle": {"chunks": (999,), "shuffle": True},
    "gzip and shuffle": {"chunks": (4096,), "compression": "gzip", "shuffle": True},
    "lzf": {"chunks": (30_000,), "compression": "lzf"},
    "lzf and shuffle": {"chunks": (30_000,), "compression": "lzf", "shuffle": True},
    "checksums": {"chunks": (30_000,), "compression": "lzf", "fletcher32": True},
    "scale and offset": {"chunks": (30_000,), "scaleoffset": 0},
}


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("options", [{}, {"libver": ("v110", "v110"), "userblock_size": 1024}])
def test_filters(tmp_path, layout, options):
    reference, candidate = draw(150_001)
    reference[:30_000] = np.random.default_rng(1).integers(-(2**31), 2**31, 30_000)  # LZF stores this raw
    with h5py.File(tmp_path / "a.h5", "w", **options) as file:
        file.create_dataset("reference", data=reference, **LAYOUTS[layout])
        file["candidate"] = candidate
    assert counted(tmp_path / "a.h5", "--threads", 3) == expected(reference, candidate)


@pytest.mark.parametrize("seed", range(48))
def test_any_mix_of_layouts(tmp_path, seed):
    rng = np.random.default_rng(seed)
    reference, candidate = (
        side.ravel() if rng.random() < 0.2 else side for side in draw(SHAPES[seed % len(SHAPES)], seed)
    )
    sources = write_somehow(tmp_path / "a", reference, rng), write_somehow(tmp_path / "b", candidate, rng)
    assert counted(*sources, "--threads", 3, ranks=3 if seed % 7 == 0 else None) == expected(reference, candidate)


@pytest.mark.unsanitized
def test_crossing_chunks_that_are_too_many_to_hold(tmp_path):
    """Together they span the volume, whose 69M voxels must therefore be cut through some of them."""
    z, y, x = (axis.astype("u2") for axis in np.ogrid[:421, :409, :401])
    reference, candidate = ((z + 2 * y + 3 * x) // 300).astype("u1"), ((3 * z + y + x) // 400).astype("u1")
    sources = [
        write_dataset(tmp_path / f"{name}.h5", labels, chunks=chunks, compression=1)
        for name, labels, chunks in (("a", reference, (421, 409, 1)), ("b", candidate, (1, 409, 401)))
    ]
    counts = sum(np.bincount(layer.ravel(), minlength=100) for layer in 10 * reference + candidate)
    for ranks in None, 3:
        assert counted(*sources, ranks=ranks) == {divmod(cell, 10): n for cell, n in enumerate(counts) if n}


@pytest.mark.unsanitized
@pytest.mark.parametrize("fortran", [False, True])
def test_a_wide_volume_takes_little_memory(tmp_path, fortran):
    """A layer of its chunks is 512 MB, twice what the process may allocate."""
    shape, chunks = (64, 1024, 1024), (64, 64, 64)
    if fortran:
        path = tmp_path / "a.npy"
        np.lib.format.open_memmap(path, "w+", "i8", shape, fortran_order=True)[1, 2, 3] = 5
    else:
        path = tmp_path / "a.h5"
        with h5py.File(path, "w") as file:
            labels = file.create_dataset("labels", shape, "i8", chunks=chunks, compression="gzip")
            labels[:64, :64, :64] = 0
            mask, zeros = labels.id.read_direct_chunk((0, 0, 0))
            for y, x in np.ndindex(16, 16):
                labels.id.write_direct_chunk((0, 64 * y, 64 * x), zeros, mask)
            labels[1, 2, 3] = 5

    def limit():
        resource.setrlimit(resource.RLIMIT_DATA, (2**28, 2**28))

    assert counted(path, path, "--threads", 2, preexec_fn=limit) == {(0, 0): 2**26 - 1, (5, 5): 1}


def test_more_shards_than_descriptors(tmp_path):
    reference, candidate = draw((120, 50))
    for number in range(120):
        with h5py.File(tmp_path / f"part-{number}.h5", "w") as file:
            file.create_dataset("reference", data=reference[number], compression="gzip")
            file["candidate"] = candidate[number]

    def limit():
        resource.setrlimit(resource.RLIMIT_NOFILE, (32, 32))

    assert counted(tmp_path, "--threads", 2, preexec_fn=limit) == expected(reference, candidate)


def test_shards_of_both_signs_keep_their_labels_apart(tmp_path):
    write_hdf5(tmp_path / "1.h5", reference=np.array([-1, 7]), candidate=np.array([1.0, np.nan]))
    write_hdf5(tmp_path / "2.h5", reference=np.array([2**64 - 1, 7], "u8"), candidate=np.array([b"1", b"x"]))
    assert counted(tmp_path) == {("-1", "1"): 1, ("7", "x"): 1, (str(2**64 - 1), "1"): 1}


def test_shards_must_stack(tmp_path):
    write_npy(tmp_path / "1.npy", np.zeros((2, 3)))
    write_npy(tmp_path / "2.npy", np.zeros((3, 2)))
    assert "1.npy is 2 x 3 and" in failure("compare", tmp_path, tmp_path)


@pytest.mark.parametrize("ranks", [None, 3])
@pytest.mark.parametrize(
    ("layout", "written", "problem"),
    [({}, 0, "never written"), ({"chunks": (10,)}, 0, "never written"), ({"chunks": (10,)}, 65, "3 of its 10")],
)
def test_unwritten_data_is_not_read_as_zeros(tmp_path, layout, written, problem, ranks):
    with h5py.File(tmp_path / "a.h5", "w") as file:
        file["reference"] = np.arange(100)
        file.create_dataset("candidate", (100,), "i4", **layout)[:written] = 1
    assert problem in failure("compare", tmp_path / "a.h5", ranks=ranks)


def test_an_unknown_filter(tmp_path):
    path = tmp_path / "a.h5"
    with h5py.File(path, "w") as file:
        labels = file.create_dataset("labels", (4,), "u1", compression=31999, allow_unknown_filter=True)
        labels.id.write_direct_chunk((0,), b"abcd")
    assert "filter 31999" in failure("compare", path, path)


@pytest.mark.parametrize("layout", ["gzip", "lzf", "checksums", "shuffle"])
def test_a_damaged_chunk(tmp_path, layout):
    path = tmp_path / "a.h5"
    with h5py.File(path, "w") as file:
        labels = file.create_dataset("labels", (60_000,), "i4", **LAYOUTS[layout])
        size = labels.chunks[0]
        labels[size:] = 1
        labels.id.write_direct_chunk((0,), labels.id.read_direct_chunk((size,))[1][:-8])
    assert f"{path}:labels" in failure("compare", path, path)


@pytest.mark.parametrize("name", ["a.h5", "a.npy"])
@pytest.mark.parametrize("kept", [0, 9, 40, 3000])
def test_a_truncated_file(tmp_path, name, kept):
    path = (write_dataset if name == "a.h5" else write_npy)(tmp_path / name, np.arange(1000))
    path.write_bytes(path.read_bytes()[:kept])
    message = failure("compare", path, path)
    assert name in message and ("truncated" in message or "damaged" in message)


@pytest.mark.parametrize(
    ("shape", "problem"),
    [((10**15,), "claims 1000000000000000 items"), ((2**40, 2**40), "limit"), ((1,) * 33, "32 dimensions")],
)
def test_a_header_that_claims_too_much(tmp_path, shape, problem):
    with open(tmp_path / "a.npy", "wb") as file:
        np.lib.format.write_array_header_2_0(file, {"descr": "<i4", "fortran_order": False, "shape": shape})
        file.write(bytes(64))
    assert problem in failure("compare", tmp_path / "a.npy", tmp_path / "a.npy")


def test_no_items(tmp_path):
    path = write_hdf5(tmp_path / "a.h5", reference=np.zeros(0), candidate=np.zeros((0, 3)))
    assert "no items" in failure("compare", path)
