"""The package's Arrow and HDF5 and the user's share a process."""

import os
import subprocess
import sys
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from program import write_hdf5

import clustcmp

OURS = "import clustcmp; print(clustcmp.compare('a.parquet:x', 'a.h5:y').items)"
THEIRS = "import h5py, pyarrow.parquet as pq; print(len(pq.read_table('a.parquet')), len(h5py.File('a.h5')['y'][:]))"


@pytest.mark.parametrize("steps", [(OURS, THEIRS, OURS), (THEIRS, OURS, THEIRS)])
def test_either_may_come_first(tmp_path, steps):
    pq.write_table(pa.table({"x": ["a", "a", "b"]}), tmp_path / "a.parquet")
    write_hdf5(tmp_path / "a.h5", y=[5, 6, 6])
    environment = os.environ | {"PYTHONPATH": str(Path(clustcmp.__file__).parents[1])}
    output = subprocess.check_output([sys.executable, "-c", "\n".join(steps)], cwd=tmp_path, env=environment)
    assert output.split() == [b"3"] * (steps.count(OURS) + 2 * steps.count(THEIRS))
