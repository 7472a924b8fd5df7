"""The result is the same however the work is divided."""

import json
import os
from collections import Counter

import numpy as np
import pytest
from program import compare, run, write_hdf5

ITEMS = 400_000


def scattered(labels):
    return labels.astype(np.uint64) * np.uint64(0x9E3779B97F4A7C15)


SHAPES = {
    "full": lambda draw: (draw(300), draw(200)),
    "bytes that overflow when ranks are merged": lambda draw: (draw(40) - 20, draw(30)),
    "sparse": lambda draw: (scattered(draw(50_000)), draw(80_000) << 32),
    "sorted": lambda draw: (np.sort(draw(500)), draw(400)),
    "fewer items than ranks": lambda draw: (np.array([7, -7]), np.array([1, 1])),
}


@pytest.mark.parametrize("shape", SHAPES)
def test_ranks_and_threads_change_nothing(tmp_path, shape):
    random = np.random.default_rng(1)
    reference, candidate = SHAPES[shape](lambda clusters: random.integers(clusters, size=ITEMS))
    path = write_hdf5(tmp_path / "labels.h5", reference=reference, candidate=candidate)

    alone = compare(path, "--threads", 1)
    cells = Counter(zip(reference.tolist(), candidate.tolist(), strict=True))
    assert (alone["items"], alone["cells"]) == (len(reference), len(cells))
    assert compare(path, "--threads", 2) == alone
    assert compare(path, "--threads", 7) == alone
    for ranks in (1, 2, 3, 5, 16) if shape == "full" else (2, 5):
        assert compare(path, ranks=ranks) == alone


@pytest.fixture
def labels(tmp_path):
    return write_hdf5(tmp_path / "labels.h5", reference=[0, 0, 1], candidate=[4, 5, 5])


def test_threads_default_to_a_share_of_the_usable_cores(labels):
    def threads(**options):
        return json.loads(run("compare", labels, "--json", **options).stdout)["run"]["threads"]

    cores = os.sched_getaffinity(0)
    assert threads() == len(cores)
    assert threads(preexec_fn=lambda: os.sched_setaffinity(0, [min(cores)])) == 1
    unbound = {"OMPI_MCA_hwloc_base_binding_policy": "none", "PRTE_MCA_hwloc_default_binding_policy": "none"}
    assert threads(ranks=2, env=os.environ | unbound) == max(1, len(cores) // 2)


def test_alone_it_runs_in_an_empty_environment(labels):
    assert compare(labels, env={})["items"] == 3
