#!/usr/bin/env python3
"""Counts the bytes that ranks send and the memory they hold as their number grows: scaling.py FILE...

Open MPI's own monitoring counts the bytes. The ranks share this machine, so the times mean nothing.
"""

import json
import sys
import tempfile
from pathlib import Path

from measure import PROGRAM, print_head, print_row, run

RANKS = (2, 4, 16, 64)


def sent_megabytes(profile: Path) -> float:
    """A line that starts with E counts point-to-point messages, those inside collectives included."""
    lines = (line.split("\t") for line in profile.read_text().splitlines())
    return sum(int(fields[3].split()[0]) for fields in lines if fields[0] == "E") / 1e6


def measure(path: str, ranks: int, expected: object) -> None:
    with tempfile.TemporaryDirectory() as folder:
        settings = {"pml": "ob1,monitoring", "pml_monitoring_enable": 1, "pml_monitoring_enable_output": 3}
        settings["pml_monitoring_filename"] = f"{folder}/sent"
        options = (word for name, value in settings.items() for word in ("--mca", name, value))
        timed = ("sh", "-c", 'exec time --format=%M --output="$0/held.$PMIX_RANK" "$@"', folder)
        done = run("mpirun", "--oversubscribe", "-n", ranks, *options, *timed, PROGRAM, "compare", path, "--json")
        sent = [sent_megabytes(Path(folder, f"sent.{rank}.prof")) for rank in range(ranks)]
        held = [int(Path(folder, f"held.{rank}").read_text()) * 1024 / 1e6 for rank in range(ranks)]
    if json.loads(done.output) | {"run": None} != expected:
        sys.exit(f"{path}: {ranks} ranks give another result than one")
    print_row(Path(path).stem, ranks, sent[0], max(sent[1:]), held[0], max(held[1:]))


def main(paths: list[str]) -> None:
    print_head("Input", "Ranks", "Rank 0 sends, MB", "Another at most", "Rank 0 holds, MB", "Another at most")
    for path in paths:
        alone = json.loads(run(PROGRAM, "compare", path, "--json").output) | {"run": None}
        for ranks in RANKS:
            measure(path, ranks, alone)


if __name__ == "__main__":
    main(sys.argv[1:] or sys.exit(__doc__))
