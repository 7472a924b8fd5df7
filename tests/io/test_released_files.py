"""What 0.1.0 generated and saved gives the results that it gave then."""

import json

import pytest
from program import ROOT, compare, run

FILES = ROOT / "tests/fixtures/0.1.0"
RESULTS = json.loads((FILES / "results.json").read_text())
GENERATED = {
    "generated.h5": "--items 200 --clusters 6 --reference unbalanced --candidate copy --noise 0.3 --seed 7",
    "shards": "--items 201 --clusters 5 --candidate-clusters 7 --shards 2",
}
TABLES = ["numbers", "bare-words", "quoted-words", "spaced-numbers", "number-like-text", "singletons"]


def assert_holds(found, released, key=""):
    """Later releases add keys, and may round differently."""
    if isinstance(released, dict):
        for name, value in released.items():
            assert_holds(found[name], value, f"{key}.{name}")
    elif isinstance(released, float):
        assert found == pytest.approx(released, rel=1e-9, abs=1e-12), key
    else:
        assert found == released, key


@pytest.mark.parametrize("ranks", [None, 3])
@pytest.mark.parametrize("name", [*GENERATED, *(f"{table}.{ending}" for table in TABLES for ending in ("csv", "h5"))])
def test_a_released_file_gives_the_same_result(name, ranks):
    path = FILES / name
    assert_holds(compare(path, ranks=ranks), RESULTS[path.stem])


@pytest.mark.parametrize("name", GENERATED)
def test_the_same_options_generate_the_same_table(tmp_path, name):
    path = tmp_path / name
    run("generate", path, *GENERATED[name].split())
    assert_holds(compare(path), RESULTS[path.stem])
