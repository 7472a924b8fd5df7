"""The arguments that compare each workload, whose files are written when they are first needed."""

from pathlib import Path

import field_workloads
import workloads
from measure import PROGRAM, run

SHARD_SIZES = ("--items", "100M", "--clusters", 1_000, "--quiet")
GROUPS = {"main": [*workloads.MAIN], "shapes": [*workloads.SHAPES, "shards"], "fields": [*field_workloads.WORKLOADS]}


def expand(names: list[str]) -> list[str]:
    return [name for given in names for name in GROUPS.get(given, [given])]


def arguments_for(name: str, data: Path) -> list[object]:
    path = data / (f"{name}.h5" if name in workloads.WORKLOADS else name)
    if not path.exists():
        if name == "shards":
            run(PROGRAM, "generate", path, "--shards", 2_000, *SHARD_SIZES)
        else:
            (workloads if name in workloads.WORKLOADS else field_workloads).write(name, path)
    if name.startswith("records"):
        return ["compare", path / "reference:cluster_id", path / "candidate:cluster_id", "--common-items"]
    special: dict[str, list[object]] = {
        "columns": ["compare", path / "items.parquet"],
        "connectome": ["compare", path / "reference.zarr", path / "candidate.zarr"],
        "masks": ["compare", path / "reference", path / "candidate", "--by-file", "--objects"],
        "runs": ["matrix", path / "runs.parquet:run*"],
    }
    return special.get(name, ["compare", path])
