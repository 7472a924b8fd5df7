"""Runs the built program as a user does."""

import json
import os
import re
import subprocess
from pathlib import Path

import h5py
import pytest

ROOT = Path(__file__).parents[2]
PROGRAM = Path(os.environ.get("CLUSTCMP", ROOT / "build/clustcmp")).resolve()
MPIRUN = os.environ.get("MPIRUN", "mpirun")  # empty for a build without MPI


def mpirun():
    return MPIRUN or pytest.skip("needs a build with MPI")


def command(*words, ranks=None):
    launcher = [mpirun(), "-n", ranks] if ranks else []
    return [str(word) for word in (*launcher, PROGRAM, *words)]


def without_launcher(messages):
    """Open MPI 5 reports a rank's exit code between rules, and at times its own errors in ending the rest."""
    return re.sub(r"-+\nprterun detected (.|\n)*?\n-+\n|\[.*\] PMIX ERROR: .*\n", "", messages)


def run(*words, ranks=None, code=0, **options):
    """Runs alone or under mpirun, and checks the exit code."""
    done = subprocess.run(command(*words, ranks=ranks), capture_output=True, text=True, timeout=120, **options)
    done.stderr = without_launcher(done.stderr)
    assert done.returncode == code, done.stderr
    return done


def compare(*words, **options):
    """The JSON result, less the part that may differ between runs."""
    result = json.loads(run("compare", *words, "--json", **options).stdout)
    del result["run"]
    return result


def failure(*words, code=1, **options):
    """The one message of a run that must fail."""
    done = run(*words, code=code, **options)
    lines = [line for line in done.stderr.splitlines() if not line.startswith("clustcmp: note: ")]
    assert done.stdout == ""
    assert len(lines) == 1 and lines[0].startswith("clustcmp: "), done.stderr
    return lines[0]


def write_hdf5(path, **datasets):
    with h5py.File(path, "w") as file:
        file.update(datasets)
    return path
