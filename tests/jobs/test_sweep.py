import json
import shlex
import subprocess
import xml.etree.ElementTree as xml
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from expected import assert_scores
from program import command, compare, failure, run, write_hdf5
from sklearn.cluster import KMeans
from sklearn.datasets import load_iris

PICKING = ["chi_gap", "chi_index", "f_measure", "adjusted_rand", "mutual_information", "ami"]


def sweep(*words, **options):
    return json.loads(run("sweep", *words, "--json", **options).stdout)


def texts(svg):
    return [element.text for element in xml.parse(svg).iterfind(".//{*}text")]


@pytest.fixture
def example(tmp_path, monkeypatch):
    """The chi paper's 12 items, in classes of 3, 4 and 5. Past k = 3, each clustering splits a class."""
    monkeypatch.chdir(tmp_path)
    columns = {
        "class": "aaabbbbccccc",
        "k6": "115226633444",
        "k2": "111222211222",
        "k4": "111222233444",
        "k1": "111111111111",
        "k3": "111222233333",
        "k5": "111225533444",
    }
    table = pd.DataFrame({name: list(labels) for name, labels in columns.items()})
    table.to_csv("runs.csv", index=False)
    return table


def test_the_papers_example_picks_three_clusters(example):
    result = sweep("runs.csv:class", "runs.csv:k*")
    assert [each["candidate"]["source"] for each in result["candidates"]] == [f"runs.csv:k{k}" for k in range(1, 7)]
    # chi_index and mutual_information are at their best from 3 on, and chi_gap is 0 at 1 too.
    assert result["best"] == dict.fromkeys(PICKING, "runs.csv:k3")
    at_three = result["candidates"][2]["indices"]
    assert [at_three["chi_by_cluster"], at_three["chi_by_class"]] == pytest.approx([600, 600])


def test_k_means_on_iris_picks_three_clusters(tmp_path):
    features, classes = load_iris(return_X_y=True)
    runs = {f"k{k}": KMeans(k, n_init=3, random_state=0).fit_predict(features) for k in range(2, 11)}
    path = write_hdf5(tmp_path / "iris.h5", species=classes, **runs)
    assert sweep(f"{path}:species", f"{path}:/k*")["best"]["chi_gap"].endswith("k3")


@pytest.mark.parametrize("ranks", [None, 3])
def test_each_candidate_is_scored_as_by_compare(example, ranks):
    result = sweep("runs.csv:class", "runs.csv:k5", "runs.csv:k[24]", "--ignore-reference", "a", ranks=ranks)
    for candidate, name in zip(result["candidates"], ["k2", "k4", "k5"], strict=True):
        del candidate["run"]
        assert candidate == compare("runs.csv:class", f"runs.csv:{name}", "--ignore-reference", "a")


def test_a_glob_passes_over_the_reference_and_the_ids(example):
    example.insert(0, "item", [f"item {number}" for number in range(12)])
    example.to_csv("runs.csv", index=False)
    assert len(sweep("runs.csv:class", "runs.csv:*")["candidates"]) == 6


def test_a_name_that_looks_like_a_glob_is_taken_as_it_is(example):
    example.rename(columns={"k4": "k[3]"}).to_csv("runs.csv", index=False)
    assert [each["candidate"]["clusters"] for each in sweep("runs.csv:class", "runs.csv:k[3]")["candidates"]] == [4]


def test_the_table_shows_the_picks_and_the_indices_asked_for(example):
    lines = [
        line.split() for line in run("sweep", "runs.csv:class", "runs.csv:k*", "--index", "purity").stdout.splitlines()
    ]
    assert dict(zip(lines[0], lines[2], strict=True))["purity"] == f"{7 / 12:.6f}"
    assert ["chi_gap", "runs.csv:k3", "3", "clusters"] in lines


def test_chi_gap_picks_nothing_among_single_clusters(example):
    assert sweep("runs.csv:class", "runs.csv:k1", "--plot", "plot.svg")["best"]["chi_gap"] is None
    assert not any(text.startswith("smallest gap") for text in texts("plot.svg"))


def test_the_plot_marks_the_pick_and_keeps_its_name_as_text(example):
    example.rename(columns={"k3": "k<script>&'"}).to_csv("runs.csv", index=False)
    run("sweep", "runs.csv:class", "runs.csv:k*", "--plot", "plot.svg")
    mark = "smallest gap: 3 clusters, runs.csv:k<script>&'"
    assert {mark, "chi_by_cluster", "chi_by_class", "Number of clusters"} <= set(texts("plot.svg"))
    by_cluster, by_class = (line.get("points").split() for line in xml.parse("plot.svg").iterfind(".//{*}polyline"))
    assert np.equal(by_cluster, by_class).tolist() == [True, False, True, False, False, False]


def test_bad_requests(example):
    assert "candidate" in failure("sweep", "runs.csv:class", code=2)
    assert "k6" in failure("sweep", "runs.csv:class", "runs.csv:run*")
    assert "pipe" in failure("sweep", "/dev/stdin", "runs.csv:k*", input="1\n" * 12)
    Path("runs.svg").symlink_to("runs.csv")
    assert "input" in failure("sweep", "runs.csv:class", "runs.csv:k*", "--plot", "runs.svg")
    assert pd.read_csv("runs.csv", dtype=str).equals(example)


@pytest.mark.parametrize(
    ("header", "options", "names"),
    [("", [], "123"), ("", ["--no-header"], "123"), ("2,3,4\n", ["--header"], "234"), ("a,b,c\n", [], "abc")],
)
def test_a_glob_over_a_matrix_of_labels(tmp_path, header, options, names):
    (tmp_path / "truth.txt").write_text("1\n0\n1\n0\n1\n0\n")
    (tmp_path / "runs.csv").write_text(header + "1,1,2\n0,0,0\n1,2,1\n0,0,4\n1,1,3\n0,0,5\n")
    candidates = sweep(tmp_path / "truth.txt", f"{tmp_path}/runs.csv:*", *options)["candidates"]
    found = [(each["candidate"]["source"][-1], each["candidate"]["clusters"], each["items"]) for each in candidates]
    assert found == list(zip(names, [2, 3, 6], [6, 6, 6], strict=True))


def test_a_column_that_is_taken_for_ids_gets_a_note(example):
    example.assign(gene=[f"g{number}" for number in range(12)]).to_csv("runs.csv", index=False)
    assert "runs.csv:gene is taken for ids" in run("sweep", "runs.csv:class", "runs.csv:*").stderr


def bytes_read(*words):
    """By the program alone, which the shell that waited for it has on its account."""
    script = f"{shlex.join(command(*words))} >/dev/null && grep rchar /proc/$$/io"
    return int(subprocess.run(["sh", "-c", script], capture_output=True, text=True, check=True).stdout.split()[1])


@pytest.mark.parametrize("shuffled", [False, True])
def test_a_wide_table_is_not_read_again_for_each_column(tmp_path, shuffled):
    labels = pd.DataFrame(np.random.default_rng(1).integers(30, size=(20_000, 150))).add_prefix("k").rename_axis("id")
    labels.k0.rename("class").to_csv(tmp_path / "truth.csv")
    (labels.sample(frac=1, random_state=1) if shuffled else labels).to_csv(tmp_path / "runs.csv")
    sources = tmp_path / "truth.csv", f"{tmp_path}/runs.csv:k*"
    assert bytes_read("sweep", *sources) < 8 * (tmp_path / "runs.csv").stat().st_size
    for candidate in sweep(*sources, "--threads", 3)["candidates"][::37]:
        name = candidate["candidate"]["source"].rpartition(":")[2]
        assert_scores(candidate, labels.k0, labels[name])
