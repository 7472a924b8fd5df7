"""A job is done once, whatever starts it. tests/slurm/run does the same under a real srun."""

import os
import pty
import shlex
import shutil
import signal
import subprocess
import time

import pytest
from program import command, failure, mpirun, run

VERSION = run("--version", env={}).stdout
SLURM = {"SLURM_STEP_NUM_TASKS": "2", "SLURM_PROCID": "0"}
PMIX = {"PMIX_RANK": "0", "PMIX_NAMESPACE": "slurm.pmix.1.0"}
PMI2 = {"PMI_RANK": "0", "PMI_SIZE": "2", "PMI_FD": "99"}


def launched(launcher, tasks, *words):
    return subprocess.run([*launcher, "-n", str(tasks), *words], capture_output=True, text=True, timeout=60)


@pytest.mark.parametrize("launcher", ["mpirun.openmpi", "mpirun.mpich", "mpirun.mpich -pmi-port"])
def test_any_launcher_does_the_job_once_or_stops(launcher):
    launcher = launcher.split()
    if not shutil.which(launcher[0]):
        pytest.skip(f"needs {launcher[0]}")
    done = launched(launcher, 3, *command("--version"))
    if done.returncode == 0:
        assert done.stdout == VERSION
    else:
        assert VERSION not in done.stdout and done.stderr.count("each would do the whole job") == 1
    assert launched(launcher, 1, *command("--version")).stdout == VERSION


def test_a_script_of_one_task_may_call_it_twice():
    call = shlex.join(command("--version"))
    assert launched([mpirun()], 1, "sh", "-c", f"{call} && {call}").stdout == 2 * VERSION


@pytest.mark.parametrize("offered", [PMIX, PMI2 | {"PMI_SIZE": "1"}])
def test_one_task_of_srun_needs_no_mpi(offered):
    assert run("--version", env=SLURM | offered | {"SLURM_STEP_NUM_TASKS": "1"}).stdout == VERSION


def test_tasks_that_srun_started_without_mpi_are_refused():
    assert "each would do the whole job" in failure("--version", env=SLURM)
    assert run("--version", code=1, env=SLURM | {"SLURM_PROCID": "1"}).stderr == ""


@pytest.mark.parametrize("offered", [{}, PMIX, PMI2])
def test_a_command_in_the_shell_of_srun_pty_runs_alone(offered):
    main, terminal = pty.openpty()
    shell = ["setsid", "--ctty", "--wait", "sh", "-c", f"{shlex.join(command('--version'))}; echo $?"]
    step = os.environ | SLURM | offered | {"SLURM_PTY_PORT": "40000"}
    done = subprocess.run(shell, stdin=terminal, env=step, capture_output=True, text=True, timeout=60)
    os.close(main)
    os.close(terminal)
    assert done.stdout == VERSION + "0\n"


def test_an_srun_in_that_shell_is_not_taken_for_it():
    step = SLURM | {"SLURM_PTY_PORT": "40000"}
    assert "each would do the whole job" in failure("--version", env=step, start_new_session=True)


def test_sigterm_ends_a_wait_for_tasks_that_never_come():
    first = shlex.join(command("--version"))
    words = [mpirun(), "-n", "1", "sh", "-c", f"echo $$; exec {first}", ":", "-n", "1", "sleep", "30"]
    with subprocess.Popen(words, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as job:
        try:
            pid = int(job.stdout.readline())
            # The program has a second thread once it has blocked the signal.
            while len(os.listdir(f"/proc/{pid}/task")) < 2:
                time.sleep(0.01)
            os.kill(pid, signal.SIGTERM)
            assert "stopped by SIGTERM" in job.stderr.readline()
        finally:
            job.terminate()
