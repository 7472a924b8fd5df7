"""File systems without locks, and limits on the address space, change no result."""

import errno
import json
import os
import resource
import subprocess

import h5py
import numpy as np
import pytest
from program import ROOT, compare, failure, run, write_hdf5

SIZES = ("--items", "100k", "--clusters", 30)
ENOTSUPP = 524  # the kernel's own code, which errno does not name


@pytest.fixture(scope="module", params=[errno.ENOLCK, ENOTSUPP], ids=["NFS", "DVS"])
def no_locks(request, tmp_path_factory):
    shim = tmp_path_factory.mktemp("shim") / "no_locks.so"
    subprocess.run(["cc", "-shared", "-fPIC", ROOT / "tests/support/no_locks.c", "-o", shim], check=True)
    return os.environ | {"LD_PRELOAD": str(shim), "FLOCK_ERRNO": str(request.param)}


@pytest.mark.unsanitized
@pytest.mark.parametrize(("options", "ranks"), [((), None), ((), 2), (("--shards", 2), None)])
def test_writing_and_reading_without_locks(tmp_path, no_locks, options, ranks):
    out, table = tmp_path / "out.h5", tmp_path / "table.h5"
    run("generate", out, *SIZES, *options)
    expected = compare(out)
    run("generate", out, *SIZES, *options, ranks=ranks, env=no_locks)
    assert compare(out, "--save-table", table, ranks=ranks, env=no_locks) == expected
    assert compare(table, env=no_locks)["indices"] == expected["indices"]


@pytest.mark.unsanitized
def test_links_and_virtual_datasets_without_locks(tmp_path, no_locks):
    for name in ("linked", "mapped"):
        write_hdf5(tmp_path / f"{name}.h5", labels=[1, 2, 2, 3])
    layout = h5py.VirtualLayout((4,), "i8")
    layout[:] = h5py.VirtualSource("mapped.h5", "labels", (4,))
    path = write_hdf5(tmp_path / "both.h5", reference=h5py.ExternalLink("linked.h5", "labels"))
    with h5py.File(path, "a") as file:
        file.create_virtual_dataset("candidate", layout)
    result = compare(path, env=no_locks)
    assert (result["cells"], result["indices"]["adjusted_rand"]) == (3, 1)


@pytest.mark.unsanitized
def test_locks_that_the_user_insists_on(tmp_path, no_locks):
    path = write_hdf5(tmp_path / "a.h5", reference=[1], candidate=[1])
    assert "cannot be locked" in failure("compare", path, env=no_locks | {"HDF5_USE_FILE_LOCKING": "TRUE"})


def test_a_file_that_is_being_written_is_refused(tmp_path):
    path = write_hdf5(tmp_path / "a.h5", reference=[1], candidate=[1])
    with h5py.File(path, "a"):
        assert "another program is writing it" in failure("compare", path)


@pytest.mark.unsanitized
@pytest.mark.parametrize("stack_megabytes", [8, 100])
def test_threads_leave_the_address_space_to_the_table(tmp_path, stack_megabytes):
    sides = np.random.default_rng(1).integers(500_000, size=(2, 3_000_000), dtype=np.int32)
    path = write_hdf5(tmp_path / "a.h5", reference=sides[0], candidate=sides[1])
    words = ("compare", path, "--pairing", "mmm", "--json", "--threads", 64)
    expected = json.loads(run(*words).stdout)
    for megabytes in (600, 900, 1500, 4000):

        def cap(limit=megabytes << 20):
            resource.setrlimit(resource.RLIMIT_STACK, (stack_megabytes << 20,) * 2)
            resource.setrlimit(resource.RLIMIT_AS, (limit, limit))

        result = json.loads(run(*words, preexec_fn=cap).stdout)
        assert result | {"run": None} == expected | {"run": None}
    assert result["run"]["threads"] > 1
