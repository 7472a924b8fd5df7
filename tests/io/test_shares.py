"""Ranks divide the reading: together they read little more than one process does, and find the same."""

import gzip
import json
import subprocess

import numpy as np
import pandas as pd
import pytest
from cells import counted, expected
from PIL import Image
from program import PROGRAM, compare, failure, mpirun, write_hdf5

RANKS = 5
FILES = 20


def read_by_each(*words, ranks, cwd):
    """The result, and the bytes that each rank read. A shell is charged with what its child has read."""
    script = '"$@"; grep rchar /proc/$$/io >> read.txt'
    launcher = [mpirun(), "-n", str(ranks)] if ranks > 1 else []
    command = [*launcher, "sh", "-c", script, "sh", PROGRAM, "compare", *words, "--json", "--threads", "1"]
    result = json.loads(subprocess.run(command, cwd=cwd, check=True, capture_output=True, timeout=120).stdout)
    sizes = [int(line.split()[1]) for line in (cwd / "read.txt").read_text().splitlines()]
    (cwd / "read.txt").unlink()
    return result | {"run": None}, sorted(sizes)


def write_csv(frame, path):
    frame.to_csv(path, index=False)


WRITERS = {
    "one.csv": (1, write_csv),
    "parts.csv": (FILES, write_csv),
    "parts.csv.gz": (FILES, lambda frame, path: path.write_bytes(gzip.compress(frame.to_csv(index=False).encode(), 1))),
    # A rank reads about 2 MB to look at the start of its share, so it needs more.
    "parts.parquet": (5 * FILES, lambda frame, path: frame.to_parquet(path, index=False)),
    "parts.h5": (FILES, lambda frame, path: write_hdf5(path, id=frame.id, k=frame.k)),
    "parts.npz": (FILES, lambda frame, path: np.savez_compressed(path, id=frame.id, k=frame.k)),
}


@pytest.mark.unsanitized
@pytest.mark.parametrize("kind", WRITERS)
def test_no_rank_reads_much_more_than_its_share(tmp_path, kind):
    files, write = WRITERS[kind]
    random = np.random.default_rng(1)
    ids = random.integers(1 << 60, size=max(400_000, 10_000 * files))
    for side in "ab":
        (tmp_path / side).mkdir()
        frame = pd.DataFrame({"id": random.permutation(ids), "k": random.integers(100, size=len(ids))})
        for part, rows in enumerate(np.array_split(np.arange(len(ids)), files)):
            write(frame.iloc[rows], tmp_path / side / f"{part}-{kind}")
    write(frame[:10], tmp_path / kind)

    def beyond_start_up(ranks):
        result, sizes = read_by_each("a:k", "b:k", ranks=ranks, cwd=tmp_path)
        _, start_up = read_by_each(f"{kind}:k", f"{kind}:k", ranks=ranks, cwd=tmp_path)
        return result, np.subtract(sizes, start_up[-1])

    alone, (whole,) = beyond_start_up(1)
    by_ranks, shares = beyond_start_up(RANKS)
    assert by_ranks == alone
    assert shares.sum() < 1.3 * whole and shares.max() < 2 * whole / RANKS


@pytest.mark.parametrize("ranks", [2, 5])
def test_line_breaks_in_quotes_may_lie_where_a_share_starts(tmp_path, ranks):
    random = np.random.default_rng(2)
    frame = pd.DataFrame({"reference": random.integers(9, size=60_000), "candidate": random.integers(9, size=60_000)})
    frame["remark"] = ['1,2,"x"\n' * (row % 7) for row in range(len(frame))]
    write_csv(frame, tmp_path / "a.csv")
    assert counted(tmp_path / "a.csv", ranks=ranks) == expected(frame.reference, frame.candidate)


def test_a_wrong_line_is_named_whoever_has_it(tmp_path):
    (tmp_path / "a.csv").write_text("reference,candidate\n" + "1,2\n" * 500_000 + "1,2,3\n" + "1,2\n" * 1000)
    assert "line 500002" in failure("compare", "a.csv", ranks=3, cwd=tmp_path)


def test_plain_and_packed_files_that_are_cut_differently(tmp_path):
    labels = np.random.default_rng(3).integers(30, size=(2, 5000))
    for side, cuts in enumerate([(7, 7, 3000), (100, 4000, 4001, 4999)]):
        (tmp_path / str(side)).mkdir()
        for part, values in enumerate(np.split(labels[side], cuts)):
            np.savetxt(tmp_path / str(side) / f"{part}.txt{'.gz' * (part % 2)}", values, fmt="%d")
    for ranks in 2, 3, 16:
        assert counted("0", "1", ranks=ranks, cwd=tmp_path) == expected(*labels)


def test_files_are_compared_with_those_of_other_ranks(tmp_path):
    (tmp_path / "a").mkdir()
    for part, mode in enumerate(["L", "L", "L", "RGB"]):
        Image.new(mode, (4, 4)).save(tmp_path / f"a/{part}.png")
    message = failure("compare", "a", "a", "--stack", cwd=tmp_path)
    assert "3.png has" in message
    assert failure("compare", "a", "a", "--stack", ranks=3, cwd=tmp_path) == message


def test_categories_stay_apart_whichever_file_has_them(tmp_path):
    (tmp_path / "a").mkdir()
    for part, names in enumerate([["1", "2"], ["2", "2"], ["01", "2"]]):
        pd.DataFrame({"k": pd.Categorical(names)}).to_parquet(tmp_path / f"a/{part}.parquet", index=False)
    for ranks in None, 3:
        assert compare("a:k", "a:k", ranks=ranks, cwd=tmp_path)["reference"]["clusters"] == 3
