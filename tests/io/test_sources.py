"""PATH[:NAME], directories and globs, and the formats that are named and refused."""

import gzip
import lzma
import pickle
import zipfile

import numpy as np
import pytest
import scipy.io
from cells import counted, draw, expected, write_npy
from PIL import Image
from program import failure, write_hdf5

REFERENCE, CANDIDATE = draw(120)


def test_path_is_the_longest_prefix_that_exists(tmp_path):
    write_hdf5(tmp_path / "run", other=CANDIDATE)
    path = write_hdf5(tmp_path / "run:[1].h5", **{"group/k:3": REFERENCE, "note": "a scalar is no choice"})
    assert counted(f"{path}:/group/k:3", tmp_path / "run") == expected(REFERENCE, CANDIDATE)
    assert counted(path, f"{tmp_path}/run:other") == expected(REFERENCE, CANDIDATE)


def test_choices_are_listed(tmp_path):
    path = write_hdf5(tmp_path / "a.h5", k10=REFERENCE, k2=CANDIDATE)
    assert failure("compare", path, path).endswith(f"{path}:NAME, from k2, k10")
    assert "no dataset k3" in failure("compare", f"{path}:k2", f"{path}:k3")


@pytest.mark.parametrize("pattern", ["", "/part-*", "/part-*.h5:labels"])
def test_files_join_in_natural_order(tmp_path, pattern):
    whole = write_npy(tmp_path / "whole.npy", CANDIDATE)
    folder = tmp_path / "run"
    folder.mkdir()
    for number, part in enumerate(np.split(REFERENCE, 12)):
        write_hdf5(folder / f"part-{number:0{number % 3}}.h5", labels=part)
    for name in ["part-12.h5.partial", "part-3.h5.tmp", "part-3.h5~", ".DS_Store", "_SUCCESS"]:
        (folder / name).write_text("")
    assert counted(f"{folder}{pattern}", whole) == expected(REFERENCE, CANDIDATE)


@pytest.mark.parametrize(
    ("source", "problem"),
    [
        ("absent.h5:labels", "absent.h5: no such file"),
        ("part-*.h5:labels", "no file matches part-*.h5"),
        (":labels", "has no path"),
        ("empty", "holds no files"),
        ("mixed", "differ in format"),
        ("dangling", "dangling/1.npy"),
        ("mixed/1.npy:labels", "nothing in it named labels"),
        ("store.zarr:leiden", "store.zarr has no dataset"),
    ],
)
def test_sources_that_give_no_labels(tmp_path, source, problem):
    for folder in ["empty", "mixed", "dangling", "store.zarr"]:
        (tmp_path / folder).mkdir()
    write_npy(tmp_path / "mixed/1.npy", REFERENCE)
    write_hdf5(tmp_path / "mixed/2.h5", labels=REFERENCE)
    (tmp_path / "dangling/1.npy").symlink_to("nowhere")
    (tmp_path / "store.zarr/.zgroup").write_text('{"zarr_format": 2}')
    assert problem in failure("compare", source, source, cwd=tmp_path)


def write_workbook(path):
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("xl/workbook.xml", "<workbook/>")


OTHER_FORMATS = {
    "a.feather": ("Feather 1", lambda path: path.write_bytes(b"FEA1" + bytes(8))),
    "a.xlsx": ("xlsx", write_workbook),
    "a.mat": ("MATLAB 5", lambda path: scipy.io.savemat(path, {"labels": REFERENCE})),
    "a.jpg": ("JPEG", lambda path: Image.new("L", (8, 8)).save(path)),
    "a.rds": ("R data", lambda path: path.write_bytes(lzma.compress(b"X\n\0\0\0\3"))),
    "a.pkl": ("pickle", lambda path: path.write_bytes(pickle.dumps(REFERENCE))),
    "a.npy.gz": ("gzipped npy", lambda path: path.write_bytes(gzip.compress(b"\x93NUMPY"))),
    "a.raw": ("binary", REFERENCE.tofile),
}


@pytest.mark.parametrize("name", OTHER_FORMATS)
def test_other_formats_are_named(tmp_path, name):
    title, write = OTHER_FORMATS[name]
    write(tmp_path / name)
    what, way_out = failure("compare", name, name, cwd=tmp_path).split(", which clustcmp does not read; ")
    assert title in what.removeprefix(f"clustcmp: {name}") and way_out


def test_text_may_begin_like_another_format(tmp_path):
    (tmp_path / "a.txt").write_text("PAR1\nPAR2\nPAR1\n")
    assert counted(tmp_path / "a.txt", tmp_path / "a.txt") == {("PAR1", "PAR1"): 2, ("PAR2", "PAR2"): 1}


@pytest.mark.parametrize("ranks", [None, 3])
def test_a_pipe_is_read_once(tmp_path, ranks):
    lines = "".join(f"{label}\n" for label in REFERENCE)
    other = write_npy(tmp_path / "b.npy", CANDIDATE)
    assert counted("-", other, input=lines, ranks=ranks) == expected(REFERENCE, CANDIDATE)


def test_a_pipe_that_is_needed_again_is_named():
    message = failure("compare", "/dev/stdin:k", "/dev/stdin:l", "--map-candidate", "-", input="k,l\n1,1\n2,1\n")
    assert "/dev/stdin is a pipe, and this run reads it more than once" in message
