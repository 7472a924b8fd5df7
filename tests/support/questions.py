"""Random clusterings that resemble each other, and plain answers about them."""

from collections import Counter

import numpy as np
import oracle
import pandas as pd
import pytest
import questions_oracle


def related_labels(rng, items=300, clusters=25):
    """With clusters of each kind of change. 0 is among the labels."""
    reference = rng.integers(clusters, size=items)
    renamed = rng.permutation(2 * clusters)
    merged = np.where(rng.random(clusters) < 0.2, rng.integers(clusters, size=clusters), np.arange(clusters))
    moves = rng.random(items) < rng.choice([0, 0, 0.2, 0.6], clusters)[reference]
    moved = np.where(reference % 2, reference + clusters, rng.integers(clusters, size=items))
    return reference, renamed[np.where(moves, moved, merged[reference])]


def cells_of(reference, candidate):
    return Counter(zip(np.ravel(reference).tolist(), np.ravel(candidate).tolist(), strict=True))


def assert_indices(found, cells):
    expected = oracle.evaluate(cells)["indices"]
    assert found and found == pytest.approx({name: expected[name] for name in found}, abs=1e-9)


def assert_objects(found, cells, thresholds, background=0):
    assert found == [pytest.approx(questions_oracle.objects(cells, iou, background)) for iou in thresholds]


def read_table(path):
    return pd.read_parquet(path) if path.suffix == ".parquet" else pd.read_csv(path)
