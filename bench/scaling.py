#!/usr/bin/env python3
"""Shows how a job divides among ranks, which all share this machine.

work   What each rank reads, sends, holds and computes, at up to 64 ranks. Open MPI's monitoring counts the bytes sent.
times  `run.seconds.total` on threads, and on 2 and 8 ranks: the least of three runs.
"""

import argparse
import json
import sys
import tempfile
from pathlib import Path
from typing import Any

from inputs import arguments_for, expand
from measure import PROGRAM, print_head, print_row, run

# A shell is charged with what its child has read.
WATCHED = 'time --format="%M %U" --output="$0/used.$PMIX_RANK" "$@" && cat /proc/$$/io > "$0/io.$PMIX_RANK"'


def sent_bytes(profile: Path) -> int:
    """A line that starts with E counts point-to-point messages, those inside collectives included."""
    lines = (line.split("\t") for line in profile.read_text().splitlines()) if profile.exists() else ()
    return sum(int(fields[3].split()[0]) for fields in lines if fields[0] == "E")


def check_same(name: str, outputs: list[str]) -> None:
    results = [json.loads(output) | {"run": None} for output in outputs]
    if any(result != results[0] for result in results):
        sys.exit(f"{name}: the ranks give another result than one process")


def show_work(name: str, command: list[Any]) -> None:
    outputs = []
    for ranks in 1, 2, 8, 64:
        with tempfile.TemporaryDirectory() as folder:
            settings = {"pml": "ob1,monitoring", "pml_monitoring_enable": 1, "pml_monitoring_enable_output": 3}
            settings["pml_monitoring_filename"] = f"{folder}/sent"
            options = (word for key, value in settings.items() for word in ("--mca", key, value))
            launcher = ("mpirun", "--oversubscribe", "-n", ranks, *options, "sh", "-c", WATCHED, folder)
            outputs.append(run(*launcher, *command, "--threads", 1).output)
            read = sum(int(Path(folder, f"io.{rank}").read_text().split()[1]) for rank in range(ranks))
            used = [Path(folder, f"used.{rank}").read_text().split() for rank in range(ranks)]
            sent = [sent_bytes(Path(folder, f"sent.{rank}.prof")) / 1e6 for rank in range(ranks)]
        figures = sent, [int(held) * 1024 / 1e6 for held, _ in used], [float(seconds) for _, seconds in used]
        print_row(name, ranks, read / 1e6, *(cell for each in figures for cell in (each[0], max(each[1:], default=""))))
    check_same(name, outputs)


def show_times(name: str, command: list[Any]) -> None:
    launchers = (), ("mpirun", "-n", 2), ("mpirun", "--oversubscribe", "-n", 8)
    outputs = [[run(*launcher, *command).output for _ in range(3)] for launcher in launchers]
    check_same(name, [each[0] for each in outputs])
    print_row(name, *(min(json.loads(output)["run"]["seconds"]["total"] for output in each) for each in outputs))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("measure", choices=["work", "times"])
    parser.add_argument("data", type=Path, help="the folder that keeps the inputs")
    parser.add_argument("names", nargs="+", help="workloads or groups, as for whole_process.py")
    arguments = parser.parse_args()
    if arguments.measure == "work":
        pairs = (title for what in ("sends, MB", "holds, MB", "computes, s") for title in (f"Rank 0 {what}", "Another"))
        print_head("Input", "Ranks", "All read, MB", *pairs)
    else:
        print_head("Input", "2 threads, s", "2 ranks, s", "8 ranks, s")
    for name in expand(arguments.names):
        if name == "runs":  # only rank 0 computes a matrix
            continue
        show = show_work if arguments.measure == "work" else show_times
        show(name, [PROGRAM, *arguments_for(name, arguments.data), "--json", "--quiet"])


if __name__ == "__main__":
    main()
