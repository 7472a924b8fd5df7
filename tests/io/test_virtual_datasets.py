"""Virtual datasets and links give their sources' labels or an error, never fill values."""

import h5py
import numpy as np
import pytest
from cells import counted, draw, expected, write_dataset
from program import failure

REFERENCE, CANDIDATE = draw((4, 150, 200))
PLACES = {
    "stacked": [np.s_[:1], np.s_[1:]],
    "slices": [np.s_[0], np.s_[1], np.s_[2], np.s_[3]],
    "side by side": [np.s_[:, :, :70], np.s_[:, :, 70:]],
    "interleaved": [np.s_[::2], np.s_[1::2]],
}


def write_virtual(folder, places, dtype="i4"):
    layout = h5py.VirtualLayout(REFERENCE.shape, dtype)
    for number, place in enumerate(places):
        write_dataset(folder / f"{number}.h5", REFERENCE[place], compression="gzip")
        layout[place] = h5py.VirtualSource(f"{number}.h5", "labels", REFERENCE[place].shape)
    with h5py.File(folder / "all.h5", "w") as file:
        file.create_virtual_dataset("reference", layout)
        file["candidate"] = CANDIDATE
    return folder / "all.h5"


@pytest.mark.parametrize(("kind", "ranks"), [(kind, None) for kind in PLACES] + [("interleaved", 3)])
def test_labels_come_from_the_sources(tmp_path, kind, ranks):
    assert counted(write_virtual(tmp_path, PLACES[kind]), ranks=ranks) == expected(REFERENCE, CANDIDATE)


def test_a_part_of_a_dataset_in_the_same_file(tmp_path):
    with h5py.File(tmp_path / "a.h5", "w") as file:
        both = h5py.VirtualSource(file.create_dataset("both", data=[REFERENCE, CANDIDATE]))
        for side, name in enumerate(["reference", "candidate"]):
            layout = h5py.VirtualLayout(REFERENCE.shape, "i8")
            layout[...] = both[side]
            file.create_virtual_dataset(name, layout)
    assert counted(tmp_path / "a.h5") == expected(REFERENCE, CANDIDATE)


@pytest.mark.parametrize("kind", ["stacked", "interleaved"])
@pytest.mark.parametrize("damage", ["gone", "truncated", "renamed", "short", "unwritten"])
def test_a_bad_source(tmp_path, kind, damage):
    path = write_virtual(tmp_path, PLACES[kind])
    source = tmp_path / "1.h5"
    (tmp_path / "elsewhere").mkdir()
    whole = source.rename(tmp_path / "elsewhere/1.h5")  # HDF5 would take this, from the current directory
    shape = REFERENCE[PLACES[kind][1]].shape
    if damage == "truncated":
        source.write_bytes(whole.read_bytes()[:5000])
    elif damage != "gone":
        with h5py.File(source, "w") as file:
            name = "other" if damage == "renamed" else "labels"
            labels = file.create_dataset(name, (1, 150, 200) if damage == "short" else shape, "i4")
            if damage != "unwritten":
                labels[...] = 1
    assert str(source) in failure("compare", path, cwd=whole.parent)


@pytest.mark.parametrize("places", [[], [np.s_[:3]], [np.s_[:2], np.s_[1:3]]])
def test_a_gap(tmp_path, places):
    assert "has no source for" in failure("compare", write_virtual(tmp_path, places))


def test_a_type_that_would_clip_labels(tmp_path):
    assert "cannot hold" in failure("compare", write_virtual(tmp_path, PLACES["interleaved"], "u1"))


def test_an_external_link(tmp_path):
    target = write_dataset(tmp_path / "target.h5", REFERENCE)
    with h5py.File(tmp_path / "a.h5", "w") as file:
        file["reference"] = h5py.ExternalLink("target.h5", "labels")
        file.create_dataset("candidate", data=CANDIDATE, chunks=True)
    assert counted(tmp_path / "a.h5") == expected(REFERENCE, CANDIDATE)
    assert "one of the inputs" in failure("compare", tmp_path / "a.h5", "--save-table", target)
    target.unlink()
    assert "target.h5" in failure("compare", tmp_path / "a.h5")


def test_an_output_never_replaces_a_source(tmp_path):
    path = write_virtual(tmp_path, PLACES["stacked"])
    assert "one of the inputs" in failure("compare", path, "--save-table", tmp_path / "1.h5")


def test_a_soft_link_through_an_external_link(tmp_path):
    with h5py.File(tmp_path / "data.h5", "w") as data, h5py.File(tmp_path / "a.h5", "w") as file:
        data.create_dataset("reference", data=CANDIDATE, compression="gzip")
        data.create_dataset("v2", data=REFERENCE, compression="gzip")
        file.update(run=h5py.ExternalLink("data.h5", "/"), reference=h5py.SoftLink("/run/v2"), candidate=CANDIDATE)
    assert counted(tmp_path / "a.h5") == expected(REFERENCE, CANDIDATE)


@pytest.mark.parametrize("kind", ["stacked", "interleaved"])
def test_a_virtual_dataset_behind_a_symbolic_link(tmp_path, kind):
    (tmp_path / "store").mkdir()
    (tmp_path / "staged.h5").symlink_to(write_virtual(tmp_path / "store", PLACES[kind]))
    assert counted(tmp_path / "staged.h5") == expected(REFERENCE, CANDIDATE)
