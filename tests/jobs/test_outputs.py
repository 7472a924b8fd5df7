"""The text, --pairs and --report outputs of compare."""

import csv
import json
import re
import time
from hashlib import sha256
from html.parser import HTMLParser

import h5py
import numpy as np
import pytest
from program import compare, failure, run, write_hdf5

HOSTILE = {
    b"<script>alert(1)</script>": "<script>alert(1)</script>",
    b"</title></svg><img src=x>": "</title></svg><img src=x>",
    b"=1+1": "=1+1",
    b'a,"b"': 'a,"b"',
    b"&amp; {} '": "&amp; {} '",
    "é".encode(): "é",
    b"red\x1b[31m": r"red\x1b[31m",
    b"two\nlines": r"two\nlines",
    b"caf\xe9 latin": r"caf\xe9 latin",
    "turned\u202ex".encode(): r"turned\u202ex",
}


class Page(HTMLParser):
    """A report's elements and texts, and the cells of each section's tables."""

    def __init__(self, path):
        super().__init__()
        self.tags, self.attributes, self.texts, self.rows = set(), set(), [], {}
        self.heading, self.tag = None, None
        self.feed(path.read_bytes().decode())

    def handle_starttag(self, tag, attributes):
        self.tag = tag
        self.tags.add(tag)
        self.attributes.update(name for name, _ in attributes)
        if tag == "tr":
            self.rows.setdefault(self.heading, []).append([])

    def handle_data(self, data):
        if not data.strip():
            return
        self.texts.append(data.strip())
        if self.tag == "h2":
            self.heading = data
        elif self.heading in self.rows:
            self.rows[self.heading][-1].append(data.strip())


def read_pairs(path):
    with open(path, newline="", encoding="utf-8", errors="surrogateescape") as file:
        return list(csv.reader(file))


@pytest.fixture
def example(tmp_path):
    """Taking the largest cell first is not optimal here, and each side has a cluster left over."""
    cells = [(10, 1, 5), (10, 2, 4), (20, 1, 4), (-30, 3, 6), (-30, 4, 2), (40, 3, 1)]
    reference, candidate, count = np.array(cells).T
    return write_hdf5(tmp_path / "t.h5", reference=np.repeat(reference, count), candidate=np.repeat(candidate, count))


def test_text_shows_the_pairings_and_a_few_indices(example):
    lines = [line.split() for line in run("compare", example).stdout.splitlines()]
    assert len(lines) < 20
    assert ["mmm", "2", "11", "50.00%", "78.57%"] in lines
    assert ["optimal", "3", "14", "63.64%", "100.00%"] in lines
    assert ["accuracy", "0.636364", "0", "to", "1"] in lines


def test_other_names_of_indices_give_the_usual_keys(example):
    indices = compare(example, "--index", "ari,v_measure")["indices"]
    assert indices == compare(example, "--index", "adjusted_rand,nmi")["indices"] and len(indices) == 2


def test_pairs_lists_every_cluster(example, tmp_path):
    run("compare", example, "--pairs", tmp_path / "pairs.csv")
    assert read_pairs(tmp_path / "pairs.csv") == [
        ["reference", "candidate", "overlap", "reference_size", "candidate_size", "jaccard"],
        ["-30", "3", "6", "8", "7", str(6 / 9)],
        ["10", "2", "4", "9", "4", str(4 / 9)],
        ["20", "1", "4", "4", "9", str(4 / 9)],
        ["40", "", "0", "1", "0", "0"],
        ["", "4", "0", "0", "2", "0"],
    ]


@pytest.mark.parametrize(("pairings", "weight"), [("mmm,optimal", 14), ("mmm,smbp", 11)])
def test_pairs_come_from_optimal_or_else_the_first_pairing(example, tmp_path, pairings, weight):
    run("compare", example, "--pairing", pairings, "--pairs", tmp_path / "pairs.csv")
    assert sum(int(row[2]) for row in read_pairs(tmp_path / "pairs.csv")[1:]) == weight


def test_singletons_get_a_line_each(example, tmp_path):
    run("compare", example, "--singletons-candidate", "4", "--pairs", tmp_path / "pairs.csv")
    assert read_pairs(tmp_path / "pairs.csv")[-2:] == [["", "4", "0", "0", "1", "0"]] * 2


def test_report_ranks_the_clusters_that_differ(example, tmp_path):
    run("compare", example, "--report", tmp_path / "report.html")
    rows = Page(tmp_path / "report.html").rows
    splits = [sum(x * np.log(sum(parts) / x) for x in parts) for parts in ((5, 4), (6, 2))]
    first, second = (f"{split / sum(splits):.2%}" for split in splits)
    assert rows["The reference clusters most split"][1:] == [
        ["10", "9", first, "1", "(5)", "2", "(4)"],
        ["-30", "8", second, "3", "(6)", "4", "(2)"],
    ]
    assert [row[0] for row in rows["The candidate clusters most merged"][1:]] == ["1", "3"]
    assert [row[:4] for row in rows["The largest unpaired clusters"][1::2]] == [
        ["40", "1", "3", "(1)"],
        ["4", "2", "-30", "(2)"],
    ]


MAIN_INDICES = "accuracy,adjusted_rand,ami,nmi,f_measure,variation_of_information,chi_index"
OTHER_INDICES = "rand,jaccard,hubert,purity,entropy,pair_f1"


@pytest.mark.parametrize(
    ("options", "cards"),
    [
        ([], MAIN_INDICES),
        (["--index", "all"], MAIN_INDICES),
        (["--index", f"{OTHER_INDICES},vi_split,ami"], f"{OTHER_INDICES},vi_split,ami"),
        (["--index", f"{OTHER_INDICES},vi_split,vi_merge,ami"], f"ami,{OTHER_INDICES}"),
    ],
)
def test_report_opens_with_a_few_indices_however_many_are_named(example, tmp_path, options, cards):
    run("compare", example, *options, "--report", tmp_path / "report.html")
    assert re.findall(r'class="card"><code>(\w+)', (tmp_path / "report.html").read_text()) == cards.split(",")


@pytest.mark.parametrize("clusters", [2, 500])
def test_a_pairing_with_no_pair_in_every_output(tmp_path, clusters):
    """All centroids coincide, so ties make each cluster meet the one of its own label, which shares no item."""
    reference = np.repeat(np.arange(clusters), 2)
    path = write_hdf5(tmp_path / "t.h5", reference=reference, candidate=(reference + 1) % clusters, X=0.0 * reference)
    words = (path, "--features", f"{path}:X", "--pairing", "centroid")
    text = run("compare", *words, "--pairs", tmp_path / "pairs.csv", "--report", tmp_path / "report.html").stdout
    assert ["centroid", "0", "0", "0.00%"] in [line.split() for line in text.splitlines()]
    assert [row[2] for row in read_pairs(tmp_path / "pairs.csv")[1:]] == ["0"] * 2 * clusters
    page = (tmp_path / "report.html").read_text()
    assert f"Without a partner: {clusters} candidate clusters, with 100.00%" in page
    assert sum(map(int, re.findall(r": (\d+) items</title></rect>", page))) == len(reference)
    result = compare(*words)
    assert result["pairings"] == {"centroid": {"weight": 0, "pairs": 0}} and result["indices"]["adjusted_rand"] == 1


def test_heat_map_has_the_pairing_on_its_diagonal(example, tmp_path):
    run("compare", example, "--report", tmp_path / "report.html")
    cells = re.findall(
        r'class="tip"[^>]* x="(\d+)" y="(\d+)"[^>]*><title>([^<]*)', (tmp_path / "report.html").read_text()
    )
    assert len(cells) == 6
    assert [title for x, y, title in cells if x == y] == ["10 → 2: 4 items", "-30 → 3: 6 items", "20 → 1: 4 items"]


def test_outputs_are_the_same_on_several_ranks(example, tmp_path):
    written = []
    for ranks in (None, 3):
        run("compare", example, "--pairs", tmp_path / "p.csv", "--report", tmp_path / "r.html", ranks=ranks)
        written.append([(tmp_path / name).read_bytes() for name in ("p.csv", "r.html")])
    assert written[0] == written[1]


def test_hostile_labels_stay_text(tmp_path):
    labels = np.array(list(HOSTILE), h5py.string_dtype())
    path = write_hdf5(tmp_path / "t.h5", reference=np.tile(labels, 3), candidate=np.r_[labels, labels, labels[::-1]])
    run("compare", path, "--pairs", tmp_path / "pairs.csv", "--report", tmp_path / "report.html")

    written = {row[0].encode(errors="surrogateescape") for row in read_pairs(tmp_path / "pairs.csv")[1:]}
    assert written == HOSTILE.keys() - {b"=1+1"} | {b"'=1+1"}
    page = Page(tmp_path / "report.html")
    assert set(HOSTILE.values()) <= set(page.texts)
    assert not page.tags & {"script", "img", "link", "a"}
    assert not page.attributes & {"src", "href"}


def test_hostile_source_names_stay_text(tmp_path):
    path = write_hdf5(tmp_path / "<img>\x1b[2J\u009b\udcff.h5", reference=[0, 1], candidate=[0, 0])
    shown = r"<img>\x1b[2J\x9b\xff.h5"
    assert shown in run("compare", path, "--report", tmp_path / "report.html").stdout
    page = Page(tmp_path / "report.html")
    assert "img" not in page.tags and any(shown in text for text in page.texts)
    output = run("compare", path, "--json").stdout
    assert output.replace("\n", "").isprintable()
    assert "<img>\x1b[2J\u009b\ufffd.h5" in json.loads(output)["reference"]["source"]


@pytest.mark.parametrize("shape", [(1, 1), (1, 3000), (3000, 2), (10**6, 10**6)])
def test_report_stays_small(tmp_path, shape):
    rng = np.random.default_rng(1)
    reference, candidate = (rng.permutation(np.arange(2 * max(shape)) % clusters) for clusters in shape)
    path = write_hdf5(tmp_path / "t.h5", reference=reference, candidate=candidate)
    found = compare(path, "--pairing", "mmm", "--index", "rand", "--report", tmp_path / "report.html")
    assert (found["reference"]["clusters"], found["candidate"]["clusters"]) == shape
    assert (tmp_path / "report.html").stat().st_size < 2e6
    assert not re.search(r"\b(nan|inf)\b", (tmp_path / "report.html").read_text())


def test_report_stays_small_with_long_labels(tmp_path):
    labels = np.array([b"%d" % i + b"<" * 500 for i in range(44)])
    path = write_hdf5(tmp_path / "t.h5", reference=np.repeat(labels, 44), candidate=np.tile(labels, 44))
    run("compare", path, "--report", tmp_path / "report.html")
    assert (tmp_path / "report.html").stat().st_size < 2e6


@pytest.mark.parametrize(
    ("option", "name", "start"),
    [
        ("--pairs", "OUT.Csv", "reference,"),
        ("--pairs", "v1.0/out", "reference,"),
        ("--report", "out.pdf.HTML", "<!DOCTYPE html>"),
        ("--report", "out.htm", "<!DOCTYPE html>"),
        ("--report", "out", "<!DOCTYPE html>"),
    ],
)
def test_an_output_has_its_extension_in_any_case_or_none(example, tmp_path, option, name, start):
    (tmp_path / name).parent.mkdir(exist_ok=True)
    run("compare", example, option, tmp_path / name)
    assert (tmp_path / name).read_text().startswith(start)


@pytest.mark.parametrize("option", ["--pairs", "--report"])
def test_outputs_that_cannot_be_written_are_refused(example, tmp_path, option):
    example = example.rename(tmp_path / "labels")
    before = example.read_bytes()
    assert "one of the inputs" in failure("compare", example, option, example)
    assert example.read_bytes() == before
    assert "absent" in failure("compare", example, option, tmp_path / "absent/out")
    assert "pairing" in failure("compare", example, "--pairing", "none", option, tmp_path / "out", code=2)


def test_a_later_run_writes_the_same_bytes(tmp_path):
    def written(folder):
        folder.mkdir()
        run("generate", "labels.h5", "--items", 1000, "--clusters", 7, cwd=folder)
        run("compare", "labels.h5", "--save-table", "table.h5", cwd=folder)
        return {path.name: sha256(path.read_bytes()).hexdigest() for path in folder.iterdir()}

    first = written(tmp_path / "first")
    time.sleep(1.1)  # HDF5 would note the time in whole seconds
    assert written(tmp_path / "second") == first
