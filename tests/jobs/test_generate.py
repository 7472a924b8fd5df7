import math
import resource
import shutil
import signal

import h5py
import numpy as np
import pytest
from program import compare, failure, run, write_hdf5
from scipy import stats
from scipy.special import ndtri

SMALL = ("--items", 1000, "--clusters", 7)


def generate(path, *options, **how):
    run("generate", path, *options, **how)
    return read(path)


def read(path):
    parts = []
    for name in sorted(path.iterdir()) if path.is_dir() else [path]:
        with h5py.File(name) as file:
            parts.append([file["reference"][:], file["candidate"][:]])
    return np.concatenate(parts, axis=1)


# The labels as docs/generate.md defines them, written without the program's code.


def random_words(seed, stream, count):
    """Threefry-4x32 with 12 rounds."""
    key = [seed % 2**32, seed >> 32, stream, 0]
    key = np.array([*key, 0x1BD11BDA ^ key[0] ^ key[1] ^ key[2]], np.uint32)
    x = np.zeros((4, -(-count // 4)), np.uint32)
    x[0] = np.arange(x.shape[1])
    rotations = [(10, 26), (11, 21), (13, 27), (23, 5), (6, 20), (17, 11), (25, 10), (18, 20)]
    x += key[:4, None]
    for turn in range(12):
        for a, b, bits in zip((0, 2), (3, 1) if turn % 2 else (1, 3), rotations[turn % 8], strict=True):
            x[a] += x[b]
            x[b] = (x[b] << bits | x[b] >> (32 - bits)) ^ x[a]
        if turn % 4 == 3:
            x += np.roll(key, -(turn // 4 + 1))[:4, None]
            x[3] += turn // 4 + 1
    return x.T.ravel()[:count].astype(np.int64)


def defined_labels(kind, clusters, words):
    if kind == "unbalanced":
        table = np.rint(ndtri(np.arange(8193).clip(1, 8191) / 8192) * 2**29).astype(np.int64)
        step, part = np.divmod(words, 2**19)
        normal = table[step] + (table[step + 1] - table[step]) * part // 2**19
        words = 2 * (normal + 2**30).clip(0, 2**31 - 1)
    return words * clusters // 2**32 + 1


@pytest.mark.parametrize(
    "reference, candidate, clusters, other_clusters, seed",
    [
        ("balanced", "unbalanced", 10, 2**31 - 1, 0),
        ("unbalanced", "balanced", 10_000, 2**31 - 1, 2**64 - 1),
        ("unbalanced", "unbalanced", 1, 2, 5),
    ],
)
def test_labels_follow_their_definition(tmp_path, reference, candidate, clusters, other_clusters, seed):
    sizes = ("--items", 50_001, "--clusters", clusters, "--candidate-clusters", other_clusters)
    labels = generate(tmp_path / "a.h5", *sizes, "--reference", reference, "--candidate", candidate, "--seed", seed)
    assert labels.dtype == np.int32
    assert (labels[0] == defined_labels(reference, clusters, random_words(seed, 0, 50_001))).all()
    assert (labels[1] == defined_labels(candidate, other_clusters, random_words(seed, 1, 50_001))).all()


@pytest.mark.parametrize("clusters, noise", [(1, 0.5), (2, 0), (1000, 0.25), (30, 1), (2**31 - 1, 0.1)])
def test_a_copy_follows_its_definition(tmp_path, clusters, noise):
    options = ("--items", 9999, "--clusters", clusters, "--candidate", "copy", "--noise", noise)
    reference, candidate = generate(tmp_path / "a.h5", *options).astype(np.int64)
    factor = clusters * 618 // 1000
    while math.gcd(factor, clusters) != 1:
        factor += 1
    moved = random_words(1, 2, 9999) < int(noise * 2**32)
    elsewhere = defined_labels("balanced", clusters, random_words(1, 1, 9999))
    assert (candidate == np.where(moved, elsewhere, reference * factor % clusters + 1)).all()


def test_labels_and_attributes_are_those_of_format_version_1(tmp_path):
    labels = generate(tmp_path / "a.h5", "--items", 6, "--clusters", "10k", "--reference", "unbalanced")
    assert labels.tolist() == [[725, 5931, 6814, 2818, 2265, 5607], [4557, 3504, 5570, 2108, 3699, 7330]]
    with h5py.File(tmp_path / "a.h5") as file:
        assert dict(file.attrs) == {
            "format": b"clustcmp generate",
            "format_version": 1,
            "items": 6,
            "clusters": 10_000,
            "candidate_clusters": 10_000,
            "reference": b"unbalanced",
            "candidate": b"balanced",
            "noise": 0,
            "seed": 1,
            "complete": 1,
        }


def test_labels_follow_the_laws_of_the_paper(tmp_path):
    items, k = 2_000_000, 40
    labels = generate(tmp_path / "a.h5", "--items", items, "--clusters", k, "--reference", "unbalanced")
    table = np.bincount((labels[0] - 1) * k + labels[1] - 1)
    normal = np.diff([0, *stats.norm.cdf(np.arange(1, k) + 0.5, (k + 1) / 2, k / 4), 1])
    assert stats.chisquare(table, np.repeat(normal, k) * items / k).pvalue > 0.01


@pytest.mark.parametrize(
    "items, ranks, options",
    [
        (2_200_001, None, ("--threads", 3)),
        (2_200_001, 2, ()),
        (5003, 3, ("--shards", 11)),
        (5003, 3, ("--shards", 2)),
        (3, 5, ()),
    ],
)
def test_labels_do_not_depend_on_ranks_threads_or_shards(tmp_path, items, ranks, options):
    common = ("--items", items, "--clusters", 99, "--reference", "unbalanced", "--candidate", "copy", "--noise", 0.3)
    alone = generate(tmp_path / "alone.h5", *common, "--threads", 1)
    assert np.array_equal(generate(tmp_path / "other", *common, *options, ranks=ranks), alone)
    assert sorted(path.name for path in tmp_path.iterdir()) == ["alone.h5", "other"]


@pytest.mark.parametrize(
    "options, cause",
    [
        (("--clusters", 5), "--items"),
        (("--items", 0, "--clusters", 5), "--items"),
        (("--items", 5, "--clusters", "3G"), "--clusters"),
        ((*SMALL, "--reference", "copy"), "balanced or unbalanced"),
        ((*SMALL, "--candidate", "skewed"), "balanced, unbalanced or copy"),
        ((*SMALL, "--noise", 0.1), "--candidate copy"),
        ((*SMALL, "--candidate", "copy", "--noise", "nan"), "from 0 to 1"),
        ((*SMALL, "--candidate", "copy", "--candidate-clusters", 3), "as many clusters"),
        ((*SMALL, "--shards", 1001), "--shards"),
    ],
)
def test_wrong_command_lines(tmp_path, options, cause):
    assert cause in failure("generate", tmp_path / "a.h5", *options, code=2)


def test_what_cannot_be_written_is_refused_at_once(tmp_path):
    assert "No such file" in failure("generate", tmp_path / "absent/a.h5", *SMALL)
    assert "the disk has space for" in failure("generate", tmp_path / "a.h5", "--items", "900000G", "--clusters", 2)
    assert "--shards" in failure("generate", tmp_path, *SMALL)
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize("ranks, options", [(None, ()), (3, ()), (2, ("--shards", 2))])
def test_a_failed_write_leaves_the_earlier_output(tmp_path, ranks, options):
    def limit_file_size():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (20 << 20, 20 << 20))

    earlier = generate(tmp_path / "out", *SMALL, *options)
    words = ("generate", tmp_path / "out", "--items", "8M", "--clusters", 5, *options)
    assert "cannot write" in failure(*words, ranks=ranks, preexec_fn=limit_file_size)
    assert np.array_equal(read(tmp_path / "out"), earlier)
    assert [path.name for path in tmp_path.iterdir()] == ["out"]


def test_shards_replace_only_generated_shards(tmp_path):
    out = tmp_path / "out"
    run("generate", out, *SMALL, "--shards", 5)
    run("generate", f"{out}/", *SMALL, "--shards", 2)
    assert sorted(path.name for path in out.iterdir()) == ["part-0.h5", "part-1.h5"]
    for name in "notes.txt", "part-2.h5":
        own = write_hdf5(out / name, labels=[1])
        assert name in failure("generate", out, *SMALL, "--shards", 3)
        own.unlink()
    assert "it is a file" in failure("generate", out / "part-0.h5", *SMALL, "--shards", 3)


def test_compare_takes_only_all_the_shards_of_one_run(tmp_path):
    out = tmp_path / "out"
    run("generate", out, *SMALL, "--shards", 3)
    run("generate", tmp_path / "other", *SMALL, "--shards", 3, "--seed", 2)
    run("generate", tmp_path / "whole.h5", *SMALL)
    (out / ".part-3.h5.0123abcd.partial").write_text("half written")
    assert compare(out)["indices"] == compare(tmp_path / "whole.h5")["indices"]
    assert compare(out / "part-1.h5")["items"] == 333

    for name, source, cause in [
        ("part-3.h5", out / "part-0.h5", "repeated"),
        ("part-3.h5", tmp_path / "whole.h5", "is not one of them"),
        ("part-1.h5", tmp_path / "other/part-1.h5", "mix two runs"),
    ]:
        shutil.copy(source, out / name)
        assert cause in failure("compare", out)
        (out / name).unlink()
    assert "shard 1 of the 3" in failure("compare", out, ranks=2)
    (out / "part-2.h5").unlink()
    assert "shard 1 of the 3" in failure("compare", out)
    assert "shard 1 of the 3" in failure("compare", out / "*.h5")


@pytest.mark.parametrize("name, value, cause", [("complete", 0, "incomplete"), ("format_version", 2, "newer release")])
def test_compare_refuses_unfinished_and_newer_files(tmp_path, name, value, cause):
    run("generate", tmp_path / "a.h5", *SMALL)
    with h5py.File(tmp_path / "a.h5", "r+") as file:
        file.attrs[name] = value
    assert cause in failure("compare", tmp_path / "a.h5")
