"""NumPy's archives."""

import io
import zipfile

import numpy as np
import pytest
from cells import counted, draw, expected
from program import failure

REFERENCE, CANDIDATE = draw((300, 410))
SAVERS = pytest.mark.parametrize("save", [np.savez, np.savez_compressed])


@SAVERS
@pytest.mark.parametrize("ranks", [None, 3])
def test_arrays_by_name(tmp_path, save, ranks):
    path = tmp_path / "a.npz"
    save(path, **{"größe": REFERENCE.astype(">i2"), "objects": [None], "run/k": np.asfortranarray(CANDIDATE)})
    assert counted(f"{path}:größe", f"{path}:run/k", ranks=ranks) == expected(REFERENCE, CANDIDATE)
    assert failure("compare", path, path).endswith("from größe, objects, run/k")
    assert "pickled" in failure("compare", f"{path}:objects", f"{path}:objects")


@SAVERS
def test_files_stack_and_ids_join(tmp_path, save):
    save(tmp_path / "a1.npz", id=["p", "q"], label=["x", "x"])
    save(tmp_path / "a2.npz", id=["r"], label=["y"])
    save(tmp_path / "b.npz", id=["r", "q", "p"], label=[7, 8, 8])
    assert counted(f"{tmp_path}/a*.npz:label", f"{tmp_path}/b.npz:label") == {("x", 8): 2, ("y", 7): 1}


@SAVERS
def test_a_cut_or_corrupt_archive_gives_one_message(tmp_path, save):
    path = tmp_path / "a.npz"
    save(path, REFERENCE)
    whole = bytearray(path.read_bytes())
    for length in range(50, len(whole) - 200, len(whole) // 10):
        path.write_bytes(whole[:length])
        assert "truncated" in failure("compare", path, path)
    whole[len(whole) // 2] ^= 1
    path.write_bytes(whole)
    assert "damaged" in failure("compare", path, path)


@pytest.mark.parametrize("method", [zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED])
@pytest.mark.parametrize(("shape", "problem"), [((20,), "claims 20 items"), ((2**40, 2**40), "the limit")])
def test_a_header_that_claims_too_much(tmp_path, method, shape, problem):
    header = io.BytesIO()
    np.lib.format.write_array_header_1_0(header, {"descr": "|u1", "fortran_order": False, "shape": shape})
    with zipfile.ZipFile(tmp_path / "a.npz", "w", method) as archive:
        archive.writestr("a.npy", header.getvalue() + bytes(10))
    assert problem in failure("compare", tmp_path / "a.npz", tmp_path / "a.npz")
