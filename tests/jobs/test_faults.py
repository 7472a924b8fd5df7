"""Each fault ends the job promptly with a message, and leaves the earlier output alone."""

import os
import resource
import shlex
import signal
import subprocess
from contextlib import contextmanager
from pathlib import Path

import h5py
import numpy as np
import pytest
from program import command, failure, mpirun, run, without_launcher, write_hdf5

EARLIER = b"an earlier output"
LONG_GENERATION = ("--items", "400M", "--clusters", 10, "--threads", 1)


@pytest.fixture
def output(tmp_path):
    """An earlier output, which must be all that shows in its folder afterwards."""
    path = tmp_path / "outputs/output.h5"
    path.parent.mkdir()
    path.write_bytes(EARLIER)
    yield path
    assert path.read_bytes() == EARLIER
    assert [file for file in path.parent.iterdir() if file.suffix != ".partial"] == [path]


@pytest.fixture
def labels(tmp_path):
    sides = np.random.default_rng(1).integers(100_000, size=(2, 200_000))
    return write_hdf5(tmp_path / "labels.h5", reference=sides[0], candidate=sides[1])


def leftovers(output):
    return list(output.parent.glob(".*"))


@contextmanager
def at_work(*words, ranks=None):
    """A job that has reported its first progress."""
    talkative = os.environ | {"OMPI_MCA_orte_execute_quiet": "0", "OMPI_MCA_odls_base_sigkill_timeout": "1"}
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen(command(*words, "--progress", ranks=ranks), env=talkative, **pipes) as job:
        try:
            assert "%" in job.stderr.readline()
            yield job
        finally:
            job.terminate()


def rank_processes(pid):
    children = "".join(path.read_text() for path in Path(f"/proc/{pid}/task").glob("*/children")).split()
    return sorted(rank for child in children for rank in rank_processes(int(child))) or [pid]


def ending(job):
    printed, message = job.communicate(timeout=20)
    assert job.returncode != 0 and '"items"' not in printed
    return printed + message


@pytest.fixture(params=["counting", "writing"])
def long_job(request, endless_input, output):
    counting = ("compare", endless_input, "--json", "--save-table", output)
    return counting if request.param == "counting" else ("generate", output, *LONG_GENERATION)


def test_a_killed_rank(long_job):
    with at_work(*long_job, ranks=2) as job:
        os.kill(rank_processes(job.pid)[-1], signal.SIGKILL)
        assert "signal 9" in ending(job)


@pytest.mark.parametrize("ranks", [None, 2])
def test_sigterm(long_job, output, ranks):
    with at_work(*long_job, ranks=ranks) as job:
        for rank in rank_processes(job.pid):  # Slurm's time limit signals every task
            os.kill(rank, signal.SIGTERM)
        assert ending(job).count("stopped by SIGTERM") == 1
    assert leftovers(output) == []


def test_what_a_killed_generator_leaves_is_refused(output):
    with at_work("generate", output, *LONG_GENERATION) as job:
        job.kill()
        ending(job)
    (leftover,) = leftovers(output)
    assert leftover.name in failure("compare", leftover)
    leftover.unlink()


OUTPUTS = {
    "generate": ("out.h5", "generate out.h5 --items 2M --clusters 10"),
    "shards": ("out.h5", "generate out --shards 4 --items 2M --clusters 10"),
    "hdf5 table": ("out.h5", "compare ../labels.h5 --save-table out.h5"),
    "csv table": ("out.csv", "compare ../labels.h5 --save-table out.csv"),
    "pairs": ("out.csv", "compare ../labels.h5 --pairs out.csv"),
    "report": ("out.html", "compare ../labels.h5 --report out.html"),
}
PRIVATE_MOUNTS = ["unshare", "--map-root-user", "--mount"]


@pytest.mark.skipif(subprocess.run([*PRIVATE_MOUNTS, "true"]).returncode != 0, reason="needs user namespaces")
@pytest.mark.parametrize(("kind", "ranks"), [*((kind, None) for kind in OUTPUTS), ("generate", 3), ("shards", 3)])
def test_a_full_disk(labels, kind, ranks):
    name, words = OUTPUTS[kind]
    (labels.parent / "disk").mkdir()
    script = f"""
        mount -t tmpfs -o size={"8k" if kind == "report" else "1m"} tmpfs disk && cd disk && echo earlier > {name}
        {shlex.join(command(*words.split(), "--quiet", ranks=ranks))}
        echo $?; ls -A; cat {name}
    """
    done = subprocess.run(
        [*PRIVATE_MOUNTS, "sh", "-c", script], cwd=labels.parent, capture_output=True, text=True, timeout=60
    )
    assert done.stdout.split() == ["1", name, "earlier"]
    (message,) = (line for line in done.stderr.splitlines() if line.startswith("clustcmp: "))
    assert "cannot write" in message and ".partial" not in message
    assert ranks or (done.stderr == message + "\n" and "space" in message)


def test_a_shard_that_one_rank_cannot_read(tmp_path, output):
    for node in ("good", "bad"):
        (tmp_path / node / "shards").mkdir(parents=True)
        for shard in (1, 2):
            write_hdf5(tmp_path / node / f"shards/part-{shard}.h5", reference=[1, 2], candidate=[1, 1])
    os.truncate(tmp_path / "bad/shards/part-2.h5", 100)
    rank = command("compare", "shards", "--save-table", output)
    words = [mpirun(), "-n", "1", "-wdir", tmp_path / "good", *rank, ":", "-n", "1", "-wdir", tmp_path / "bad", *rank]
    done = subprocess.run(words, capture_output=True, text=True, timeout=60)
    assert done.returncode == 1 and without_launcher(done.stderr).count("\n") == 1 and "part-2.h5" in done.stderr


@pytest.mark.parametrize("ranks", [None, 3])
def test_a_corrupt_chunk(tmp_path, output, ranks):
    path = tmp_path / "corrupt.h5"
    with h5py.File(path, "w") as file:
        for side in ("reference", "candidate"):
            dataset = file.create_dataset(side, data=np.arange(90_000) % 77, chunks=(10_000,), compression="gzip")
        last_chunk = dataset.id.get_chunk_info(8)
    with open(path, "r+b") as file:
        file.seek(last_chunk.byte_offset + last_chunk.size // 2)
        file.write(b"damage")
    assert "corrupt.h5" in failure("compare", path, "--save-table", output, ranks=ranks)


@pytest.mark.unsanitized
@pytest.mark.parametrize("ranks", [None, 2])
def test_a_memory_cap_that_the_table_does_not_fit(tmp_path, labels, output, ranks):
    def cap():
        resource.setrlimit(resource.RLIMIT_DATA, (200 << 20, 200 << 20))

    singletons = np.arange(12_000_000, dtype=np.int32)
    path = write_hdf5(tmp_path / "singletons.h5", reference=singletons, candidate=singletons)
    options = {"ranks": ranks, "preexec_fn": cap}
    run("compare", labels, "--threads", 2, **options)
    assert "out of memory" in failure("compare", path, "--threads", 2, "--save-table", output, **options)


def test_a_device_is_not_replaced(tmp_path, labels):
    os.mkfifo(tmp_path / "pipe.csv")
    assert "pipe" in failure("compare", labels, "--pairs", tmp_path / "pipe.csv")
    assert (tmp_path / "pipe.csv").is_fifo()


def test_an_output_does_not_replace_where_the_result_is_printed(tmp_path, labels):
    with open(tmp_path / "printed", "w") as printed:
        words = command("compare", labels, "--pairs", "/dev/stdout")
        done = subprocess.run(words, stdout=printed, stderr=subprocess.PIPE, text=True, timeout=60)
    assert done.returncode == 1 and "/dev/stdout goes to it" in done.stderr


def test_a_private_output_stays_private(tmp_path, labels):
    (tmp_path / "pairs.csv").touch(0o600)
    run("compare", labels, "--pairs", tmp_path / "pairs.csv")
    assert (tmp_path / "pairs.csv").stat().st_mode & 0o777 == 0o600


@pytest.mark.unsanitized
def test_running_out_of_memory_on_many_threads(tmp_path):
    run("generate", tmp_path / "thin.h5", "--items", "3M", "--clusters", "1M")
    for megabytes in range(30, 110, 4):

        def cap(limit=megabytes << 20):
            resource.setrlimit(resource.RLIMIT_STACK, (512 << 10, 512 << 10))
            resource.setrlimit(resource.RLIMIT_DATA, (limit, limit))

        assert "out of memory" in failure("compare", tmp_path / "thin.h5", "--threads", 24, preexec_fn=cap)
