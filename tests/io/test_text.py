"""Text files, as programs and people write them."""

import csv
import gzip
import io
import os

import numpy as np
import pandas as pd
import polars as pl
import pytest
from expected import assert_scores
from program import compare, failure, write_hdf5

TYPES = ["T cell", "B cell", "T cell", "NK", "B cell", "NK", "T cell", "Mono", "Mono"]
CLUSTERS = [1, 2, 1, 10, 2, 2, 1, 10, 3]
IDS = [f"c{number}" for number in range(len(TYPES))]
FRAME = pd.DataFrame({"cell": IDS, "type": TYPES, "cluster": CLUSTERS})
CLEAN = FRAME.to_csv(index=False)
HEADER, BODY = CLEAN.split("\n", 1)


def lines(values):
    return "".join(f"{value}\n" for value in values)


def savetxt(values, **options):
    text = io.StringIO()
    np.savetxt(text, values, **options)
    return text.getvalue()


TABLES = {
    "pandas": FRAME.to_csv(),
    "pandas floats": FRAME.astype({"cluster": float}).to_csv(sep="\t"),
    "polars": pl.DataFrame(FRAME.to_dict("list")).write_csv(),
    "all quoted": FRAME.to_csv(index=False, quoting=csv.QUOTE_ALL),
    "R write.csv": FRAME.set_axis([str(n + 1) for n in FRAME.index]).to_csv(quoting=csv.QUOTE_NONNUMERIC),
    "R write.table": FRAME.set_index("cell").to_csv(sep=" ", quoting=csv.QUOTE_NONNUMERIC, index_label=False),
    "R unquoted": FRAME.set_index("cell").to_csv(sep="\t", index_label=False),
    "Excel": "\ufeff" + CLEAN.replace("\n", "\r\n") + ",,\r\n,,\r\n",
    "Excel in Germany": "sep=;\n" + FRAME.assign(weight=1.5).to_csv(index=False, sep=";", decimal=","),
    "Excel Unicode text": CLEAN.replace(",", "\t").replace("\n", "\r\n").encode("utf-16"),
    "Excel title": "Cell types,,\n,,\n" + CLEAN,
    "old Mac": CLEAN.replace("\n", "\r"),
    "mixed line ends": CLEAN.replace("\n", "\r\n", 3).rstrip(),
    "title": "Results of 3 May, second run\n\n" + CLEAN,
    "comments": '# made by "a tool, v2\n#\n' + CLEAN + "# end\n",
    "commented header": f"# {HEADER}\n{BODY}",
    "typed": "\n Cell , Type, Cluster \n" + BODY.replace(",", " , ").replace("\n", " \n\n", 2) + "  \n",
    "aligned": "cell  type      cluster\n" + lines(f'{a:<6}"{b}"  {c:>7}' for a, b, c in FRAME.values),
    "separator after rows": f"{HEADER}\n" + BODY.replace("\n", ",\n"),
    "separator after all": CLEAN.replace("\n", ",\n"),
    "line breaks in quotes": FRAME.assign(note='two\n"lines", here').to_csv(index=False),
    "gzip": gzip.compress(CLEAN.encode()),
    "gzip members": gzip.compress(CLEAN[:30].encode()) + gzip.compress(CLEAN[30:].encode()) + gzip.compress(b""),
}


@pytest.fixture(scope="module")
def clean_indices(tmp_path_factory):
    path = tmp_path_factory.mktemp("clean") / "table.h5"
    return compare(write_hdf5(path, reference=TYPES, candidate=CLUSTERS))["indices"]


@pytest.mark.parametrize("kind", TABLES)
def test_a_table_gives_what_arrays_give(write, clean_indices, kind):
    path = write("table.csv", TABLES[kind])
    result = compare(f"{path}:type", f"{path}:cluster")
    assert_scores(result, TYPES, CLUSTERS)
    assert result["indices"] == clean_indices


SINGLE_COLUMNS = {
    "numbers": (lines(CLUSTERS), CLUSTERS),
    "numbers under a header": (lines(["cluster", *CLUSTERS]), CLUSTERS),
    "title and header": (lines(["My second run", "", "cluster", *CLUSTERS]), CLUSTERS),
    "title and quoted gap": (lines(["My second run", '""', "cluster", *CLUSTERS]), CLUSTERS),
    "NumPy": (savetxt(CLUSTERS, header="labels", footer="end"), CLUSTERS),
    "spellings": (lines(["1", "2.0", "+1", "1e1", "02", " 2 ", "1.", "10", '"3"']), CLUSTERS),
    "words with spaces": (lines(TYPES), TYPES),
    "numbered words": (lines(f"cluster {number}" for number in CLUSTERS), CLUSTERS),
    "hashes": (lines(f"#{number}" for number in CLUSTERS), CLUSTERS),
    "some hashes": (lines(TYPES).replace("T cell", "#ff0000"), TYPES),
    "a word among numbers": (lines(CLUSTERS).replace("1\n", "noise\n"), CLUSTERS),
    "stray quotes": (lines(TYPES).replace("NK", '5" disk').replace("Mono", '"big" cell'), TYPES),
    "a few commas": (lines(TYPES).replace("NK", "NK, bright"), TYPES),
    "beyond 2^53": (lines(2**63 + number for number in CLUSTERS), CLUSTERS),
    "pandas series": (pd.Series(TYPES).to_csv(), TYPES),
    "R vector": (lines(['"x"', *(f'"{n + 1}" {label}' for n, label in enumerate(CLUSTERS))]), CLUSTERS),
    "ids and spaces": (lines(f"{name} {label}" for name, label in zip(IDS, CLUSTERS, strict=True)), CLUSTERS),
    "a mostly empty column": (FRAME.drop(columns="type").assign(note=["odd"] + [""] * 8).to_csv(), CLUSTERS),
}


@pytest.mark.parametrize("kind", SINGLE_COLUMNS)
def test_the_only_labels_need_no_name(write, kind):
    content, labels = SINGLE_COLUMNS[kind]
    assert_scores(compare(write("a.txt", content), write("b.txt", lines(CLUSTERS[::-1]))), labels, CLUSTERS[::-1])


@pytest.mark.parametrize(
    ("column", "kept"),
    [
        (["1", "", "1", "2", "2"], [0, 2, 3, 4]),
        (['""', "1", "1", "2", '""'], [1, 2, 3]),
        (["#N/A", "1", "nan", "NULL", "2"], [1, 4]),
        (['"a"', '"a"', "NA", '"NA"', '"b"'], [0, 1, 3, 4]),
        (["a", "a", "NA", "null", '"b,c"'], [0, 1, 4]),
        (["Na", "K", "Null", '"null"', "#N/A"], [0, 1, 2, 3]),
    ],
)
def test_missing_labels_are_left_out(write, column, kept):
    other = [7, 7, 8, 8, 9]
    result = compare(write("a.txt", lines(column)), write("b.txt", lines(other)))
    assert_scores(result, [column[i] for i in kept], [other[i] for i in kept], ignored=5 - len(kept))


def test_an_unclear_first_line_needs_an_option(write):
    headed, plain = write("a.txt", lines(["type", *TYPES])), write("b.txt", lines(CLUSTERS))
    assert "--header or --no-header" in failure("compare", headed, plain)
    assert_scores(compare(headed, plain, "--header"), TYPES, CLUSTERS)
    assert_scores(compare(f"{headed}:type", plain), TYPES, CLUSTERS)
    assert_scores(compare(headed, headed, "--no-header"), ["type", *TYPES], ["type", *TYPES])


def test_the_header_of_an_unnamed_pandas_column_needs_an_option(write):
    path = write("a.csv", pd.Series(CLUSTERS).to_csv(index=False))
    assert "--header or --no-header" in failure("compare", path, path)
    assert_scores(compare(path, write("b.txt", lines(CLUSTERS)), "--header"), CLUSTERS, CLUSTERS)


def test_columns_by_number(write):
    for content in CLEAN, BODY:
        path = write("table.csv", content)
        assert_scores(compare(f"{path}:2", f"{path}:3"), TYPES, CLUSTERS)


@pytest.mark.parametrize("repeat_header", [True, False])
def test_files_are_joined_end_to_end(write, tmp_path, repeat_header):
    for part, rows in {1: FRAME[:4], 2: FRAME[:0], 3: FRAME[4:5], 10: FRAME[5:]}.items():
        write(f"part-{part}.csv", rows.to_csv(index=False, header=repeat_header or part == 1))
    assert_scores(compare(f"{tmp_path}/part-*.csv:type", write("b.txt", lines(CLUSTERS))), TYPES, CLUSTERS)
    write("part-11.csv", FRAME[["cell", "cluster", "type"]].to_csv(index=False))
    assert "another order" in failure("compare", f"{tmp_path}/part-*.csv:type", f"{tmp_path}/part-*.csv:cluster")


def test_pipes(write):
    assert_scores(compare("/dev/stdin:type", "/dev/stdin:cluster", input=CLEAN), TYPES, CLUSTERS)
    reading, writing = os.pipe()
    with open(writing, "wb") as pipe:
        pipe.write(gzip.compress(lines(TYPES).encode()))
    with open(reading, "rb"):
        result = compare(f"/dev/fd/{reading}", write("b.txt", lines(CLUSTERS)), pass_fds=[reading])
    assert_scores(result, TYPES, CLUSTERS)


def test_columns_of_one_name_go_by_number(write):
    path = write("table.csv", "reference,reference,k\n1,5,7\n1,6,7\n2,6,8\n")
    assert_scores(compare(f"{path}:2", f"{path}:k"), [5, 6, 6], [7, 7, 8])


def test_counts(write):
    path = write("table.csv", "reference,candidate,n\na,1,2\na,2,0\nb,2,3.0\n,2,4\n")
    assert_scores(compare(path, "--counts", f"{path}:n"), list("aabbb"), [1, 1, 2, 2, 2], ignored=4)
    assert compare(path)["items"] == 3
    assert compare(write("saved.csv", path.read_text().replace(",n", ",count")))["items"] == 5


@pytest.mark.parametrize("count", ["-1", "1.5", "", "1,000", "1.000", "many"])
def test_a_bad_count_is_named(write, count):
    path = write("table.csv", f"reference;candidate;count\na;1;2\nb;2;{count}\n")
    assert f"row 2: the count '{count}'" in failure("compare", path)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (CLEAN + "c9,NK\n", "line 11: it has 2 fields where the table has 3"),
        (CLEAN.replace("Mono,10", "Mono, big,10").replace("\n", "\r\n"), "line 9: it has 4 fields"),
        (CLEAN.replace("c3,", 'c3,"'), "line 5: a quote is not closed"),
        (CLEAN * 1000 + "c9,NK,\0\0\0", "line 10001: it holds a NUL"),
        (CLEAN.replace("type", "kind"), "no column 'type'; its columns are 1 ('cell'), 2 ('kind'), 3 ('cluster')"),
        (CLEAN.replace("cell,", "type,", 1), "several columns named 'type'"),
        (gzip.compress(CLEAN.encode())[:-3], "truncated gzip"),
        (gzip.compress(CLEAN.encode())[:-8] + bytes(8), "damaged"),
        (CLEAN.encode("utf-16")[:-1], "damaged UTF-16"),
        (HEADER, "no items"),
        ("# nothing\n", "holds no labels"),
        (" \n\n", "empty"),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 50 else "",
)
def test_bad_text_gets_one_message(write, content, message):
    path = write("table.csv", content)
    assert message in failure("compare", f"{path}:type", f"{path}:cluster")


def test_ids_are_not_taken_for_labels_that_are_all_missing(write):
    path = write("a.csv", lines(f"{name}," for name in IDS))
    assert "missing label" in failure("compare", path, write("b.txt", lines(CLUSTERS)))


def test_a_length_error_explains_empty_lines(write):
    message = failure("compare", write("a.txt", "1\n1\n\n2\n"), write("b.txt", "1\n1\n2\n"))
    assert "has 4 items" in message and "1 empty line" in message


def test_a_line_past_the_limit_is_refused(write):
    path = write("a.txt", b"1\n1\n" + b"x" * (65 << 20))
    assert "line 3: the line, or a quote that it opens, is longer than 64 MiB" in failure("compare", path, path)


def test_a_large_file_is_the_same_on_ranks_and_threads(write):
    random = np.random.default_rng(1)
    frame = pd.DataFrame({"reference": random.integers(50, size=60_000), "note": "a\nb,\n1,2,3"})
    frame["candidate"] = [f'group "{label}"' for label in frame.reference + random.integers(900, size=len(frame))]
    frame.loc[:30_000, "note"] = "plain"
    # Only the last rank sees the label that makes the column text, so that 7 and 07 stay apart.
    frame["reference"] = [*map(str, frame.reference[:-2]), "07", "x"]
    path = write("table.csv", frame.to_csv(index=False))
    result = compare(path, "--threads", 1)
    assert_scores(result, frame.reference, frame.candidate)
    assert compare(path, "--threads", 4) == result == compare(path, ranks=3)


@pytest.mark.parametrize(
    ("first", "later"),
    [
        ("truth,pred\n1,1\n2,2\n", "truth,prediction\n1,1\n2,2\n"),
        ("truth,pred\n1,1\n2,2\n", "a,b\n1,1\n2,2\n"),
        ("id,truth,pred\np,x,y\nq,x,x\n", "id,Pred,Truth\nr,x,y\ns,y,y\n"),
        ("# truth,pred\n1,1\n2,2\n", "# pred,truth\n1,1\n2,2\n"),
    ],
)
def test_a_later_file_with_another_header_is_refused(write, tmp_path, first, later):
    write("1.csv", first)
    write("2.csv", later)
    write("3.csv", later)
    message = failure("compare", f"{tmp_path}:truth", f"{tmp_path}:pred")
    assert "2.csv" in message and "one header" in message


def test_a_later_file_may_start_with_any_row(write, tmp_path):
    write("1.csv", "truth,pred\n1,a\nnoise,b\n")
    write("2.csv", "noise,c\n1,a\n")
    write("3.csv", "#1,a\n2,b\n")
    result = compare(f"{tmp_path}:truth", f"{tmp_path}:pred")
    assert_scores(result, ["1", "noise", "noise", "1", "#1", "2"], list("abcaab"))


@pytest.mark.parametrize(
    "labels",
    [["T cell", "B cell", "NK cell", "Mast cell"], [f"First{n % 40} Last{n}" for n in range(20_000)] * 2],
    ids=["constant word", "late repeats"],
)
def test_two_words_are_one_label(write, labels):
    other = np.arange(len(labels)) % 2
    assert_scores(compare(write("a.txt", lines(labels)), write("b.txt", lines(other)), "--no-header"), labels, other)


def test_spaces_separate_ids_from_a_label_that_changes_late(write):
    labels = ["A"] * 30_000 + ["B"] * 10
    spaced = write("a.txt", lines(f"c{number} {label}" for number, label in enumerate(labels)))
    assert_scores(compare(spaced, write("b.txt", lines(labels))), labels, labels)


@pytest.mark.parametrize(
    ("top", "items"), [("#1,1", 5), ("#1,1\n#2,7", 6), ("#tag,2", 5), ("#id,k", 4), ("#k=2,1", 4), ("# 1,1", 4)]
)
def test_a_first_row_may_start_with_a_hash(write, top, items):
    path = write("a.csv", f"{top}\nb2,1\nb3,2\nb4,2\nb5,1\n")
    assert compare(f"{path}:2", f"{path}:2")["items"] == items


def test_a_hash_line_that_may_be_either_is_refused(write):
    path = write("a.csv", "#seed,42\nb2,1\nb3,1\n")
    assert "line 1: it may be a comment or a row" in failure("compare", path, path)
