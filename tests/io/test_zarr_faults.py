"""Stores that are damaged, unknown, too large, changing, or in an output's way."""

import json
import signal
import subprocess
import time
from pathlib import Path

import pytest
import zarr
from program import command, failure
from stores import LABELS, WORDS, ZARR_LAYOUTS, codec, sharded, write_tensorstore, write_zarr

pytestmark = pytest.mark.filterwarnings("ignore::Warning")


@pytest.mark.parametrize("spoil", [lambda data: b"", lambda data: data[:-5], lambda data: data + bytes(1 << 20)])
@pytest.mark.parametrize(
    "layout", ["2 raw", "2 gzip", "2 lz4", "2 blosc lz4 1", "3 defaults", "3 shards", "text", "n5"]
)
def test_a_damaged_chunk_is_named(tmp_path, layout, spoil):
    if layout == "n5":
        write_tensorstore(tmp_path, "n5", LABELS, blockSize=[8, 16, 32], compression={"type": "raw"})
    elif layout == "text":
        write_zarr(tmp_path, WORDS[LABELS], dtype=str)
    else:
        write_zarr(tmp_path, **ZARR_LAYOUTS[layout])
    (chunk,) = [path for path in (tmp_path / key for key in ("1.1.1", "c/1/1/1", "1/1/1")) if path.exists()]
    chunk.write_bytes(spoil(chunk.read_bytes()))
    message = failure("compare", tmp_path, tmp_path)
    assert "is damaged" in message and str(chunk) in message


def test_a_checksum_catches_one_bit_on_the_last_rank(tmp_path):
    chunk = write_zarr(tmp_path, compressors=[codec("crc32c")]) / "c/2/3/2"
    data = chunk.read_bytes()
    chunk.write_bytes(bytes([data[0] ^ 1]) + data[1:])
    assert f"{chunk} fails its CRC32C check" in failure("compare", tmp_path, tmp_path, ranks=3)


def test_a_link_to_nowhere_is_not_an_absent_chunk(tmp_path):
    (write_zarr(tmp_path, zarr_format=2) / "0.0.0").symlink_to("not-fetched")
    assert f"cannot read {tmp_path}/0.0.0" in failure("compare", tmp_path, tmp_path)


BYTES = codec("bytes")


@pytest.mark.parametrize(
    ("change", "problem"),
    [
        ({"codecs": [BYTES, codec("numcodecs.bz2")]}, "codec 'numcodecs.bz2'"),
        ({"codecs": [codec("numcodecs.delta"), BYTES]}, "codec 'numcodecs.delta'"),
        ({"codecs": [sharded([8, 16, 32], [BYTES]), "gzip"]}, "codec on whole shards 'gzip'"),
        ({"codecs": [sharded([3, 16, 32], [BYTES])]}, "no valid chunk_shape"),
        ({"codecs": [codec("transpose", order=[0, 1, 1]), BYTES]}, "no valid order"),
        ({"codecs": []}, "no valid codecs"),
        ({"data_type": "complex64"}, "data type 'complex64'"),
        ({"fill_value": 2**31}, "no valid fill_value"),
        ({"chunk_grid": codec("rectilinear")}, "chunk grid 'rectilinear'"),
        ({"chunk_grid": codec("regular", chunk_shape=[8, 0, 32])}, "no valid chunk_shape"),
        ({"chunk_grid": codec("regular", chunk_shape=[2**32] * 3)}, "items in a chunk, which is the limit"),
        (
            {"chunk_grid": codec("regular", chunk_shape=[2**32] * 3), "codecs": [sharded([1, 1, 1], [BYTES])]},
            "chunks in a shard, which is the limit",
        ),
        ({"shape": [2**40] * 3}, "2^63 bytes, which is the limit"),
        ({"shape": [1] * 33}, "32 dimensions"),
        ({"shape": [21, -50, 70]}, "no valid shape"),
        ({"storage_transformers": [codec("packed")]}, "storage transformer 'packed'"),
        ({"offset": {"must_understand": True}}, "extension 'offset'"),
        ({"attributes": json.loads("[" * 200 + "]" * 200)}, "levels, which is the limit"),
    ],
)
def test_metadata_that_is_refused(tmp_path, change, problem):
    metadata = write_zarr(tmp_path, LABELS[:1]) / "zarr.json"
    metadata.write_text(json.dumps(json.loads(metadata.read_text()) | change))
    assert problem in failure("compare", tmp_path, tmp_path)


@pytest.mark.parametrize("source", ["a.zarr:labels", "a.zarr/labels"])
@pytest.mark.parametrize("output", ["a.zarr/labels/c/1/1/1", "a.zarr/labels/c/0/2/9", "a.zarr/a.csv", "link/c/1/1/1"])
def test_no_output_goes_into_a_store(tmp_path, source, output):
    write_zarr(tmp_path / "a.zarr", name="labels")
    (tmp_path / "link").symlink_to("a.zarr/labels")

    def contents():
        return {path: path.read_bytes() for path in (tmp_path / "a.zarr").rglob("*") if path.is_file()}

    before = contents()
    assert "one of the inputs" in failure("compare", source, source, "--pairs", output, cwd=tmp_path)
    assert contents() == before


def bytes_read(process):
    return int(Path(f"/proc/{process.pid}/io").read_text().split()[1])


@pytest.mark.parametrize(
    ("key", "change"), [("0", Path.touch), ("0", Path.unlink), ("1", Path.touch), ("9999", Path.touch)]
)
def test_a_chunk_that_changes_during_the_run(tmp_path, key, change):
    """The run is held once it has read chunk 0 and found 1 absent, and long before it comes to 9999."""
    size = 1 << 18
    array = zarr.create_array(tmp_path, shape=10_000 * size, chunks=size, dtype="u1", zarr_format=2, compressors=None)
    array[0] = array[2 * size : 40 * size] = array[-1] = 1
    words = command("compare", tmp_path, tmp_path, "--threads", 1)
    with subprocess.Popen(words, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as process:
        while bytes_read(process) < 20 * size and process.poll() is None:
            time.sleep(0.001)
        process.send_signal(signal.SIGSTOP)
        time.sleep(0.05)  # longer than a tick of the file system's clock
        change(tmp_path / key)
        process.send_signal(signal.SIGCONT)
        output, errors = process.communicate()
    assert (process.returncode, output) == (1, "")
    assert f"{tmp_path / key} changed while it was being read" in errors
