"""Adds to an unpacked wheel the licences of what it took from the conda environment that runs this."""

import json
import re
import shutil
import sys
from pathlib import Path

COMPILED_IN = {"fmt", "libhwy", "nlohmann_json", "xxhash"}


def library_name(path: str | Path) -> str:
    """The name less its version and the hash that auditwheel adds."""
    return re.sub(r"(-[0-9a-f]{8})?\.so.*", ".so", Path(path).name)


def main(wheel: Path) -> None:
    [metadata] = wheel.glob("*.dist-info")
    licences = metadata / "licenses"
    unlicensed = {library_name(path) for path in wheel.glob("clustcmp.libs/*")}
    carried = frozenset(unlicensed)
    unlicensed -= {"libarrow.so", "libparquet.so"}  # the build puts theirs in clustcmp/lib
    origins = []
    for record in sorted(Path(sys.prefix).glob("conda-meta/*.json")):
        package = json.loads(record.read_text())
        libraries = carried.intersection(map(library_name, package["files"]))
        if libraries or package["name"] in COMPILED_IN:
            shutil.copytree(Path(package["extracted_package_dir"], "info/licenses"), licences / package["name"])
            origins.append(f"{record.stem} from conda-forge: {package['license']}\n")
            unlicensed -= libraries
    if unlicensed:
        sys.exit(f"No licence was found for {', '.join(sorted(unlicensed))}.")
    [nanobind] = Path(sys.prefix).glob("lib/python3.??/site-packages/nanobind-*.dist-info/licenses")
    shutil.copytree(nanobind, licences / "nanobind")
    (licences / "ORIGINS.txt").write_text("".join(origins))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
