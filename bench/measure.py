"""Times whole processes and prints Markdown tables, for every benchmark here."""

import os
import subprocess
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

BENCH = Path(__file__).parent
PROGRAM = Path(os.environ.get("CLUSTCMP", BENCH.parent / "build/clustcmp"))

os.environ.update(OMPI_ALLOW_RUN_AS_ROOT="1", OMPI_ALLOW_RUN_AS_ROOT_CONFIRM="1")


class Run(NamedTuple):
    seconds: float
    megabytes: float  # the peak of its largest process
    output: str


def run(*words: object) -> Run:
    """GNU time takes the memory, because a child of this process would inherit its peak."""
    with tempfile.NamedTemporaryFile("r") as kibibytes:
        command = ["time", "--format=%M", f"--output={kibibytes.name}", *map(str, words)]
        began = time.perf_counter()
        done = subprocess.run(command, stdout=subprocess.PIPE, text=True, check=True)
        return Run(time.perf_counter() - began, int(kibibytes.read()) * 1024 / 1e6, done.stdout)


def median_run(*words: object, repeats: int = 5) -> Run:
    """The median of the runs after a first one, which warms the cache."""
    run(*words)
    return sorted(run(*words) for _ in range(repeats))[repeats // 2]


def print_head(*titles: str) -> None:
    print_row(*titles)
    print_row(*("---" for _ in titles))


def print_row(*cells: object) -> None:
    """Gives floats three significant digits."""
    texts = (f"{float(f'{cell:.3g}'):,g}" if isinstance(cell, float) else str(cell) for cell in cells)
    print(f"| {' | '.join(texts)} |", flush=True)
