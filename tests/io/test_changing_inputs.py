"""An input that is replaced or overwritten during a run is an error, never a mixture."""

import os
import subprocess

import h5py
import numpy as np
import pytest
from program import command

ITEMS = 1000


def save_hdf5(path, labels):
    with h5py.File(path, "w", locking=False) as file:
        file.create_dataset("labels", data=labels, compression="gzip")


WRITERS = {"npy": np.save, "h5": save_hdf5, "txt": lambda path, labels: np.savetxt(path, labels, "%d")}


def compare_around(source, folder, change):
    """The candidate is a pipe, so the run waits for it after it has first seen the reference."""
    os.mkfifo(folder / "pipe")
    words = command("compare", source, folder / "pipe")
    with subprocess.Popen(words, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as job:
        with open(folder / "pipe", "w") as pipe:
            change()
            pipe.write("1\n2\n" * (ITEMS // 2))
        printed, message = job.communicate(timeout=60)
    return job.returncode, printed, message


@pytest.mark.parametrize("ending", WRITERS)
@pytest.mark.parametrize("how", ["replaced", "overwritten", "cut", "removed"])
def test_a_changed_file(tmp_path, ending, how):
    path, fresh = tmp_path / f"a.{ending}", tmp_path / f"fresh.{ending}"
    WRITERS[ending](path, np.arange(ITEMS) % 2 + 1)
    WRITERS[ending](fresh, np.arange(ITEMS) // 2 % 2 + 1)
    for file in path, fresh:
        os.utime(file, (1e9, 1e9))
    changes = {
        "replaced": lambda: fresh.rename(path),
        "overwritten": lambda: path.write_bytes(fresh.read_bytes()),
        "cut": lambda: os.truncate(path, 100),
        "removed": path.unlink,
    }
    message = f"clustcmp: {path} changed while it was being read; compare it again when nothing is writing it\n"
    assert compare_around(path, tmp_path, changes[how]) == (1, "", message)


@pytest.mark.unsanitized
def test_a_file_that_changes_after_its_last_opening(tmp_path):
    path = tmp_path / "a.npy"
    labels = np.lib.format.open_memmap(path, "w+", "i1", (2 * 10**9,))
    os.utime(path, (1e9, 1e9))
    words = command("compare", path, path, "--progress", "--threads", 1)
    with subprocess.Popen(words, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as job:
        assert "counting" in job.stderr.readline()
        labels[-1] = 1
        printed, message = job.communicate(timeout=100)
    assert (job.returncode, printed) == (1, "") and "changed while it was being read" in message
