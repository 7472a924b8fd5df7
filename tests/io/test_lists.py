"""A cluster a line, CD-HIT's .clstr and VSEARCH's .uc."""

import gzip

import numpy as np
import pytest
from cells import counted, expected
from program import failure

CLUSTERS = [["ash", "elm", "oak"], ["fir"], ["yew", "box", "bay", "fig"], ["lime", "pine"]]
OTHER = {"pine": 1, "oak": 1, "fig": 2, "ash": 2, "yew": 2, "fir": 3, "box": 1, "bay": 3, "elm": 2, "lime": 1}


def lists(clusters, separator=" ", name=""):
    return "".join(name.format(n) + separator.join(members) + "\n" for n, members in enumerate(clusters))


def clstr(clusters):
    return "".join(
        f">Cluster {n}\n" + "".join(f"{i}\t52aa, >{m}... {'at 98.08%' if i else '*'}\n" for i, m in enumerate(members))
        for n, members in enumerate(clusters)
    )


def uc(clusters):
    def row(kind, number, member, centroid="*"):
        return f"{kind}\t{number}\t52\t*\t*\t*\t*\t*\t{member}\t{centroid}\n"

    seeds = [row("S", n, members[0]) for n, members in enumerate(clusters)]
    hits = [row("H", n, member, members[0]) for n, members in enumerate(clusters) for member in members[1:]]
    return "".join(seeds + hits[::-1] + [seed.replace("S", "C", 1) for seed in seeds])


def table(labels):
    return "id,label\n" + "".join(f"{member},{label}\n" for member, label in labels.items())


def cells(clusters, other, label):
    return expected(
        [label(n) for n, members in enumerate(clusters) for _ in members],
        [other[m] for members in clusters for m in members],
    )


def from_one(number):
    return number + 1


WRITERS = {
    "spaces": (lists, from_one),
    "MCL": (lambda clusters: lists(clusters, "\t"), from_one),
    "commas": (lambda clusters: lists(clusters, ", "), from_one),
    "OrthoFinder": (lambda clusters: lists(clusters, name="OG{}: "), "OG{}".format),
    "names with spaces": (lambda clusters: lists(clusters, "\t", "group {}:\t"), "group {}".format),
    "CD-HIT": (clstr, int),
    "VSEARCH": (uc, int),
}
SAVINGS = {
    "plain": str.encode,
    "gzip": lambda text: gzip.compress(text.encode()),
    "Windows": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "typed": lambda text: ('# a "comment\n\n' + text.replace("\n", "\n\n", 1).rstrip()).encode(),
}


@pytest.mark.parametrize("saving", SAVINGS)
@pytest.mark.parametrize("kind", WRITERS)
def test_lists_join_by_id(write, kind, saving):
    text, label = WRITERS[kind]
    path = write("a", SAVINGS[saving](text(CLUSTERS)))
    assert counted(path, write("b.csv", table(OTHER))) == cells(CLUSTERS, OTHER, label)


@pytest.mark.parametrize("kind", WRITERS)
def test_long_lines_and_many_blocks(write, kind):
    random = np.random.default_rng(0)
    members = [f"m{number}" for number in random.permutation(90_000)]
    cuts = np.unique([0, 40_000, 40_003, *random.integers(60_000, 90_000, 300), 90_000])
    clusters = [members[begin:end] for begin, end in zip(cuts, cuts[1:], strict=False)]
    other = {f"m{number}": number % 7 for number in range(90_000)}
    text, label = WRITERS[kind]
    sources = write("a", text(clusters)), write("b.csv", table(other))
    assert counted(*sources, "--threads", 3) == counted(*sources, ranks=3) == cells(clusters, other, label)


@pytest.mark.parametrize("kind", ["spaces", "CD-HIT", "VSEARCH"])
def test_numbers_go_on_through_files(write, tmp_path, kind):
    text, label = WRITERS[kind]
    for number, part in enumerate([[], CLUSTERS[:2], CLUSTERS[2:]]):
        write(f"a{number}", text(part))
    assert counted(tmp_path / "a*", write("b.csv", table(OTHER))) == cells(CLUSTERS, OTHER, label)


def test_lists_from_a_pipe(write):
    assert counted("-", write("b.csv", table(OTHER)), input=lists(CLUSTERS)) == cells(CLUSTERS, OTHER, from_one)


def test_a_sequence_with_no_hit_has_no_label(write):
    path = write("a.uc", uc([["s1", "s2"]]) + "N\t*\t*\t*\t.\t*\t*\t*\ts3\t*\n")
    assert counted(path, write("b.csv", table({"s3": 1, "s1": 1, "s2": 2}))) == {(0, 1): 1, (0, 2): 1}


def test_lines_of_one_length_need_the_option(write):
    a, b = write("a.txt", "1 2\n3 4\n"), write("b.txt", "1 3\n4 2\n")
    message = failure("compare", a, b)
    assert "--lists-reference" in message and f"{a}:1" in message
    assert "--lists-candidate" in failure("compare", a, b, "--lists-reference")
    assert counted(a, b, "--lists-reference", "--lists-candidate") == expected([1, 1, 2, 2], [1, 2, 1, 2])
    assert counted(f"{a}:1", f"{b}:1", "--by-position") == expected([1, 3], [1, 4])


@pytest.mark.parametrize(
    "text", ["My own title\n1 2\n3 4 5 6\n7\n", "1 2 3\n3 4\n5\n6\n", "A title\nx\ny\nz\n", "A title\nx\ty\nz\n"]
)
def test_what_may_be_either_is_refused(write, text):
    assert "--lists-reference" in failure("compare", write("a.txt", text), write("b.txt", lists(CLUSTERS)))


@pytest.mark.parametrize("kind", WRITERS)
def test_overlaps_are_refused_even_if_both_sides_agree(write, kind):
    text = WRITERS[kind][0]([*CLUSTERS, ["elm"]])
    message = failure("compare", write("a", text), write("b", text), "--lists-reference", "--lists-candidate")
    assert "'elm' twice" in message and "overlap" in message


@pytest.mark.parametrize("kinds", [["0: CD4 T cell", "1: NK", "2: B cell"], ["CD4 T cell", "NK", "B cell"]])
def test_lines_that_recur_are_labels(write, kinds):
    path = write("a.txt", "\n".join(kinds * 2))
    assert counted(path, path) == expected(kinds * 2, kinds * 2)


def test_a_side_without_ids(write):
    labels = write("b.txt", "7\n8\n7\n7\n8\n8\n8\n8\n8\n8\n")
    assert "--by-position" in failure("compare", write("a.txt", lists(CLUSTERS)), labels)
    nodes = write("nodes.txt", "3 0 2\n1\n4 5 6 7 8 9\n")
    assert "--id member" in failure("compare", nodes, labels)
    assert counted(nodes, labels, "--id", "member") == {(1, 7): 3, (2, 8): 1, (3, 8): 6}


@pytest.mark.parametrize(
    ("text", "problem"),
    [
        (clstr(CLUSTERS)[:-9], "line 14: it is neither"),
        (uc(CLUSTERS)[:-12], "line 14: it is no row"),
        ("G0: a b\nc d e\n", "name all or none"),
        (">Cluster 0\n", "lists no members"),
        ("a b c\n" + "\n" * 600 + "d\0e\n", "line 602: it holds a NUL"),
    ],
)
def test_bad_lists_get_one_message(write, text, problem):
    path = write("a", text)
    assert problem in failure("compare", path, path)


@pytest.mark.parametrize("cut", [1, 3, 5, 8])
def test_a_split_uc_file_keeps_its_numbers(write, tmp_path, cut):
    rows = uc(CLUSTERS[1:]).splitlines(keepends=True)
    for number, text in enumerate([uc(CLUSTERS[:1]), "".join(rows[:cut]), "".join(rows[cut:])]):
        write(f"a{number}.uc", text)
    assert counted(tmp_path / "a*", write("b.csv", table(OTHER))) == cells(CLUSTERS, OTHER, int)


def test_clusters_of_two_runs_are_not_merged(write, tmp_path):
    joined = write("b.uc", uc(CLUSTERS[:2]) + uc(CLUSTERS[2:]))
    assert "cluster 0 a second centroid" in failure("compare", joined, joined)
    for number, part in enumerate([CLUSTERS[:2], CLUSTERS[2:]]):
        write(f"a{number}", lists(part, name="OG{}: "))
    assert "both name a cluster 'OG0'" in failure("compare", tmp_path / "a*", write("b.csv", table(OTHER)))


@pytest.mark.parametrize("name", ["OG{}\t", "OG{:07}\t", "{}\t"])
def test_names_with_no_colon_are_unclear(write, name):
    path = write("a", lists(CLUSTERS, "\t", name))
    message = failure("compare", path, path)
    assert "NAME:" in message and "--lists-reference" in message


def test_counted_members_are_no_names(write):
    path = write("a", "g1 g4 g5\ng2 g6\ng3 g7 g8 g9\n")
    assert counted(path, path) == {(1, 1): 3, (2, 2): 2, (3, 3): 4}


@pytest.mark.parametrize("separator", [" ", ","])
@pytest.mark.parametrize(("singletons", "largest"), [(300, 3), (5000, 3), (300, 5000)])
def test_lists_that_start_with_singletons(write, separator, singletons, largest):
    clusters = [[f"s{n}"] for n in range(singletons)] + [["a", "b"], [f"m{n}" for n in range(largest)]]
    other = {member: len(member) for members in clusters for member in members}
    path = write("a", lists(clusters, separator))
    assert counted(path, write("b.csv", table(other))) == cells(clusters, other, from_one)


@pytest.mark.parametrize("options", [[], ["--lists-reference"]])
def test_orthofinders_table_points_to_its_lists(write, options):
    path = write("a.tsv", "Orthogroup\tA\tB\nOG0\ta, b\tc\nOG1\td\te\n")
    assert "Orthogroups.txt" in failure("compare", path, write("b", lists(CLUSTERS)), *options)


@pytest.mark.parametrize("option", ["--mask", "--by", "--counts"])
@pytest.mark.parametrize("file", ["a.csv", "b.csv"])
def test_only_a_side_is_advised_to_be_lists(write, tmp_path, option, file):
    for name in "a.csv", "b.csv":
        write(name, "p,q,r,s\n1,1,1,0\n1,2,0,1\n2,2,1,1\n")
    message = failure("compare", "a.csv:p", "a.csv:q", option, file, cwd=tmp_path)
    assert f"{file}:NAME" in message and "--lists" not in message
    message = failure("compare", "a.csv:p", "b.csv", cwd=tmp_path)
    assert "--lists-candidate" in message and "--lists-reference" not in message
