"""The package's Arrow and the user's share a process."""

import os
import subprocess
import sys
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import clustcmp

OURS = "import clustcmp; print(clustcmp.compare('a.parquet:x', 'a.parquet:y').items)"
THEIRS = "import pyarrow.parquet; print(pyarrow.parquet.read_table('a.parquet').num_rows)"


@pytest.mark.parametrize("steps", [(OURS, THEIRS, OURS), (THEIRS, OURS, THEIRS)])
def test_either_may_come_first(tmp_path, steps):
    pq.write_table(pa.table({"x": [1, 1, 2], "y": ["a", "b", "b"]}), tmp_path / "a.parquet")
    environment = os.environ | {"PYTHONPATH": str(Path(clustcmp.__file__).parents[1])}
    output = subprocess.check_output([sys.executable, "-c", "\n".join(steps)], cwd=tmp_path, env=environment)
    assert output.split() == [b"3"] * 3
