#!/usr/bin/env python3
"""Time CSV input against DuckDB: text_input.py DIRECTORY [LINES] [CASE...].

clustcmp's time is that of the whole process, with the default pairings and indices. DuckDB's is that of one
query that reads, joins and groups the files, in a process that is already running. Files are written to
DIRECTORY unless they are there. Needs duckdb, numpy and polars.
"""

import json
import statistics
import sys
import time
from pathlib import Path

import duckdb
import numpy as np
import polars as pl
from measure import PROGRAM, median_run, print_head, print_row

ONE_FILE = "SELECT reference, candidate, count(*) FROM '{}' GROUP BY ALL"
BY_POSITION = "SELECT a.reference, b.candidate, count(*) FROM '{}' a POSITIONAL JOIN '{}' b GROUP BY ALL"
BY_ID = "SELECT a.reference, b.candidate, count(*) FROM '{}' a JOIN '{}' b USING (id) GROUP BY ALL"

# A case's files, and DuckDB's query.
CASES = {
    "one-file": (["both.csv"], ONE_FILE),
    "two-files": (["reference.csv", "candidate.csv"], BY_POSITION),
    "text-labels": (["names.csv"], ONE_FILE),
    "quoted": (["quoted.csv"], ONE_FILE),
    "gzip": (["both.csv.gz"], ONE_FILE),
    "joined": (["ids.csv", "shuffled.csv"], BY_ID),
    "joined-entities": (["members.csv", "members-shuffled.csv"], BY_ID),
}


def write_files(directory: Path, lines: int) -> None:
    """1,000 clusters a side, or one to every four items for the entities. A tenth of the items differ."""
    random = np.random.default_rng(1)

    def labels(clusters: int) -> pl.DataFrame:
        reference = random.integers(clusters, size=lines)
        candidate = np.where(random.random(lines) < 0.1, random.integers(clusters, size=lines), reference)
        return pl.DataFrame({"id": random.permutation(lines), "reference": reference, "candidate": candidate})

    def named(frame: pl.DataFrame, column: str, prefix: str) -> pl.DataFrame:
        return frame.with_columns(pl.format(prefix + "{}", column).alias(column))

    def write_joined(frame: pl.DataFrame, files: list[str]) -> None:
        frame.select("id", "reference").write_csv(directory / files[0])
        frame.select("id", "candidate").sample(fraction=1, shuffle=True, seed=1).write_csv(directory / files[1])

    few = named(labels(1000), "id", "item_")
    few.drop("id").write_csv(directory / "both.csv")
    few.drop("id").write_csv(directory / "both.csv.gz", compression="gzip")
    for side in "reference", "candidate":
        few.select(side).write_csv(directory / f"{side}.csv")
    names = named(named(few.drop("id"), "reference", "T cell "), "candidate", "module_")
    names.write_csv(directory / "names.csv")
    names.write_csv(directory / "quoted.csv", quote_style="always", line_terminator="\r\n")
    write_joined(few, CASES["joined"][0])
    entities = named(named(named(labels(lines // 4), "id", "P"), "reference", "P"), "candidate", "P")
    write_joined(entities, CASES["joined-entities"][0])


def duckdb_run(query: str) -> tuple[float, int]:
    """Seconds, and the number of cells."""
    began = time.perf_counter()
    [(cells,)] = duckdb.execute(f"SELECT count(*) FROM ({query})").fetchall()
    return time.perf_counter() - began, cells


def main(directory: str, lines: str = "10000000", *cases: str) -> None:
    folder = Path(directory) / lines
    if not (folder / CASES["joined-entities"][0][1]).exists():
        folder.mkdir(parents=True, exist_ok=True)
        write_files(folder, int(lines))
    duckdb.execute("SET enable_progress_bar = false")
    print_head("Case", "clustcmp (s)", "of which reading (s)", "MB", "DuckDB (s)", "Ratio")
    for case in cases or CASES:
        names, query = CASES[case]
        files = [folder / name for name in names]
        ours = median_run(PROGRAM, "compare", *files, "--json", repeats=3)
        result = json.loads(ours.output)
        times, cells = zip(*(duckdb_run(query.format(*files)) for _ in range(3)), strict=True)
        if result["cells"] != cells[0]:
            sys.exit(f"{case}: clustcmp found {result['cells']} cells and DuckDB {cells[0]}")
        theirs = statistics.median(times)
        print_row(case, ours.seconds, result["run"]["seconds"]["count"], ours.megabytes, theirs, theirs / ours.seconds)


if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    main(*sys.argv[1:])
