#!/usr/bin/env python3
"""Times `clustcmp compare` with its default output beside a peer, on each workload, and `generate`."""

import argparse
import json
import sys
import tempfile
from pathlib import Path
from typing import Any

import field_workloads
import numpy as np
from inputs import GROUPS, SHARD_SIZES, arguments_for, expand
from measure import BENCH, PROGRAM, Run, median_run, print_head, print_row, run
from workloads import WORKLOADS

MPIRUN = ("mpirun", "-n", 2)
FIELD_PEERS = {"connectome": ["tensorstore"], "masks": ["stardist"], "runs": ["numba"]}
CHI = "chi_squared,chi_by_cluster,chi_by_class,chi_gap,chi_index"


def run_peer(*words: object, script: str = "peers.py") -> Run:
    """The peer's own time, without its imports: the median of three runs, or one run if it is slow."""

    def once() -> Run:
        done = run(sys.executable, BENCH / script, *words)
        return done._replace(seconds=json.loads(done.output)["seconds"])

    first = once()
    return first if first.seconds > 10 else sorted([first, once(), once()])[1]


def report(name: str, alone: Run | None, ranks: Run, peer_name: str, peer: Run) -> None:
    own = [alone.seconds, round(alone.megabytes)] if alone else ["", ""]
    theirs = [peer_name, peer.seconds, round(peer.megabytes)]
    print_row(name, *own, ranks.seconds, round(ranks.megabytes), *theirs, peer.seconds / (alone or ranks).seconds)


def time_compare(name: str, data: Path, peer_name: str, peer_path: Path) -> None:
    command = (PROGRAM, *arguments_for(name, data), "--json", "--quiet")
    alone, ranks = median_run(*command), median_run(*MPIRUN, *command, repeats=3)
    peer = run_peer(peer_name, peer_path)
    ours, by_ranks = (json.loads(done.output) | {"run": None} for done in (alone, ranks))
    figures = ours["indices"] | {"optimal_weight": ours["pairings"]["optimal"]["weight"]}
    theirs = json.loads(peer.output)
    if ours != by_ranks or any(abs(figures[key] - theirs[key]) > 1e-9 for key in theirs.keys() & figures.keys()):
        sys.exit(f"{name}: the results differ")
    report(name, alone, ranks, peer_name, peer)
    if peer_name == "assembled":
        ranks = median_run(*MPIRUN, *command, "--pairing", "smbp,mmm", "--index", CHI, repeats=3)
        report(f"{name}: SMBP, MMM, chi", None, ranks, "table", run_peer("table", peer_path))


def as_the_peer_gives(name: str, result: dict[str, Any]) -> dict[str, Any]:
    if name == "masks":
        return {"true_positives": [row["true_positives"] for row in result["objects"]]}
    if name == "runs":
        scores = np.array(result["indices"]["adjusted_rand"])
        return {"mean_adjusted_rand": round(scores[np.triu_indices(len(scores), 1)].mean(), 9)}
    return {key: result[key] for key in ("items", "cells")}


def time_field(name: str, data: Path) -> None:
    """Against the fastest of the peers."""
    command = (PROGRAM, *arguments_for(name, data), "--json", "--quiet")
    alone, ranks = median_run(*command), median_run(*MPIRUN, *command, repeats=3)
    names = FIELD_PEERS.get(name, ["polars", "duckdb"])
    peer, peer_name = min((run_peer(peer, name, data / name, script="field_peers.py"), peer) for peer in names)
    ours, by_ranks = (json.loads(done.output) | {"run": None} for done in (alone, ranks))
    if ours != by_ranks or not as_the_peer_gives(name, ours).items() <= json.loads(peer.output).items():
        sys.exit(f"{name}: the results differ")
    report(name, alone, ranks, peer_name, peer)


def time_generate(path: Path) -> None:
    def into_new_file(*words: object) -> Run:
        done = run(*words)
        path.unlink()
        return done

    kinds = ("--reference", "unbalanced", "--candidate", "unbalanced")
    command = (PROGRAM, "generate", path, "--items", "400M", "--clusters", 10_000, "--quiet", *kinds)
    alone, ranks = (sorted(into_new_file(*launcher, *command) for _ in range(3))[1] for launcher in ((), MPIRUN))
    report(
        "generate",
        alone,
        ranks,
        "workloads.py",
        into_new_file(sys.executable, BENCH / "workloads.py", "paper-uu", path),
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "names", nargs="*", default=["main", "generate"], help=f"workloads, generate, or the groups {', '.join(GROUPS)}"
    )
    parser.add_argument("--data", type=Path, help="keep the inputs in this folder, and use those already there")
    arguments = parser.parse_args()

    print_head("Workload", "Alone, s", "MB", "2 ranks, s", "MB a rank", "Peer", "Its s", "Its MB", "Ratio")
    for name in expand(arguments.names):
        with tempfile.TemporaryDirectory(dir=PROGRAM.parent) as scratch:
            data = Path(arguments.data or scratch)
            if name == "generate":
                time_generate(Path(scratch, "generated.h5"))
            elif name == "shards":  # against the peer on the same labels in one file
                run(PROGRAM, "generate", Path(scratch, "whole.h5"), *SHARD_SIZES)
                time_compare(name, data, "table", Path(scratch, "whole.h5"))
            elif name in field_workloads.WORKLOADS:
                time_field(name, data)
            else:
                time_compare(name, data, WORKLOADS[name].peer, data / f"{name}.h5")


if __name__ == "__main__":
    main()
