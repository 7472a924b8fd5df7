"""The partitioned join gives what pandas' merge gives, on any ranks and in any number of passes."""

import resource
from collections import Counter

import numpy as np
import pandas as pd
import pytest
from cells import counted, plain
from program import compare, failure, run, write_hdf5

IDS = {
    "dense": lambda numbers: numbers,
    "skewed": lambda numbers: (numbers - 500) << 40,
    "unsigned": lambda numbers: ~numbers.astype("u8"),
    "text": lambda numbers: np.char.add("item-", numbers.astype(str)).astype("S"),
}
LABELS = {
    "numbers": lambda labels: np.where(labels % 11 == 0, np.nan, labels - 3),
    "text": lambda labels: np.array([b"x" * (label % 19) + b"%d" % label if label % 11 else b"" for label in labels]),
}


def write_sides(folder, items, ids, labels, seed=1):
    """Each side lacks a few ids and labels, and the reference has counts."""
    random = np.random.default_rng(seed)
    frames = []
    for name in "ab":
        numbers = random.permutation(items)[: items - items // 20]
        columns = {"id": IDS[ids](numbers), "k": LABELS[labels](random.integers(1, 200, size=len(numbers)))}
        columns["n"] = numbers % 3
        write_hdf5(folder / f"{name}.h5", **columns)
        frames.append(pd.DataFrame({key: plain(values) for key, values in columns.items()}))
    return frames[0].merge(frames[1], on="id").replace("", np.nan).dropna(), frames


@pytest.mark.parametrize("labels", LABELS)
@pytest.mark.parametrize("ids", IDS)
@pytest.mark.parametrize(("ranks", "memory"), [(None, "1G"), (None, "300k"), (2, "1G"), (3, "200k")])
def test_the_table_is_that_of_a_merge(tmp_path, ids, labels, ranks, memory):
    both, _ = write_sides(tmp_path, 70_000, ids, labels)
    words = ("a.h5:k", "b.h5:k", "--common-items", "--join-memory", memory, "--threads", 2)
    assert counted(*words, ranks=ranks, cwd=tmp_path) == Counter(zip(both.k_x, both.k_y, strict=True))


@pytest.mark.parametrize("items", [3, 2000])
@pytest.mark.parametrize("holder", [0, 1])
def test_the_same_output_at_any_number_of_ranks(tmp_path, items, holder):
    both, frames = write_sides(tmp_path, items, "text", "text")
    words = ("a.h5:k", "b.h5:k", "--common-items", "--counts", f"{'ab'[holder]}.h5:n", "--join-memory", "20k")
    alone = compare(*words, cwd=tmp_path)
    strangers = (~frames[1 - holder].id.isin(frames[holder].id)).sum()
    assert (alone["items"], alone["ignored_items"]) == (
        both.n_x.sum(),
        frames[holder].n.sum() - both.n_x.sum() + strangers,
    )
    for ranks in 2, 5, 16:
        assert compare(*words, ranks=ranks, cwd=tmp_path) == alone


@pytest.mark.parametrize("ids", ["skewed", "text"])
def test_messages_do_not_depend_on_ranks_or_passes(tmp_path, ids):
    _, (left, right) = write_sides(tmp_path, 2000, ids, "numbers")

    def message(*words):
        runs = [((), None), (("--join-memory", "9k"), None), (("--join-memory", "9k"), 3)]
        (only,) = {failure("compare", "a.h5:k", "b.h5:k", *words, *more, ranks=n, cwd=tmp_path) for more, n in runs}
        return only

    strangers = {str(value) for value in set(left.id) ^ set(right.id)}
    only_left, only_right = ([name for name in map(str, side.id) if name in strangers] for side in (left, right))
    assert message().split("'")[1::2] == only_left[:3] + only_right[:3]

    for twice in right.id[right.id.isin(left.id)].iloc[0], right.id[~right.id.isin(left.id)].iloc[0]:
        write_hdf5(tmp_path / "b.h5", id=[*right.id, twice], k=[*right.k, 1])
        assert f"'{twice}' is repeated in b.h5:id" in message("--common-items")


def test_one_id_on_most_rows_is_called_a_repeat(tmp_path):
    ids = np.arange(400_000)
    write_hdf5(tmp_path / "a.h5", id=np.where(ids % 10 == 0, ids, 7), k=ids % 5)
    write_hdf5(tmp_path / "b.h5", id=ids[::-1], k=ids % 5)
    for ranks in None, 3:
        assert "'7' is repeated in a.h5:id" in failure(
            "compare", "a.h5:k", "b.h5:k", "--id", "id", ranks=ranks, cwd=tmp_path
        )


def test_a_rank_that_fails_between_exchanges(tmp_path):
    ids = np.arange(3_000_000)
    write_hdf5(tmp_path / "a.h5", id=ids, k=np.append(ids[:-1] % 5, 0.5))
    write_hdf5(tmp_path / "b.h5", id=ids[::-1], k=ids % 5)
    assert "at index 2999999: 0.5" in failure("compare", "a.h5:k", "b.h5:k", "--threads", 1, ranks=2, cwd=tmp_path)


def test_progress_covers_the_join(tmp_path):
    write_sides(tmp_path, 2000, "text", "text")
    assert (
        "joining a.h5:id"
        in run("compare", "a.h5:k", "b.h5:k", "--id", "id", "--common-items", "--progress", cwd=tmp_path).stderr
    )


@pytest.mark.unsanitized
def test_a_join_larger_than_memory(tmp_path):
    """Its rows take 384 MB."""
    ids = np.arange(12_000_000, dtype="i4")
    write_hdf5(tmp_path / "a.h5", id=ids, k=(ids % 4).astype("i1"))
    write_hdf5(tmp_path / "b.h5", id=ids[::-1], k=(ids[::-1] % 2).astype("i1"))

    def limit():
        resource.setrlimit(resource.RLIMIT_AS, (450 << 20, 450 << 20))

    cells = counted("a.h5:k", "b.h5:k", "--threads", 2, cwd=tmp_path, preexec_fn=limit)
    assert cells == {(label, label % 2): 3_000_000 for label in range(4)}
