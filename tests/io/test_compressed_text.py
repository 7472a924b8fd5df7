"""Compressed text gives what plain text gives, or one message."""

import bz2
import gzip
import io
import lzma
import resource
import struct
import zipfile
import zlib

import numpy as np
import pyarrow as pa
import pytest
from cells import counted, draw, expected
from program import compare, failure

REFERENCE, CANDIDATE = draw(40_000)
TEXT = "".join(f"{a},{b}\n" for a, b in [("reference", "candidate"), *zip(REFERENCE, CANDIDATE, strict=True)]).encode()


def zipped(*files):
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files:
            archive.writestr(name, content)
    return stream.getvalue()


STREAMS = {
    "gz": gzip.compress,
    "bz2": bz2.compress,
    "xz": lzma.compress,
    "zst": lambda text: pa.compress(text, "zstd", asbytes=True),
}
PACKERS = STREAMS | {"zip": lambda text: zipped(("run/", ""), ("run/a.csv", text), ("__MACOSX/._a.csv", "\0"))}


@pytest.mark.parametrize("ending", PACKERS)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_each_compression(write, ending, encoding):
    path = write(f"a.csv.{ending}", PACKERS[ending](TEXT.decode().encode(encoding)))
    assert counted(path, ranks=2 if encoding == "utf-8" else None) == expected(REFERENCE, CANDIDATE)


@pytest.mark.parametrize("ending", STREAMS)
def test_streams_end_to_end(write, ending):
    pack = STREAMS[ending]
    assert counted(write("a", pack(TEXT[:1001]) + pack(b"") + pack(TEXT[1001:]))) == expected(REFERENCE, CANDIDATE)


def block_gzip(text):
    packer = zlib.compressobj(0, zlib.DEFLATED, -15)
    header = b"\x1f\x8b\x08\x04\0\0\0\0\0\xff\6\0BC\2\0\0\0"
    return header + packer.compress(text) + packer.flush() + struct.pack("<II", zlib.crc32(text), len(text))


@pytest.mark.parametrize("lines", range(131_038, 131_048))
def test_a_block_header_may_straddle_any_read(write, lines):
    path = write("a.gz", block_gzip(b"1\n" * lines) + block_gzip(b"2\n2\n") + bytes(100))
    assert counted(path, path) == {(1, 1): lines, (2, 2): 2}


@pytest.mark.parametrize("ending", PACKERS)
def test_a_cut_file(write, ending):
    packed = PACKERS[ending](TEXT)
    assert "truncated" in failure("compare", write("a", packed[: len(packed) // 2]))


@pytest.mark.parametrize("ending", ["gz", "bz2", "xz", "zip"])
def test_a_changed_byte(write, ending):
    packed = bytearray(gzip.compress(TEXT, 0) if ending == "gz" else PACKERS[ending](TEXT))
    packed[packed.index(b"7", 5000)] = ord("8")
    assert "damaged" in failure("compare", write("a", bytes(packed)))


@pytest.mark.parametrize("ending", STREAMS)
@pytest.mark.parametrize("first_byte", [b"x", b"\0"])
@pytest.mark.parametrize("rest", [b"1,2\n", TEXT[20:]], ids=["short", "long"])
def test_a_later_stream_is_not_lost_with_its_first_byte(write, ending, first_byte, rest):
    pack = STREAMS[ending]
    assert "damaged" in failure("compare", write("a", pack(TEXT) + first_byte + pack(rest)[1:]))


def test_a_zip_of_several_files(write):
    assert "several files" in failure("compare", write("a.zip", zipped(("a.csv", TEXT), ("b.csv", TEXT))))


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_more_shards_than_descriptors(write, tmp_path, pack):
    for number in range(1100):
        write(f"part-{number}", pack(f"reference,candidate\n{number},{number % 7}\n".encode()))

    def limit():
        resource.setrlimit(resource.RLIMIT_NOFILE, (32, 32))

    assert counted(tmp_path, "--threads", 3, preexec_fn=limit) == expected(np.arange(1100), np.arange(1100) % 7)
    assert compare(tmp_path, ranks=3)["items"] == 1100
