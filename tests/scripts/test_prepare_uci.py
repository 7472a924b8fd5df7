import runpy
import zipfile

import pytest
from program import ROOT, run

prepare = runpy.run_path(ROOT / "scripts/prepare_uci.py")["prepare"]


def lines(pattern, count, classes):
    return "".join(pattern.format(i=i, c=i % classes) + "\r\n" for i in range(count))


def test_made_up_downloads_become_what_reproduce_reads(tmp_path):
    downloads, out = tmp_path / "downloads", tmp_path / "uci"
    downloads.mkdir()
    (downloads / "iris.data").write_text(lines("{i},3.5,1.4,0.2,Iris-{c}", 150, 3) + "\n")
    with zipfile.ZipFile(downloads / "several.zip", "w") as archive:
        arff = "% beans, dry\n@ATTRIBUTE Class {A, B}\n@DATA\n"
        archive.writestr("DryBeanDataset/Dry_Bean_Dataset.arff", arff + lines("{i}," * 16 + "B{c}", 13_611, 7))
        archive.writestr("letter-recognition.data", lines("L{c}" + ",{i}" * 16, 20_000, 26))
        archive.writestr("segmentation.data", ";;;\n\n" + "A," * 18 + "A\n\n" + lines("S{c}" + ",{i}" * 19, 210, 7))
        person = "Female,21,1.62,64,yes,no,2,3,Sometimes,no,2.5,yes,0,1,Always,Walking,W{c}"
        archive.writestr("ObesityDataSet_raw_and_data_sinthetic.csv", "A," * 16 + "A\n" + lines(person, 2111, 101))

    prepare([downloads], out)
    first = {path.name: path.read_text().splitlines()[1] for path in out.iterdir()}
    assert first["obesity_101.csv"] == "21,1.62,64,2,3,2.5,0,1,no_yes_Always_Walking_W0"
    assert first["letter_recognition.csv"] == "0," * 16 + "L0"
    assert run("reproduce", 4, 5, 6, 7, 8, "--data", out).stdout.count("### Table") == 5


def test_wrong_downloads_are_refused(tmp_path):
    with pytest.raises(ValueError, match="found none of iris.data"):
        prepare([tmp_path], tmp_path / "uci")
    (tmp_path / "iris.data").write_text(lines("5.1,3.5,1.4,0.2,Iris-{c}", 149, 3))
    with pytest.raises(ValueError, match="149 rows"):
        prepare([tmp_path / "iris.data"], tmp_path / "uci")
