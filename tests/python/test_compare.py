import itertools
import json
import math
import pickle
import signal
import threading
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import h5py
import numpy as np
import oracle
import pandas as pd
import program
import pyarrow as pa
import pytest
from results import figures, program_figures

import clustcmp

CASES = json.loads((program.ROOT / "tests/support/cases.json").read_text())


def close_to(value):
    return None if value is None else pytest.approx(value, rel=1e-9, abs=1e-12)


def noisy_labels(items, clusters):
    random = np.random.default_rng(items)
    reference = random.integers(-1, clusters, size=items)
    return reference, np.where(random.random(items) < 0.6, reference, random.integers(clusters, size=items))


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["case"])
def test_known_tables(case):
    reference, candidate, counts = zip(*case["cells"], strict=True)
    result = clustcmp.compare(reference, candidate, counts=counts, indices=list(case["indices"]))
    assert result.items == case["items"]
    assert {name: {"weight": pairing.weight} for name, pairing in result.pairings.items()} == case["pairings"]
    assert result.indices == {name: close_to(value) for name, value in case["indices"].items()}


def test_the_oracle_agrees():
    reference, candidate = noisy_labels(400, 6)
    cells = Counter(zip(reference.tolist(), candidate.tolist(), strict=True))
    result = clustcmp.compare(reference, candidate, indices="all")
    assert result.indices == pytest.approx(oracle.evaluate(cells)["indices"])
    assert result.pairings["smbp"].mapping == dict(oracle.greedy_pairs(cells))


@pytest.mark.parametrize("threads", [1, 3])
def test_the_program_gives_the_same_figures(tmp_path, threads):
    reference, candidate = noisy_labels(300_000, 300)
    path = program.write_hdf5(tmp_path / "data.h5", reference=reference, candidate=candidate)
    expected = program_figures(path, "--ignore-candidate", 0, "--singletons-reference", -1)
    result = clustcmp.compare(reference, candidate, ignore_candidate=0, singletons_reference=[-1], threads=threads)
    assert figures(result) == expected


def test_the_result_speaks_in_the_given_labels():
    result = clustcmp.compare(["<script>", "é", "é", 'a,"b"', "=1+1"], ["10", "9", "9", "9", "2"], indices="rand, nmi")
    for copy in result, pickle.loads(pickle.dumps(result)):
        table = copy.table
        assert list(copy.indices) == ["rand", "nmi"]
        assert copy.pairings["optimal"].mapping == {"<script>": "10", "=1+1": "2", "é": "9"}
        assert table.reference.tolist() == ["<script>", "=1+1", 'a,"b"', "é"]
        assert table.candidate.tolist() == ["2", "9", "10"]
        assert np.asarray(table).tolist() == [[0, 0, 1], [1, 0, 0], [0, 1, 0], [0, 2, 0]]
        assert (table.to_sparse().toarray() == table.to_dense()).all()
        assert (table.reference_sizes.tolist(), table.candidate_sizes.tolist()) == ([1, 1, 1, 2], [1, 3, 1])


@pytest.mark.parametrize("zero", [0, [0], 0.0, "0", {0}, np.zeros(1), np.int8(0), False], ids=repr)
def test_ignored_labels(zero):
    labels = [0, 0, 1, 1, 1, 1, 2, 2], [5, 5, 5, 5, 0, 0, 6, 6]
    result = clustcmp.compare(*labels, ignore_reference=zero)
    assert (result.items, result.ignored_items) == (6, 2)
    assert result.indices["variation_of_information"] == pytest.approx(math.log(2) * 2 / 3)
    assert clustcmp.compare(*labels, ignore_reference=zero, ignore_candidate=zero).indices["rand"] == 1


def test_singletons_are_paired_but_not_mapped():
    result = clustcmp.compare(["-1", "-1", "4", "4"], [1, 2, 3, 3], singletons_reference=-1)
    assert result.table.reference.tolist() == ["4", "-1", "-1"]
    assert (result.pairings["optimal"].pairs, result.pairings["optimal"].mapping) == (3, {"4": 3})


def test_notes_name_the_keyword_arguments():
    unused, noise = clustcmp.compare([-1, 0], [0, 1], ignore_candidate=9).notes
    assert "ignore_candidate" in unused and "ignore_reference=-1" in noise


def test_counts_apply_to_missing_labels_too():
    result = clustcmp.compare([1, None, 2, 3], [1, 1, 1, 2], counts=[2.0, 5.0, 2.0**40, 0.0])
    assert (result.items, result.ignored_items, result.table.shape) == (2 + 2**40, 5, (2, 1))


@pytest.mark.parametrize(
    "options, message",
    [
        ({"indices": "best"}, "adjusted_rand"),
        ({"pairings": ["centroid"]}, "needs features; choose from all, none, smbp, mmm, optimal, or give features$"),
        ({"threads": 0}, "threads must be from 1"),
        ({"join_memory": "2 GB"}, "join_memory must be a whole number.*not '2 GB'"),
        ({"counts": [1]}, r"counts has shape \(1,\)"),
        ({"counts": [1, -1]}, "holds -1"),
        ({"counts": [1, -2.0]}, "holds -2"),
        ({"counts": [1, np.nan]}, "holds nan"),
        ({"counts": [1, 0.5]}, "holds 0.5"),
        ({"counts": np.array([2**63, 1], np.uint64)}, r"more than 2\^63"),
        ({"ignore_reference": [0, 1]}, "no items"),
        ({"ignore_reference": 0, "singletons_reference": 0}, "ignore_reference and singletons_reference"),
    ],
)
def test_bad_options_are_refused(options, message):
    with pytest.raises(ValueError, match=message):
        clustcmp.compare([0, 1], [0, 1], **options)


@pytest.mark.parametrize("dtype", [int, str])
def test_batches_give_the_result_of_the_whole(dtype):
    reference, candidate = (labels.astype(dtype) for labels in noisy_labels(100_000, 200))
    accumulator = clustcmp.Accumulator(ignore_reference=3)
    accumulator.update([], [])
    for begin, end in (0, 10), (10, 70_000), (70_000, 100_000):
        accumulator.update(reference[begin:end], candidate[begin:end])
        whole = clustcmp.compare(reference[:end], candidate[:end], ignore_reference=3)
        assert figures(accumulator.result()) == figures(whole)
    accumulator.reset()
    with pytest.raises(ValueError, match="no items"):
        accumulator.result()


def test_batches_may_differ_in_number_type():
    accumulator = clustcmp.Accumulator()
    for dtype in np.int32, np.uint64, float:
        accumulator.update(np.array([1, 2], dtype), np.array([1, 2], np.uint64 if dtype is np.int32 else dtype))
    accumulator.update([None], [1], counts=[4])
    result = accumulator.result()
    assert (result.table.to_dense().tolist(), result.ignored_items) == ([[3, 0], [0, 3]], 4)


def assert_same(result, whole):
    assert (figures(result), result.notes) == (figures(whole), whole.notes)
    assert result.table.reference.tolist() == whole.table.reference.tolist()
    assert result.table.to_dense().tolist() == whole.table.to_dense().tolist()


BATCHES = [
    [1, 0],
    [2**63, 1],
    [-1, None],
    np.array([-128, 1], np.int8),
    np.array([2**64 - 1, 10**18], np.uint64),
    np.array([1, np.nan]),
    pd.Categorical([1, 7]),
    pd.Categorical(["b", "1"]),
    ["01", " b", ""],
    np.array(["10", "9", "NA"]),
]


@pytest.mark.parametrize("options", [{}, {"ignore_reference": "b", "singletons_reference": 1}])
def test_batches_of_any_types_give_the_result_of_the_whole(options):
    for first, second in itertools.product(BATCHES, repeat=2):
        accumulator = clustcmp.Accumulator(**options)
        for batch in first, second:
            accumulator.update(batch, range(len(batch)))
        whole = clustcmp.compare([*first, *second], [*range(len(first)), *range(len(second))], **options)
        assert_same(accumulator.result(), whole)


def test_categories_stay_apart_over_batches():
    accumulator = clustcmp.Accumulator()
    for batch in pd.Categorical(["1", "01"]), ["01", ""], [1, 2]:
        accumulator.update(batch, [0, 1])
    table = accumulator.result().table
    assert (table.reference.tolist(), table.to_dense().tolist()) == (["01", "1", "2"], [[1, 1], [2, 0], [0, 1]])


@pytest.mark.parametrize(
    "second, message",
    [
        (np.append(np.ones(100_000), 0.5), "holds 0.5 at index 100000"),
        (np.eye(3)[[0, 1, 2, 2]], "one-hot"),
        (pd.DataFrame({"a": [1], "b": [2]}), "has 2 columns"),
        (pa.table({"a": [1], "b": [2]}), "has 2 columns"),
    ],
)
def test_a_refused_batch_leaves_the_total_as_it_was(second, message):
    accumulator = clustcmp.Accumulator()
    accumulator.update([1], [0])
    with pytest.raises(ValueError, match=message):
        accumulator.update(second, np.zeros(np.size(second)))
    assert accumulator.result().items == 1


def test_threads_can_share_an_accumulator():
    reference, candidate = noisy_labels(80_000, 50)
    accumulator = clustcmp.Accumulator()
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(accumulator.update, np.split(reference, 80), np.split(candidate, 80)))
    assert figures(accumulator.result()) == figures(clustcmp.compare(reference, candidate))


def interrupt(call):
    previous = signal.signal(signal.SIGINT, signal.default_int_handler)
    threading.Timer(0.1, signal.raise_signal, [signal.SIGINT]).start()
    with pytest.raises(KeyboardInterrupt):
        call()
    signal.signal(signal.SIGINT, previous)


def test_another_thread_can_run_and_interrupt(tmp_path):
    hours_of_work = np.broadcast_to(np.int8(1), 10**13)
    accumulator = clustcmp.Accumulator()
    accumulator.update([0], [0])
    interrupt(lambda: accumulator.update(hours_of_work, hours_of_work))
    assert accumulator.result().items == 1
    with h5py.File(path := tmp_path / "blank.h5", "w") as file:
        file.create_dataset("labels", hours_of_work.shape, np.int8, chunks=1 << 22)
    interrupt(lambda: clustcmp.compare(path, hours_of_work, allow_unwritten=True))


@pytest.mark.parametrize("labels", [pd.Categorical([1.0, 1.5, 1.5]), np.array([0, 1, 1], "M8[ns]")])
def test_a_label_taken_from_a_column_can_be_ignored(labels):
    assert clustcmp.compare(labels, [0, 1, 1], ignore_reference=labels[0]).ignored_items == 1
