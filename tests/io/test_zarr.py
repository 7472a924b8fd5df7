"""Zarr and N5 as zarr-python, TensorStore and anndata write them."""

import json
import shutil
import struct

import anndata
import numcodecs
import numpy as np
import pandas as pd
import pytest
import zarr
from cells import counted, draw, expected, write_npy
from program import compare, failure, run
from stores import CHUNK, LABELS, OTHER, SHAPE, WORDS, ZARR_LAYOUTS, codec, sharded, write_tensorstore, write_zarr

pytestmark = pytest.mark.filterwarnings("ignore::Warning")  # of what Zarr 3 has not specified yet


@pytest.fixture(scope="module")
def other(tmp_path_factory):
    return write_npy(tmp_path_factory.mktemp("other") / "other.npy", OTHER)


@pytest.mark.parametrize("layout", ZARR_LAYOUTS)
def test_layouts_of_zarr_python(tmp_path, other, layout):
    assert counted(write_zarr(tmp_path / "a", **ZARR_LAYOUTS[layout]), other) == expected(LABELS, OTHER)


PLAIN = [codec("bytes", endian="little"), codec("zstd")]
TURN = codec("transpose", order=[2, 0, 1])
CHAINS = {
    "two transpositions": [TURN, codec("transpose", order=[0, 2, 1]), *PLAIN],
    "transposed shards": [TURN, sharded([8, 4, 16], [TURN, *PLAIN], "big")],
    "nested shards": [sharded([8, 16, 32], [sharded([4, 8, 8], PLAIN)])],
}


@pytest.mark.parametrize("chain", CHAINS)
def test_codec_chains_of_tensorstore(tmp_path, other, chain):
    grid = codec("regular", chunk_shape=[16, 32, 64])
    path = write_tensorstore(tmp_path / "a", "zarr3", LABELS, chunk_grid=grid, codecs=CHAINS[chain])
    assert counted(path, other, ranks=3) == expected(LABELS, OTHER)


@pytest.mark.parametrize(
    "compression",
    [
        {"type": "raw"},
        {"type": "gzip"},
        {"type": "gzip", "useZlib": True},
        {"type": "zstd"},
        {"type": "blosc", "cname": "lz4", "clevel": 5, "shuffle": 1},
    ],
)
def test_n5_has_its_axes_in_c_order(tmp_path, other, compression):
    data = LABELS.astype("u8").T
    write_tensorstore(tmp_path / "a.n5/group/s0", "n5", data, blockSize=CHUNK[::-1], compression=compression)
    for source in ("a.n5", "a.n5:group/s0", "a.n5/group/s0"):
        assert counted(tmp_path / source, other) == expected(LABELS, OTHER)


def bare_lz4(data):
    return numcodecs.LZ4().encode(data)[4:]


def lz4_stream(data):
    """As lz4-java frames it: a packed block, a stored one and an empty one."""
    blocks = [(0x26, bare_lz4(data[:4]), 4), (0x16, data[4:], len(data) - 4), (0x16, b"", 0)]
    return b"".join(b"LZ4Block" + struct.pack("<BIII", mode, len(body), size, 0) + body for mode, body, size in blocks)


@pytest.mark.parametrize(("name", "pack"), [("raw", bytes), ("lz4", bare_lz4), ("lz4", lz4_stream)])
def test_n5_edge_blocks_may_be_short(tmp_path, name, pack):
    labels = np.arange(35, dtype=">u2").reshape(5, 7)
    metadata = {"dimensions": [7, 5], "blockSize": [4, 3], "dataType": "uint16", "compression": {"type": name}}
    (tmp_path / "attributes.json").write_text(json.dumps(metadata))
    for x, y in np.ndindex(2, 2):
        block = labels[3 * y : 3 * y + 3, 4 * x : 4 * x + 4]
        (tmp_path / str(x)).mkdir(exist_ok=True)
        (tmp_path / f"{x}/{y}").write_bytes(struct.pack(">HHII", 0, 2, *block.shape[::-1]) + pack(block.tobytes()))
    assert counted(tmp_path, write_npy(tmp_path / "b.npy", labels)) == expected(labels, labels)


@pytest.mark.parametrize("version", [2, 3])
@pytest.mark.parametrize(
    ("dtype", "fill"),
    [("?", True), ("i1", -7), (">i4", -70_000), ("u8", 2**64 - 1), ("f2", -1234), (">f4", 3), ("f8", np.nan)]
    + [("f2", np.nan), ("S5", b"none"), (">U4", "né"), (str, "né"), (str, "")],
)
def test_types_and_their_fill_values(tmp_path, other, version, dtype, fill):
    array = zarr.create_array(
        tmp_path / "a", shape=SHAPE, chunks=CHUNK, dtype=dtype, fill_value=fill, zarr_format=version
    )
    array[10:] = WORDS[LABELS[10:]] if dtype is str else LABELS[10:].astype(dtype)
    labels = [None if label != label or label == "" else label for label in array[...].ravel().tolist()]
    assert counted(tmp_path / "a", other) == expected(labels, OTHER)


def test_chunks_in_directories_that_the_metadata_does_not_mention(tmp_path, other):
    path = write_zarr(tmp_path / "a", **ZARR_LAYOUTS["2 nested"])
    metadata = json.loads((path / ".zarray").read_text())
    del metadata["dimension_separator"]
    (path / ".zarray").write_text(json.dumps(metadata))
    assert counted(path, other) == expected(LABELS, OTHER)


@pytest.mark.parametrize("version", [2, 3])
def test_scalars_and_empty_arrays(tmp_path, version):
    one = write_zarr(tmp_path / "one", np.array(7), chunks=(), zarr_format=version)
    assert counted(one, one) == {(7, 7): 1}
    none = write_zarr(tmp_path / "none", np.zeros((0, 5), int), chunks=(2, 2), zarr_format=version)
    assert "no items" in failure("compare", none, none)


@pytest.mark.parametrize(("ranks", "threads"), [(None, 1), (None, 4), (3, 2), (5, 1)])
def test_each_absent_chunk_counts_once(tmp_path, ranks, threads):
    """The two sides' chunks do not line up, so some are loaded more than once."""
    labels = np.zeros((90, 100, 110), "u1")
    labels[40:50, 40:50, 40:50] = 1
    left = write_zarr(tmp_path / "a", labels, chunks=(7, 30, 50))
    right = write_zarr(tmp_path / "b", labels, chunks=(45, 20, 20), shards=(90, 40, 40))
    result = compare(left, right, "--threads", threads, ranks=ranks)
    assert result["absent_chunks"] == (13 * 4 * 3 - 3) + (2 * 5 * 6 - 2)
    assert result["indices"]["adjusted_rand"] == 1


def test_a_slice_reads_and_counts_only_its_own_chunks(tmp_path):
    path = write_zarr(tmp_path / "a")
    (path / "c/2/3/2").write_bytes(b"damaged")
    part = f"{path}:[1:10,1:17,1:33]"
    assert "; 4 absent chunks read as the fill value" in run("compare", part, part).stdout


def test_each_candidate_of_a_sweep_has_its_own_absent_chunks(tmp_path):
    group = zarr.create_group(tmp_path / "a.zarr")
    for name, zeros in {"truth": 10, "run1": 0, "run2": 30, "id": 0, "unused": 50}.items():
        group.create_array(name, data=np.arange(1, 101) * (np.arange(100) >= zeros), chunks=(10,))
    output = run("sweep", "a.zarr:truth", "a.zarr:run*", "--json", cwd=tmp_path).stdout
    assert {
        result["candidate"]["source"][-4:]: result["absent_chunks"] for result in json.loads(output)["candidates"]
    } == {"run1": 1, "run2": 4}


@pytest.mark.parametrize("version", [2, 3])
def test_an_ome_image_stands_for_its_full_size_level(tmp_path, other, version):
    image = zarr.create_group(tmp_path / "image.zarr", zarr_format=version)
    for group, data in ((image, OTHER), (image.create_group("labels/cells"), LABELS)):
        group.create_array("half", data=data[::2, ::2, ::2])
        group.create_array("whole", data=data[None, None])
        levels = {"multiscales": [{"datasets": [{"path": "whole"}, {"path": "half"}]}], "range": [np.nan, -np.inf]}
        group.attrs.update({"ome": levels} if version == 3 else levels)
    for labels in ("image.zarr:labels/cells", "image.zarr/labels/cells", "image.zarr/labels"):
        assert counted(labels, "image.zarr:whole", cwd=tmp_path) == expected(LABELS, OTHER)
    assert compare("image.zarr:half", "image.zarr:labels/cells/half", cwd=tmp_path)["items"] == 11 * 25 * 35
    assert failure("compare", "image.zarr:cells", other, cwd=tmp_path).endswith("from labels/cells, whole")
    assert failure("compare", "image.zarr", other, cwd=tmp_path).endswith("from labels/cells, whole")
    (tmp_path / "image.zarr/labels/bare").mkdir()
    (tmp_path / "image.zarr/labels/cells").rename(tmp_path / "image.zarr/labels/bare/cells")
    assert failure("compare", "image.zarr", other, cwd=tmp_path).endswith("from labels/bare/cells, whole")
    image.attrs.update({"ome": levels | {"image-label": {}}} if version == 3 else {"image-label": {}})
    assert counted("image.zarr", other, cwd=tmp_path) == expected(OTHER, OTHER)


def write_with_axes(path, data, axes, way):
    if way == "n5":
        write_tensorstore(path, "n5", data.T, axes=list(axes[::-1]))
    elif way == "zarr3":
        zarr.create_array(path, data=data, dimension_names=list(axes))
    elif way == "xarray":
        zarr.create_array(path, data=data, zarr_format=2, attributes={"_ARRAY_DIMENSIONS": list(axes)})
    else:
        image = {"axes": [{"name": name} for name in axes], "datasets": [{"path": "0"}]}
        zarr.create_group(path, zarr_format=2, attributes={"multiscales": [image]}).create_array("0", data=data)


@pytest.mark.parametrize(
    ("way", "name"), [("n5", ""), ("zarr3", ":[:]"), ("xarray", ""), ("ome", ""), ("ome", ":0"), ("ome", "/0")]
)
def test_axes_in_another_order(tmp_path, way, name):
    cube = np.random.default_rng(0).integers(4, size=(6, 6, 6))
    write_with_axes(tmp_path / "a", cube[None], "tzyx", "zarr3")
    write_with_axes(tmp_path / "same", cube[..., None], "zyxt", way)
    write_with_axes(tmp_path / "turned", cube.T, "XYZ", way)
    assert counted("a", f"same{name}", cwd=tmp_path) == expected(cube, cube)
    assert f"z, y, x, but turned{name} has X, Y, Z" in failure("compare", "a", f"turned{name}", cwd=tmp_path)
    assert counted("a", f"turned{name}", "--by-position", cwd=tmp_path) == expected(cube, cube.T)


@pytest.mark.parametrize("version", [2, 3])
def test_anndata_is_joined_by_its_index(tmp_path, version):
    codes, numbers = draw(5_000, clusters=4)
    names = np.array(["B", "T cell", "é", None])[codes]
    columns = {"type": pd.Categorical(names), "text": pd.array(names, "string"), "number": pd.array(numbers, "Int64")}
    obs = pd.DataFrame(columns, [f"cell-{number}" for number in range(len(codes))])
    with anndata.settings.override(allow_write_nullable_strings=True):
        for name, frame in (("a.zarr", obs), ("b.zarr", obs[::-1])):
            root = zarr.open_group(tmp_path / name, zarr_format=version)
            anndata.io.write_elem(root, "/", anndata.AnnData(obs=frame))
    shutil.rmtree(tmp_path / "b.zarr/var")  # obs is often copied alone
    for column, ranks in (("type", None), ("text", 3)):
        assert counted(f"a.zarr:{column}", "b.zarr:number", cwd=tmp_path, ranks=ranks) == expected(names, numbers)
    assert "/a.zarr:NAME" in failure("compare", "a.zarr/obs/type/codes", "b.zarr:number", cwd=tmp_path)
    assert failure("compare", "a.zarr", "b.zarr", cwd=tmp_path).endswith("from number, text, type")


def test_stores_stack(tmp_path, other):
    write_zarr(tmp_path / "part-2.zarr", LABELS[:10], zarr_format=2)
    write_zarr(tmp_path / "part-10.zarr", LABELS[10:])
    assert counted(tmp_path / "part-*.zarr", other) == expected(LABELS, OTHER)
