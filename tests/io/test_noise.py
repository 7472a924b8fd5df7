"""The ignore and singleton options, and the notes on labels."""

import math

import numpy as np
import pytest
from expected import assert_scores
from program import compare, failure, run, write_hdf5


@pytest.fixture
def labels(tmp_path):
    return lambda reference, candidate: write_hdf5(tmp_path / "labels.h5", reference=reference, candidate=candidate)


@pytest.mark.parametrize(
    ("options", "share"),
    [([], 1), (["--ignore-reference", 0], 2 / 3), (["--ignore-reference", 0, "--ignore-candidate", "0.0"], 0)],
)
def test_ignoring_a_label(labels, options, share):
    result = compare(labels([0, 0, 1, 1, 1, 1, 2, 2], [5, 5, 5, 5, 0, 0, 6, 6]), *options)
    assert result["indices"]["variation_of_information"] == pytest.approx(share * math.log(2), abs=1e-12)
    assert result["ignored_items"] == len(options)


@pytest.mark.parametrize("seed", range(12))
def test_rules_give_what_relabelling_gives(labels, seed):
    random = np.random.default_rng(seed)
    sides = random.integers(-1, 6, size=(2, 300)).astype(str if seed % 2 else int).astype(object)
    path = labels(*(side.tolist() for side in (sides + "x" if seed % 2 else sides)))
    options, kept = [], np.ones(300, bool)
    for name, side in zip(("reference", "candidate"), sides, strict=True):
        for label in random.permutation(sorted(set(side)))[: random.integers(4)].tolist():
            rule = random.choice(["ignore", "singletons"])
            options += [f"--{rule}-{name}", f"{label}x" if seed % 2 else label]
            kept &= (side != label) | (rule == "singletons")
            side[side == label] = [f"item {number}" for number in np.flatnonzero(side == label)]
    assert_scores(compare(path, *options), *sides[:, kept].astype(str), ignored=(~kept).sum())


def test_notes(labels):
    path = labels(["a", "b", "B", "c"], [-1, -1, 0, 1])
    notes = run("compare", path, "--ignore-reference", "z").stderr.splitlines()
    assert len(notes) == 3
    assert "'z', which never occurs" in notes[0]
    assert "'B' and 'b' differ only in letter case" in notes[1]
    assert "--ignore-candidate -1" in notes[2] and "--singletons-candidate -1" in notes[2]
    assert run("compare", labels(["a", "A1"], [-1, 0]), "--singletons-candidate", -1).stderr == ""


def test_rules_that_cannot_be_followed(labels, write):
    path = labels([1, 1], [2, 3])
    assert "no item" in failure("compare", path, "--ignore-reference", 1)
    assert "choose one" in failure("compare", path, "--ignore-candidate", 2, "--singletons-candidate", "2.0", code=2)
    huge = write("table.csv", f"reference,candidate,count\n1,1,{2**40}\n")
    assert "2,147,483,647 clusters" in failure("compare", huge, "--singletons-reference", 1)


@pytest.mark.parametrize("twin", ["Caf\u00e9\u00a01", "Cafe\u0301 1", "\uff23\uff41f\u00e9 \uff11", "Caf\u00e9 1."])
def test_labels_that_look_alike_stay_apart_with_a_note(labels, twin):
    path = labels(["Caf\u00e9 1", twin, "Cafe 1"], [1, 2, 3])
    assert "stay apart" in run("compare", path).stderr
    assert compare(path)["reference"]["clusters"] == 3


@pytest.mark.parametrize(("word", "ignored"), [("False", 1), ("false", 1), ("TRUE", 2)])
def test_booleans_are_named_as_words(labels, write, word, ignored):
    text = write("table.csv", "reference,candidate\nTrue,1\nFalse,1\nTrue,2\n")
    for path in labels([True, False, True], [1, 1, 2]), text:
        assert compare(path, "--ignore-reference", word)["ignored_items"] == ignored
