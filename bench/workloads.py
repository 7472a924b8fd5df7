#!/usr/bin/env python3
"""Write a benchmark input: workloads.py NAME OUT.h5 [SEED] [SCALE].

The file holds the datasets `reference` and `candidate`. SCALE multiplies the number of items.
"""

import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

import h5py
import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

BLOCK = 10_000_000


class Block(NamedTuple):
    """`n` items from number `start` on, of `total`."""

    start: int
    n: int
    total: int

    def numbers(self) -> NDArray[np.int64]:
        return np.arange(self.start, self.start + self.n)


Labels = NDArray[Any]
Sides = tuple[Labels, Labels]
Side = Callable[[Generator, int, int], Labels]
Draw = Callable[[Generator, Block], Sides]


def balanced(rng: Generator, n: int, k: int) -> Labels:
    return rng.integers(1, k + 1, n, dtype=np.int32)


def unbalanced(rng: Generator, n: int, k: int) -> Labels:
    return np.clip(np.rint(rng.normal((k + 1) / 2, k / 4, n)), 1, k).astype(np.int32)


def independent(left: Side, right: Side, k: int, candidate_k: int | None = None) -> Draw:
    return lambda rng, block: (left(rng, block.n, k), right(rng, block.n, candidate_k or k))


def noisy_copy(k: int, noise: float) -> Draw:
    """The candidate renames the reference's clusters and moves a share of the items at random."""

    def draw(rng: Generator, block: Block) -> Sides:
        a = balanced(rng, block.n, k)
        b = (a.astype(np.int64) * 7919 % k + 1).astype(np.int32)
        moved = rng.random(block.n) < noise
        b[moved] = balanced(rng, int(moved.sum()), k)
        return a, b

    return draw


def scatter(ids: Labels, salt: int) -> Labels:
    """Small ids as 64-bit ids spread over the whole range, as hashes are."""
    x = (ids.astype(np.uint64) + np.uint64(salt)) * np.uint64(0x9E3779B97F4A7C15)
    return np.asarray(x ^ (x >> np.uint64(31)))


def entities(rng: Generator, block: Block, k: int = 5_000_000) -> Sides:
    """Record linkage: heavy-tailed sizes; the candidate merges neighbours and splits items off."""
    a = (k * rng.random(block.n) ** 3).astype(np.int64)
    b = np.where(a % 10 == 1, a - 1, a) * 4
    b += (rng.random(block.n) < 0.15) * rng.integers(1, 4, block.n)
    return scatter(a, 1), scatter(b, 2)


def volume(rng: Generator, block: Block, run: int = 40) -> Sides:
    """A segmented image: long runs of one label, with borders that disagree a little."""
    a, b = entities(rng, block._replace(n=-(-block.n // run)), 200_000)
    return np.repeat(a, run)[: block.n], np.roll(np.repeat(b, run)[: block.n], 3)


def by_reference(rng: Generator, block: Block, k: int = 10_000) -> Sides:
    return (block.numbers() * k // block.total).astype(np.int32), balanced(rng, block.n, k)


def giant(rng: Generator, block: Block) -> Sides:
    """On each side nine items in ten are in one cluster, and the others are alone."""
    a, b = (np.where(rng.random(block.n) < 0.9, 0, block.numbers()) for _ in range(2))
    return a, b


def late_range(rng: Generator, block: Block) -> Sides:
    k = 100 if block.start < 0.8 * block.total else 10_000
    return balanced(rng, block.n, k), balanced(rng, block.n, k)


def renamed(rename: Callable[[Labels], Labels]) -> Side:
    return lambda rng, n, k: rename(balanced(rng, n, k))


hashed = renamed(lambda ids: scatter(ids, 1))
shifted = renamed(lambda ids: ids.astype(np.int64) << 32)


class Workload(NamedTuple):
    items: int
    draw: Draw
    peer: str = "table"
    layout: dict[str, Any] | None = None


MAIN = {
    "paper-bb": Workload(400_000_000, independent(balanced, balanced, 10_000), "assembled"),
    "paper-ub": Workload(400_000_000, independent(unbalanced, balanced, 10_000), "assembled"),
    "paper-uu": Workload(400_000_000, independent(unbalanced, unbalanced, 10_000), "assembled"),
    "few": Workload(400_000_000, noisy_copy(10, 0.1)),
    "many": Workload(100_000_000, noisy_copy(1_000_000, 0.1)),
    "entities": Workload(50_000_000, entities),
    "volume": Workload(
        200_000_000, volume, layout={"chunks": (1 << 18,), "compression": "gzip", "compression_opts": 1}
    ),
    "thin": Workload(3_000_000, independent(balanced, balanced, 1_000_000)),
    "small": Workload(100_000, noisy_copy(30, 0.3), "sklearn"),
}

# Shapes that look for cliffs. The peer `table` is wrong where later labels outgrow the first ones.
SHAPES = {
    "sorted": Workload(100_000_000, by_reference, "duckdb"),
    "giant": Workload(50_000_000, giant),
    "wide": Workload(50_000_000, independent(balanced, balanced, 10, 5_000_000)),
    "tall": Workload(50_000_000, independent(balanced, balanced, 5_000_000, 10)),
    "hashed-ids": Workload(100_000_000, independent(hashed, hashed, 10_000)),
    "30k": Workload(100_000_000, independent(balanced, balanced, 30_000)),
    "multiples": Workload(100_000_000, independent(shifted, shifted, 1_000)),
    "late-range": Workload(100_000_000, late_range, "duckdb"),
    "near-copy": Workload(100_000_000, noisy_copy(30_000, 0.01)),
}

WORKLOADS = MAIN | SHAPES


def write(name: str, path: Path, seed: int = 1, scale: float = 1.0) -> None:
    workload = WORKLOADS[name]
    items = int(workload.items * scale)
    rng = np.random.default_rng(seed)
    with h5py.File(path, "w") as out:
        for start in range(0, items, BLOCK):
            sides = workload.draw(rng, Block(start, min(BLOCK, items - start), items))
            for key, labels in zip(("reference", "candidate"), sides, strict=True):
                if key not in out:
                    out.create_dataset(key, (items,), labels.dtype, **(workload.layout or {}))
                out[key][start : start + len(labels)] = labels


def main(name: str, path: str, seed: str = "1", scale: str = "1") -> None:
    write(name, Path(path), int(seed), float(scale))


if __name__ == "__main__":
    if not 3 <= len(sys.argv) <= 5 or sys.argv[1] not in WORKLOADS:
        sys.exit(f"{__doc__}\nNAME: {', '.join(WORKLOADS)}")
    main(*sys.argv[1:])
