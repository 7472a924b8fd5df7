"""Objects, folders of masks, masks of a volume, and agglomerations by a table."""

import json
from collections import Counter

import numpy as np
import pandas as pd
import pytest
import tifffile
from program import compare, failure, run, write_hdf5
from questions import assert_indices, assert_objects, cells_of, read_table, related_labels
from stardist.matching import matching_dataset

DEFAULT_IOU = [percent / 100 for percent in range(50, 100, 5)]


def squares(rng, side=48):
    """A square in most tiles of 8 x 8, numbered at random."""
    image = np.zeros((side, side), np.uint16)
    for label, tile in enumerate(rng.permutation((side // 8) ** 2)[3:], 1):
        (y, x), (top, left, bottom, right) = divmod(tile, side // 8), rng.choice(3, 4, p=[0.7, 0.2, 0.1])
        image[8 * y + top : 8 * y + 8 - bottom, 8 * x + left : 8 * x + 8 - right] = label
    return image


def write_folders(root, *sides):
    for name, images in zip(("truth", "found"), sides, strict=True):
        (root / name).mkdir()
        for number, image in enumerate(images, 8):
            tifffile.imwrite(root / name / f"image-{number}.tif", image)
    return root / "truth", root / "found"


@pytest.mark.parametrize("seed", range(6))
def test_objects_agree_with_the_oracle(tmp_path, seed):
    labels = related_labels(np.random.default_rng(seed), items=120)
    path = write_hdf5(tmp_path / "a.h5", reference=labels[0], candidate=labels[1])
    thresholds = [0.05, 0.2, 0.25, 0.5, 1]
    result = compare(path, "--objects", "--iou", ",".join(map(str, thresholds)), "--background", seed)
    assert_objects(result["objects"], cells_of(*labels), thresholds, seed)


def test_a_threshold_is_exact(tmp_path):
    path = write_hdf5(tmp_path / "a.h5", reference=[1] * 20, candidate=[1] * 11 + [0] * 9)
    assert [row["true_positives"] for row in compare(path, "--objects")["objects"]] == [1, 1] + [0] * 8


def test_an_objects_size_includes_what_lies_on_the_background(tmp_path):
    """All 47 objects overlap their partners alone, but 32 by half."""
    reference = np.repeat(np.arange(1, 48), 4).reshape(47, 4)
    candidate = reference.copy()
    candidate[15:, 2:] = 0
    path = write_hdf5(tmp_path / "a.h5", reference=reference, candidate=candidate)
    assert compare(path, "--objects", "--iou", 0.75)["objects"][0]["true_positives"] == 15
    assert "background" in failure(
        "compare", path, "--objects", "--ignore-reference", 0, "--ignore-candidate", 0, code=2
    )


def test_perfect_masks_that_are_numbered_apart(tmp_path):
    rng = np.random.default_rng(1)
    truth = [squares(rng) for _ in range(4)]
    folders = write_folders(tmp_path, truth, [np.r_[0, 1 + rng.permutation(99)].astype("u2")[one] for one in truth])
    assert "--by-file" in failure("compare", *folders)
    assert compare(*folders, "--by-file")["indices"]["adjusted_rand"] == 1


@pytest.mark.parametrize("ranks", [None, 3])
def test_folders_agree_with_stardist(tmp_path, ranks):
    rng = np.random.default_rng(2)
    truth, found = ([squares(rng, side) for side in (48, 32, 64, 48)] for _ in range(2))
    result = compare(*write_folders(tmp_path, truth, found), "--by-file", "--objects", ranks=ranks)
    theirs = matching_dataset(truth, found, thresh=[iou - 1e-6 for iou in DEFAULT_IOU], show_progress=False)
    for ours, their in zip(result["objects"], theirs, strict=True):
        names = "true_positives", "false_positives", "false_negatives", "f1", "mean_iou", "panoptic_quality"
        expected = their.tp, their.fp, their.fn, their.f1, their.mean_matched_score, their.panoptic_quality
        assert [ours[name] for name in names] == pytest.approx(expected, abs=1e-5)

    assert [group["group"] for group in result["groups"]] == [f"image-{number}.tif" for number in range(8, 12)]
    side_by_side = Counter()
    for number, (group, *images) in enumerate(zip(result["groups"], truth, found, strict=True)):
        assert_indices(group["indices"], cells_of(*images))
        assert_objects(group["objects"], cells_of(*images), DEFAULT_IOU)
        side_by_side += cells_of(*(image + 1000 * number for image in images))
    assert_indices(result["indices"], side_by_side)


@pytest.fixture
def volume(tmp_path):
    rng = np.random.default_rng(3)
    reference, candidate = np.reshape(related_labels(rng, items=600), (2, 5, 10, 12))
    mask = rng.integers(3, size=reference.shape)
    path = write_hdf5(tmp_path / "a.h5", reference=reference, candidate=candidate, mask=mask)
    return path, reference, candidate, mask


@pytest.mark.parametrize("ranks", [None, 3])
def test_a_mask_and_places_in_it(tmp_path, volume, ranks):
    path, reference, candidate, mask = volume
    result = compare(path, "--mask", f"{path}:mask", "--clusters", tmp_path / "c.csv", "--locate", 1, ranks=ranks)
    assert_indices(result["indices"], cells_of(reference[mask > 0], candidate[mask > 0]))
    assert result["left_out"]["masked"] == (mask == 0).sum()
    worst = read_table(tmp_path / "c.csv").query("side == 'reference'").iloc[0]
    members = (reference == worst.label) & (mask > 0)
    second = np.argsort(-np.bincount(candidate[members]), kind="stable")[1]
    assert json.loads(worst["at"]) == np.argwhere(members & (candidate == second))[0].tolist()


@pytest.mark.parametrize("ranks", [None, 2])
def test_a_sweep_over_agglomerations(tmp_path, volume, ranks):
    path, reference, candidate, _ = volume
    renamed = {}
    for step in 2, 5, 10:
        merges = pd.DataFrame({"from": np.arange(40), "to": np.arange(40) // step * step})
        merges.to_csv(tmp_path / f"merge-{step}.csv", index=False)
        renamed[f"merge-{step}.csv"] = np.where(candidate < 40, candidate // step * step, candidate)
    one = compare(path, "--map-candidate", tmp_path / "merge-5.csv", ranks=ranks)
    assert_indices(one["indices"], cells_of(reference, renamed["merge-5.csv"]))

    words = "sweep a.h5:reference a.h5:candidate --map-candidate merge-*.csv --index vi_split --csv s.csv"
    run(*words.split(), ranks=ranks, cwd=tmp_path)
    table = read_table(tmp_path / "s.csv").set_index("candidate")
    assert len(table) == 3
    for name, labels in renamed.items():
        assert_indices(dict(table.loc[name, ["vi_split", "ami"]]), cells_of(reference, labels))


@pytest.mark.parametrize("ranks", [None, 2])
def test_a_piped_map_renames_every_candidate(tmp_path, ranks):
    (tmp_path / "a.csv").write_text("truth,one,two\n1,1,1\n1,2,2\n2,3,2\n2,3,1\n")
    words = "sweep a.csv:truth a.csv:one a.csv:two --map-candidate - --json"
    done = run(*words.split(), input="from,to\n2,1\n", ranks=ranks, cwd=tmp_path)
    results = json.loads(done.stdout)["candidates"]
    assert [(one["candidate"]["clusters"], one["indices"]["adjusted_rand"]) for one in results] == [(1, 0), (2, 1)]


@pytest.mark.parametrize("ranks", [None, 2])
@pytest.mark.parametrize(
    "words, code, message",
    [
        ("a.h5 --mask other.npy", 1, "shape"),
        ("a.h5 --map-candidate twice.csv", 1, "twice"),
        ("truth found --by-file", 1, "truth has 2 and found has 3"),
        ("a.h5 --objects --iou 1.5", 2, "1.5"),
        ("a.h5 --objects --iou=-0.1", 2, "-0.1"),
        ("a.h5 --objects --ignore-candidate 0.0", 2, "background"),
        ("a.h5 --map-candidate damaged.csv", 1, "maps '#N/A2'"),
        ("truth truth --by-file --save-table t.csv", 2, "exclude each other"),
        ("saved.csv --items out.csv", 1, "saved table"),
        ("a.h5 --iou 0.5", 2, "--objects"),
        ("a.h5 --locate 3", 2, "--clusters"),
        ("a.h5 --clusters other.npy", 2, "end its name in .csv or .parquet"),
        ("a.h5 --map-candidate twice.csv --clusters twice.csv", 1, "input"),
    ],
)
def test_wrong_uses(tmp_path, volume, words, code, message, ranks):
    np.save(tmp_path / "other.npy", np.ones((10, 5, 12), np.uint8))
    (tmp_path / "damaged.csv").write_text("1,2\n#N/A2,3\n")
    (tmp_path / "saved.csv").write_text("reference,candidate,count\n1,1,3\n")
    (tmp_path / "twice.csv").write_text("from,to\n1,2\n1,3\n")
    write_folders(tmp_path, *([np.ones((2, 2), np.uint8)] * count for count in (2, 3)))
    assert message in failure("compare", *words.split(), code=code, ranks=ranks, cwd=tmp_path)


def test_a_place_in_a_slice_is_one_in_the_array(tmp_path):
    candidate = np.ones((6, 7, 8), np.uint8)
    candidate[4, 5, 6] = 2
    write_hdf5(tmp_path / "a.h5", a=np.ones_like(candidate), b=candidate)
    for part in "[2:,1:,3:]", "[4]":
        run("compare", f"a.h5:a{part}", f"a.h5:b{part}", "--clusters", "c.csv", "--locate", 1, cwd=tmp_path)
        assert read_table(tmp_path / "c.csv")["at"][0] == "[4, 5, 6]"


def test_a_mask_has_a_file_for_each_pair(tmp_path):
    images = [np.ones(shape, np.uint8) for shape in ((4, 5), (4, 6))]
    write_folders(tmp_path, images, images)
    (tmp_path / "masks").mkdir()
    swapped, right = write_folders(tmp_path / "masks", images[::-1], [np.eye(*one.shape, dtype="u1") for one in images])
    words = "truth", "found", "--by-file", "--mask"
    assert compare(*words, right, cwd=tmp_path)["items"] == 8
    assert "has the shape" in failure("compare", *words, swapped, cwd=tmp_path)
    (right / "image-8.tif").rename(right / "image-10.tif")
    assert "would be paired with" in failure("compare", *words, right, cwd=tmp_path)


def test_a_masks_ids_are_local_to_its_files(tmp_path):
    for side, ids, columns in ("a", [1, 2, 3], [[1, 1, 2]] * 2), ("mask", [3, 2, 1], [[0, 1, 1], [1, 0, 0]]):
        (tmp_path / side).mkdir()
        for file, labels in enumerate(columns):
            pd.DataFrame({"id": ids, "k": labels}).to_csv(tmp_path / side / f"{file}.csv", index=False)
    result = compare("a:k", "a:k", "--by-file", "--id", "id", "--mask", "mask:k", cwd=tmp_path)
    assert [(group["items"], group["cells"]) for group in result["groups"]] == [(2, 1), (1, 1)]


@pytest.mark.parametrize("ranks", [None, 2])
@pytest.mark.parametrize(
    "labels, lines, names",
    [
        ("008 007 009 009", "9,B", "008 007 B B"),
        ("008 007 009 009", "009,010", "008 007 010 010"),
        ("008 007 009 9", "1,B", "008 007 009 009"),
        ("008 007 009 5", "5,9\n8,B", "B 007 009 009"),
        ("8.0 7e0 9 9.0", "9,B", "8 7 B B"),
    ],
)
def test_a_map_keeps_spelled_numbers_with_their_items(tmp_path, labels, lines, names, ranks):
    table = {"truth": [1, 2, 3, 3], "found": labels.split(), "x": [100.5, 50.5, 1.5, 1.7]}
    pd.DataFrame(table).to_csv(tmp_path / "a.csv", index=False)
    (tmp_path / "map.csv").write_text(f"from,to\n{lines}\n")
    words = "a.csv:truth a.csv:found --map-candidate map.csv --features a.csv:x --items items.csv"
    result = compare(*words.split(), ranks=ranks, cwd=tmp_path)
    items = pd.read_csv(tmp_path / "items.csv", dtype=str)
    assert items["candidate"].tolist() == names.split()
    assert items["paired"].tolist() == ["1", "2", "3", "3"]
    assert result["pairings"]["centroid"]["weight"] == 4


@pytest.mark.parametrize("line", [",2", "#DIV/0!,2"])
def test_a_bad_line_under_a_maps_header_is_refused(tmp_path, line):
    (tmp_path / "a.csv").write_text("truth,found\n1,1\n1,2\n2,3\n2,3\n")
    (tmp_path / "map.csv").write_text(f"from,to\n{line}\n3,4\n")
    words = "compare a.csv:truth a.csv:found --map-candidate map.csv"
    assert "cannot be one of the candidate's labels" in failure(*words.split(), cwd=tmp_path)
