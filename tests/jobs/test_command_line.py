import os
import pty
import re
import subprocess

import pytest
from program import ROOT, command, failure, run, write_hdf5


@pytest.fixture
def labels(tmp_path):
    return write_hdf5(tmp_path / "labels.h5", reference=[0, 0, -1], candidate=[4, 5, 5])


@pytest.mark.parametrize("job", ["compare", "generate", "matrix", "reproduce", "sweep"])
def test_help_names_each_job_and_gives_examples(job):
    assert f"clustcmp {job} " in run("--help").stdout
    assert "Example" in run(job, "--help").stdout


def test_version_is_printed_once_by_all_ranks():
    version = re.search(r"^ +VERSION (\S+)", (ROOT / "CMakeLists.txt").read_text(), re.MULTILINE)[1]
    assert run("--version", ranks=2).stdout == f"clustcmp {version}\n"


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ([], "no command"),
        (["compair"], "compair"),
        (["compare"], "two sources"),
        (["compare", "a", "b", "c"], "quotes"),
        (["compare", "a", "--jso"], "--jso"),
        (["compare", "a", "--threads"], "--threads"),
        (["compare", "a", "--threads", "0"], "from 1"),
        (["compare", "a", "--threads", "1.5"], "'1.5'"),
        (["compare", "a", "--counts", "b", "--counts", "c"], "only once"),
        (["compare", "a", "--header", "--no-header"], "exclude"),
        (["compare", "a", "--index", "best"], "adjusted_rand"),
        (["compare", "a", "--report", "a.pdf"], "--report cannot write 'a.pdf': end its name in .html or .htm"),
        (["compare", "a", "--pairs", "a.tsv"], "in .csv"),
        (["compare", "a", "--pairs", "a.csv.gz"], "in .csv"),
        (["sweep", "a", "b", "--plot", "a.png"], "in .svg"),
    ],
)
def test_a_wrong_command_line_exits_with_2(words, cause):
    assert cause in failure(*words, code=2)


def test_a_wrong_command_line_is_one_message_from_all_ranks():
    assert "--jso" in failure("compare", "a", "--jso", code=2, ranks=3)


def test_a_message_is_one_line_of_plain_text():
    assert r"a\x1b[2J\nb" in failure("compare", "a\x1b[2J\nb")


def test_notes_and_progress_go_to_standard_error(labels):
    default, logged, quiet = (run("compare", labels, *words) for words in ([], ["--progress"], ["--quiet"]))
    assert default.stdout == logged.stdout == quiet.stdout
    assert "note" in default.stderr and "counting" not in default.stderr
    assert "counting 100%" in logged.stderr
    assert quiet.stderr == ""


def test_long_work_shows_a_bar_on_a_terminal(endless_input):
    terminal, line = pty.openpty()
    with subprocess.Popen(command("compare", endless_input), stderr=line) as process:
        shown = os.read(terminal, 100)
        process.kill()
    assert b".] counting" in shown
