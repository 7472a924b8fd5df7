"""Zarr and N5 stores, written by their own libraries."""

import numcodecs
import numpy as np
import tensorstore
import zarr
from cells import draw
from zarr import codecs

SHAPE = (21, 50, 70)
CHUNK = (8, 16, 32)
LABELS, OTHER = draw(SHAPE)
LABELS[:9, :33] = 0  # so that writers leave some chunks out
WORDS = np.array(["nul", "é", "T cell", "x" * 300, *"abcdefghijklmnop"])


def write_zarr(path, data=LABELS, chunks=CHUNK, **layout):
    zarr.create_array(path, shape=data.shape, chunks=chunks, **{"dtype": data.dtype} | layout)[...] = data
    return path


def write_tensorstore(path, driver, data, **metadata):
    spec = {"driver": driver, "kvstore": f"file://{path}/", "metadata": metadata}
    tensorstore.open(spec, create=True, dtype=data.dtype, shape=data.shape).result().write(data).result()
    return path


def codec(name, **configuration):
    return {"name": name, "configuration": configuration}


def version_2(**layout):
    return {"zarr_format": 2} | layout


ZARR_LAYOUTS = {
    "2 raw": version_2(compressors=None),
    "2 Fortran": version_2(order="F"),
    "2 nested": version_2(chunk_key_encoding={"name": "v2", "separator": "/"}),
    "2 big-endian": version_2(dtype=">i2"),
    "2 zlib": version_2(compressors=numcodecs.Zlib()),
    "2 gzip": version_2(compressors=numcodecs.GZip()),
    "2 lz4": version_2(compressors=numcodecs.LZ4()),
    "2 filters": version_2(filters=[numcodecs.Shuffle(4), numcodecs.CRC32C()], compressors=numcodecs.Zstd()),
    "2 no fill": version_2(fill_value=None),
    **{
        f"2 blosc {name} {shuffle}": version_2(compressors=numcodecs.Blosc(name, shuffle=shuffle))
        for name, shuffle in [("lz4", 1), ("zstd", 2), ("blosclz", 0), ("zlib", 1), ("lz4hc", 2)]
    },
    "3 defaults": {},
    "3 one large chunk": {"chunks": (32, 64, 128)},
    "3 dots": {"chunk_key_encoding": {"name": "default", "separator": "."}},
    "3 old keys": {"chunk_key_encoding": {"name": "v2"}},
    "3 big-endian": {"serializer": codecs.BytesCodec(endian="big"), "compressors": None},
    "3 chain": {"compressors": [codecs.GzipCodec(), codecs.BloscCodec(), codecs.Crc32cCodec()]},
    "3 numcodecs": {"compressors": [codec("numcodecs.shuffle", elementsize=4), codec("numcodecs.lz4")]},
    "3 transposed": {"filters": [codecs.TransposeCodec(order=(1, 2, 0))]},
    "3 shards": {"shards": (16, 32, 64)},
    "3 index first": {"shards": {"shape": (8, 48, 32), "index_location": "start"}},
}


def sharded(shape, inner, endian="little"):
    index = [codec("bytes", endian=endian), codec("crc32c")]
    return codec("sharding_indexed", chunk_shape=shape, codecs=inner, index_codecs=index)
