import subprocess
import sys
from pathlib import Path

import pytest
from program import PROGRAM
from sklearn.metrics import adjusted_rand_score

REFERENCE, CANDIDATE = [0, 0, 0, 1, 1, 1], [7, 7, 8, 8, 9, 9]  # as in consumer/main.cpp


def output(*words, cwd):
    done = subprocess.run(words, cwd=cwd, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def prefix(tmp_path_factory):
    """An installation that has been moved, as a package's is."""
    folder = tmp_path_factory.mktemp("install")
    output("cmake", "--install", PROGRAM.parents[1], "--prefix", folder / "first", cwd=folder)
    return (folder / "first").rename(folder / "moved")


def test_the_installed_program_reads_every_format_with_its_own_libraries(prefix, tmp_path):
    output(sys.executable, Path(__file__).parent / "every_format.py", prefix / "bin/clustcmp", cwd=tmp_path)
    assert "site-packages" not in output("ldd", *prefix.glob("*/clustcmp/libclustcmp_arrow.so"), cwd=tmp_path)


def test_an_outside_project_links_the_core(prefix, tmp_path):
    output("cmake", Path(__file__).parent / "consumer", f"-DCMAKE_PREFIX_PATH={prefix}", cwd=tmp_path)
    output("cmake", "--build", ".", cwd=tmp_path)
    assert output("./consumer", cwd=tmp_path) == f"4 {adjusted_rand_score(REFERENCE, CANDIDATE):.6f}\n"
