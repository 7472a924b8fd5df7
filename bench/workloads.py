#!/usr/bin/env python3
"""Write a benchmark input: workloads.py NAME OUT.h5 [SEED] [SCALE].

The file holds the datasets `reference` and `candidate`. SCALE multiplies the number of items.
"""

import sys

import h5py
import numpy as np

BLOCK = 10_000_000


def balanced(rng, n, k):
    return rng.integers(1, k + 1, n, dtype=np.int32)


def unbalanced(rng, n, k):
    return np.clip(np.rint(rng.normal((k + 1) / 2, k / 4, n)), 1, k).astype(np.int32)


def independent(left, right, k):
    return lambda rng, n: (left(rng, n, k), right(rng, n, k))


def noisy_copy(k, noise):
    """The candidate renames the reference's clusters and moves a share of the items at random."""

    def draw(rng, n):
        a = balanced(rng, n, k)
        b = (a.astype(np.int64) * 7919 % k + 1).astype(np.int32)
        moved = rng.random(n) < noise
        b[moved] = balanced(rng, int(moved.sum()), k)
        return a, b

    return draw


def scatter(ids, salt):
    """Small ids as 64-bit ids spread over the whole range, as hashes are."""
    x = (ids.astype(np.uint64) + np.uint64(salt)) * np.uint64(0x9E3779B97F4A7C15)
    return x ^ (x >> np.uint64(31))


def entities(rng, n, k=5_000_000):
    """Record linkage: heavy-tailed sizes; the candidate merges neighbours and splits items off."""
    a = (k * rng.random(n) ** 3).astype(np.int64)
    b = np.where(a % 10 == 1, a - 1, a) * 4
    b += (rng.random(n) < 0.15) * rng.integers(1, 4, n)
    return scatter(a, 1), scatter(b, 2)


def volume(rng, n, run=40):
    """A segmented image: long runs of one label, with borders that disagree a little."""
    a, b = entities(rng, -(-n // run), 200_000)
    return np.repeat(a, run)[:n], np.roll(np.repeat(b, run)[:n], 3)


WORKLOADS = {
    "paper-bb": (400_000_000, independent(balanced, balanced, 10_000), {}),
    "paper-ub": (400_000_000, independent(unbalanced, balanced, 10_000), {}),
    "paper-uu": (400_000_000, independent(unbalanced, unbalanced, 10_000), {}),
    "few": (400_000_000, noisy_copy(10, 0.1), {}),
    "many": (100_000_000, noisy_copy(1_000_000, 0.1), {}),
    "entities": (50_000_000, entities, {}),
    "volume": (200_000_000, volume, {"chunks": (1 << 18,), "compression": "gzip", "compression_opts": 1}),
    "thin": (3_000_000, independent(balanced, balanced, 1_000_000), {}),
    "small": (100_000, noisy_copy(30, 0.3), {}),
}


def write(name, path, seed=1, scale=1.0):
    items, draw, layout = WORKLOADS[name]
    items = int(items * scale)
    rng = np.random.default_rng(seed)
    with h5py.File(path, "w") as out:
        for start in range(0, items, BLOCK):
            for key, labels in zip(("reference", "candidate"), draw(rng, min(BLOCK, items - start))):
                if key not in out:
                    out.create_dataset(key, (items,), labels.dtype, **layout)
                out[key][start : start + len(labels)] = labels


if __name__ == "__main__":
    if len(sys.argv) < 3 or sys.argv[1] not in WORKLOADS:
        sys.exit(f"{__doc__}\nNAME: {', '.join(WORKLOADS)}")
    write(sys.argv[1], sys.argv[2], *(cast(v) for cast, v in zip((int, float), sys.argv[3:])))
