#!/usr/bin/env python3
"""The chi-index study of Luna-Romera et al.: which index finds the number of classes?

Each data set is clustered by three methods for every k > 1 within 10 of its number of classes, and
`clustcmp sweep` lets each index pick a k. The report is Markdown.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import stats
from sklearn.cluster import BisectingKMeans, KMeans
from sklearn.mixture import GaussianMixture

Floats = NDArray[np.float64]

METHODS = {"k-means": KMeans, "bisecting k-means": BisectingKMeans, "Gaussian mixture": GaussianMixture}
PAPER_INDICES = ["chi_gap", "f_measure", "adjusted_rand", "mutual_information"]
INDICES = [*PAPER_INDICES, "chi_index", "ami"]
REACH = 10  # how far from the number of classes k is tried, as in the paper
ALPHA = 0.05


@dataclass(frozen=True)
class Quade:
    statistic: float
    degrees_of_freedom: tuple[int, int]
    p: float
    ranks: Floats  # each column's weighted mean rank; the lowest is best


def quade_test(errors: Floats) -> Quade:
    """Rows are blocks, and weigh by the rank of their range. Ties share their mean rank."""
    blocks, columns = errors.shape
    ranks = stats.rankdata(errors, axis=1)
    weights = stats.rankdata(np.ptp(errors, axis=1))
    scores = weights[:, None] * (ranks - (columns + 1) / 2)
    total, between = (scores**2).sum(), (scores.sum(axis=0) ** 2).sum() / blocks
    freedom = (columns - 1, (columns - 1) * (blocks - 1))
    statistic = (blocks - 1) * between / (total - between) if total > between else np.nan
    return Quade(statistic, freedom, stats.f.sf(statistic, *freedom), weights @ ranks / weights.sum())


def holm(ranks: Floats, blocks: int) -> tuple[Floats, Floats, Floats]:
    """Each column's z, p and Holm-adjusted p against the best of Quade's ranks, whose own are NaN."""
    k = len(ranks)
    z = (ranks - ranks.min()) / np.sqrt(k * (k + 1) * (2 * blocks + 1) * (k - 1) / (18 * blocks * (blocks + 1)))
    z[ranks.argmin()] = np.nan
    p = 2 * stats.norm.sf(z)
    order = np.argsort(p)[:-1]
    adjusted = np.full(k, np.nan)
    adjusted[order] = np.maximum.accumulate(p[order] * np.arange(k - 1, 0, -1)).clip(max=1)
    return z, p, adjusted


def read_data(source: str) -> tuple[Floats, NDArray[np.int64]]:
    """The numeric columns and the classes of FILE[:CLASS]."""
    path, _, name = (source, "", "") if Path(source).exists() or ":" not in source else source.rpartition(":")
    table = pd.read_csv(path, keep_default_na=False, na_values=[""])
    if name and name not in table:
        raise ValueError(f"{path} has no column '{name}'; it has {', '.join(table.columns)}")
    classes = table.pop(name or table.columns[-1])
    # An unnamed column holds the line numbers that pandas and R add.
    features = table.loc[:, ~table.columns.str.startswith("Unnamed: ")].select_dtypes("number")
    if features.empty or features.isna().any(axis=None) or classes.isna().any() or classes.nunique() < 2:
        raise ValueError(f"{path} needs numeric columns, two classes or more, and no empty cell in either")
    return features.to_numpy(np.float64), pd.factorize(classes)[0]


def picks(features: Floats, classes: NDArray[np.int64], method: str, seed: int, program: str) -> list[int]:
    """The k that each of INDICES picks among one method's clusterings."""
    truth, distinct = int(classes.max()) + 1, len(np.unique(features, axis=0))
    ks = range(max(2, truth - REACH), min(truth + REACH, distinct) + 1)
    with tempfile.TemporaryDirectory() as folder:
        np.save(f"{folder}/classes.npy", classes)
        files = {f"{folder}/k{k}.npy": k for k in ks}
        for file, k in files.items():
            np.save(file, METHODS[method](k, random_state=seed).fit_predict(features))
        command = [program, "sweep", f"{folder}/classes.npy", *files, "--json", "--quiet"]
        best = json.loads(subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout)["best"]
    return [files[best[index]] for index in INDICES]


def print_row(*cells: object) -> None:
    print("| " + " | ".join(str(cell) for cell in cells) + " |", flush=True)


def print_header(*cells: str) -> None:
    print_row(*cells)
    print_row(*["---"] * len(cells))


def print_summary(errors: Floats) -> None:
    print_header("", *INDICES)
    print_row("Right picks", *(f"{share:.0%}" for share in (errors == 0).mean(axis=0)))
    print_row("Mean squared error", *(f"{error:.1f}" for error in errors.mean(axis=0)))

    quade = quade_test(errors[:, : len(PAPER_INDICES)])
    outcome = "F = {:.3f} on {} and {} degrees of freedom, p = {:.2g}".format(
        quade.statistic, *quade.degrees_of_freedom, quade.p
    )
    if np.isnan(quade.statistic):
        outcome = "undefined, as all combinations rank them alike"
    print(f"\nQuade's test of the paper's four indices over {len(errors)} combinations: {outcome}.\n")
    print_header("Index", "Quade rank", "z", "p", "Holm's p", f"Worse than the best at {ALPHA}")
    for index, rank, z, p, adjusted in zip(PAPER_INDICES, quade.ranks, *holm(quade.ranks, len(errors)), strict=True):
        verdict = [f"{z:.3f}", f"{p:.4f}", f"{adjusted:.4f}", "yes" if adjusted < ALPHA else "no"]
        print_row(index, f"{rank:.3f}", *(["", "", "", "(the best)"] if np.isnan(z) else verdict))


def study(sources: list[str], seed: int, program: str) -> None:
    data = {source: read_data(source) for source in sources}
    print_header("Data", "Classes", "Method", *INDICES)
    errors = []
    for source, (features, classes) in data.items():
        for method in METHODS:
            picked, truth = picks(features, classes, method, seed, program), classes.max() + 1
            print_row(Path(source).name, truth, method, *picked)
            errors.append((np.array(picked) - truth) ** 2)
    print()
    print_summary(np.array(errors, np.float64))


if __name__ == "__main__":
    built = Path(__file__).resolve().parents[1] / "build/clustcmp"
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "sources", nargs="+", metavar="FILE[:CLASS]", help="CSV; the class is by default the last column"
    )
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--program", default=os.environ.get("CLUSTCMP", str(built) if built.exists() else "clustcmp"))
    arguments = parser.parse_args()
    try:
        study(arguments.sources, arguments.seed, arguments.program)
    except (OSError, ValueError, subprocess.CalledProcessError) as error:
        sys.exit(f"chi_study.py: {error}")
