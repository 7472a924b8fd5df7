"""A job ends as it would have, whatever becomes of its notes."""

import json
import os
import subprocess
from pathlib import Path

import pytest
from program import command, compare, write_hdf5

BROKEN_PIPE = ">&0"  # in_shell puts one there


@pytest.fixture(autouse=True)
def labels(tmp_path, monkeypatch):
    """The label -1 gets a note."""
    monkeypatch.chdir(tmp_path)
    write_hdf5("labels.h5", reference=[0, 0, -1], candidate=[4, 5, 5])


def redirected(redirections, *words):
    return ["sh", "-c", f'exec "$@" {redirections}', "sh", *command(*words)]


def in_shell(redirections, *words):
    reader, writer = os.pipe()
    os.close(reader)
    with open(writer, "w") as broken_pipe:
        shell = redirected(redirections, *words)
        return subprocess.run(shell, stdin=broken_pipe, capture_output=True, text=True, timeout=60)


@pytest.fixture(params=["2>/dev/full", "2>&-", "2>&- <&-", "2" + BROKEN_PIPE])
def no_standard_error(request):
    return request.param


def test_notes_and_progress_that_cannot_be_written_lose_no_result(no_standard_error):
    done = in_shell(no_standard_error, "compare", "labels.h5", "--json", "--progress", "--pairs", "pairs.csv")
    assert done.returncode == 0
    assert json.loads(done.stdout)["indices"] == compare("labels.h5", "--pairs", "expected.csv")["indices"]
    assert Path("pairs.csv").read_bytes() == Path("expected.csv").read_bytes()


@pytest.mark.parametrize(("word", "code"), [("absent.h5", 1), ("--jso", 2)])
def test_an_error_that_cannot_be_written_keeps_its_exit_code(no_standard_error, word, code):
    assert in_shell(no_standard_error, "compare", word).returncode == code


def test_no_file_takes_the_number_of_a_closed_stream():
    os.mkfifo("labels.csv")
    with subprocess.Popen(redirected("<&- >&- 2>&-", "compare", "labels.csv")) as job, open("labels.csv", "w"):
        assert [os.readlink(f"/proc/{job.pid}/fd/{stream}") for stream in range(3)] == ["/dev/null"] * 3


@pytest.mark.parametrize("no_standard_output", [">/dev/full", ">&-", BROKEN_PIPE])
def test_a_result_that_cannot_be_printed_is_a_failure(no_standard_output):
    done = in_shell(no_standard_output, "compare", "labels.h5")
    assert done.returncode == 1 and "standard output" in done.stderr
