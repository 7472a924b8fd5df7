"""AnnData in its three encodings, and loom."""

import anndata
import h5py
import numpy as np
import pandas as pd
import pytest
import zarr
from cells import counted, draw, expected
from program import compare, failure, write_hdf5

CODES, OTHER = draw(70_000, clusters=4)
CODES -= 1
NAMES = ["B", "T cell", "é"]
CELLS = [f"cell-{number}" for number in range(len(CODES))]
COLUMNS = {  # the labels of the codes 0, 1, 2 and -1, as written and as read
    "type": (pd.Categorical(NAMES + [None]), NAMES + [None]),
    "leiden": (pd.Categorical(["0", "2", "10", None]), [0, 2, 10, None]),
    "dose": (pd.Categorical([0.1, 1, 2.5, None]), ["0.1", "1", "2.5", None]),
    "padded": (pd.Categorical(["1", "01", "2", None]), ["1", "01", "2", None]),
    "integer": (pd.array([1, -5, 2**60, None], "Int64"), [1, -5, 2**60, None]),
    "boolean": (pd.array([True, False, True, None], "boolean"), [1, 0, 1, None]),
    "string": (pd.array(NAMES + [None], "string"), NAMES + [None]),
    "float": (np.array([1, 2, 3, np.nan]), [1, 2, 3, None]),
}


def decoded(labels):
    return [labels[code] for code in CODES]


@pytest.fixture(scope="module", params=[None, "gzip", "lzf"])
def cells(request, tmp_path_factory):
    path = tmp_path_factory.mktemp("anndata") / "cells.h5ad"
    obs = pd.DataFrame({name: written[CODES] for name, (written, _) in COLUMNS.items()} | {"other": OTHER}, CELLS)
    obs["unknown"] = pd.Categorical.from_codes(np.full(len(obs), -1), ["a"])
    with anndata.settings.override(allow_write_nullable_strings=True):
        anndata.AnnData(obs=obs).write_h5ad(path, compression=request.param, convert_strings_to_categoricals=False)
    return path


@pytest.mark.parametrize("column", COLUMNS)
def test_obs_columns(cells, column):
    assert counted(f"{cells}:{column}", f"{cells}:other") == expected(decoded(COLUMNS[column][1]), OTHER)


def test_missing_labels_on_both_sides_count_once(cells):
    result = compare(f"{cells}:type", f"{cells}:/obs/string", ranks=3)
    assert (result["ignored_items"], result["indices"]["adjusted_rand"]) == ((CODES == -1).sum(), 1)


def test_nothing_but_missing_labels(cells):
    assert "no item is left" in failure("compare", f"{cells}:type", f"{cells}:unknown")


def test_a_wrong_name_lists_the_columns(cells):
    message = failure("compare", f"{cells}:Type", f"{cells}:other")
    assert message.endswith(", ".join(sorted([*COLUMNS, "other", "unknown"])))


def test_categories_group_of_version_0_7(tmp_path):
    arrays = {"obs/type": CODES.astype("i1"), "obs/__categories/type": NAMES, "obs/other": OTHER, "var/_index": ["g"]}
    path = write_hdf5(tmp_path / "a.h5ad", **arrays)
    assert counted(f"{path}:type", f"{path}:other") == expected(decoded(NAMES + [None]), OTHER)
    assert failure("compare", path, path).endswith("from other, type")


def test_damaged_categories_do_not_turn_codes_into_labels(tmp_path):
    path = write_hdf5(tmp_path / "a.h5ad", var=[0], **{"obs/type": [0, -1], "obs/__categories/type": NAMES})
    with h5py.File(path) as file:
        header = h5py.h5o.get_info(file["obs/__categories/type"].id).addr
    with open(path, "r+b") as file:
        file.seek(header)
        file.write(b"\x09")
    assert f"cannot read {path}:__categories/type" in failure("compare", f"{path}:type", f"{path}:type")


def test_compound_obs_of_version_0_6(tmp_path):
    obs = np.rec.fromarrays([np.array(CELLS, "S16"), CODES.astype("i1"), OTHER], names="index,type,other")
    path = write_hdf5(tmp_path / "a.h5ad", obs=obs, var=obs[:1], **{"uns/type_categories": NAMES})
    assert counted(f"{path}:type", f"{path}:other") == expected(decoded(NAMES + [None]), OTHER)
    assert failure("compare", path, path).endswith("from other, type")


@pytest.mark.parametrize("code", [-2, 3])
def test_a_code_without_a_category(tmp_path, code):
    path = write_hdf5(tmp_path / "a.h5", **{"type/codes": [0, code], "type/categories": NAMES})
    assert f"at index 1: the code {code}" in failure("compare", f"{path}:type", f"{path}:type")


def test_loom(tmp_path):
    names = np.array(["NA", "Oligo", "Astro", "L5"], "S5")[CODES]
    with h5py.File(tmp_path / "a.loom", "w") as file:
        file["matrix"] = np.zeros((1, len(CODES)))
        file.create_group("col_attrs").update(Clusters=names, Batch=OTHER[:, None] / 1, CellID=CELLS)
    path = tmp_path / "a.loom"
    assert counted(f"{path}:Clusters", f"{path}:/col_attrs/Batch") == expected(names, OTHER)
    assert failure("compare", path, path).endswith("from Batch, Clusters")


def test_loom_from_anndata_is_joined_by_its_names(tmp_path):
    for name, order in ("a.loom", [0, 1, 2, 3]), ("b.loom", [2, 0, 3, 1]):
        columns = {"k": np.array([1, 1, 2, 2]), "obs_names": np.array([b"AA-1", b"AC-1", b"AG-1", b"AT-1"])}
        write_hdf5(tmp_path / name, matrix=np.ones((2, 4)), **{f"col_attrs/{n}": c[order] for n, c in columns.items()})
    assert counted("a.loom:k", "b.loom:k", cwd=tmp_path) == {(1, 1): 2, (2, 2): 2}


def test_categories_may_be_nullable(tmp_path):
    categories = {"obs/t/categories/values": ["B", "T", "x"], "obs/t/categories/mask": [False, False, True]}
    arrays = {"obs/k": [1, 1, 2, 2, 2], "obs/t/codes": [0, 0, 1, 2, -1], "var/_index": ["gene"]}
    path = write_hdf5(tmp_path / "a.h5ad", **arrays, **categories)
    assert counted(f"{path}:t", f"{path}:k") == {("B", 1): 2, ("T", 2): 1}
    assert failure("compare", path, path).endswith("from k, t")


FRAME = pd.DataFrame({"k": pd.Categorical(list("xxyy")), "mask": [1, 1, 2, 2], "values": 0}, list("abcd"))
SHUFFLED = FRAME.iloc[[2, 0, 3, 1]]
MATCHED = {("x", "x"): 2, ("y", "y"): 2}


@pytest.fixture(params=["h5ad", "zarr"])
def store(request, tmp_path):
    """Writes an element of AnnData, and attributes on it."""

    def write(name, key, element, **attributes):
        path = tmp_path / f"{name}.{request.param}"
        root = h5py.File(path, "a") if request.param == "h5ad" else zarr.open_group(path)
        parent, _, own = key.rpartition("/")
        anndata.io.write_elem(root.require_group(parent) if parent else root, own or key, element)
        root[key].attrs.update(attributes)
        if request.param == "h5ad":
            root.close()
        return path

    return write


@pytest.mark.parametrize("key", ["/", "tables/table"])
def test_every_frame_has_its_ids(store, key):
    def table(obs, var):
        return anndata.AnnData(obs=obs, var=var, varm={"m": var[["mask"]].to_numpy()})

    a, b = store("a", key, table(FRAME, SHUFFLED)), store("b", key, table(SHUFFLED, FRAME))
    top = "" if key == "/" else f"/{key}"
    for frame in "obs", "var":
        assert counted(f"{a}:{top}/{frame}/k", f"{b}:{top}/{frame}/k") == MATCHED
    assert counted(f"{a}:{top}/obs/k", f"{a}:{top}/var/k") == MATCHED
    assert counted(f"{a}:{top}/varm/m[:,0]", f"{b}:{top}/var/mask") == {(1, 1): 2, (2, 2): 2}
    if a.is_dir():
        for group in "var", "varm":
            assert f"{a}:{top}/{group}/NAME".replace(":/", ":") in failure("compare", f"{a}{top}/{group}:k", b)


@pytest.mark.parametrize(("key", "prefix"), [("obs", ""), ("deep/frame", "deep/frame/")])
def test_the_choices_are_whole_columns(store, key, prefix):
    path = store("a", key, FRAME)
    assert failure("compare", path, path).endswith("from " + ", ".join(prefix + name for name in FRAME))


@pytest.mark.parametrize("key", ["obs", "deep/frame"])
def test_frames_that_cannot_be_read(store, key):
    whole = f"{store('a', key, FRAME)}:{key}/k"
    later = store("later", key, SHUFFLED, **{"encoding-version": "0.3.0"})
    for name in "k", "absent":
        assert "encoding version '0.3.0'" in failure("compare", whole, f"{later}:{key}/{name}")
    lost = store("lost", key, SHUFFLED, _index="gone")
    assert f"lacks '/{key}/gone'" in failure("compare", whole, f"{lost}:{key}/k")
