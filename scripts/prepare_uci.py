#!/usr/bin/env python3
"""Turn downloads from the UCI Machine Learning Repository into the folder that `reproduce --data` reads.

Each CSV file gets a header, the features first and the class last. docs/papers.md lists the downloads.
"""

import argparse
import csv
import gzip
import sys
import zipfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

Row = list[str]


def class_to_end(row: Row) -> Row:
    return row[1:] + row[:1]


def obesity_community(row: Row) -> Row:
    """The numeric columns, and a class that joins SMOKE, SCC, CALC, MTRANS and NObeyesdad."""
    return [row[i] for i in (1, 2, 3, 6, 7, 10, 12, 13)] + ["_".join(row[i] for i in (9, 11, 14, 15, 16))]


@dataclass(frozen=True)
class DataSet:
    source: str  # UCI's name for the file
    fields: int
    rows: int
    header: str
    arrange: Callable[[Row], Row] = list


DATA_SETS = {
    "iris.csv": DataSet("iris.data", 5, 150, "sepal_length sepal_width petal_length petal_width class"),
    "dry_bean.csv": DataSet(
        "Dry_Bean_Dataset.arff",
        17,
        13_611,
        "Area Perimeter MajorAxisLength MinorAxisLength AspectRatio Eccentricity ConvexArea EquivDiameter Extent "
        "Solidity Roundness Compactness ShapeFactor1 ShapeFactor2 ShapeFactor3 ShapeFactor4 Class",
    ),
    "letter_recognition.csv": DataSet(
        "letter-recognition.data",
        17,
        20_000,
        "x-box y-box width high onpix x-bar y-bar x2bar y2bar xybar x2ybr xy2br x-ege xegvy y-ege yegvx lettr",
        class_to_end,
    ),
    "obesity_101.csv": DataSet(
        "ObesityDataSet_raw_and_data_sinthetic.csv",
        17,
        2_111,
        "Age Height Weight FCVC NCP CH2O FAF TUE community",
        obesity_community,
    ),
    "image_segmentation.csv": DataSet(
        "segmentation.data",
        20,
        210,
        "REGION-CENTROID-COL REGION-CENTROID-ROW REGION-PIXEL-COUNT SHORT-LINE-DENSITY-5 SHORT-LINE-DENSITY-2 "
        "VEDGE-MEAN VEDGE-SD HEDGE-MEAN HEDGE-SD INTENSITY-MEAN RAWRED-MEAN RAWBLUE-MEAN RAWGREEN-MEAN EXRED-MEAN "
        "EXBLUE-MEAN EXGREEN-MEAN VALUE-MEAN SATURATION-MEAN HUE-MEAN CLASS",
        class_to_end,
    ),
    # These two are for the chi-index study.
    "poker_hand_training.csv": DataSet(
        "poker-hand-training-true.data", 11, 25_010, "S1 C1 S2 C2 S3 C3 S4 C4 S5 C5 CLASS"
    ),
    "covtype.csv": DataSet(
        "covtype.data.gz",
        55,
        581_012,
        "Elevation Aspect Slope Horizontal_Distance_To_Hydrology Vertical_Distance_To_Hydrology "
        "Horizontal_Distance_To_Roadways Hillshade_9am Hillshade_Noon Hillshade_3pm Horizontal_Distance_To_Fire_Points "
        + "".join(f"Wilderness_Area{i} " for i in range(1, 5))
        + "".join(f"Soil_Type{i} " for i in range(1, 41))
        + "Cover_Type",
    ),
}


def downloaded_files(downloads: list[Path]) -> Iterator[Path | zipfile.Path]:
    """The files named, those in the folders named, and those in any zip archive among them."""
    for download in downloads:
        for path in sorted(download.rglob("*")) if download.is_dir() else [download]:
            if path.suffix == ".zip":
                archive = zipfile.ZipFile(path)
                yield from (zipfile.Path(archive, name) for name in archive.namelist())
            else:
                yield path


def read_rows(file: Path | zipfile.Path, data_set: DataSet) -> list[Row]:
    content = gzip.decompress(file.read_bytes()) if file.name.endswith(".gz") else file.read_bytes()
    lines = csv.reader(content.decode("latin-1").splitlines(), skipinitialspace=True)
    # Headers, comments and ARFF declarations have too few fields, or no number in the second.
    rows = [row for row in lines if len(row) == data_set.fields and row[1][:1].isdigit()]
    if len(rows) != data_set.rows:
        raise ValueError(f"{file} has {len(rows)} rows of data in place of {data_set.rows}: download it again")
    return [data_set.arrange(row) for row in rows]


def write_csv(path: Path, rows: list[Row]) -> None:
    partial = path.with_name(f".{path.name}.partial")
    with partial.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file, lineterminator="\n").writerows(rows)
    partial.replace(path)


def prepare(downloads: list[Path], out: Path) -> None:
    files = {file.name: file for file in downloaded_files(downloads)}
    if not any(data_set.source in files for data_set in DATA_SETS.values()):
        raise ValueError("found none of " + ", ".join(data_set.source for data_set in DATA_SETS.values()))
    out.mkdir(parents=True, exist_ok=True)
    for name, data_set in DATA_SETS.items():
        if data_set.source in files:
            write_csv(out / name, [data_set.header.split(), *read_rows(files[data_set.source], data_set)])
            print(f"wrote {out / name}")
        else:
            print(f"skipped {name}: {data_set.source} is not among the downloads", file=sys.stderr)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("downloads", nargs="+", type=Path, help="zip archives, their files, or folders of either")
    parser.add_argument("--out", type=Path, required=True, help="the folder to write")
    arguments = parser.parse_args()
    try:
        prepare(arguments.downloads, arguments.out)
    except (OSError, EOFError, ValueError, zipfile.BadZipFile) as error:
        sys.exit(f"prepare_uci.py: {error}")
