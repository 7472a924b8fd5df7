"""Input that can be read in two ways gives the right result, or stops and names the option for each."""

import anndata
import h5py
import numpy as np
import pandas as pd
import pytest
from cells import counted, expected
from expected import assert_scores
from program import compare, failure, run, write_hdf5


@pytest.fixture
def lines(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return lambda name, *rows: (tmp_path / name).write_text("".join(f"{row}\n" for row in rows))


def assert_stops(words, *options):
    message = failure("compare", *words)
    assert all(option in message for option in options), message


def test_a_rank_may_be_no_id(lines):
    lines("a.csv", "cluster,rank", "A,3", "A,1", "A,6", "B,2", "B,5", "B,4")
    lines("b.csv", "cluster,rank", "A,1", "A,4", "A,2", "B,6", "B,3", "B,5")
    sources = "a.csv:cluster", "b.csv:cluster"
    assert_stops(sources, "--id rank", "--by-position")
    assert_scores(compare(*sources, "--by-position"), list("AAABBB"), list("AAABBB"))
    assert_scores(compare(*sources, "--id", "rank"), list("AAABBB"), list("BABABA"))


@pytest.mark.parametrize("digits", [2, 12])
@pytest.mark.parametrize("scale", [1, 10**12])
def test_numbers_that_the_sides_do_not_share_are_no_ids(lines, digits, scale):
    random = np.random.default_rng(1)
    labels = random.integers(5, size=(2, 500))
    for name, side in zip("ab", labels, strict=True):
        pd.DataFrame({"cluster": side, "score": random.random(500).round(digits) * scale}).to_csv(name, index=False)
    assert_scores(compare("a:cluster", "b:cluster"), *labels)


def test_numbers_that_the_sides_share_are_ids(lines):
    lines("a.csv", "cluster,x", "1,0.91", "1,0.52", "2,0.73", "2,0.64")
    lines("b.csv", "cluster,x", "9,0.73", "7,0.91", "9,0.64", "7,0.52")
    assert_scores(compare("a.csv:cluster", "b.csv:cluster"), list("1122"), list("7799"))


@pytest.mark.parametrize("ranks", [None, 3])
@pytest.mark.parametrize("start", [0, 1])
def test_row_numbers_on_one_side_join_the_other_sides_lines(lines, start, ranks):
    lines("truth.txt", 0, 1, 0, 1, 0, 1)
    lines("found.clu", "# node_id module flow", *(f"{n + start} {n % 2} 0.{n}" for n in (2, 0, 4, 5, 1, 3)))
    for sources in ("truth.txt", "found.clu:module"), ("found.clu:module", "truth.txt"):
        assert_stops(sources, "--id node_id", "--by-position")
        assert_scores(compare(*sources, "--id", "node_id", ranks=ranks), list("010101"), list("010101"))


def test_a_shuffled_anndata_index_against_a_side_without_ids(lines):
    lines("truth.txt", 0, 0, 1, 1)
    obs = pd.DataFrame({"k": [1, 0, 1, 0]}, ["2", "0", "3", "1"])
    anndata.AnnData(obs=obs).write_h5ad("a.h5ad")
    assert_stops(["truth.txt", "a.h5ad:k"], "--id _index", "--by-position")
    assert_scores(compare("truth.txt", "a.h5ad:k", "--id", "_index"), [0, 0, 1, 1], [0, 0, 1, 1])


def test_groups_of_one_file_are_joined_by_their_own_ids(tmp_path):
    arrays = {"a/id": [5, 6, 7, 8], "a/k": [1, 1, 2, 2], "b/id": [7, 5, 8, 6], "b/k": [4, 3, 4, 3]}
    path = write_hdf5(tmp_path / "runs.h5", **arrays)
    assert counted(f"{path}:a/k", f"{path}:b/k") == {(1, 3): 2, (2, 4): 2}


def test_the_text_says_how_the_items_were_lined_up(lines):
    lines("a.csv", "gene,k,other", "x,1,1", "y,1,2", "z,2,2")
    lines("b.csv", "symbol,k", "z,1", "y,2", "x,2")
    assert "lined up by id (a.csv:gene and b.csv:symbol)" in run("compare", "a.csv:k", "b.csv:k").stdout
    assert "as columns of one table" in run("compare", "a.csv:k", "a.csv:other").stdout


def test_a_bare_na_is_missing_among_words(lines):
    lines("meta.tsv", "layer\tcluster", "s1\tWM\t1", "s2\tWM\t1", "s3\tLayer2\t2", "s4\tLayer2\t2", "s5\tNA\t1")
    sources = "meta.tsv:layer", "meta.tsv:cluster"
    assert_scores(compare(*sources), list("WWLL"), list("1122"), ignored=1)
    assert_scores(compare(*sources, "--missing", ""), list("WWLLN"), list("11221"))
    assert_scores(compare(*sources, "--missing", "WM,2"), ["N"], [1], ignored=4)


def test_na_may_be_a_country(lines):
    lines("t.csv", "reference,candidate", "ZA,1", "ZA,1", "NA,2", "NA,2", "BW,2", "BW,3")
    assert_stops(["t.csv"], "--missing ''", "--missing NA")
    assert_scores(compare("t.csv", "--missing", ""), list("ZZNNBB"), list("112223"))
    assert_scores(compare("t.csv", "--missing", "NA"), list("ZZBB"), list("1123"), ignored=2)


def test_typed_text_is_never_missing_among_words(tmp_path):
    path = write_hdf5(tmp_path / "a.h5", reference=["ZA", "NA", "null"], candidate=[1, 2, 3])
    assert compare(path)["items"] == compare(path, "--missing", "NA")["items"] == 3
    assert "--ignore-reference" in run("compare", path, "--missing", "NA").stderr


@pytest.mark.parametrize("seed", range(16))
def test_ignoring_a_label_is_deleting_its_lines(lines, seed):
    random = np.random.default_rng(seed)
    rows = random.choice(["1", "01", "2", "10", "2.0", "noise", "nAn"], (2, 9)).T.tolist()
    rows += [["1", "2"], ["noise", "other"]]
    lines("all.csv", "reference,candidate", *map(",".join, rows))
    lines("kept.csv", "reference,candidate", *(",".join(row) for row in rows if row[0] != "noise"))
    assert counted("all.csv", "--ignore-reference", "noise", ranks=2 if seed < 2 else None) == counted("kept.csv")


def test_lists_of_clusters_overlap(lines):
    lines("community.dat", "1\t1 ", "2\t1 ", "3\t1 2 ", "4\t2 ", "5\t2 1 ", "6\t2 ")
    lines("long.tsv", "node\tk", "1\t1", "2\t1", "3\t1", "3\t2", "4\t2", "5\t2", "6\t2")
    lines("found.txt", "1\t1", "2\t1", "3\t1", "4\t2", "5\t2", "6\t2")
    assert_stops(["community.dat", "found.txt"], "overlap", "'1 2'")
    assert_stops(["long.tsv:k", "found.txt"], "overlap", "'3'")


@pytest.mark.parametrize("dtype", ["i1", "?", "f4"])
@pytest.mark.parametrize("axis", [0, -1])
@pytest.mark.parametrize("shape", [(600,), (20, 30)])
def test_a_one_hot_matrix_is_no_labels(tmp_path, dtype, axis, shape):
    labels = np.random.default_rng(1).integers(5, size=shape)
    np.save(tmp_path / "a.npy", np.moveaxis(np.eye(5, dtype=dtype)[labels], -1, axis))
    assert "one-hot" in failure("compare", tmp_path / "a.npy", tmp_path / "a.npy")


def test_colour_channels_are_no_labels_but_masks_are(tmp_path):
    mask = np.random.default_rng(1).integers(2, size=(40, 8, 3))
    path = write_hdf5(tmp_path / "a.h5", colours=mask.astype("u1"), wide=mask.astype("i4"), tall=mask.T.astype("u1"))
    assert "a.h5:colours holds bytes" in failure("compare", f"{path}:colours", f"{path}:wide")
    assert compare(f"{path}:wide", f"{path}:wide")["items"] == compare(f"{path}:tall", f"{path}:tall")["items"] == 960


def test_two_sets_of_images(tmp_path):
    image = np.array([[1, 1, 2, 2]] * 2)
    for folder, second in ("t", image), ("p", 3 - image):
        (tmp_path / folder).mkdir()
        np.save(tmp_path / folder / "1.npy", image)
        np.save(tmp_path / folder / "2.npy", second)
    assert_stops([tmp_path / "t", tmp_path / "p"], "--by-file", "--stack")
    assert counted(tmp_path / "t", tmp_path / "p", "--stack") == expected(np.r_[image, image], np.r_[image, 3 - image])


def test_a_zero_that_never_recurs_is_an_item_if_only_that_fits(lines):
    lines("a.txt", 0, 1, 1, 2)
    lines("four.txt", 5, 5, 6, 6)
    lines("three.txt", 5, 6, 6)
    assert_scores(compare("a.txt", "four.txt"), [0, 1, 1, 2], [5, 5, 6, 6])
    assert_stops(["a.txt", "three.txt"], "--header", "--no-header")
    lines("recurring.txt", 0, 0, 1, 1)
    assert_stops(["a.txt", "recurring.txt"], "--header", "--no-header")
    assert_scores(compare("a.txt", "recurring.txt", "--header"), [1, 1, 2], [0, 1, 1])


@pytest.mark.parametrize("first", [["truth,pred"], []])
def test_a_later_file_of_words_may_start_with_a_header(lines, first):
    lines("1.csv", *first, "x,u", "x,v", "y,v")
    lines("2.csv", "class,found", "y,u")
    sources = ("*.csv:truth", "*.csv:pred") if first else ("*.csv:1", "*.csv:2")
    assert_stops(sources, "2.csv", "--no-header")
    assert_scores(compare(*sources, "--no-header"), [*"xxy", "class", "y"], [*"uvv", "found", "u"])


@pytest.mark.parametrize("row", ["c{} A", "A c{}"])
def test_ids_beside_one_word_may_be_one_column_or_two(lines, row):
    lines("a.txt", *(row.format(number) for number in range(4)))
    lines("b.txt", 1, 1, 2, 2)
    assert_stops(["a.txt", "b.txt"], "FILE:2", "FILE:1")
    assert compare("a.txt:1", "b.txt", "--no-header")["reference"]["clusters"] == 4


def test_a_line_above_a_gap_may_be_a_title_or_an_item(lines):
    lines("a.txt", "T cell", "", "NK", "NK", "B")
    lines("b.txt", 1, 1, 2, 2, 3)
    assert_stops(["a.txt", "b.txt"], "line 1", "#", "--no-header")
    assert_scores(compare("a.txt", "b.txt", "--no-header"), ["T", "N", "N", "B"], [1, 2, 2, 3], ignored=1)
    lines("short.csv", "c1", "c2,1,5", "c3,1,5")
    assert "line 1" in failure("compare", "short.csv:2", "short.csv:3")


@pytest.mark.parametrize("layout", [{}, {"chunks": (10,)}, {"chunks": (10,), "compression": "gzip"}])
@pytest.mark.parametrize("written", [0, 65])
def test_unwritten_chunks_can_be_allowed(tmp_path, layout, written):
    with h5py.File(tmp_path / "a.h5", "w") as file:
        file["reference"] = np.arange(100) % 2
        file.create_dataset("candidate", (100,), "i4", fillvalue=7, **layout)[:written] = 1
    labels = np.where(np.arange(100) < written, 1, 7)
    assert counted(tmp_path / "a.h5", "--allow-unwritten") == expected(np.arange(100) % 2, labels)


@pytest.mark.parametrize(
    "left, right, column",
    [
        (["id,gene,k", "1,101,0", "2,103,0", "3,102,1"], ["id,entrez,k", "1,101,0", "2,102,1", "3,103,0"], "k"),
        (["901,A", "901,A", "903,B", "903,B"], ["901,A", "903,B", "901,A", "903,B"], "2"),
        (["s,cell,k", "p,x,1", "p,y,1", "q,x,2", "q,y,2"], ["t,tag,k", "q,y,2", "p,x,1", "q,x,2", "p,y,1"], "k"),
    ],
)
def test_the_same_values_in_another_order_under_other_names(lines, left, right, column):
    lines("a.csv", *left)
    lines("b.csv", *right)
    assert_stops([f"a.csv:{column}", f"b.csv:{column}"], "--id", "--by-position")


@pytest.mark.parametrize("row", ["{1},", "{0},{1}"])
def test_a_saved_table_with_another_column(lines, row):
    rows = ["reference,candidate,count", "a,x,10", "b,y,5", "b,x,1"]
    lines("t.csv", *(row.format(number or "", text) for number, text in enumerate(rows)))
    assert_stops(["t.csv"], "--counts")
    assert compare("t.csv", "--counts", "t.csv:count")["items"] == 16


def test_an_id_for_each_side_of_one_table(lines):
    lines("a.csv", "id1,k1,id2,k2", "a,1,c,2", "b,1,a,1", "c,2,d,2", "d,2,b,1")
    assert_stops(["a.csv:k1", "a.csv:k2", "--id", "id1", "--id", "id2"], "drop --id")


@pytest.mark.parametrize("settings", ["0.5,1.0", "3,4"])
def test_the_settings_of_a_sweep_may_be_a_header(lines, settings):
    lines("a.csv", settings, "0,0", "0,0", "1,1", "1,2", "2,3")
    assert_stops(["a.csv:1", "a.csv:2"], "--header", "--no-header")
    assert_scores(compare("a.csv:1", "a.csv:2", "--header"), [0, 0, 1, 1, 2], [0, 0, 1, 2, 3])


def test_a_later_file_may_start_with_the_header_of_pandas(lines):
    lines("1.csv", 1, 1, 2)
    lines("2.csv", 0, 2, 3, 3)
    assert_stops(["*.csv", "*.csv"], "2.csv", "--no-header")


def test_a_header_that_comes_again(lines):
    lines("a.csv", "id,k", "a,1", "b,1", "id,k", "c,2", "d,2")
    lines("b.csv", "id,k", "d,5", "id,k", "a,4", "b,4", "c,5")
    assert_stops(["a.csv:k", "b.csv:k"], "header again")
    lines("b.csv", "id,k", "a,k", "b,k", "c,2")
    assert compare("b.csv:k", "b.csv:k")["items"] == 3


@pytest.mark.parametrize("both", ["1 2", "1;2", "1|2"])
def test_an_item_in_two_clusters(lines, both):
    lines("a.csv", "id,k", f"a,{both}", "b,1", "c,2", "d,2")
    assert_stops(["a.csv:k", "a.csv:k"], "overlap")


def test_empty_ids_are_not_one_item(lines):
    lines("a.csv", "id,k", "a,1", "b,1", "c,2", "d,2", ",3")
    lines("b.csv", "id,k", ",7", "b,1", "c,2", "d,2", "a,1")
    assert_stops(["a.csv:k", "b.csv:k"], "without an id")


def test_half_a_label_is_no_id(lines):
    lines("a.txt", "T cell, CD4", "T cell, CD8", "B cell, naive", "T cell, CD4")
    lines("b.txt", 1, 2, 3, 1)
    assert_stops(["a.txt", "b.txt"], "2 columns")
