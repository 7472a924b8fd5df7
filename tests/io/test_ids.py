"""Lining items up, by id and by position."""

import anndata
import numpy as np
import pandas as pd
import pytest
from expected import assert_scores
from program import compare, failure, run, write_hdf5


def items(count):
    random = np.random.default_rng(count)
    labels = random.integers(4, size=count)
    return pd.DataFrame(
        {
            "id": [f"item-{number}" for number in range(count)],
            "truth": [f"type {label}" for label in labels],
            "found": labels + random.integers(2, size=count),
        }
    )


ITEMS = items(40)


def shuffled(frame):
    return frame.sample(frac=1, random_state=1)


@pytest.fixture
def save(write):
    """Writes the columns `left` and `right` of two frames, and returns the files."""

    def save(a=ITEMS, b=None, left=("id", "truth"), right=("id", "found"), **options):
        b = shuffled(a) if b is None else b
        options = {"index": False} | options
        return write("a.csv", a[list(left)].to_csv(**options)), write("b.csv", b[list(right)].to_csv(**options))

    return save


def assert_joined(result, frame=ITEMS, ignored=0):
    assert result["aligned_by"] == "id"
    assert_scores(result, frame.truth, frame.found, ignored)


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"header": False},
        {"header": ["gene", "module"]},
        {"header": ["", "0"]},
        {"header": ["0", "1"]},
        {"header": False, "sep": "\t", "left": ("truth", "id"), "right": ("found", "id")},
        {"sep": " "},
        {"index": True},
    ],
    ids=str,
)
def test_shuffled_files_are_joined_with_no_option(save, options):
    assert_joined(compare(*save(**options)))


def test_a_shuffled_copy_agrees_fully(save):
    assert compare(*save(right=("id", "truth")))["indices"]["adjusted_rand"] == 1


def test_a_first_item_alone_in_its_cluster_is_no_header(write):
    members = write("a.tsv", "P1\tP1\nP2\tP2\nP2\tP3\nP2\tP4\n")
    named = write("b.tsv", "P4\trare\nP1\tx\nP3\ty\nP2\ty\n")
    assert_scores(compare(members, named), list("1222"), ["x", "y", "y", "rare"])


def test_numbers_are_matched_by_value(save):
    numbered = ITEMS.assign(id=ITEMS.index)
    assert_joined(compare(*save(numbered, shuffled(numbered).astype({"id": float}))))


def test_ids_are_compared_in_full(save):
    for ids in (
        ["x" * 300 + str(n) + "y" * 300 for n in range(40)],
        [str(10**30 + n) for n in range(40)],
        ["0" * (n % 2) + str(n // 2 + 5) for n in range(40)],
    ):
        assert_joined(compare(*save(ITEMS.assign(id=ids))))


def test_the_column_that_both_name_alike_is_preferred(save):
    frame = ITEMS.assign(serial=ITEMS.index * 7 + 3, code=ITEMS.id + "!")
    a, b = save(frame, left=("serial", "id", "truth"), right=("code", "found", "id"))
    assert_joined(compare(f"{a}:truth", f"{b}:found"))


def test_line_numbers_are_the_last_choice(save):
    a, b = save(
        b=shuffled(ITEMS).reset_index(drop=True).rename(columns={"id": "key"}), right=("key", "found"), index=True
    )
    assert_joined(compare(a, b))


def test_line_numbers_on_both_sides_count_as_position(save):
    a, b = save(b=ITEMS.set_axis(ITEMS.index + 1), left=["truth"], right=["found"], index=True)
    result = compare(a, b)
    assert result["aligned_by"] == "position"
    assert_scores(result, ITEMS.truth, ITEMS.found)


def test_several_id_columns(save):
    frame = ITEMS.assign(sample=ITEMS.index % 4, barcode=[f"AC{n // 4}" for n in ITEMS.index])
    a, b = save(frame, left=("sample", "barcode", "truth"), right=("barcode", "found", "sample"))
    assert_joined(compare(a, b, "--id", "sample", "--id", "barcode"))
    assert "is repeated in" in failure("compare", f"{a}:truth", f"{b}:found", "--id", "barcode")
    assert "different orders" in failure("compare", f"{a}:truth", f"{b}:found")
    assert "'barcod'" in failure("compare", f"{a}:truth", f"{b}:found", "--id", "barcod")


def test_anndata_and_hdf5_ids(save, tmp_path):
    _, b = save()
    anndata.AnnData(obs=ITEMS.set_index("id").rename_axis(None).astype({"truth": "category"})).write_h5ad(
        tmp_path / "a.h5ad"
    )
    assert_joined(compare(f"{tmp_path}/a.h5ad:truth", b))
    path = write_hdf5(tmp_path / "a.h5", id=list(ITEMS.id), truth=list(ITEMS.truth))
    assert_joined(compare(f"{path}:truth", b, "--id", "id"))


@pytest.mark.parametrize("names", [("", ""), (":truth", ":found")])
@pytest.mark.parametrize("header", [True, ["key", "found"]])
def test_a_repeated_id_is_refused(save, write, names, header):
    a, _ = save()
    b = write("b.csv", shuffled(ITEMS).replace("item-7", "item-8")[["id", "found"]].to_csv(index=False, header=header))
    sources = [f"{path}{name}" for path, name in zip((a, b), names, strict=True)]
    assert "'item-8' is repeated" in failure("compare", *sources)


def test_ids_on_one_side_only(save):
    files = save(ITEMS[:-5], shuffled(ITEMS[1:]))
    message = failure("compare", *files)
    assert "1 id is only in" in message and "'item-0'" in message and "5 ids are only in" in message
    assert "--common-items" in message
    assert_joined(compare(*files, "--common-items"), ITEMS[1:-5], ignored=6)


def test_by_position_leaves_the_ids_unused(save):
    files = save()
    assert "went unused" in run("compare", *files, "--by-position").stderr
    assert_scores(compare(*files, "--by-position"), ITEMS.truth, shuffled(ITEMS).found)


def test_ids_on_one_side_go_unused(save):
    assert "a.csv:id went unused" in run("compare", *save(b=ITEMS, right=["found"])).stderr


def test_measurements_are_not_matched_with_line_numbers(save):
    a, b = save(ITEMS.assign(x=ITEMS.index / 7), ITEMS, left=("x", "truth"), right=["found"], index=True)
    assert_scores(compare(f"{a}:truth", b), ITEMS.truth, ITEMS.found)


@pytest.mark.parametrize("side", [0, 1, 2])
def test_counts_follow_their_items(save, write, side):
    frame = ITEMS.assign(n=ITEMS.index % 3)
    files = save(frame[:-2], shuffled(frame[2:]), left=("id", "truth", "n"), right=("id", "n", "found"))
    files += (write("n.csv", shuffled(frame[:-2])[["id", "n"]].to_csv(index=False)),)
    result = compare(f"{files[0]}:truth", f"{files[1]}:found", "--counts", f"{files[side]}:n", "--common-items")
    common = frame[2:-2]
    unmatched = 2 + (frame.n[-2:] if side == 1 else frame.n[:2]).sum()
    assert_joined(result, common.loc[common.index.repeat(common.n)], ignored=unmatched)


def test_faults_that_no_sample_shows(save):
    frame = items(120_000)
    gaps = frame.assign(found=frame.found.mask(frame.index % 1000 == 0))
    files = save(gaps)
    result = compare(*files, "--threads", 3)
    assert_joined(result, gaps.dropna(), ignored=120)
    assert compare(*files, ranks=3) == result

    for order in 1, -1:
        files = save(frame.replace("item-30001", "item-100001"), shuffled(frame))
        assert "'item-100001' is repeated" in failure("compare", *files[::order])

    numbered = frame.assign(id=frame.index)
    swapped = numbered.iloc[np.r_[:20_000, 20_010:20_020, 20_000:20_010, 20_020 : len(frame)]]
    assert_joined(compare(*save(numbered, swapped)), frame)


def test_labels_that_repeat_late_are_told_from_ids(save):
    frame = items(50_000).assign(truth=lambda frame: frame.index % 49_990 * 3)
    assert_joined(compare(*save(frame, left=("truth", "id"), header=False)), frame)


@pytest.mark.parametrize("scores", [([1, 3, 2, 4], [1, 2, 3, 4]), ([0.1, 0.5, 0.3, 0.9], [0.2, 0.2, 0.6, 0.8])])
def test_a_numbered_id_beats_a_shared_score(save, scores):
    frames = [pd.DataFrame({"score": side, "id": [1, 2, 3, 4], "k": list("aabb")}) for side in scores]
    for right in frames[1], frames[1][::-1]:
        sources = [f"{path}:k" for path in save(frames[0], right, left=frames[0], right=right)]
        assert compare(*sources)["indices"]["adjusted_rand"] == 1


def test_words_beat_an_id_that_was_numbered_anew(save):
    frame = ITEMS.rename(columns={"id": "gene"})
    a, b = (side.assign(id=range(40)) for side in (frame, shuffled(frame)))
    a, b = save(a, b, left=("id", "gene", "truth"), right=("id", "gene", "found"))
    assert_joined(compare(f"{a}:truth", f"{b}:found"))
    assert "a.csv:gene and" in run("compare", f"{a}:truth", f"{b}:found").stdout


@pytest.mark.parametrize("start", [0, 1])
def test_a_shuffled_index_is_not_lined_up_by_position(write, start):
    plain = write("a.txt", ITEMS.found.to_csv(index=False, header=False))
    moved = write("b.csv", shuffled(ITEMS.set_axis(ITEMS.index + start)).found.to_csv())
    assert "out of order" in failure("compare", plain, moved)
    assert "went unused" in run("compare", plain, moved, "--by-position").stderr
    filtered = write("c.csv", ITEMS.set_axis(ITEMS.index * 2).found.to_csv())
    assert "went unused" in run("compare", plain, filtered).stderr


@pytest.mark.parametrize("rows", [40, 30])
@pytest.mark.parametrize("options", [[], ["--common-items"]])
def test_numberings_from_0_and_from_1_are_not_joined(save, rows, options):
    files = save(ITEMS.set_axis(ITEMS.index + 1), shuffled(ITEMS[:rows]), left=["truth"], right=["found"], index=True)
    assert "off by one" in failure("compare", *files, *options)


@pytest.mark.parametrize("ids", [list(ITEMS.id), list(range(40)), list(range(100, 140))])
def test_ids_beside_arrays_are_used(tmp_path, ids):
    def source(name, frame):
        return f"{write_hdf5(tmp_path / f'{name}.h5', id=list(frame.id), k=list(frame[name]), cell=[1.5] * 40)}:k"

    frame = ITEMS.assign(id=ids)
    assert_joined(compare(source("truth", frame), source("found", shuffled(frame))))
    assert_scores(compare(source("truth", frame), source("found", frame)), frame.truth, frame.found)


def test_ids_that_differ_in_one_ranks_share(tmp_path):
    ids = np.arange(2**20 + 100, dtype="i4")
    moved = np.r_[ids[:-100], ids[:-101:-1]]
    a, b = (write_hdf5(tmp_path / f"{name}.h5", id=side, k=side % 7) for name, side in (("a", ids), ("b", moved)))
    assert compare(f"{a}:k", f"{b}:k", ranks=2)["indices"]["adjusted_rand"] == 1


def test_barcodes_beat_the_index_that_anndata_makes_up(save, tmp_path):
    frame = ITEMS.rename(columns={"id": "barcode"})
    anndata.AnnData(obs=frame.set_axis(frame.index.astype(str))).write_h5ad(tmp_path / "a.h5ad")
    for right in shuffled(frame).reset_index(drop=True), shuffled(frame).rename(columns={"barcode": "key"}):
        _, b = save(b=right, right=right.columns[::2], index=True)
        assert_joined(compare(f"{tmp_path}/a.h5ad:truth", f"{b}:found"))
    _, b = save(b=shuffled(ITEMS.assign(id=ITEMS.index)))
    assert_joined(compare(f"{tmp_path}/a.h5ad:truth", b))


def test_a_shuffled_key_beside_renumbered_ids_is_refused(tmp_path):
    (tmp_path / "a.csv").write_text("id,pmid,k\n1,501,a\n2,733,a\n3,902,b\n4,615,b\n")
    (tmp_path / "b.csv").write_text("id,pmid,k\n1,902,y\n2,501,x\n3,615,y\n4,733,x\n")
    assert "--id" in failure("compare", "a.csv:k", "b.csv:k", cwd=tmp_path)
    assert compare("a.csv:k", "b.csv:k", "--id", "pmid", cwd=tmp_path)["indices"]["adjusted_rand"] == 1
